import type { Block, CutRule, Message, Part } from "../../protocol/index.ts";
import { modelMessageOf, type Patch, patched, type SentMessage, sentForm } from "../../protocol/index.ts";

/** One message of a request: how `context.jsonl` records it, and what it then says. */
export type Entry = { part: Part; sent: SentMessage };

/** Roughly what a message or a call costs beyond its text. */
const FRAMING_CHARS = 40;
const IMAGE_CHARS = 4000;

/** Part of the ledger format: old requests rebuild only while this gives the same bytes. */
function unpatched(message: Message): SentMessage {
  const { role, content } = message;
  if (role === "user" && message.skill) return { ...sentForm(message), content: `${content}\n\n${message.skill.body}` };
  if (role === "assistant" && message.unfinished)
    return { role, content: `${content}\n[The user stopped this turn here.]`.trim() };
  return sentForm(message);
}

export function verbatim(message: Message): Entry {
  return { part: message.id, sent: unpatched(message) };
}

/** A message with fields replaced, or removed where the patch has null. */
export function amended(message: Message, rule: CutRule, patch: Patch): Entry {
  return { part: { id: message.id, rule, patch }, sent: patched(unpatched(message), patch) };
}

/** A message that is in no ledger but `context.jsonl`. */
export function invented(rule: CutRule, sent: SentMessage): Entry {
  return { part: { rule, patch: sent }, sent };
}

/** The entry that a part records, unless the message that it names is lost. */
export function entryOf(part: Part, messages: ReadonlyMap<string, Message>): Entry | undefined {
  if (typeof part !== "string" && part.id === undefined) return { part, sent: patched(undefined, part.patch) };
  const message = messages.get(typeof part === "string" ? part : (part.id ?? ""));
  if (!message) return undefined;
  return typeof part === "string" ? verbatim(message) : amended(message, part.rule, part.patch);
}

/** The size that the budget counts. */
export function charsOf(entries: readonly Entry[]): number {
  let chars = 0;
  for (const { sent } of entries) {
    chars += FRAMING_CHARS;
    for (const block of modelMessageOf(sent).blocks) chars += blockChars(block);
  }
  return chars;
}

function blockChars(block: Block): number {
  switch (block.type) {
    case "text":
    case "result":
      return block.text.length;
    case "image":
      return IMAGE_CHARS;
    case "call":
      return FRAMING_CHARS + block.call.arguments.length;
    case "state":
      return Object.values(block.state.data).reduce((sum: number, value) => sum + JSON.stringify(value).length, 0);
    // It is sent only as part of the state.
    case "reasoning":
      return 0;
  }
}
