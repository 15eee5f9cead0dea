// Anthropic's Messages API.
import { callsIn, type ToolCall, type ToolDefinition, textIn } from "../../protocol/index.ts";
import { type Fields, fieldsOf, listOf, parseJson } from "../../system/index.ts";
import { serviceFailure } from "../classify.ts";
import { plainName } from "../names.ts";
import { type Image, stateIn, type Wire, type WireFrame, type WireMessage, type WireResult } from "../wire.ts";
import { ANTHROPIC, createDecoder } from "./decode.ts";
import { anthropicOptions } from "./options.ts";

export const anthropic: Wire = {
  path: (base) => base.replace(/(\/messages)?\/*$/, "/messages"),
  headers: (key) => ({ "anthropic-version": "2023-06-01", ...(key && { "x-api-key": key }) }),
  options: anthropicOptions,
  encodeFrame,
  encodeMessage,
  encodeResults: (results) => [{ role: "user", content: results.map(encodeResult) }],
  createDecoder,
  classify: serviceFailure,
};

/** A second cache marker ends the system prompt, so that it and the tools stay cached across a cut. */
function encodeFrame({ model, options, system, tools }: WireFrame): object {
  return {
    model,
    ...options,
    tools: tools.length > 0 ? tools.map(encodeTool) : undefined,
    system: system?.trim() ? [{ type: "text", text: system, cache_control: options.cache_control }] : undefined,
    messages: [],
  };
}

/** A schema may not branch at its top, so there the branches are only described. */
function encodeTool({ name, description, parameters }: ToolDefinition): object {
  const { anyOf, oneOf, allOf, ...schema } = fieldsOf(parameters);
  const branches = anyOf || oneOf || allOf ? `\nThe input must match: ${JSON.stringify({ anyOf, oneOf, allOf })}` : "";
  // Without eager streaming, a long call arrives whole after minutes of silence.
  return {
    name,
    description: description + branches,
    input_schema: { type: "object", ...schema },
    eager_input_streaming: true,
  };
}

function encodeMessage({ role, blocks }: WireMessage): object[] {
  const images = blocks.filter((block) => block.type === "image").map(encodeImage);
  const [text, calls] = [textIn(blocks), callsIn(blocks).map(encodeCall)];
  const layout = stateIn(blocks, ANTHROPIC)?.content;
  const content = layout ? replay(listOf(layout), text, calls) : [...textBlocks(text), ...images, ...calls];
  return [{ role, content: content.length > 0 ? content : textBlocks("…") }];
}

/** The reply's blocks in the order that they came, with its text and calls put back in their places. */
function replay(layout: unknown[], text: string, calls: object[]): object[] {
  let [at, called] = [0, 0];
  return layout.map(fieldsOf).flatMap((block) => {
    if (block.type === "tool_use") return calls.slice(called, ++called);
    if (block.type !== "text") return [block];
    const from = at;
    at += Number(block.chars);
    return textBlocks(text.slice(from, at));
  });
}

function encodeResult({ callId, text, failed, images }: WireResult): Fields {
  const content = images.length > 0 ? [...textBlocks(text), ...images.map(encodeImage)] : text;
  return { type: "tool_result", tool_use_id: plainName(callId), content, is_error: failed };
}

function encodeCall({ id, name, arguments: args }: ToolCall): object {
  // An escaped half of a surrogate pair is JSON, but the service cannot read it.
  const input = parseJson(args.replace(ESCAPES, (whole, half) => (half ? "\\ufffd" : whole)));
  return { type: "tool_use", id: plainName(id), name: plainName(name), input: fieldsOf(input) };
}

const ESCAPES = /\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)/gi;

function encodeImage({ mediaType, base64 }: Image): object {
  return { type: "image", source: { type: "base64", media_type: mediaType, data: base64 } };
}

/** A blank one is refused. */
function textBlocks(text: string): object[] {
  return text.trim() ? [{ type: "text", text }] : [];
}
