import { existsSync, rmSync } from "node:fs";
import { type SessionScope, storeOf, untoldFolder } from "../snapshots/places.ts";
import { cleanNow } from "./clean.ts";
import { journalIds, journalPath, readJournal, UNDO_PREFIX } from "./journal.ts";
import { recoverCrashed } from "./recovery.ts";
import { outliveSession } from "./removed.ts";

/** Removes a session's checkpoints, and the saved copies that no other session needs. What its undos removed stays. */
export async function forgetSession(scope: SessionScope): Promise<void> {
  const store = storeOf(scope);
  if (!existsSync(store)) return;
  await recoverCrashed(scope);
  for (const id of journalIds(store).filter(({ sessionId }) => sessionId === scope.sessionId)) {
    const undo = id.id.startsWith(UNDO_PREFIX) && readJournal(store, id);
    if (undo) outliveSession(store, undo);
    rmSync(journalPath(store, id));
  }
  rmSync(untoldFolder(scope), { recursive: true, force: true });
  await cleanNow(store);
}
