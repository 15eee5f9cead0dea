import type { Block } from "../../protocol/index.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../../system/index.ts";
import { CHAT } from "./calls.ts";
import type { Thinking } from "./content.ts";

/** What a model thought, under the names that its service used and wants back. */
export type Reasoning = {
  reasoning_content?: string;
  reasoning?: string;
  reasoning_details?: unknown[];
  encrypted_content?: string;
};

/** Adds what a delta holds of the model's thinking, under the service's own names. Returns the readable part. */
export function addReasoning(kept: Reasoning, delta: Fields): string {
  const ciphertext = textOf(delta.encrypted_content);
  if (ciphertext) kept.encrypted_content = (kept.encrypted_content ?? "") + ciphertext;
  for (const detail of listOf(delta.reasoning_details)) {
    kept.reasoning_details ??= [];
    addDetail(kept.reasoning_details, detail);
  }

  // A service that fills both fields says the same thing twice.
  const text = textOf(delta.reasoning_content) || textOf(delta.reasoning);
  if (!text) return "";
  const usesShortName = kept.reasoning || !(kept.reasoning_content || delta.reasoning_content);
  const name = usesShortName ? "reasoning" : "reasoning_content";
  kept[name] = (kept[name] ?? "") + text;
  return text;
}

/** `inline` is thinking that came in the content. Where the service also has a field for it, that is what it wants back. */
export function finishReasoning(kept: Reasoning, inline?: Thinking): Block[] {
  if (kept.reasoning) kept.reasoning = kept.reasoning.toWellFormed();
  if (kept.reasoning_content) kept.reasoning_content = kept.reasoning_content.toWellFormed();
  const named = kept.reasoning_content ?? kept.reasoning;
  const data = inline && !named ? { ...kept, reasoning_text: inline.text, reasoning_form: inline.form } : kept;
  if (Object.keys(data).length === 0) return [];
  return [
    { type: "reasoning", text: named ?? inline?.text ?? "" },
    { type: "state", state: { wire: CHAT, data } },
  ];
}

/** A block of text arrives in pieces, and its signature holds only for the whole. */
function addDetail(details: unknown[], detail: unknown): void {
  const last = fieldsOf(details.at(-1));
  const next = fieldsOf(detail);
  if (next.type === "reasoning.text" && last.type === next.type && last.index === next.index && !last.signature) {
    details[details.length - 1] = { ...last, ...next, text: textOf(last.text) + textOf(next.text) };
  } else {
    details.push(detail);
  }
}
