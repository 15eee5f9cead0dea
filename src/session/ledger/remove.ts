import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { createTemporary } from "../../policy/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import type { Scope } from "../../system/index.ts";
import { attachmentsFolder, lockFolder, renameWithRetry } from "../../system/index.ts";
import { unmarkOwn } from "./places.ts";
import { copiesOf, sessionFolder } from "./sessions.ts";

/** Deletes a session that nobody is writing to. If it is a copy of one in the person's repository, that one stays. */
export async function removeSession(scope: Scope, id: string): Promise<void> {
  const folder = sessionFolder(scope, id);
  const lock = await lockFolder(folder);
  if (lock.state === "busy") {
    throw new Failure("session_busy", t("session.in_use_stop_first", { id, pid: lock.pid }));
  }
  try {
    await discard(folder);
  } finally {
    lock.release();
  }
  await createTemporary({ home: scope.home, id }).remove();
  await rm(attachmentsFolder(scope.home, id), { recursive: true, force: true, maxRetries: 3 });
  // Otherwise the original in the workspace would be copied back.
  if (copiesOf(scope, id).length > 0) unmarkOwn(scope.home, id);
}

export async function discard(folder: string): Promise<void> {
  // No list shows this name, so a crash cannot leave half a session.
  const doomed = join(dirname(folder), `.deleting-${basename(folder)}`);
  renameWithRetry(folder, doomed);
  await rm(doomed, { recursive: true, force: true, maxRetries: 3 });
}
