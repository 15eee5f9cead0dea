import * as z from "zod";
import type { FailureReport } from "../failure.ts";
import { recordId, session, takes } from "./method.ts";

/** The thread that holds the explain pane's ledgers. */
export const EXPLAIN_THREAD = "explain";

/** `id` and `answer_id` are messages of the explain thread. The answer comes whole, since its length is enforced. */
export type Explanation = {
  id: string;
  at: number;
  selection: string;
  question: string;
  state: "running" | "answered" | "stopped" | "failed";
  answer: string;
  answer_id?: string;
  /** At most 3: files that it read, or messages of the conversation (`m12`). */
  sources: string[];
  failure?: FailureReport;
};

const PASSAGE_CHARS = 4000;

/** The text around a selection, and the message that shows it. */
const passage = z.object({ id: recordId, text: z.string().max(PASSAGE_CHARS) });

export type Passage = z.infer<typeof passage>;

/** As much of a message's `text` as is sent with a selection that starts `at` this place. */
export function passageAround({ id, text, at }: Passage & { at: number }): Passage {
  const start = Math.max(0, at - PASSAGE_CHARS / 2);
  return { id, text: text.slice(start, start + PASSAGE_CHARS).toWellFormed() };
}

export const explainMethods = {
  /** All that was asked in this session's pane, oldest first. */
  "explain/list": takes({ session }).gives<Explanation[]>(),
  /** Give selected text, a question or both. `explanation` events follow. Refused while another is running. */
  "explain/ask": takes({
    session,
    selection: z.string().max(20_000).default(""),
    question: z.string().max(2000).default(""),
    /** Without it, the selection is looked for in the conversation. */
    passage: passage.optional(),
  }).gives(),
  /** Leaves the session's own turn alone. */
  "explain/stop": takes({ session }).gives(),
};
