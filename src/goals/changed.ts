import type { ChangedFiles } from "../protocol/index.ts";
import { describeChange, lastWritten, netChanges, readJournals, recoverCrashed, storeOf } from "../workspace/index.ts";
import type { Context } from "./context.ts";
import type { Attempt } from "./kernel/records.ts";
import { goalOf } from "./kernel/store.ts";

const MOST_LISTED = 500;
/** The coarsest that a file system keeps a file's time. */
const FILE_TIME_STEP_MS = 2000;

/**
 * What the attempt's turns changed and left changed, a turn that crashed included. It comes from undo's checkpoints,
 * which an attached agent does not have.
 */
export async function changedBy({ store, home }: Context, attempt: Attempt): Promise<ChangedFiles | undefined> {
  const { turn, began_at, tampered, strayed } = attempt;
  if (!turn?.session || began_at === undefined) return undefined;
  const scope = { workspace: goalOf(store, attempt.goal).workspace, home };
  await recoverCrashed(scope);

  const checkpoints = storeOf(scope);
  const recent = readJournals(
    checkpoints,
    (id) => id.sessionId === turn.session && lastWritten(checkpoints, id) >= began_at - FILE_TIME_STEP_MS,
  );
  const restored = new Set([...tampered, ...strayed]);
  const files = netChanges(recent.filter(({ start }) => start.at >= began_at))
    .map(describeChange)
    .filter(({ path, kind }) => kind !== "folder" && !restored.has(path))
    .map(({ path, change }) => ({ path, change }));
  return { files: files.slice(0, MOST_LISTED), unlisted: Math.max(0, files.length - MOST_LISTED) };
}
