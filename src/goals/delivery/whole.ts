import type { CheckedInputOf, FolderChange, GoalFileDiff, PathChange, Text } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import { realWorkspace } from "../../session/index.ts";
import type { EncodingChoice } from "../../system/index.ts";
import {
  compareVersions,
  editSnapshot,
  isUnsaved,
  mergeSnapshots,
  netChanges,
  patchBetween,
  readJournals,
  readSnapshotFile,
  recoverCrashed,
  type Sides,
  shown,
  snapshotFolder,
  storeOf,
} from "../../workspace/index.ts";
import { filesBetween, spanOfAttempt } from "../changed.ts";
import { type Checker, createChecker } from "../checks/checker.ts";
import { type Context, ownerOf } from "../context.ts";
import { type Goals, stop } from "../goals.ts";
import { addEvidence } from "../kernel/accounting.ts";
import { hasWork } from "../kernel/decide.ts";
import { cancelGates } from "../kernel/gates.ts";
import { pathList } from "../kernel/prompt.ts";
import type { Change, Work } from "../kernel/records.ts";
import { changeGoal, goalOf } from "../kernel/store.ts";
import { changeWork, isUndelivered, workOf } from "../kernel/work.ts";
import { recordApplied } from "./deliver.ts";
import { finishWrite, keptNote, type Plan, pendingWrite, planMerge, untilWritten, writeFolder } from "./folder.ts";

// The goal's whole change: the person can read it, apply it and take it back.

type Span = { from: string; to: string };

export async function changesOf(context: Context, id: string): Promise<PathChange[]> {
  const span = await spanOf(context, id);
  return span ? filesBetween(context, id, span) : [];
}

export async function patchOf(context: Context, id: string): Promise<Buffer> {
  const span = await spanOf(context, id);
  return span ? patchBetween(ownerOf(context, id), span.from, span.to) : Buffer.alloc(0);
}

export async function fileDiffOf(
  context: Context,
  { goal: id, path, evidence }: CheckedInputOf<"goal/file">,
  choice: EncodingChoice,
): Promise<GoalFileDiff> {
  const { store } = context;
  const found = store.evidence.first("goal = ? AND id = ?", id, evidence ?? 0);
  const attempt = store.attempts.first("key = ?", found?.key ?? "");
  const span = evidence ? (found?.span ?? (attempt && spanOfAttempt(attempt))) : await spanOf(context, id);
  const changes = span ? await filesBetween(context, id, span) : [];
  const change = changes.find((file) => file.path === path) ?? changes.find((file) => file.renamed_from === path);
  if (!span || !change) throw new Failure("not_found", t("delivery.no_such_file", { path }));
  const { hunks: _, ...compared } = await compareVersions(change.path, sidesOf(context, id, span, change), choice);
  return { ...change, ...compared };
}

export function sidesOf(context: Context, id: string, span: Span, { path, renamed_from }: PathChange): Sides<Buffer> {
  const owner = ownerOf(context, id);
  return [readSnapshotFile(owner, span.from, renamed_from ?? path), readSnapshotFile(owner, span.to, path)];
}

/** Writes the tip or, if the folder has that, what the last check made. It is the person's word, so no check runs. */
export async function applyGoal(goals: Goals, id: string, preview: boolean): Promise<FolderChange> {
  const { store } = goals;
  if (goalOf(store, id).in_place) throw new Failure("refused", t("place.nothing_to_apply"));
  function offered(): Change | undefined {
    const goal = goalOf(store, id);
    return goal.work && isUndelivered(goal) ? { ...goal.work.tip, base: goal.work.base } : goal.work?.made;
  }
  async function write(checker: Checker): Promise<Plan | "nothing" | undefined> {
    await finishWrite(goals, id, checker);
    const change = offered();
    if (!change) return "nothing";
    const work = goalOf(store, id).work as Work;
    const plan = await planMerge(goals, id, change);
    const written = await writeFolder(goals, id, { ...plan, pending: { base: work.tip.snapshot } }, checker);
    if (!written) return undefined;
    if (work.base === work.tip.snapshot) changeWork(store, id, () => ({ made: undefined }));
    const notes = [...keptNote(id, plan), ...written, ...(await recordApplied(goals, id, work))];
    store.transaction(() => {
      const finished = goalOf(store, id).finished || (work.proven === true && !hasWork(store, id));
      changeGoal(store, id, (goal) =>
        Object.assign(goal, { finished: finished && goal.counts.done === goal.counts.todos }),
      );
      cancelGates(store, id, ({ kind }) => kind === "delivery");
      note(goals, id, "delivered", [t(finished ? "delivery.applied" : "delivery.so_far"), ...notes]);
    });
    return plan;
  }
  const change = offered();
  const plan = preview ? change && (await planMerge(goals, id, change)) : await changeFolder(goals, id, write);
  return describe(goals, id, plan);
}

export async function undoGoal(goals: Goals, id: string, preview: boolean): Promise<FolderChange> {
  const { store } = goals;
  async function write(checker: Checker): Promise<Plan | "nothing" | undefined> {
    if (pendingWrite(goalOf(store, id))?.pending === "undo") await finishWrite(goals, id, checker);
    const plan = await planUndo(goals, id);
    if (!plan) return "nothing";
    // A delivery that was cut short is taken back as far as it got.
    changeGoal(store, id, (goal) =>
      Object.assign(goal, { writes: goal.writes?.map(({ pending, ...write }) => write) }),
    );
    const written = await writeFolder(goals, id, { ...plan, pending: "undo" }, checker);
    if (!written) return undefined;
    const kept = plan.conflicts.length > 0 ? t("delivery.not_undone", { paths: pathList(plan.conflicts) }) : "";
    store.transaction(() => note(goals, id, "undone", [t("delivery.undone"), kept, ...written]));
    return plan;
  }
  const plan = await planUndo(goals, id);
  if (preview || !plan) return describe(goals, id, plan);
  await stop(goals, id);
  return describe(goals, id, await changeFolder(goals, id, write));
}

/** Undefined if nothing of the goal's is in the folder. */
async function planUndo(context: Context, id: string): Promise<Plan | undefined> {
  const owner = ownerOf(context, id);
  const { writes = [], in_place, delivery } = goalOf(context.store, id);
  const turns =
    in_place && (delivery?.state !== "undone" || delivery.turns === "some") ? await turnsOf(context, id) : undefined;
  const spans = [...writes.filter(({ pending }) => pending !== "undo"), ...(turns ? [turns] : [])];
  if (spans.length === 0) return undefined;
  const from = await snapshotFolder(owner);
  const plan = { from, to: from, conflicts: turns?.unclear ?? [] };
  for (const span of spans.reverse()) {
    const merged = await mergeSnapshots(
      owner,
      { base: span.to, ours: plan.to, theirs: span.from },
      { ignored: "ours" },
    );
    plan.to = merged.snapshot;
    plan.conflicts = [...new Set([...plan.conflicts, ...merged.conflicts.map(({ path }) => path)])];
  }
  return plan;
}

export async function spanOf(context: Context, id: string): Promise<Span | undefined> {
  const work = workOf(goalOf(context.store, id));
  return work ? { from: work.origin, to: work.tip.snapshot } : turnsOf(context, id);
}

/**
 * In place, what the agents' turns changed, from undo's checkpoints. The `unclear` paths are left out, since someone else
 * may have changed them too.
 */
async function turnsOf(context: Context, id: string): Promise<(Span & { unclear: string[] }) | undefined> {
  const owner = ownerOf(context, id);
  await recoverCrashed(owner);
  const sessions = new Set(context.store.attempts.all("goal = ?", id).map(({ turn }) => turn?.session));
  const all = netChanges(readJournals(storeOf(owner), ({ sessionId }) => sessions.has(sessionId)));
  const changes = all.filter(({ from, to }) => !isUnsaved(from) && !isUnsaved(to));
  if (changes.length === 0) return undefined;
  const sure = changes.filter(({ doubt }) => !doubt);
  const folder = await snapshotFolder(owner);
  const withSide = (side: "from" | "to"): Promise<string> =>
    editSnapshot(owner, folder, new Map(sure.map((change) => [change.key, change[side]])));
  const unclear = changes.filter(({ doubt }) => doubt).map(({ key }) => shown(key));
  return { from: await withSide("from"), to: await withSide("to"), unclear };
}

async function changeFolder(
  context: Context,
  id: string,
  write: (checker: Checker) => Promise<Plan | "nothing" | undefined>,
): Promise<Plan | undefined> {
  const { neighbours, store } = context;
  const workspace = realWorkspace(goalOf(store, id).workspace);
  const checker = createChecker(context, id, new AbortController().signal);
  const plan = await neighbours
    .withTip(id, () => neighbours.withFolder(workspace, undefined, () => untilWritten(() => write(checker))))
    .finally(checker.close);
  return plan === "nothing" ? undefined : plan;
}

async function describe(context: Context, id: string, plan: Plan | undefined): Promise<FolderChange> {
  return { changed: plan ? await filesBetween(context, id, plan) : [], conflicts: plan?.conflicts ?? [] };
}

function note({ store }: Context, goal: string, outcome: "delivered" | "undone", summary: Text): void {
  addEvidence(store, {
    goal,
    outcome,
    standing: outcome === "undone" ? "failed" : "reviewed",
    summary,
    at: Date.now(),
  });
}
