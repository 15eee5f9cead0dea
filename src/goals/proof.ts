import { maskAnywhere } from "../policy/index.ts";
import type { Doubt, ProofView } from "../protocol/index.ts";
import { patchBetween, readSnapshot, shown } from "../workspace/index.ts";
import type { Checker } from "./checks/checker.ts";
import { folderNow, noteFolderRun } from "./checks/folder.ts";
import { createGuard } from "./checks/guard.ts";
import { unneededTodos } from "./checks/needed.ts";
import { testRulesOf } from "./checks/rules.ts";
import { changesOf, testMatcher } from "./checks/tests.ts";
import { type Pass, personsTests, weigh } from "./checks/weigh.ts";
import { type Context, ownerOf } from "./context.ts";
import { keptBefore } from "./kernel/before.ts";
import type { Attempt, Goal, Proof, Todo, Version } from "./kernel/records.ts";
import { goalOf, type Store, todoOf } from "./kernel/store.ts";
import { hasDoubtedTodo, isInDoubt, nameOf } from "./kernel/todos.ts";
import { lastChecksOf, workOf } from "./kernel/work.ts";

// Which checks run on which snapshots. What they show is journaled, and `kernel/judge.ts` makes the verdict of it.

/** Undefined if it was stopped. */
export type Findings =
  Partial<Pick<Attempt, "checked" | "tampered" | "conclusion" | "proofs" | "weighed" | "final">> | undefined;

/** `now` is the files that it ran on. They are unknown for an attempt that 0.1.0 left open. */
type Run = Proof & { now?: Version };

const LONGEST_PATCH = 20_000;
const NO_FILES: Version = { snapshot: "" };

/** For an attempt that claims its todo, or for a monitor. In place there is no candidate, and the folder is checked. */
export async function proveCandidate(context: Context, attempt: Attempt, checker: Checker): Promise<Findings> {
  const { goal: id, todo: name, candidate, final } = attempt;
  const found = await runChecks(context, attempt, checker);
  const [proof] = found?.proofs ?? [];
  const snapshot = found?.weighed?.snapshot;
  if (!final || !name || !proof || !snapshot || doubtsAll(proof.doubts)) return found;

  // The goal's check has passed. In place that ends the todos that wait for it too, and in lanes the delivery does.
  const { store } = context;
  const { seen } = goalOf(store, id);
  const landing = candidate ?? { onto: seen?.landed ?? seen?.origin ?? snapshot, snapshot };
  const waiting = candidate ? [] : reportedTodos(store, id).map((todo) => ({ todo }));
  const todo = todoOf(store, id, name);
  const borrowers = [...waiting, ...(proof.by ? [{ todo, landing }] : [])];
  const now = candidate ?? { snapshot };
  const doubts = [...proof.doubts, ...(await unneededTodos(context, id, borrowers, now, checker))];
  if (checker.isStopped()) return undefined;
  if (isInDoubt(todo, doubts)) return { ...found, ...(await weighed(context, id, now, [{ ...proof, doubts }])) };
  // This one is proved. If another is not, the goal's last checks will ask about that one.
  return { ...found, final: doubts.length === 0 };
}

function doubtsAll(doubts: Doubt[]): boolean {
  return doubts.some(({ todo }) => todo === undefined);
}

/** Those that wait for a later check, but for the steps of a todo that is not done. */
function reportedTodos(store: Store, id: string): Todo[] {
  const isStep = ({ parent }: Todo): boolean => parent !== undefined && todoOf(store, id, parent).status !== "done";
  return store.todos.all("goal = ? AND status = 'reported' ORDER BY position", id).filter((todo) => !isStep(todo));
}

async function runChecks(context: Context, attempt: Attempt, checker: Checker): Promise<Findings> {
  const { candidate, check: line, action } = attempt;
  const goal = goalOf(context.store, attempt.goal);
  const own = line ? await proveLine(context, attempt, line, checker) : {};
  const isDecided = !own || fails(own) || own.proofs?.[0]?.by || action === "poll";
  if (isDecided || !candidate || !goal.check || goal.check === line) return own;
  const doubted = line ? own : await doubtOfStep(context, attempt, goal.check, checker);
  if (!doubted || candidate.snapshot === candidate.onto) return doubted;

  // It will land unproved, which it may unless it breaks the goal's check.
  const after = await checker.check(goal.check, candidate);
  if (!after || !fails(after)) return after && doubted;
  const before = await checker.check(goal.check, workOf(goal)?.tip, "any");
  return before && (fails(before) ? doubted : { checked: after.checked, tampered: after.tampered });
}

/** A todo with no check is proved by the goal's at the end, unless earlier todos have already made that pass. */
async function doubtOfStep(context: Context, attempt: Attempt, line: string, checker: Checker): Promise<Findings> {
  const { goal: id, candidate: now } = attempt;
  const earlier = earlierWork(context.store, attempt);
  if (!now || !earlier || keptBefore(context.store, id, line)?.checked.status === "passed") return {};
  for (const version of [earlier, now]) {
    const run = await checker.check(line, version, "any");
    if (!run || fails(run)) return run && {};
  }
  const proof = await weigh(context, id, { line, now, onto: earlier, earlier, role: "todo" }, checker);
  return checker.isStopped() ? undefined : { proofs: [proof] };
}

/** A todo and its steps are proved together. */
function borrowsCheck(store: Store, { goal, id, check, parent }: Todo): boolean {
  return !check && !parent && !store.todos.first("goal = ? AND parent = ?", goal, id);
}

/** What other todos have landed, for one with no check of its own. */
function earlierWork(store: Store, attempt: Attempt): Pass["earlier"] {
  const [goal, todo] = [goalOf(store, attempt.goal), todoOf(store, attempt.goal, attempt.todo ?? "")];
  if (!borrowsCheck(store, todo)) return undefined;
  const work = workOf(goal);
  const earlier = work ? (firstOnto(store, attempt) ?? work.tip) : { snapshot: goal.seen?.landed ?? "" };
  const hasLanded = earlier.snapshot && earlier.snapshot !== (work ?? goal.seen)?.origin;
  return hasLanded ? { ...earlier, todo: nameOf(todo) } : undefined;
}

async function proveLine(context: Context, attempt: Attempt, line: string, checker: Checker): Promise<Findings> {
  const { goal: id, candidate, action } = attempt;
  const goal = goalOf(context.store, id);
  const run: Run | undefined =
    action === "poll" ? await checker.check(line, undefined) : await runOn(context, id, line, candidate, checker);
  if (!run) return undefined;
  const { checked, tampered, now = NO_FILES } = run;
  // A check that could start before this work was broken by it, and the person need not be asked.
  const couldStart = (keptBefore(context.store, id, line)?.checked.status ?? "broken") !== "broken";
  if (candidate && checked.status === "broken" && couldStart && candidate.snapshot !== candidate.onto)
    return { checked: { ...checked, status: "failed" }, tampered };
  if (fails(run) || action === "poll") return { checked, tampered };

  const onto = firstOnto(context.store, attempt) ??
    workOf(goal)?.tip ?? { snapshot: goal.seen?.accepted ?? now.snapshot };
  const earlier = earlierWork(context.store, attempt);
  const proofs = [await weigh(context, id, { line, now, onto, earlier, isFlaky: run.flaky, role: "todo" }, checker)];
  return checker.isStopped() ? undefined : { checked, tampered, ...(await weighed(context, id, now, proofs)) };
}

/** A todo that was sent back has landed before, and its old code is the tip without any of its work. */
function firstOnto(store: Store, { goal, todo = "" }: Attempt): Version | undefined {
  const where = "goal = ? AND outcome = 'reported' AND doc ->> 'todo' = ? ORDER BY rowid";
  const snapshot = store.attempts.first(where, goal, todo)?.candidate?.onto;
  return snapshot ? { snapshot } : undefined;
}

/** Runs every check once more, on the tip or in place. If all pass, what they leave unproved goes to one review. */
export async function proveGoal(context: Context, { goal: id }: Attempt, checker: Checker): Promise<Findings> {
  const { store } = context;
  const goal = goalOf(store, id);
  const work = workOf(goal);
  const fresh = work || hasDoubtedTodo(store, id) ? undefined : await justPassed(context, goal);
  const runs = new Map<string, Run>();
  for (const line of lastChecksOf(store, id).filter((line) => line !== fresh)) {
    const run = await runOn(context, id, line, work?.tip, checker);
    if (!run || fails(run)) return run && { checked: run.checked, tampered: run.tampered };
    runs.set(line, run);
  }

  const reported = reportedTodos(store, id);
  const lineOf = (todo: Todo): string | undefined => todo.check ?? goal.check;
  const proofs: ProofView[] = [];
  for (const [line, { now = NO_FILES, flaky }] of runs) {
    const relying = reported.filter((todo) => lineOf(todo) === line);
    const role: Pass["role"] = relying.some(({ doubts }) => !doubts) ? "goal" : "guard";
    const onto = { snapshot: work?.origin ?? goal.seen?.origin ?? now.snapshot };
    const proof = await weigh(context, id, { line, now, onto, isFlaky: flaky, role }, checker);
    const doubts = [...proof.doubts, ...relying.flatMap(({ doubts = [] }) => doubts)];
    const borrowers = doubtsAll(doubts) ? [] : relying.filter((todo) => !todo.doubts).map((todo) => ({ todo }));
    proofs.push({ ...proof, doubts: [...doubts, ...(await unneededTodos(context, id, borrowers, now, checker))] });
  }
  if (checker.isStopped()) return undefined;

  const doubted = new Map(proofs.filter(({ doubts }) => doubts.length > 0).map(({ line, doubts }) => [line, doubts]));
  const todos = reported
    .filter((todo) => !lineOf(todo) || isInDoubt(todo, doubted.get(lineOf(todo) ?? "") ?? []))
    .map((todo) => todo.id);
  const last = [...runs.values()].at(-1);
  const found = { checked: last?.checked, ...(await weighed(context, id, last?.now ?? NO_FILES, proofs)) };
  return doubted.size + todos.length > 0 ? { ...found, conclusion: { kind: "review", todos } } : found;
}

/** The first run that fails, or else the last. */
export async function proveAll(lines: string[], version: Version, { check }: Checker): Promise<Findings> {
  let last: Findings = {};
  for (const line of lines) {
    last = await check(line, version);
    if (!last || fails(last)) break;
  }
  return last;
}

export function fails({ checked, tampered }: Partial<Proof>): boolean {
  return (checked !== undefined && checked.status !== "passed") || (tampered?.length ?? 0) > 0;
}

/** On a version in a clean lane, or without one in the folder. */
async function runOn(
  context: Context,
  id: string,
  line: string,
  version: Version | undefined,
  { check }: Checker,
): Promise<Run | undefined> {
  const goal = goalOf(context.store, id);
  if (version || !goal.seen) return check(line, version).then((proof) => proof && { ...proof, now: version });

  // Before the check runs, since a planted file could delete itself while it does.
  const now = { snapshot: await folderNow(context, id, goal.seen.is_partial) };
  const [owner, isTest] = [ownerOf(context, id), await testMatcher(testRulesOf(context.store, goal))];
  const pythonTests = await readSnapshot(owner, now.snapshot, (path) => path.endsWith(".py") && isTest(path));
  await createGuard(owner, id).dropCompiled([...pythonTests.keys()].map(shown));
  const proof = await check(line, undefined);
  return proof && { ...proof, now, flaky: await noteFolderRun(context, id, now, proof.checked) };
}

/** If anything is in doubt, adds the patch of all that a yes would adopt. */
async function weighed(context: Context, id: string, { snapshot }: Version, proofs: ProofView[]): Promise<Findings> {
  const [goal, owner] = [goalOf(context.store, id), ownerOf(context, id)];
  const theirs = personsTests(goal);
  const doubts = proofs.flatMap((proof) => proof.doubts);
  if (!theirs || !snapshot) return { proofs };
  if (doubts.length === 0) return { proofs, weighed: { snapshot } };

  const { tests } = await changesOf(owner, testRulesOf(context.store, goal), theirs, snapshot);
  const paths = [...tests.map(({ path }) => path), ...doubts.flatMap(({ paths = [] }) => paths)];
  const whole = paths.length > 0 ? (await patchBetween(owner, theirs, snapshot, { paths })).toString() : "";
  const cut = whole.length > LONGEST_PATCH ? `\n[…] longhaul goal diff ${id}` : "";
  return { proofs, weighed: { snapshot, patch: maskAnywhere(whole).slice(0, LONGEST_PATCH).toWellFormed() + cut } };
}

/** In place no pass is kept, but what the attempt before this one verified need not run again on the very same files. */
async function justPassed(context: Context, { id, seen, check }: Goal): Promise<string | undefined> {
  const { store } = context;
  const latest = store.evidence.first("goal = ? ORDER BY id DESC", id);
  const attempt = latest?.outcome === "verified" && latest.todo && store.attempts.first("key = ?", latest.key ?? "");
  // Only the last attempt weighs the todos that wait for the goal's check.
  if (!attempt || !seen || seen.is_partial || (attempt.check === check && !attempt.final)) return undefined;
  return attempt.weighed?.snapshot === (await folderNow(context, id, false)) ? attempt.check : undefined;
}
