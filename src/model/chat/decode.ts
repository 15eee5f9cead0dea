import type { Block, Usage } from "../../protocol/index.ts";
import { t } from "../../protocol/index.ts";
import { countOf, type Fields, fieldsOf, listOf, textOf } from "../../system/index.ts";
import { serviceFailure } from "../classify.ts";
import { badReply, checkReplySize, ProviderFailure } from "../failure.ts";
import type { Decoder, OnDelta, Reply } from "../wire.ts";
import { addCallDelta, type CallDraft, finishCalls } from "./calls.ts";
import { addReasoning, finishReasoning, type Reasoning } from "./reasoning.ts";

/** A reply on its way. */
type Draft = {
  text: string;
  calls: CallDraft[];
  reasoning: Reasoning;
  usage?: Usage;
  finish: string;
  servedBy?: string;
  size: number;
};

const BYTES_PER_TOKEN = 4;
const BROKEN_OFF = new Set(["error", "aborted", "network_error", "insufficient_system_resource"]);

export function createDecoder(onDelta: OnDelta): Decoder {
  const draft: Draft = { text: "", calls: [], reasoning: {}, finish: "", size: 0 };
  return {
    add: (chunk) => addChunk(draft, chunk, onDelta),
    size: () => draft.size,
    finished: () => draft.finish !== "",
    reply: (requestBytes) => finishReply(draft, requestBytes),
  };
}

function addChunk(draft: Draft, value: unknown, onDelta: OnDelta): void {
  const chunk = fieldsOf(value);
  const choice = fieldsOf(listOf(chunk.choices)[0]);
  const error = chunk.error || choice.error || (chunk.object === "error" && chunk);
  if (error) throw serviceFailure({ error });

  addDelta(draft, fieldsOf(choice.delta ?? choice.message), onDelta);
  checkReplySize(draft.size);
  const finish = textOf(choice.finish_reason);
  // A later "stop" must not hide that the reply was cut.
  if (finish && (finish !== "stop" || !draft.finish)) draft.finish = finish;
  draft.usage = usageOf(chunk.usage) ?? usageOf(choice.usage) ?? draft.usage;
  draft.servedBy = textOf(chunk.model) || draft.servedBy;
}

function finishReply(draft: Draft, requestBytes: number): Reply {
  const { finish, servedBy } = draft;
  checkFinish(draft);
  const text = draft.text.toWellFormed();
  const calls = finishCalls(draft.calls);
  if (!text.trim() && calls.length === 0) throw badReply(t("model.empty_reply"));
  const usage = draft.usage ?? estimateUsage(requestBytes, draft);
  const blocks: Block[] = [...finishReasoning(draft.reasoning), { type: "text", text }];
  for (const call of calls) blocks.push({ type: "call", call });
  return { blocks, usage, finish, servedBy };
}

function addDelta(draft: Draft, delta: Fields, onDelta: OnDelta): void {
  const thought = addReasoning(draft.reasoning, delta);
  if (thought) onDelta("reasoning", thought);
  const text = textOf(delta.content) || textOf(delta.refusal);
  draft.text += text;
  if (text) onDelta("text", text);
  draft.size += thought.length + text.length + textOf(delta.encrypted_content).length;

  for (const call of listOf(delta.tool_calls)) addCallDelta(draft.calls, call);
  for (const part of [...listOf(delta.tool_calls), ...listOf(delta.reasoning_details)]) {
    draft.size += JSON.stringify(part).length;
  }
}

function checkFinish({ finish, calls, text }: Draft): void {
  if (!finish) throw badReply(t("model.unfinished_reply"));
  if (finish === "length" && (calls.length > 0 || !text.trim())) {
    throw new ProviderFailure("cut_off", t(calls.length > 0 ? "model.cut_off_in_call" : "model.cut_off_at_once"));
  }
  if (BROKEN_OFF.has(finish) || finish === "content_filter" || finish === "model_context_window_exceeded") {
    throw serviceFailure({ code: finish, message: "the reply was ended early" });
  }
}

function usageOf(value: unknown): Usage | undefined {
  const usage = fieldsOf(value);
  const input = countOf(usage.prompt_tokens);
  if (input === 0) return undefined;
  const cached =
    countOf(fieldsOf(usage.prompt_tokens_details).cached_tokens) ||
    countOf(usage.prompt_cache_hit_tokens) ||
    countOf(usage.cached_tokens);
  return { input, cached: Math.min(cached, input), output: countOf(usage.completion_tokens) };
}

function estimateUsage(requestBytes: number, { text, reasoning, calls }: Draft): Usage {
  const said = [text, reasoning.reasoning_content, reasoning.reasoning, ...calls.map(({ args }) => args)].join("");
  const input = Math.ceil(requestBytes / BYTES_PER_TOKEN);
  return { input, cached: 0, output: Math.ceil(Buffer.byteLength(said) / BYTES_PER_TOKEN), estimated: true };
}
