import { setImmediate as giveWay } from "node:timers/promises";
import type { SessionEvent } from "../../protocol/events.ts";
import { Failure } from "../../protocol/failure.ts";
import type { SessionMeta } from "../../protocol/records.ts";
import { lockFolder } from "../../system/lock.ts";
import { openTasks, type TaskList } from "../tasks/list.ts";
import { type Inbox, openInbox } from "./inbox.ts";
import { readLedger } from "./ledger.ts";
import { advanceMeta, readMeta, writeMeta } from "./meta.ts";
import { recoverOpenTurn } from "./recovery.ts";
import { hideSessionsFromGit, isOwnSession, sessionFolder } from "./sessions.ts";
import { openThread, type Thread } from "./thread.ts";

export type SessionAddress = { workspace: string; home: string; id: string };

/** A session's folder, locked for its one writer and recovered from any crash. */
export type Store = { thread: Thread; inbox: Inbox; tasks: TaskList; meta(): SessionMeta; close(): void };

const LINES_AT_ONCE = 2000;

export async function openStore(address: SessionAddress, onEvent: (event: SessionEvent) => void): Promise<Store> {
  const folder = sessionFolder(address, address.id);
  const release = await claim(folder, address);
  try {
    hideSessionsFromGit(address.workspace);
    let meta = readMeta(folder);

    function emit(event: SessionEvent): void {
      const before = meta;
      if (event.type === "message") meta = advanceMeta(meta, event.message);
      if (event.type === "trace") meta = advanceMeta(meta, event.trace);
      if (meta !== before) writeMeta(folder, meta);
      onEvent(event);
    }

    const thread = openThread(folder, address.id, emit, await collect(readLedger(folder, "messages")));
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

/** Gives way now and then, so that a long history does not hold up the process's other sessions. */
async function collect<T>(lines: Iterable<T>): Promise<T[]> {
  const all: T[] = [];
  for (const line of lines) {
    all.push(line);
    if (all.length % LINES_AT_ONCE === 0) await giveWay();
  }
  return all;
}

async function claim(folder: string, { home, id }: SessionAddress): Promise<() => void> {
  if (!isOwnSession(home, id)) {
    const remedy = `If you trust its history, adopt it: longhaul sessions adopt ${id}`;
    throw new Failure(
      "session_foreign",
      `Session ${id} was not made from this home folder, so it is read-only. ${remedy}`,
    );
  }
  const lock = await lockFolder(folder);
  if (lock.state === "held") return lock.release;
  throw new Failure(
    "session_busy",
    `Session ${id} is in use by another process (${lock.pid}). Wait for it, or start a new session.`,
  );
}
