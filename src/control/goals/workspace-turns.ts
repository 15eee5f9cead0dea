import { unlessAborted } from "../../system/abort.ts";
import { isInside } from "../../system/paths.ts";

type WorkspaceLock = (workspace: string, signal: AbortSignal, work: () => Promise<void>) => Promise<void>;

/**
 * One attempt at a time in any folder, first come first served, whichever goal or agent it is for. A check proves
 * nothing while another agent writes beside it, and a restore could not tell whose change it was undoing.
 */
export function createWorkspaceTurns(): WorkspaceLock {
  const queue = new Set<{ workspace: string; over: Promise<void> }>();

  return async (workspace, signal, work) => {
    const ahead = [...queue].filter(
      (other) => isInside(other.workspace, workspace) || isInside(workspace, other.workspace),
    );
    const over = unlessAborted(Promise.allSettled(ahead.map(({ over }) => over)), signal).then(() =>
      signal.aborted ? undefined : work(),
    );
    const waiter = { workspace, over };
    queue.add(waiter);
    await over.finally(() => queue.delete(waiter));
  };
}
