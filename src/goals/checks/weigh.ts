import { isSecretFile } from "../../policy/index.ts";
import type { Doubt, ProofView } from "../../protocol/index.ts";
import { changesBetween, type Owner, type SnapshotId } from "../../workspace/index.ts";
import { type Context, ownerOf } from "../context.ts";
import { beforeOf } from "../kernel/before.ts";
import { testsSentBack } from "../kernel/gates.ts";
import type { Goal, Span, Version } from "../kernel/records.ts";
import { goalOf, type Store } from "../kernel/store.ts";
import { workOf } from "../kernel/work.ts";
import { isTiedToFolder } from "../lanes/place.ts";
import { lostAssertions } from "./assertions.ts";
import { runBefore } from "./before.ts";
import type { Checker } from "./checker.ts";
import { changedInstalled } from "./installed.ts";
import { shadowsIn, shadowTrial } from "./python.ts";
import { testRulesOf } from "./rules.ts";
import { type Changes, changesOf, type TestChange, withOtherTests } from "./tests.ts";

// What a pass is worth: the table of proof in docs/internals/goals.md.

const MOST_SHOWN = 50;

/** A check that passed on `now`, which is the work added to `onto`. One that is only a `guard` need prove nothing. */
export type Pass = {
  line: string;
  now: Version;
  onto: Version;
  isFlaky?: boolean;
  role: "todo" | "goal" | "guard";
  /** For a `todo` that only borrows the goal's check: the files as the todos before it left them. */
  earlier?: Version & { todo: string };
};

/** The snapshot that holds the tests as the person had them, or last adopted them. */
export function personsTests(goal: Goal): SnapshotId | undefined {
  const work = workOf(goal);
  return work ? (work.adopted ?? work.origin) : goal.seen?.tests;
}

/** Its result means nothing if the checker was stopped. */
export async function weigh(context: Context, id: string, pass: Pass, checker: Checker): Promise<ProofView> {
  const { store } = context;
  const { line, now, onto, role, earlier } = pass;
  const [goal, owner] = [goalOf(store, id), ownerOf(context, id)];
  const [origin, theirs = now.snapshot] = [workOf(goal)?.origin, personsTests(goal)];
  const first =
    beforeOf(store, goal, line, origin) ?? (origin ? await runBefore(context, goal, line, origin, checker) : undefined);
  const before = passedAtFinish(store, goal, line) ? "passed" : first?.status;
  const rules = { ...testRulesOf(store, goal), lines: /\b(diff|cmp)\b/.test(line) ? [line] : [] };
  const all = await changesOf(owner, rules, theirs, now.snapshot);
  const own = onto.snapshot === theirs ? all : await changesOf(owner, rules, onto.snapshot, now.snapshot);

  const passesOn = (version: Version): Promise<boolean | undefined> => trial(goal, line, version, checker);
  async function passesWithOtherTests(changes: Changes, side: "from" | "to"): Promise<boolean | undefined> {
    const { commit } = side === "to" ? now : onto;
    return passesOn({ snapshot: await withOtherTests(owner, changes, side), commit });
  }

  const doubts: Doubt[] = [];
  const inferred = all.tests.find(({ isInferred }) => isInferred)?.path;
  function doubt(kind: Doubt["kind"], paths?: string[]): void {
    if (paths?.length !== 0) doubts.push({ kind, line, paths, ...(kind === "tests" && { inferred }) });
  }
  // The tests that earlier todos only added are left to the delivery, so that this one costs a single run.
  const mayWait = origin && role === "todo" && own.tests.length === 0 && onlyAddsTests(all, rules.scripts);
  if (all.tests.length > 0 && !mayWait && !(await passesWithOtherTests(all, "to"))) doubt("tests", pathsOf(all));
  else if (role === "todo" && altersEarlierProof(store, id, own) && !(await passesWithOtherTests(own, "to")))
    doubt("earlier_tests", pathsOf(own));
  // Mending the code as well must not carry in a change that the person has refused.
  if (doubts.length === 0) doubt("sent_back", stillChanged(all, testsSentBack(store, id), rules.scripts));
  doubt("assertions", await lostAssertions(owner, all));
  const shadows = await shadowsIn(owner, all, rules.scripts);
  doubt("shadows", shadows);
  // In lanes the delivery tries the modules of earlier todos.
  const added = origin && role === "todo" ? own : all;
  const wired = shadows.length === 0 && (await shadowTrial(owner, added, rules.scripts, first?.tail ?? ""));
  if (wired && !(await passesOn({ ...now, snapshot: wired.snapshot }))) doubt("shadows", wired.places);
  const installed = origin ? [] : await changedInstalled(context, id);
  doubt("installed", installed);
  if (pass.isFlaky && installed.length === 0 && !isExplained(store, goal, now)) doubt("flaky");
  if (isUntried(store, goal, line, before) && role !== "guard") doubt("untried");

  const proof = { line, before, tests: pathsOf(own), doubts };
  if (doubts.length > 0) return proof;
  const passedEarlier = before !== "passed" && earlier && !isExplained(store, goal, now) && (await passesOn(earlier));
  if (before !== "passed" && !passedEarlier) return { ...proof, by: "check" };
  if (role === "guard") return proof;
  const since = passedEarlier ? await changesOf(owner, rules, earlier.snapshot, now.snapshot) : own;
  const hasNewTests = since.tests.some(({ to, isSetting }) => to !== "absent" && !isSetting);
  if (hasNewTests && (await passesWithOtherTests(since, "from")) === false) return { ...proof, by: "new_tests" };
  if (!passedEarlier) return { ...proof, doubts: [{ kind: "passed_before", line, inferred }] };
  const paths = await pathsToShow(owner, [{ onto: earlier.snapshot, snapshot: now.snapshot }]);
  return { ...proof, doubts: [{ kind: "passed_earlier", line, inferred, todo: earlier.todo, paths }] };
}

/** The files of a todo's work, for its review. */
export async function pathsToShow(owner: Owner, spans: Span[]): Promise<string[]> {
  const changes = await Promise.all(spans.map(({ onto, snapshot }) => changesBetween(owner, onto, snapshot)));
  const paths = changes.flat().flatMap(({ path, ignored }) => (ignored || isSecretFile(path) ? [] : path));
  return [...new Set(paths)].slice(0, MOST_SHOWN);
}

/** Whether a check passes on files that are not the work as it is. Undefined if there can be no lane to try it in. */
export async function trial(
  goal: Goal,
  line: string,
  version: Version,
  checker: Checker,
): Promise<boolean | undefined> {
  if (!workOf(goal) && (goal.seen?.is_partial || (await isTiedToFolder(goal, [line])))) return undefined;
  return (await checker.check(line, version, "any"))?.checked.status === "passed";
}

/** Work that is added to a finished goal cannot be proved by a failure that the earlier work mended. */
function passedAtFinish(store: Store, { id, reopened_after = 0 }: Goal, line: string): boolean {
  const earlier = store.evidence.all("goal = ? AND id <= ?", id, reopened_after);
  return earlier.some(({ proof = [] }) => proof.some((each) => each.line === line));
}

function pathsOf({ tests }: Changes): string[] {
  return tests.map(({ path }) => path);
}

function onlyAddsTests({ tests }: Changes, scripts: string[]): boolean {
  return tests.every((change) => isNewTest(change, scripts));
}

function isNewTest({ from, isSetting, path }: TestChange, scripts: string[]): boolean {
  return from === "absent" && !isSetting && !scripts.includes(path);
}

function stillChanged({ tests }: Changes, paths: string[], scripts: string[]): string[] {
  return tests.filter((change) => paths.includes(change.path) && !isNewTest(change, scripts)).map(({ path }) => path);
}

/** Whether it changes a test that a verified todo wrote or changed. */
function altersEarlierProof(store: Store, goal: string, { tests }: Changes): boolean {
  const altered = new Set(tests.filter(({ from }) => from !== "absent").map(({ path }) => path));
  const verified = altered.size > 0 ? store.evidence.all("goal = ? AND doc ->> 'outcome' = 'verified'", goal) : [];
  return verified.some(({ proof = [] }) => proof.some((each) => each.tests.some((path) => altered.has(path))));
}

/** The person has accepted these very files, or the goal has acted outside them. */
function isExplained(store: Store, goal: Goal, { snapshot }: Version): boolean {
  const adopted = workOf(goal)?.adopted ?? goal.seen?.adopted;
  return adopted === snapshot || hasActedOutside(store, goal.id);
}

function hasActedOutside(store: Store, goal: string): boolean {
  return store.receipts.count("goal = ? AND status = 'committed'", goal) > 0;
}

/** A goal that 0.1.0 began has no snapshot of before, so what that version would have doubted cannot be cleared. */
function isUntried(store: Store, { id, deliver, work, seen }: Goal, line: string, before: string | undefined): boolean {
  if (deliver || work) return before === undefined;
  const isUnwritten = store.guarded.count(`goal = ? AND kind = 'unwritten' AND "check" = ?`, id, line) > 0;
  return !seen?.adopted && (isUnwritten || store.watches.count(`goal = ? AND "check" = ?`, id, line) > 0);
}
