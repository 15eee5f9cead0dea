import { type ChangedFiles, type PathChange, withoutRenames } from "../protocol/index.ts";
import {
  changesBetween,
  describeChange,
  lastWritten,
  netChanges,
  readJournals,
  recoverCrashed,
  storeOf,
} from "../workspace/index.ts";
import { type Context, ownerOf } from "./context.ts";
import type { Attempt } from "./kernel/records.ts";
import { goalOf } from "./kernel/store.ts";

const MOST_LISTED = 500;
/** The coarsest that a file system keeps a file's time. */
const FILE_TIME_STEP_MS = 2000;

/** What the attempt's turns changed and left changed, a turn that crashed included. */
export async function changedBy(context: Context, attempt: Attempt): Promise<ChangedFiles | undefined> {
  const span = spanOfAttempt(attempt);
  const all = span ? await filesBetween(context, attempt.goal, span) : await changedInPlace(context, attempt);
  return all && listed(all);
}

export function listed(changes: PathChange[]): ChangedFiles {
  const files = withoutRenames(changes);
  return { files: files.slice(0, MOST_LISTED), unlisted: Math.max(0, files.length - MOST_LISTED) };
}

/** The snapshots of its lane before and after its turn. */
export function spanOfAttempt({ start, change }: Attempt): { from: string; to: string } | undefined {
  return start && change && { from: start.first ?? start.snapshot, to: change.snapshot };
}

export async function filesBetween(
  context: Context,
  goal: string,
  { from, to }: { from: string; to: string },
): Promise<PathChange[]> {
  const changes = await changesBetween(ownerOf(context, goal), from, to);
  return changes.map(({ path, change, from }) =>
    change === "renamed" ? { path, kind: "file", change: "added", renamed_from: from } : { path, kind: "file", change },
  );
}

/** It comes from undo's checkpoints, which an attached agent does not have. */
async function changedInPlace(context: Context, attempt: Attempt): Promise<PathChange[] | undefined> {
  const { goal, turn, began_at, tampered, strayed } = attempt;
  if (!turn?.session || began_at === undefined) return undefined;
  const restored = new Set([...tampered, ...strayed]);
  return filesIn(await changesSince(context, goal, turn.session, began_at)).filter(({ path }) => !restored.has(path));
}

type NetChanges = ReturnType<typeof netChanges>;

/** What a session's turns have changed in the folder since a time. */
export async function changesSince(
  { store, home }: Context,
  goal: string,
  session: string,
  at: number,
): Promise<NetChanges> {
  const scope = { workspace: goalOf(store, goal).workspace, home };
  await recoverCrashed(scope);
  const checkpoints = storeOf(scope);
  const recent = readJournals(
    checkpoints,
    (id) => id.sessionId === session && lastWritten(checkpoints, id) >= at - FILE_TIME_STEP_MS,
  );
  return netChanges(recent.filter(({ start }) => start.at >= at));
}

export function filesIn(changes: NetChanges): PathChange[] {
  return changes.map(describeChange).filter(({ kind }) => kind !== "folder");
}
