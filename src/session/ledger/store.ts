import { statSync } from "node:fs";
import { rmdir } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import type { SessionEvent, SessionMeta } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import { lockFolder } from "../../system/index.ts";
import { openTasks, type TaskList } from "../tasks/list.ts";
import { keepFormerPaths } from "./former-paths.ts";
import { type History, loadHistory } from "./history.ts";
import { type Inbox, openInbox } from "./inbox.ts";
import { advanceMeta, readMeta, writeMeta } from "./meta.ts";
import { prepareWorkspaceRoot } from "./places.ts";
import { recoverOpenTurn } from "./recovery.ts";
import { copiesOf, homesInUse, locateSession } from "./sessions.ts";
import { relocateSessions } from "./settle.ts";
import { openThread, type Thread } from "./thread.ts";

export type SessionAddress = { workspace: string; home: string; id: string };

/** A session's folder, locked for its one writer and recovered from any crash. */
export type Store = { thread: Thread; inbox: Inbox; tasks: TaskList; meta(): SessionMeta; close(): void };

export async function openStore(address: SessionAddress, onEvent: (event: SessionEvent) => void): Promise<Store> {
  const { folder, release } = await claim(address);
  homesInUse.set(address.workspace, address.home);
  try {
    keepFormerPaths(folder);
    let meta = { ...readMeta(folder), workspace: address.workspace };

    function emit(event: SessionEvent): void {
      const before = meta;
      if (event.type === "message") meta = advanceMeta(meta, event.message);
      if (event.type === "trace") meta = advanceMeta(meta, event.trace);
      if (meta !== before) writeMeta(folder, meta);
      onEvent(event);
    }

    const thread = openThread(folder, address.id, emit, await loadInTurns(folder));
    recoverOpenTurn(thread, address.workspace);
    const inbox = openInbox(folder, thread.history, emit);
    const tasks = openTasks(folder, emit);
    return {
      thread,
      inbox,
      tasks,
      meta: () => meta,
      close() {
        thread.close();
        inbox.close();
        tasks.close();
        release();
      },
    };
  } catch (error) {
    release();
    throw error;
  }
}

/** Yields to the event loop now and then, so that a long history does not hold up the process's other sessions. */
async function loadInTurns(folder: string): Promise<History> {
  const loading = loadHistory(folder);
  for (;;) {
    const { done, value } = loading.next();
    if (done) return value;
    await setImmediate();
  }
}

async function claim(address: SessionAddress): Promise<{ folder: string; release(): void }> {
  const { id } = address;
  await relocateSessions(address);
  const { folder, root, readOnly } = locateSession(address, id);
  if (readOnly) {
    throw new Failure("session_foreign", t("session.foreign", { id }));
  }
  if (root.place === "workspace") prepareWorkspaceRoot(address.workspace);
  const { ino } = statSync(folder);
  const lock = await lockFolder(folder);
  if (lock.state === "busy") {
    throw new Failure("session_busy", t("session.in_use", { id, pid: lock.pid }));
  }
  if (copiesOf(address, id)[0]?.folder === folder && statSync(folder).ino === ino)
    return { folder, release: lock.release };
  // Another process moved it meanwhile, and taking the lock made an empty folder in its place.
  lock.release();
  await rmdir(folder).catch(() => {});
  return claim(address);
}
