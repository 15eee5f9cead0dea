import * as z from "zod";
import type { Live } from "../live.ts";
import type { Message, Trace } from "../records.ts";
import { paging, recordId, session, takes, thread } from "./method.ts";

/** A `done` belongs after the message `through`, and a `permission` with the call `call_id`. */
export type Mark = Extract<Trace, { event: "done" | "permission" }>;

/** Oldest first. `damaged` counts the lines among them that could not be read. */
export type HistoryPage = {
  messages: Message[];
  marks: Mark[];
  has_before: boolean;
  has_after: boolean;
  damaged: number;
};

/** Reflects every event up to `seq`, and none after it. */
export type Opened = HistoryPage & { live: Live; seq: number };

export const ASKED_CHARS = 500;

/** `text` is the start of the message, up to `ASKED_CHARS`. */
export type Asked = { id: string; at: number; text: string };

/** A place under the call `dispatch`: one `call` of the subagent `thread`, or else its report. */
export type Within = { dispatch: string; thread: string; call?: string };

/** The records that match, oldest first, each with how often it does. `total` is the sum. */
export type Found = { total: number; hits: { id: string; count: number; within?: Within }[] };

const view = z.enum(["conversation", "questions", "explain", "messages", "trace", "context", "inbox", "tasks", "meta"]);

export const historyMethods = {
  /** The last page and the live state. Hold events back during the call, then apply those with a greater `seq`. */
  "history/open": takes({ session, thread, limit: paging.limit }).gives<Opened>(),
  /** Any page of the conversation. It can begin or end between a call and its result. */
  "history/page": takes({ session, thread, ...paging }).gives<HistoryPage>(),
  /** All that the person said, for the jump rail and the questions-only view. */
  "history/questions": takes({ session }).gives<Asked[]>(),
  /** The whole output of a result that is marked `clipped`. */
  "history/output": takes({ session, thread, id: recordId }).gives<string>(),
  /** Finds plain text in any letter case. `conversation` covers text, reasoning, calls and results, subagents' too. */
  "history/find": takes({ session, thread, view, query: z.string().min(1).max(1000) }).gives<Found>(),
};
