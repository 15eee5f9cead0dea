import type { HistoryPage, Mark, Message, Paging } from "../../protocol/index.ts";
import { lineOf } from "../../protocol/index.ts";
import { type LedgerName, ledgerPath, type RecordOf, readLedgerBackwards } from "../../session/index.ts";
import { linesNear, wholeRecords } from "../../system/index.ts";

export type Page<T> = { records: T[]; has_before: boolean; has_after: boolean; damaged: number; total: number };

// Nothing here takes the lock or reads a whole file: ids are line numbers, so any line is found by bisection.

/** The number of the ledger's last line, whole or not. */
export function lastLine(folder: string, name: LedgerName): number {
  let broken = 0;
  for (const line of readLedgerBackwards(folder, name)) {
    if (line.state === "whole") return lineOf(line.record.id) + broken;
    broken++;
  }
  return broken;
}

/** The whole records on lines `first` to `last`. */
export function* recordsBetween<Name extends LedgerName>(
  folder: string,
  name: Name,
  first: number,
  last = Number.POSITIVE_INFINITY,
): Generator<RecordOf<Name>> {
  const lines = linesNear<RecordOf<Name>>(ledgerPath(folder, name), ({ id }) => lineOf(id) > first);
  for (const record of wholeRecords(lines)) {
    if (lineOf(record.id) > last) return;
    if (lineOf(record.id) >= first) yield record;
  }
}

export function recordAt<Name extends LedgerName>(folder: string, name: Name, id: string): RecordOf<Name> | undefined {
  const [record] = recordsBetween(folder, name, lineOf(id), lineOf(id));
  return record;
}

export function ledgerPage<Name extends LedgerName>(folder: string, name: Name, paging: Paging): Page<RecordOf<Name>> {
  const total = lastLine(folder, name);
  const end = Math.min(total, lastOf(paging, total));
  const first = paging.after ? lineAfter(paging.after) : Math.max(1, end - paging.limit + 1);
  const records = [...recordsBetween(folder, name, first, end)];
  const damaged = Math.max(0, end - first + 1 - records.length);
  return { records, has_before: first > 1, has_after: end < total, damaged, total };
}

function lastOf({ before, after, around, limit }: Paging, total: number): number {
  if (after) return lineAfter(after) + limit - 1;
  if (before) return lineOf(before) - 1;
  return around ? Math.max(limit, lineOf(around) + Math.floor(limit / 2)) : total;
}

function lineAfter(id: string): number {
  return id === "start" ? 1 : lineOf(id) + 1;
}

export function historyPage(folder: string, paging: Paging): HistoryPage {
  const { records: messages, has_before, has_after, damaged } = ledgerPage(folder, "messages", paging);
  return { messages, marks: marksOf(folder, messages), has_before, has_after, damaged };
}

function marksOf(folder: string, messages: Message[]): Mark[] {
  const [first, last] = [messages[0], messages.at(-1)];
  if (!first || !last) return [];
  const marks: Mark[] = [];
  const start = Math.min(...messages.map(({ trace_id }) => lineOf(trace_id)));
  for (const trace of recordsBetween(folder, "trace", start)) {
    const about = "message_id" in trace && trace.event !== "forked" ? trace.message_id : undefined;
    const line = lineOf((trace.event === "done" ? trace.through : about) ?? "m0");
    if (line > lineOf(last.id)) break;
    if (line >= lineOf(first.id) && (trace.event === "done" || trace.event === "permission")) marks.push(trace);
  }
  return marks;
}
