import type { FileChange, TurnChanges } from "../../protocol/index.ts";
import { type Key, shown } from "../snapshots/names.ts";
import { describeTransition, isLoss, type Transition } from "../snapshots/state.ts";
import type { Journal, Step } from "./journal.ts";
import { asRenames, findRenames } from "./renames.ts";
import { describeRepository, repositoryChangeOf } from "./repository-undo.ts";

/**
 * The net effect of some turns on one path. Each of its `runs` is an unbroken series of the agent's steps, so between
 * two runs someone else changed the path.
 */
export type NetChange = Transition & Pick<FileChange, "by" | "doubt"> & { steps: Step[]; runs: Transition[] };

/** In order of path, so that a folder comes before what it holds. */
export function netChanges(journals: readonly Journal[]): NetChange[] {
  const byKey = new Map<Key, Pick<NetChange, "steps" | "by">>();
  for (const { id, steps } of journals) {
    for (const step of steps.filter(({ by }) => by !== "other")) {
      const change = byKey.get(step.key) ?? { steps: [], by: [] };
      byKey.set(step.key, change);
      change.steps.push(step);
      const last = change.by.at(-1);
      if (last?.turn_id !== id || last.call_id !== step.callId) change.by.push({ turn_id: id, call_id: step.callId });
    }
  }
  return [...byKey.values()]
    .flatMap(({ steps, by }) => combineSteps(steps, by) ?? [])
    .sort((a, b) => (a.key < b.key ? -1 : 1));
}

/** Combines one path's steps, oldest first. Undefined if they cancel out. */
export function combineSteps(steps: Step[], by: NetChange["by"]): NetChange | undefined {
  const chains: Transition[] = [];
  for (const { key, from, to } of steps) {
    const last = chains.at(-1);
    if (last?.to === from) last.to = to;
    else chains.push({ key, from, to });
  }
  const runs = chains.filter(({ from, to }) => from !== to);
  const [first, last] = [runs[0], runs.at(-1)];
  if (!first || !last) return undefined;
  const unsure = (["meanwhile", "unclear"] as const).find((author) => steps.some((step) => step.by === author));
  const doubt = unsure ?? (runs.length > 1 ? "clash" : undefined);
  return { key: first.key, from: first.from, to: last.to, by, doubt, steps, runs };
}

export function describeChange(change: NetChange): FileChange {
  return {
    ...describeTransition(change),
    by: change.by,
    doubt: change.doubt,
    ...(change.runs.some(isLoss) && { lost: true }),
  };
}

/** Lists a rename as one change, under its new name. */
export function describeChanges(changes: readonly NetChange[]): FileChange[] {
  return asRenames(changes, findRenames(changes), describeChange);
}

/** `left` is given once the turn has had an undo: the paths where its changes still are. */
export function describeJournal(journal: Journal, left?: Key[]): TurnChanges {
  const { id, start, end, gaps } = journal;
  const repository = repositoryChangeOf([journal]);
  const files = describeChanges(netChanges([journal]));
  const [file, ...others] = files.filter(({ kind }) => kind !== "folder");
  const isOfFile = start.note === "undo" && !start.whole && file && others.length === 0;
  return {
    turn_id: id,
    kind: start.note,
    ...(start.note === "undo" && { undoes: start.undoes }),
    ...(isOfFile && { part: { path: file.path, lines: start.hunk?.lines } }),
    at: start.at,
    state: !end ? "running" : end.crashed ? "crashed" : "finished",
    undone: left?.length === 0,
    ...(left?.length && { left: left.map(shown) }),
    files,
    ...(repository && { repository: describeRepository(repository) }),
    gaps,
  };
}
