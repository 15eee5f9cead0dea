import type { ChatMessage } from "../../protocol/chat.ts";
import type { Message, Part, Rule } from "../../protocol/records.ts";

/** One message of a request: how `context.jsonl` records it, and how it is sent. */
export type Entry = { part: Part; chat: Chat };

/** Images are named here, and become bytes only as the request is put together. */
export type Chat = ChatMessage & { images?: string[] };

export type Patch = { [Field in keyof Chat]?: Chat[Field] | null };

/** Roughly what a message or a call costs beyond its text. */
const FRAMING_CHARS = 40;
const IMAGE_CHARS = 4000;

/** Part of the ledger format: old requests rebuild only while this gives the same bytes. */
function chatOf(message: Message): Chat {
  const { content } = message;
  switch (message.role) {
    case "user":
      return {
        role: "user",
        content: message.skill ? `${content}\n\n${message.skill.body}` : content,
        images: message.images,
      };
    case "tool":
      return { role: "tool", tool_call_id: message.tool_call_id, content };
    case "assistant":
      if (message.unfinished)
        return { role: "assistant", content: `${content}\n[The user stopped this turn here.]`.trim() };
      return { role: "assistant", content, ...message.reasoning, tool_calls: message.tool_calls };
  }
}

function patched(chat: Chat | undefined, patch: Patch): Chat {
  const fields = Object.entries({ ...chat, ...patch }).filter(([, value]) => value !== null);
  return Object.fromEntries(fields) as Chat;
}

export function verbatim(message: Message): Entry {
  return { part: message.id, chat: chatOf(message) };
}

/** A message with fields replaced, or removed where the patch has null. */
export function amended(message: Message, rule: Rule, patch: Patch): Entry {
  return { part: { id: message.id, rule, patch }, chat: patched(chatOf(message), patch) };
}

/** A message that is in no ledger but `context.jsonl`. */
export function invented(rule: Rule, chat: ChatMessage): Entry {
  return { part: { rule, patch: chat }, chat };
}

/** The entry that a part records, unless the message that it names is lost. */
export function entryOf(part: Part, messages: ReadonlyMap<string, Message>): Entry | undefined {
  if (typeof part !== "string" && part.id === undefined) return { part, chat: patched(undefined, part.patch) };
  const message = messages.get(typeof part === "string" ? part : (part.id ?? ""));
  if (!message) return undefined;
  return typeof part === "string" ? verbatim(message) : amended(message, part.rule, part.patch);
}

/** The size that the budget counts. */
export function charsOf(entries: readonly Entry[]): number {
  let chars = 0;
  for (const { chat } of entries) {
    const { role, content, tool_call_id, tool_calls = [], images = [], ...reasoning } = chat;
    chars += FRAMING_CHARS + content.length + images.length * IMAGE_CHARS;
    for (const call of tool_calls) chars += FRAMING_CHARS + call.function.arguments.length;
    for (const thought of Object.values(reasoning)) chars += JSON.stringify(thought).length;
  }
  return chars;
}
