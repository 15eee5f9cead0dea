import { join } from "node:path";
import {
  Failure,
  type InboxChange,
  LEDGER_VERSION,
  lineOf,
  type MessageBody,
  type RequestDelta,
  type Stamp,
  type TaskChange,
  type TraceBody,
  t,
} from "../../protocol/index.ts";
import {
  type Appender,
  type Line,
  openAppender,
  readLines,
  readLinesBackwards,
  type Span,
} from "../../system/index.ts";

type Bodies = { messages: MessageBody; trace: TraceBody; context: RequestDelta; inbox: InboxChange; tasks: TaskChange };

export type LedgerName = keyof Bodies;
export type RecordOf<Name extends LedgerName> = Stamp & Bodies[Name];

export const ID_LETTERS: Record<LedgerName, string> = {
  messages: "m",
  trace: "e",
  context: "c",
  inbox: "i",
  tasks: "k",
};

export type Ledger<Name extends LedgerName> = Omit<Appender, "append"> & {
  /** The id that the next record will get. */
  nextId(): string;
  append<Body extends Bodies[Name]>(body: Body): Stamp & Body;
  /** Where the record that was last appended lies. */
  lastSpan(): Span;
};

export function ledgerPath(folder: string, name: LedgerName): string {
  return join(folder, `${name}.jsonl`);
}

export function readLedger<Name extends LedgerName>(folder: string, name: Name): Generator<Line<RecordOf<Name>>> {
  return readLines(ledgerPath(folder, name));
}

export function readLedgerBackwards<Name extends LedgerName>(
  folder: string,
  name: Name,
): Generator<Line<RecordOf<Name>>> {
  return readLinesBackwards(ledgerPath(folder, name));
}

/** The caller holds the session's lock. */
export function openLedger<Name extends LedgerName>(folder: string, name: Name): Ledger<Name> {
  let lines = countLines(folder, name);
  let file: Appender | undefined;
  let closed = false;
  let span: Span = [0, 0];
  const nextId = (): string => `${ID_LETTERS[name]}${lines + 1}`;
  return {
    nextId,
    lastSpan: () => span,
    append(body) {
      const stamp: Stamp = { v: LEDGER_VERSION, id: nextId(), at: Date.now() };
      const record = { ...stamp, ...body };
      if (closed) throw new Failure("refused", t("session.closed"));
      file ??= openAppender(ledgerPath(folder, name));
      span = file.append(record);
      lines++;
      return record;
    },
    sync: () => file?.sync(),
    flush: async () => file?.flush(),
    close() {
      file?.close();
      file = undefined;
      closed = true;
    },
  };
}

/** A broken line still counts, so that its id is never reused for another record. */
function countLines(folder: string, name: LedgerName): number {
  let broken = 0;
  for (const line of readLedgerBackwards(folder, name)) {
    if (line.state !== "whole") broken++;
    else if (line.record.v === LEDGER_VERSION) return lineOf(line.record.id) + broken;
    else throw new Failure("bad_ledger", t("session.too_new", { path: ledgerPath(folder, name) }));
  }
  return broken;
}
