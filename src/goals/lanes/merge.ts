import {
  diffSnapshots,
  editSnapshot,
  joinCommits,
  keyFrom,
  type MergeConflict,
  mergeSnapshots,
  readSnapshotFile,
  type State,
  shown,
} from "../../workspace/index.ts";
import { type Context, ownerOf } from "../context.ts";
import type { Attempt, Change, Todo, Version } from "../kernel/records.ts";
import { nameOf } from "../kernel/todos.ts";

// An agent's change meets the tip twice: when it is to land, and when the agent goes on with it.

const LABELS = { ours: "already landed", theirs: "your work" };
/** Added to the name of the agent's own version of a file that has no lines to mark. */
const MINE = ".mine";
const LANDINGS_SEARCHED = 100;
const CONFLICTS_QUOTED = 10;

/** The candidate, or what stands in its way. */
export async function mergeOntoTip(
  context: Context,
  goal: string,
  change: Change,
  tip: Version,
): Promise<Pick<Attempt, "candidate" | "conflict">> {
  const owner = ownerOf(context, goal);
  const unresolved = (change.marked ?? []).filter(
    (path) =>
      readSnapshotFile(owner, change.snapshot, path + MINE) ||
      readSnapshotFile(owner, change.snapshot, path)?.includes(`<<<<<<< ${LABELS.ours}`),
  );
  if (unresolved.length > 0) return { conflict: { paths: unresolved, todos: [], unresolved: true } };

  const sides = { base: change.base, ours: tip.snapshot, theirs: change.snapshot };
  const { snapshot, conflicts } = await mergeSnapshots(owner, sides);
  if (conflicts.length === 0) {
    return { candidate: { onto: tip.snapshot, snapshot, commit: await joinCommits(owner, tip.commit, change.commit) } };
  }
  const paths = conflicts.map(({ path }) => path);
  const todos = await todosThatChanged(context, goal, change.base, paths);
  return { conflict: { paths, todos: todos.map(nameOf) } };
}

/** What the agent's lane should hold: the tip with its unfinished work. `note` tells it of the conflicts between them. */
export async function startFrom(
  context: Context,
  goal: string,
  tip: Version,
  unfinished: Change | undefined,
): Promise<{ start: Change; note?: string }> {
  if (!unfinished) return { start: { ...tip, base: tip.snapshot } };
  const owner = ownerOf(context, goal);
  const sides = { base: unfinished.base, ours: tip.snapshot, theirs: unfinished.snapshot };
  const { snapshot, conflicts } = await mergeSnapshots(owner, sides, { markers: LABELS });
  const paths = conflicts.map(({ path }) => path);
  const bothSides = conflicts.flatMap(({ kind, path, ours, theirs }): [string, State][] =>
    kind === "binary"
      ? [
          [keyFrom(path), ours],
          [keyFrom(path + MINE), theirs],
        ]
      : [],
  );
  const start = {
    base: tip.snapshot,
    snapshot: await editSnapshot(owner, snapshot, new Map(bothSides)),
    commit: await joinCommits(owner, tip.commit, unfinished.commit),
    marked: [...new Set([...(unfinished.marked ?? []), ...paths])],
  };
  if (conflicts.length === 0) return { start };
  return { start, note: describeConflicts(conflicts, await todosThatChanged(context, goal, unfinished.base, paths)) };
}

/** Of the todos that landed after `since`. */
async function todosThatChanged(context: Context, goal: string, since: string, paths: string[]): Promise<Todo[]> {
  const { attempts, todos } = context.store;
  const where = "goal = ? AND doc ->> 'landed' ORDER BY doc ->> 'evidence' DESC LIMIT ?";
  const ids = new Set<string>();
  for (const { candidate, todo } of attempts.all(where, goal, LANDINGS_SEARCHED)) {
    if (!candidate || !todo || candidate.snapshot === since) break;
    const changed = await diffSnapshots(ownerOf(context, goal), candidate.onto, candidate.snapshot);
    if (changed.some(({ key }) => paths.includes(shown(key)))) ids.add(todo);
    if (candidate.onto === since) break;
  }
  return [...ids].flatMap((id) => todos.first("goal = ? AND id = ?", goal, id) ?? []);
}

function describeConflicts(conflicts: MergeConflict[], others: Todo[]): string {
  return [
    "\nYour copy now holds the work that landed meanwhile, and it conflicts with yours. Resolve each conflict so that both aims are met.",
    ...others.map(({ text }) => `The other work was for this todo: ${text}`),
    ...conflicts.map((conflict, index) => {
      const quoted = index < CONFLICTS_QUOTED && conflict.text ? `\n${conflict.text}` : "";
      return `- ${conflict.path}: ${adviceFor(conflict)}${quoted}`;
    }),
  ].join("\n");
}

function adviceFor({ kind, path, ours }: MergeConflict): string {
  if (kind === "text") return "both sides are in the file, between conflict markers. Remove the markers.";
  if (kind === "binary") {
    return `it is binary. It holds the other work's version, and yours is ${path}${MINE}. Leave the right one, and remove ${path}${MINE}.`;
  }
  const theirChange = kind === "renamed" ? "renamed it" : ours === "absent" ? "deleted it" : "changed it";
  return `the other work ${theirChange}, and your copy has it as you left it. Decide which is right.`;
}
