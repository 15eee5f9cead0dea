import { type Delivery, type Text, t } from "../../protocol/index.ts";
import { branchOf, diffSnapshots, editSnapshot, freeLanes, isFolder, shown } from "../../workspace/index.ts";
import { type Checker, resultOf } from "../checks/checker.ts";
import { CACHE } from "../checks/guard.ts";
import { type Context, ownerOf } from "../context.ts";
import { pathList } from "../kernel/prompt.ts";
import type { Conclusion, Hitch, Work } from "../kernel/records.ts";
import { changeGoal, goalOf } from "../kernel/store.ts";
import { changeWork, lastChecksOf } from "../kernel/work.ts";
import { fails, proveAll } from "../proof.ts";
import { writeNestedCommits, writeOwnCommits, writeTodoBranch } from "./branch.ts";
import { keptNote, type Plan, planMerge, untilWritten, writeFolder } from "./folder.ts";

type Held = Conclusion & { kind: "held" };

/** For a tip on which every check has passed. The caller holds the tip. Gives nothing if it was stopped. */
export async function deliver(
  context: Context,
  id: string,
  checker: Checker,
  signal: AbortSignal,
): Promise<Conclusion | undefined> {
  const { store, neighbours } = context;
  changeWork(store, id, () => ({ proven: true }));
  const { deliver: way, workspace, ...goal } = goalOf(store, id);
  const work = goal.work as Work;
  const conclusion =
    way === "branch" || work.keep_apart
      ? await setAside(context, id, work)
      : await neighbours.withFolder(workspace, signal, () => untilWritten(() => apply(context, id, checker)));
  if (conclusion === "stopped") return undefined;
  if (conclusion?.kind !== "held") await freeLanes(ownerOf(context, id));
  return conclusion;
}

async function setAside(context: Context, id: string, work: Work): Promise<Conclusion> {
  const branch = work.git && (await writeTodoBranch(context, id, work));
  const commits = await writeOwnCommits(context, id, work);
  const nested = await writeNestedCommits(context, id);
  record(context, id, { state: work.keep_apart ? "apart" : "branch", branch });
  return {
    kind: work.keep_apart ? "kept_apart" : "delivered",
    summary: [
      work.keep_apart ? t("delivery.apart", { id }) : "",
      branch ? t("delivery.branch", { branch }) : "",
      commits ? t("delivery.commits", { branch: commits }) : "",
      ...nested,
    ],
  };
}

/** Gives nothing if the person's edit overtook it. */
async function apply(context: Context, id: string, checker: Checker): Promise<Conclusion | "stopped" | undefined> {
  const { store } = context;
  const goal = goalOf(store, id);
  const work = goal.work as Work;
  const notes: Text[] = [t(work.tip.snapshot === work.origin ? "delivery.nothing" : "delivery.applied")];
  if (work.tip.snapshot !== work.base) {
    const plan = await planMerge(context, id, { ...work.tip, base: work.base });
    const held = await hitchesOf(context, id, plan, checker);
    if (held) return held;
    const written = await writeFolder(context, id, { ...plan, pending: { base: work.tip.snapshot } }, checker);
    if (!written) return undefined;
    notes.push(...keptNote(id, plan), ...written);
  }
  notes.push(...(await recordApplied(context, id, work)), ...(await offerMade(context, id, work)));
  // Work that is added later starts from the folder as it is then.
  changeWork(store, id, () => ({ catch_up: "all" }));
  return { kind: "delivered", summary: notes };
}

/** Why the person must be asked first, unless they have been. */
async function hitchesOf(
  context: Context,
  id: string,
  plan: Plan,
  checker: Checker,
): Promise<Held | "stopped" | undefined> {
  const goal = goalOf(context.store, id);
  const { tip, git, waived = [] } = goal.work as Work;
  const [before, now] = [git?.branch, (await branchOf(ownerOf(context, id)))?.branch];
  const found = new Map<Hitch, Text>();
  let detail: string | undefined;

  if (goal.deliver === "review") found.set("review", t("delivery.review"));
  if (git && before !== now) {
    const none = t("delivery.no_branch");
    found.set("branch", t("delivery.other_branch", { before: before ?? none, now: now ?? none }));
  }
  if (plan.conflicts.length > 0) {
    found.set("conflict", t("delivery.conflict", { paths: pathList(plan.conflicts) }));
  } else if (!waived.includes("check")) {
    const merged = await proveAll(lastChecksOf(context.store, id), { ...tip, snapshot: plan.to }, checker);
    if (!merged) return "stopped";
    if (fails(merged)) found.set("check", t("delivery.check_fails", { line: merged.checked?.line ?? "" }));
    if (fails(merged)) detail = merged.checked?.tail;
  }
  const hitches = [...found.keys()].filter((hitch) => !waived.includes(hitch));
  return hitches.length > 0
    ? { kind: "held", hitches, text: hitches.map((hitch) => found.get(hitch) ?? ""), detail }
    : undefined;
}

/** For a tip that is in the folder. The agents' own commits become a branch. */
export async function recordApplied(context: Context, id: string, work: Work): Promise<Text[]> {
  const branch = await writeOwnCommits(context, id, work);
  const nested = await writeNestedCommits(context, id);
  record(context, id, { state: "applied", branch });
  return branch ? [t("delivery.commits", { branch }), ...nested] : nested;
}

function record({ store }: Context, id: string, delivery: Omit<Delivery, "at">): void {
  changeGoal(store, id, (goal) => Object.assign(goal, { delivery: { ...delivery, at: Date.now() } }));
}

/** What the last check built may be what the person wanted, such as a report, or may be litter. */
async function offerMade(context: Context, id: string, { tip }: Work): Promise<Text[]> {
  const owner = ownerOf(context, id);
  const left = lastChecksOf(context.store, id)
    .map((line) => resultOf(context.store, id, line, tip)?.left)
    .findLast(Boolean);
  const changes = left ? await diffSnapshots(owner, tip.snapshot, left) : [];
  const files = changes.filter(({ key, to }) => to !== "absent" && !isFolder(to) && !CACHE.test(shown(key)));
  if (files.length === 0) return [];
  const snapshot = await editSnapshot(owner, tip.snapshot, new Map(files.map(({ key, to }) => [key, to])));
  changeWork(context.store, id, () => ({ made: { base: tip.snapshot, snapshot } }));
  return [t("delivery.made", { id, paths: pathList(files.map(({ key }) => shown(key))) })];
}
