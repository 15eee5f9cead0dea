import type { AssistantMessage, CutRule, Message, ToolCall, ToolMessage } from "../../protocol/index.ts";
import {
  callIdOf,
  callsOf,
  EMPTY_REASONING,
  hasWireState,
  lacksReasoning,
  lineOf,
  type Patch,
  removeReasoning,
  replaceCalls,
  storedResult,
} from "../../protocol/index.ts";
import { clipMiddle } from "./clip.ts";
import { amended, type Entry, invented, verbatim } from "./entry.ts";

/** A message and the results of its calls, which a legal request has all of or none of. */
export type Step = { lead: Exclude<Message, ToolMessage>; results: ToolMessage[] };

/** What the model that will read the request asks of earlier replies. */
export type Reader = { model: string; needsReasoning?: boolean; refusesImages?: boolean; voidThrough?: string };

/** How a step is shortened. With nothing set it is sent as it was recorded. */
export type Shortening = {
  longWrites?: boolean;
  proseChars?: number;
  results?: { rule: CutRule; chars: number };
  /** Goes before the reply's own text. */
  preface?: string;
};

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

export function entriesOf({ lead, results }: Step, reader: Reader, shortening: Shortening = {}): Entry[] {
  if (lead.role === "user") {
    if (lead.images && reader.refusesImages) return [withoutImages(lead)];
    return [clippedEntry(lead, "large_result", shortening.proseChars)];
  }
  const answers = callsOf(lead).map(({ id }) => {
    const result = results.find((candidate) => callIdOf(candidate) === id);
    return result
      ? clippedEntry(result, shortening.results?.rule ?? "old_result", shortening.results?.chars)
      : invented("repair", { role: "tool", ...storedResult(id, LOST_RESULT) });
  });
  return [replyEntry(lead, reader, shortening), ...answers];
}

function clippedEntry(message: Message, rule: CutRule, chars = Number.POSITIVE_INFINITY): Entry {
  if (message.content.length <= ALWAYS_KEPT_CHARS) return verbatim(message);
  const content = clipMiddle(message.content, chars, message.id);
  return content === message.content ? verbatim(message) : amended(message, rule, { content });
}

function withoutImages(message: Message): Entry {
  const content = `${verbatim(message).sent.content}\n[An image was attached, but this model does not take images.]`;
  return amended(message, "other_model", { content, images: null });
}

function replyEntry(reply: AssistantMessage, reader: Reader, { longWrites, proseChars, preface }: Shortening): Entry {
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
  if (reader.needsReasoning && lacksReasoning(entry.sent)) apply("repair", EMPTY_REASONING);
  if (longWrites && calls.some(isLong))
    apply("long_write", replaceCalls(calls.map((call) => shortCall(call, reply.id))));
  if (proseChars && reply.content.length > proseChars)
    apply("large_result", { content: clipMiddle(reply.content, proseChars, reply.id) });
  if (preface) apply("old_steps", { content: `${preface}\n\n${entry.sent.content}`.trim() });
  return entry;
}

function isLong(call: ToolCall): boolean {
  return call.arguments.length > LONG_WRITE_CHARS;
}

function shortCall(call: ToolCall, messageId: string): ToolCall {
  const shorten = (_: string, value: unknown): unknown =>
    typeof value === "string" && value.length > LONG_WRITE_CHARS
      ? clipMiddle(value, KEPT_OF_A_WRITE, messageId)
      : value;
  return { ...call, arguments: JSON.stringify(JSON.parse(call.arguments), shorten) };
}
