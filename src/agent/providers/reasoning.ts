import type { Reasoning } from "../../protocol/chat.ts";
import { type Fields, fieldsOf, listOf, textOf } from "./json.ts";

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

export function finishReasoning(kept: Reasoning): Reasoning | undefined {
  if (kept.reasoning) kept.reasoning = kept.reasoning.toWellFormed();
  if (kept.reasoning_content) kept.reasoning_content = kept.reasoning_content.toWellFormed();
  return Object.keys(kept).length > 0 ? kept : undefined;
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
