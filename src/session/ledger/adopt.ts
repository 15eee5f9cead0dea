import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure, t } from "../../protocol/index.ts";
import {
  holderOf,
  knownFolders,
  locate,
  renameWithRetry,
  type Scope,
  stateOf,
  workspaceState,
} from "../../system/index.ts";
import { copySession } from "./copy.ts";
import { readMeta } from "./meta.ts";
import { withMoveLock } from "./move.ts";
import { chosenPlace, markOwn, sessionIdsIn } from "./places.ts";
import { copiesOf, locateSession } from "./sessions.ts";
import { openStore } from "./store.ts";

/** A session whose workspace is gone: deleted, or moved to another disk, which makes it a new folder. */
export type OrphanedSession = { id: string; folder: string; workspace: string };

/**
 * Makes a session this workspace's own: one that came with the folder, one of an earlier folder at this path, or an
 * orphan.
 */
export async function adoptSession(scope: Scope, id: string): Promise<void> {
  await takeIn(scope, id);
  // Trusting a history is no yes to whatever its model does next.
  if (readMeta(locateSession(scope, id).folder).mode !== "auto") return;
  const store = await openStore({ ...scope, id }, () => {});
  try {
    store.thread.trace({ event: "mode", mode: "ask" });
  } finally {
    store.close();
  }
}

async function takeIn(scope: Scope, id: string): Promise<void> {
  const own = join(workspaceState(scope), "sessions", id);
  const orphan = copiesOf(scope, id).length === 0 ? orphanedSessions(scope).find((each) => each.id === id) : undefined;
  if (orphan) return takeOver(orphan.folder, own);

  const { folder, root, readOnly } = locateSession(scope, id);
  if (root.earlier) return takeOver(folder, own);
  if (!readOnly) return;
  // The original may belong to the person's repository, or to another user.
  if ((await chosenPlace(scope.home)) === "workspace") markOwn(scope.home, id);
  else await withMoveLock(scope, () => existsSync(own) || copySession(folder, own));
}

export function orphanedSessions({ home }: Scope): OrphanedSession[] {
  return knownFolders(home)
    .filter((known) => !existsSync(known.path) && !locate(home, known))
    .flatMap((known) => {
      const root = join(stateOf(home, known.id), "sessions");
      return sessionIdsIn(root).map((id) => ({ id, folder: join(root, id), workspace: known.path }));
    });
}

async function takeOver(from: string, to: string): Promise<void> {
  const pid = await holderOf(from);
  if (pid) throw new Failure("session_busy", t("session.locked", { pid }));
  mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
  renameWithRetry(from, to);
}
