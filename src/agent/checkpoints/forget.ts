import { existsSync, rmSync } from "node:fs";
import { cleanNow } from "./clean.ts";
import { journalIds, journalPath } from "./journal.ts";
import { type SessionScope, storeOf, untoldFolder } from "./places.ts";
import { recoverCrashed } from "./recovery.ts";

/** Removes a session's checkpoints, and the saved copies that no other session needs. */
export async function forgetSession(scope: SessionScope): Promise<void> {
  const store = storeOf(scope);
  if (!existsSync(store)) return;
  await recoverCrashed(scope);
  for (const id of journalIds(store)) if (id.sessionId === scope.sessionId) rmSync(journalPath(store, id));
  rmSync(untoldFolder(scope), { recursive: true, force: true });
  await cleanNow(store);
}
