// OpenAI's Responses API, with nothing stored at the service: each request holds the whole conversation.
import { callsIn, type Model, type ToolCall, textIn } from "../../protocol/index.ts";
import { type Fields, fieldsOf, listOf } from "../../system/index.ts";
import { serviceFailure } from "../classify.ts";
import { factsOf } from "../facts.ts";
import { plainName } from "../names.ts";
import {
  bearer,
  dataUrl,
  type Image,
  stateIn,
  type Wire,
  type WireFrame,
  type WireMessage,
  type WireResult,
} from "../wire.ts";
import { BETWEEN_MESSAGES, createDecoder, RESPONSES } from "./decode.ts";

export const responses: Wire = {
  path: (base) => base.replace(/(\/responses)?\/*$/, "/responses"),
  headers: bearer,
  options,
  reasoningSurvivesCuts: true,
  encodeFrame,
  encodeMessage,
  encodeResults: (results) => results.map(encodeResult),
  createDecoder,
  classify: serviceFailure,
};

function options(model: Model, cacheKey?: string): Fields {
  const always = { stream: true, store: false, prompt_cache_key: cacheKey, max_output_tokens: model.maxOutput };
  const { effort } = model;
  const { efforts } = factsOf(model);
  // A model that cannot reason refuses every field about reasoning.
  if (efforts?.length === 0) return always;
  const thinks = effort ? effort !== "none" : efforts !== undefined;
  return {
    ...always,
    include: ["reasoning.encrypted_content"],
    reasoning: thinks ? { ...(effort && { effort }), summary: "auto" } : effort && { effort },
  };
}

/** Unless `strict` is false, the service makes every optional argument a required one. */
function encodeFrame({ model, options: { input: _ours, ...options }, system, tools }: WireFrame): object {
  return {
    model,
    ...options,
    tools: tools.length > 0 ? tools.map((tool) => ({ type: "function", ...tool, strict: false })) : undefined,
    instructions: system || undefined,
    input: [],
  };
}

function encodeMessage({ role, blocks }: WireMessage): object[] {
  const text = textIn(blocks);
  if (role === "assistant") return encodeReply(text, callsIn(blocks), stateIn(blocks, RESPONSES));
  const images = blocks.filter((block) => block.type === "image");
  return [{ type: "message", role, content: partsOf(text, images) }];
}

/** Reasoning is good only with the items that followed it, so a reply whose text was changed goes without, and without ids. */
function encodeReply(text: string, calls: ToolCall[], state: Fields = {}): object[] {
  const items = listOf(state.items).map(fieldsOf);
  if (state.chars !== text.length) {
    const { phase } = items.findLast(({ type }) => type === "message") ?? {};
    const said =
      text || calls.length === 0 ? [{ type: "message", role: "assistant", phase, content: text || "…" }] : [];
    return [...said, ...calls.map((call) => encodeCall(call))];
  }
  let [at, called] = [0, 0];
  return items.flatMap((item) => {
    if (item.type === "function_call") return calls.slice(called, ++called).map((call) => encodeCall(call, item.id));
    if (item.type !== "message") return [item];
    const { chars, ...message } = item;
    const content = [{ type: "output_text", text: text.slice(at, at + Number(chars)), annotations: [] }];
    if (chars) at += Number(chars) + BETWEEN_MESSAGES.length;
    return [{ ...message, role: "assistant", status: "completed", content }];
  });
}

function encodeCall({ id: call_id, name, arguments: args }: ToolCall, id?: unknown): object {
  return { type: "function_call", id, call_id, name: plainName(name), arguments: args };
}

function encodeResult({ callId, text, images }: WireResult): object {
  return { type: "function_call_output", call_id: callId, output: images.length > 0 ? partsOf(text, images) : text };
}

function partsOf(text: string, images: Image[]): object[] {
  const words = text || images.length === 0 ? [{ type: "input_text", text }] : [];
  return [...words, ...images.map((image) => ({ type: "input_image", image_url: dataUrl(image), detail: "auto" }))];
}
