import * as z from "zod";
import type {
  ContextRecord,
  CutCause,
  CutRule,
  Frame,
  InboxRecord,
  LeftOut,
  Message,
  SessionMeta,
  Stamp,
  TaskChange,
  Trace,
} from "../records.ts";
import type { SentMessage } from "../stored.ts";
import type { Cost } from "../usage.ts";
import { paging, recordId, session, takes, thread } from "./method.ts";

const ledger = z.enum(["messages", "trace", "context", "inbox", "tasks"]);

export type LedgerKind = z.infer<typeof ledger>;
export type LedgerRecord = Message | Trace | ContextRecord | InboxRecord | (Stamp & TaskChange);

/** Oldest first. `total` is the number of the ledger's last line. `damaged` counts the unreadable lines among them. */
export type LedgerPage = {
  records: LedgerRecord[];
  has_before: boolean;
  has_after: boolean;
  damaged: number;
  total: number;
};

/** One message of a request. `id` is its record, if it has one, and `rule` is the rule that changed or made it. */
export type RequestPart = { id?: string; rule?: CutRule; message: SentMessage; is_new: boolean };

export type RequestView = {
  record: ContextRecord;
  /** The exact body that was sent. Absent if the records no longer give the recorded hash. */
  body?: string;
  frame?: Frame;
  /** All after the system prompt. Those that the previous request did not hold in this form are `is_new`. */
  parts: RequestPart[];
  /** `kept` is how many leading parts are the same as before; `dropped` are the previous parts that are gone. */
  previous?: { context_id: string; kept: number; dropped: RequestPart[]; frame_changed: boolean };
  /** The messages that are not in it, and by which rule. Parts with a `rule` were shortened or repaired. */
  left_out: LeftOut[];
};

/** One request. `id` is its context record, and `spent` is all the cost until the next one, subagents' too. */
export type ChartPoint = { id: string; at: number; chars: number; budget?: number; cut?: CutCause; spent: number };

/** Oldest first. Without `cost` some price is not known, and `spent` means nothing. */
export type Chart = { points: ChartPoint[]; cost?: Cost };

export const ledgerMethods = {
  /** A page of one log. */
  "ledger/page": takes({ session, thread, ledger, ...paging }).gives<LedgerPage>(),
  /** `meta.json`, where the session is on disk, and the names of its threads. */
  "ledger/meta": takes({ session }).gives<{ meta: SessionMeta; folder: string; threads: string[] }>(),
  /** Follows an id. A request's id gives its context record, a turn's its `turn_start`, a call's its message. */
  "ledger/record": takes({ session, thread, id: z.string().min(1) }).gives<{
    ledger: LedgerKind;
    record: LedgerRecord;
  }>(),
  /** Each request's size, cut and cost. */
  "ledger/chart": takes({ session, thread }).gives<Chart>(),
  /** The request behind an answer or a result, or the one that a context, request or trace id names. */
  "ledger/request": takes({ session, thread, id: recordId }).gives<RequestView>(),
};
