import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Failure } from "../../protocol/failure.ts";
import { lockFolder } from "../../system/lock.ts";
import { renamePatiently } from "../../system/rename.ts";
import { sessionFolder } from "./sessions.ts";
import type { Scope } from "./workspaces.ts";

/** Deletes a session that nobody is writing to. */
export async function removeSession(scope: Scope, id: string): Promise<void> {
  const folder = sessionFolder(scope, id);
  const lock = await lockFolder(folder);
  if (lock.state === "busy") {
    throw new Failure("session_busy", `Session ${id} is in use by another process (${lock.pid}). Stop that first.`);
  }
  // No list shows this name, so a crash cannot leave half a session.
  const doomed = join(dirname(folder), `.deleting-${id}`);
  try {
    renamePatiently(folder, doomed);
  } finally {
    lock.release();
  }
  await rm(doomed, { recursive: true, force: true, maxRetries: 3 });
}
