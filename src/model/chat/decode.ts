import type { Block, ToolCall, Usage } from "../../protocol/index.ts";
import { reasoningIn, t, textIn } from "../../protocol/index.ts";
import { countOf, type Fields, fieldsOf, listOf, textOf } from "../../system/index.ts";
import { serviceFailure } from "../classify.ts";
import { badReply, checkReplySize, ProviderFailure, unknownFinish } from "../failure.ts";
import type { Decoder, OnDelta, Reply } from "../wire.ts";
import { addCallDelta, type CallDraft, finishCalls } from "./calls.ts";
import { type ContentReader, contentReader } from "./content.ts";
import { addReasoning, finishReasoning, type Reasoning } from "./reasoning.ts";

/** A reply on its way. */
type Draft = {
  content: ContentReader;
  calls: CallDraft[];
  reasoning: Reasoning;
  usage?: Usage;
  finish: string;
  servedBy?: string;
  size: number;
};

const BYTES_PER_TOKEN = 4;

/** Services' words for how a reply ended. Any other is no success. */
const COMPLETE = /^(stop|stop_sequence|end_turn|eos|eos_token|tool_calls?|tool_use|function_call)$/i;
const CUT = /^(length|max_tokens|max_output_tokens|model_length)$/i;
const FILTERED = /content_filter|sensitive|safety|recitation|refusal|prohibited_content|blocklist/i;
const BROKEN_OFF = /^(error|abort|aborted|network_error|insufficient_system_resource|model_context_window_exceeded)$/;

export function createDecoder(onDelta: OnDelta): Decoder {
  const draft: Draft = { content: contentReader(onDelta), calls: [], reasoning: {}, finish: "", size: 0 };
  return {
    add: (chunk) => addChunk(draft, chunk, onDelta),
    size: () => draft.size,
    finished: () => draft.finish !== "",
    usage: () => draft.usage,
    reply: (requestBytes) => finishReply(draft, requestBytes),
  };
}

function addChunk(draft: Draft, value: unknown, onDelta: OnDelta): void {
  const chunk = fieldsOf(value);
  const choice = fieldsOf(listOf(chunk.choices)[0]);
  const error = chunk.error || choice.error || (chunk.object === "error" && chunk);
  if (error) throw serviceFailure({ error });
  // MiniMax has a field of its own for errors.
  const { status_code: code, status_msg: message } = fieldsOf(chunk.base_resp);
  if (code) throw serviceFailure({ code, message, type: "invalid_request_error" });

  addDelta(draft, fieldsOf(choice.delta ?? choice.message), onDelta);
  checkReplySize(draft.size);
  const finish = textOf(choice.finish_reason).replace(CUT, "length");
  // A later "stop" must not hide that the reply was cut. Qwen once wrote null in quotes.
  if (finish && finish !== "null" && (finish !== "stop" || !draft.finish)) draft.finish = finish;
  draft.usage = usageOf(chunk.usage ?? choice.usage ?? fieldsOf(chunk.x_groq).usage) ?? draft.usage;
  draft.servedBy = textOf(chunk.model) || draft.servedBy;
}

function finishReply(draft: Draft, requestBytes: number): Reply {
  const { finish, servedBy } = draft;
  const { text, thinking } = draft.content.end();
  checkFinish(draft, text);
  const calls = finishCalls(draft.calls);
  if (!text.trim() && calls.length === 0) throw badReply(t("model.empty_reply"));
  const blocks: Block[] = [...finishReasoning(draft.reasoning, thinking), { type: "text", text }];
  const usage = draft.usage ?? estimateUsage(requestBytes, blocks, calls);
  for (const call of calls) blocks.push({ type: "call", call });
  return { blocks, usage, finish, servedBy };
}

function addDelta(draft: Draft, delta: Fields, onDelta: OnDelta): void {
  const thought = addReasoning(draft.reasoning, delta);
  if (thought) onDelta("reasoning", thought);
  draft.size += draft.content.add(delta.content || delta.refusal);
  draft.size += thought.length + textOf(delta.encrypted_content).length;

  for (const call of listOf(delta.tool_calls)) addCallDelta(draft.calls, call);
  for (const part of [...listOf(delta.tool_calls), ...listOf(delta.reasoning_details)]) {
    draft.size += JSON.stringify(part).length;
  }
}

function checkFinish({ finish, calls }: Draft, text: string): void {
  if (!finish) throw badReply(t("model.unfinished_reply"));
  if (finish === "length" && (calls.length > 0 || !text.trim())) {
    throw new ProviderFailure("cut_off", t(calls.length > 0 ? "model.cut_off_in_call" : "model.cut_off_at_once"));
  }
  if (finish === "length" || COMPLETE.test(finish)) return;
  const message = `the reply was ended early (${finish})`;
  if (FILTERED.test(finish)) throw serviceFailure({ code: "content_filter", message });
  throw BROKEN_OFF.test(finish) ? serviceFailure({ message }) : unknownFinish(finish);
}

function usageOf(value: unknown): Usage | undefined {
  const usage = fieldsOf(value);
  const input = countOf(usage.prompt_tokens);
  if (input === 0) return undefined;
  const cached =
    countOf(fieldsOf(usage.prompt_tokens_details).cached_tokens) ||
    countOf(usage.prompt_cache_hit_tokens) ||
    countOf(usage.cached_tokens ?? usage.num_cached_tokens);
  // xAI and Gemini bill reasoning as output, but count it only in the total.
  const output = Math.max(countOf(usage.completion_tokens), countOf(usage.total_tokens) - input);
  const written = countOf(
    fieldsOf(usage.prompt_tokens_details).cache_write_tokens ?? usage.cache_creation_input_tokens,
  );
  return { input, cached: Math.min(cached, input), ...(written > 0 && { written }), output };
}

function estimateUsage(requestBytes: number, blocks: Block[], calls: ToolCall[]): Usage {
  const said = [textIn(blocks), reasoningIn(blocks), ...calls.map((call) => call.arguments)].join("");
  const input = Math.ceil(requestBytes / BYTES_PER_TOKEN);
  return { input, cached: 0, output: Math.ceil(Buffer.byteLength(said) / BYTES_PER_TOKEN), estimated: true };
}
