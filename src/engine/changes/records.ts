import { setImmediate } from "node:timers/promises";
import { readLedger } from "../../agent/ledger/ledger.ts";
import { lineOf } from "../../protocol/ids.ts";
import type { Done, Message, Trace } from "../../protocol/records.ts";
import type { OpenTask } from "../../protocol/summary.ts";
import { isOpen, type Task } from "../../protocol/tasks.ts";
import { wholeRecords } from "../../system/jsonl.ts";
import { recordsBetween } from "../history/pages.ts";

const LINES_AT_ONCE = 500;

/** The records from the start of the turn that `first` ended to `last`. Earlier turns are not read. */
export async function recordsOfTurns(
  folder: string,
  first: Done,
  last: Done,
): Promise<{ messages: Message[]; traces: Trace[] }> {
  const traces = await readBack(
    (from, to) => recordsBetween(folder, "trace", from, to),
    last.id,
    (trace) => trace.event === "done" && lineOf(trace.id) < lineOf(first.id),
  );
  // The end of a turn that crashed may not be on record yet.
  if (traces.at(-1)?.event !== "done") traces.push(last);
  const turnIds = new Set(traces.map(({ turn_id }) => turn_id));
  const messages = await readBack(
    (from, to) => recordsBetween(folder, "messages", from, to),
    last.through ?? "m0",
    ({ turn_id }) => !turnIds.has(turn_id),
  );
  return { messages, traces };
}

/** Oldest first: the records up to `lastId` that follow the latest one that `isEarlier`. */
async function readBack<T>(
  read: (from: number, to: number) => Iterable<T>,
  lastId: string,
  isEarlier: (record: T) => boolean,
): Promise<T[]> {
  const stretches: T[][] = [];
  for (let to = lineOf(lastId); to > 0; to -= LINES_AT_ONCE) {
    const stretch = [...read(to - LINES_AT_ONCE + 1, to)];
    const boundary = stretch.findLastIndex(isEarlier);
    stretches.unshift(stretch.slice(boundary + 1));
    if (boundary >= 0) break;
    await setImmediate();
  }
  return stretches.flat();
}

export function tasksOpenAt(folder: string, at: number): OpenTask[] {
  const tasks = new Map<number, Task>();
  for (const record of wholeRecords(readLedger(folder, "tasks"))) {
    if (record.at > at) break;
    for (const task of record.tasks) tasks.set(task.id, task);
  }
  return [...tasks.values()].filter(isOpen).map(({ id, text }) => ({ id: String(id), text }));
}
