import type { AssistantMessage, CutRule, Message, ToolCall, ToolMessage } from "../../protocol/index.ts";
import {
  blocksOf,
  callIdOf,
  callsOf,
  EMPTY_REASONING,
  hasWireState,
  lacksReasoning,
  lineOf,
  modelMessageOf,
  type Patch,
  reasoningIn,
  removeReasoning,
  replaceCalls,
  storedResult,
} from "../../protocol/index.ts";
import { clipMiddle } from "./clip.ts";
import { amended, type Entry, invented, verbatim } from "./entry.ts";

/** A message and the results of its calls, which a legal request has all of or none of. */
export type Step = { lead: Exclude<Message, ToolMessage>; results: ToolMessage[] };

/** A call and its result. */
export type Exchange = { step: Step; call: ToolCall; result: ToolMessage };

/** What the model that will read the request asks of earlier replies. */
export type Reader = { model: string; needsReasoning?: boolean; refusesImages?: boolean; voidThrough?: string };

/** How a step is shortened. With nothing set it is sent as it was recorded. */
export type Shortening = {
  longWrites?: boolean;
  proseChars?: number;
  results?: { rule: CutRule; chars: number };
  /** The ids of calls that are spared the above, and of those whose result a later one makes needless. */
  kept?: ReadonlySet<string>;
  superseded?: ReadonlySet<string>;
  /** The ids of the only results that keep their images. */
  pictured?: ReadonlySet<string>;
  /** The reply answers a warning of a cut. */
  hasFindings?: boolean;
  /** Goes before the reply's own text. */
  preface?: string;
};

/** The names that edit tools give to the text that they take out of a file. */
export const REPLACED_TEXT = /^(old|find$)/i;

const REASONING_CHARS = { findings: 6000, other: 600 };
const LONG_WRITE_CHARS = 500;
const KEPT_OF_A_WRITE = 200;
/** A placeholder would save next to nothing. */
const ALWAYS_KEPT_CHARS = 200;
const LOST_RESULT = "The record of this call's result is damaged. The call may have had effects.";

/** A result whose call was lost with a damaged line matches no call, and so is never sent. */
export function stepsOf(messages: readonly Message[]): Step[] {
  const steps: Step[] = [];
  for (const message of messages) {
    if (message.role === "tool") steps.at(-1)?.results.push(message);
    else steps.push({ lead: message, results: [] });
  }
  return steps;
}

export function exchangesOf(step: Step): Exchange[] {
  return callsOf(step.lead).flatMap((call) => {
    const result = step.results.find((candidate) => callIdOf(candidate) === call.id);
    return result ? [{ step, call, result }] : [];
  });
}

/** What a message says. Some models keep their only notes in their reasoning, which then stands in for their text. */
export function notesOf(lead: Step["lead"], reader: Reader, hasFindings = false): string {
  if (lead.role !== "assistant" || !lead.reasoning || lead.model !== reader.model) return lead.content;
  if (lead.content !== "" && !hasFindings) return lead.content;
  const reasoning = clipMiddle(
    reasoningIn(blocksOf(lead)),
    REASONING_CHARS[hasFindings ? "findings" : "other"],
    lead.id,
  );
  return `${reasoning}\n\n${lead.content}`.trim();
}

export function entriesOf({ lead, results }: Step, reader: Reader, shortening: Shortening = {}): Entry[] {
  if (lead.role === "user") {
    if (lead.images && reader.refusesImages) return [withoutImages(lead, "other_model")];
    return [clippedEntry(lead, "large_result", shortening.proseChars)];
  }
  const answers = callsOf(lead).map(({ id }) => {
    const result = results.find((candidate) => callIdOf(candidate) === id);
    return result
      ? resultEntry(result, reader, shortening)
      : invented("repair", { role: "tool", ...storedResult(id, LOST_RESULT) });
  });
  return [replyEntry({ lead, results }, reader, shortening), ...answers];
}

function resultEntry(result: ToolMessage, reader: Reader, { results, kept, superseded, pictured }: Shortening): Entry {
  const id = callIdOf(result);
  const clip = superseded?.has(id) ? ({ rule: "superseded", chars: 0 } as const) : results;
  const { rule, chars } = (kept?.has(id) ? undefined : clip) ?? { rule: "old_attachment", chars: undefined };
  const entry = clippedEntry(result, rule, chars);
  if (!result.images) return entry;
  if (reader.refusesImages) return withoutImages(result, "other_model", entry.sent.content);
  return chars === 0 || pictured?.has(result.id) === false ? withoutImages(result, rule, entry.sent.content) : entry;
}

function clippedEntry(message: Message, rule: CutRule, chars = Number.POSITIVE_INFINITY): Entry {
  if (message.content.length <= ALWAYS_KEPT_CHARS) return verbatim(message);
  const content = clipMiddle(message.content, chars, message.id);
  return content === message.content ? verbatim(message) : amended(message, rule, { content });
}

function withoutImages(message: Message, rule: CutRule, text = verbatim(message).sent.content): Entry {
  const note =
    rule === "other_model" ? "An image was attached, but this model does not take images." : "An image is left out.";
  return amended(message, rule, { content: `${text}\n[${note}]`, images: null });
}

function replyEntry(step: Step & { lead: AssistantMessage }, reader: Reader, shortening: Shortening): Entry {
  const { lead: reply, results } = step;
  const { longWrites, proseChars, preface, kept, hasFindings } = shortening;
  let entry = verbatim(reply);
  let patch: Patch = {};
  let calls = callsOf(reply);
  const apply = (rule: CutRule, change: Patch): void => {
    patch = { ...patch, ...change };
    entry = amended(reply, rule, patch);
  };

  // Signed or encrypted reasoning is good only for the model that made it, and other services refuse its fields.
  if (reply.model !== reader.model && (reply.reasoning || calls.some(({ state }) => state))) {
    calls = calls.map(({ state, ...call }) => call);
    apply("other_model", { ...removeReasoning(reply), ...replaceCalls(calls) });
  } else if (reader.voidThrough && hasWireState(reply) && lineOf(reply.id) <= lineOf(reader.voidThrough)) {
    apply("old_reasoning", removeReasoning(reply));
  }
  const notes =
    reply.reasoning && !reasoningIn(modelMessageOf(entry.sent).blocks) && notesOf(reply, reader, hasFindings);
  if (notes && notes !== reply.content) apply("reasoning_notes", { content: notes });
  if (reader.needsReasoning && lacksReasoning(entry.sent)) apply("repair", EMPTY_REASONING);
  if (longWrites && calls.some(isLong)) {
    // What a denied call would have written is in no file.
    const ran = (id: string): boolean => results.some((result) => callIdOf(result) === id && !result.synthetic);
    const shortened = calls.map((call) => shortCall(call, reply.id, kept?.has(call.id) === true && ran(call.id)));
    if (shortened.some((call, index) => call !== calls[index])) apply("long_write", replaceCalls(shortened));
  }
  if (proseChars && reply.content.length > proseChars)
    apply("large_result", { content: clipMiddle(reply.content, proseChars, reply.id) });
  if (preface) apply("old_steps", { content: `${preface}\n\n${entry.sent.content}`.trim() });
  return entry;
}

function isLong(call: ToolCall): boolean {
  return call.arguments.length > LONG_WRITE_CHARS;
}

/** A call that is kept loses only the text that it took out of a file. */
function shortCall(call: ToolCall, messageId: string, isKept: boolean): ToolCall {
  let isShorter = false;
  const text = JSON.stringify(JSON.parse(call.arguments), (name, value: unknown) => {
    if (typeof value !== "string" || value.length <= LONG_WRITE_CHARS) return value;
    if (isKept && !REPLACED_TEXT.test(name)) return value;
    isShorter = true;
    return clipMiddle(value, KEPT_OF_A_WRITE, messageId);
  });
  return isShorter ? { ...call, arguments: text } : call;
}
