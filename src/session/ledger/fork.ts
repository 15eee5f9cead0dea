import { cpSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Message, Stamp, Trace } from "../../protocol/index.ts";
import { Failure, lineOf, t } from "../../protocol/index.ts";
import { formatLine, TORN_MARK, wholeRecords } from "../../system/index.ts";
import { keepFormerPaths } from "./former-paths.ts";
import { type LedgerName, ledgerPath, type RecordOf, readLedger } from "./ledger.ts";
import { readMeta, writeMeta } from "./meta.ts";
import { saveOutput, wholeText } from "./outputs.ts";
import { createSession, locateSession, sessionFolder } from "./sessions.ts";
import { relocateSessions } from "./settle.ts";
import { openStore, type SessionAddress } from "./store.ts";
import { advanceTally, EMPTY_TALLY } from "./tally.ts";

const DURING_A_CALL: ReadonlySet<Trace["event"]> = new Set(["task", "subagent", "question"]);

/** Copies the ledgers up to a message, ids and all, so the fork passes the audit. Gives the new session's id. */
export async function forkSession(source: SessionAddress, messageId: string): Promise<string> {
  const { workspace, home } = source;
  await relocateSessions(source);
  const { folder: from, readOnly } = locateSession(source, source.id);
  if (readOnly) {
    throw new Failure("session_foreign", t("session.adopt_before_fork", { id: source.id }));
  }
  if (readMeta(from).runtime === "attached") throw new Failure("refused", t("attached.no_fork"));
  const messages = messagesThrough(from, messageId);
  const id = await createSession(workspace, home);
  const to = sessionFolder(source, id);
  try {
    copyLedgers(
      from,
      to,
      messages.map((message) => ({ ...message, session_id: id })),
    );
    keepFormerPaths(from, to);
    const store = await openStore({ workspace, home, id }, () => {});
    for (const input of store.inbox.pending()) store.inbox.cancel(input.id);
    const { at } = store.thread.trace({ event: "forked", session_id: source.id, message_id: messageId });
    store.thread.sync();
    writeMeta(to, { ...store.meta(), title: readMeta(from).title, created_at: at, updated_at: at });
    store.close();
    if (store.meta().lane) {
      const { forkCopy } = await import("../../workspace/index.ts");
      await forkCopy({ workspace, home, sessionId: source.id }, id);
    }
    return id;
  } catch (error) {
    rmSync(to, { recursive: true, force: true });
    throw error;
  }
}

/** A call is never parted from its result. */
function messagesThrough(folder: string, id: string): Message[] {
  const messages: Message[] = [];
  for (const message of wholeRecords(readLedger(folder, "messages"))) {
    if (lineOf(message.id) > lineOf(id) && message.role !== "tool") break;
    messages.push(message);
  }
  if (!messages.some((message) => message.id === id)) throw new Failure("not_found", t("session.no_message", { id }));
  return messages;
}

function copyLedgers(from: string, to: string, messages: Message[]): void {
  const traces = tracesOf(from, messages);
  const contextIds = traces.flatMap((trace) => ("context_id" in trace ? [trace.context_id] : []));
  const inboxIds = traces.flatMap((trace) => ("inbox_id" in trace ? [trace.inbox_id] : []));
  const taskIds = traces.flatMap((trace) => (trace.event === "task" ? [trace.record_id] : []));
  writeLedger(to, "messages", messages);
  writeLedger(to, "trace", traces);
  writeLedger(to, "context", recordsThrough(from, "context", highest(contextIds)));
  writeLedger(to, "inbox", recordsThrough(from, "inbox", highest(inboxIds)));
  writeLedger(to, "tasks", recordsThrough(from, "tasks", highest(taskIds)));
  for (const message of messages) {
    if (message.role === "tool" && message.clipped) saveOutput(to, message.id, wholeText(from, message));
    for (const name of message.role === "assistant" ? [] : (message.images ?? [])) copyImage(from, to, name);
  }
}

export function copyImage(from: string, to: string, name: string): void {
  const path = join("images", basename(name));
  if (existsSync(join(from, path))) cpSync(join(from, path), join(to, path));
}

/** The events behind the messages, ending as their turn did or, if the fork is inside a turn, as a stop. */
function tracesOf(folder: string, messages: Message[]): Trace[] {
  const through = messages.at(-1)?.id;
  const traces = [...wholeRecords(readLedger(folder, "trace"))];
  const done = traces.findIndex((trace) => trace.event === "done" && trace.through === through);
  if (done >= 0) return traces.slice(0, done + 1);

  // What a call did is traced after the event that its result names.
  const named = highest(messages.map((message) => message.trace_id));
  const next = traces.findIndex((trace) => lineOf(trace.id) > named && !DURING_A_CALL.has(trace.event));
  const kept = next < 0 ? traces : traces.slice(0, next);
  const turn = kept.filter((trace) => trace.turn_id === messages.at(-1)?.turn_id);
  const [start, end] = [turn[0], turn.at(-1)];
  if (!start || !end) return kept;
  const stamp = { v: end.v, id: `e${highest(kept.map(({ id }) => id)) + 1}`, at: end.at, turn_id: end.turn_id };
  const tally = turn.reduce(advanceTally, EMPTY_TALLY);
  return [...kept, { ...stamp, event: "done", reason: "stopped", ...tally, through, ms: end.at - start.at }];
}

function highest(ids: string[]): number {
  return ids.reduce((line, id) => Math.max(line, lineOf(id)), 0);
}

function recordsThrough<Name extends LedgerName>(folder: string, name: Name, line: number): RecordOf<Name>[] {
  const records: RecordOf<Name>[] = [];
  for (const record of wholeRecords(readLedger(folder, name))) {
    if (lineOf(record.id) > line) break;
    records.push(record);
  }
  return records;
}

/** A line that was broken leaves a broken line, because ids are line numbers. */
function writeLedger(folder: string, name: LedgerName, records: Stamp[]): void {
  const lines: (string | undefined)[] = [];
  for (const record of records) lines[lineOf(record.id) - 1] = formatLine(record);
  const text = Array.from(lines, (line) => line ?? `${TORN_MARK}\n`).join("");
  writeFileSync(ledgerPath(folder, name), text, { mode: 0o600, flush: true });
}
