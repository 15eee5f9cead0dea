// OpenAI's Chat Completions, which most services and local servers speak.
import type { ToolCall, WireState } from "../../protocol/index.ts";
import type { Fields } from "../../system/index.ts";
import { serviceFailure } from "../classify.ts";
import { bearer, dataUrl, type Image, type Wire, type WireFrame, type WireMessage, type WireResult } from "../wire.ts";
import { CHAT } from "./calls.ts";
import { withThinking } from "./content.ts";
import { createDecoder } from "./decode.ts";
import { chatOptions } from "./options.ts";

export const chat: Wire = {
  path: (base) => base.replace(/(\/chat\/completions)?\/*$/, "/chat/completions"),
  headers: bearer,
  options: chatOptions,
  encodeFrame,
  encodeMessage,
  encodeResults,
  createDecoder,
  classify: serviceFailure,
};

function encodeFrame({ model, options, system, tools }: WireFrame): object {
  return {
    model,
    ...options,
    tools: tools.length > 0 ? tools.map((tool) => ({ type: "function", function: tool })) : undefined,
    messages: system === undefined ? [] : [{ role: "system", content: system }],
  };
}

/** The fields come in the order of the blocks. Reasoning goes back as part of the state, under the service's names. */
function encodeMessage({ role, blocks }: WireMessage): object[] {
  const fields: Fields & { content?: string; tool_calls?: object[] } = { role };
  const images: object[] = [];
  for (const block of blocks) {
    switch (block.type) {
      case "text":
        fields.content = (fields.content ?? "") + block.text;
        break;
      case "image":
        images.push(encodeImage(block));
        break;
      case "call":
        fields.tool_calls = [...(fields.tool_calls ?? []), encodeCall(block.call)];
        break;
      case "state":
        Object.assign(fields, ownFields(block.state));
    }
  }
  if (images.length === 0) return [withThinking(fields, blocks)];
  // Some services refuse an empty part.
  const words = fields.content ? [{ type: "text", text: fields.content }] : [];
  return [{ ...fields, content: [...words, ...images] }];
}

/** A result cannot hold an image, and nothing may come between results, so their images follow in one message. */
function encodeResults(results: WireResult[]): object[] {
  const answers = results.map(({ callId, text }) => ({ role: "tool", tool_call_id: callId, content: text }));
  const content = results
    .filter(({ images }) => images.length > 0)
    .flatMap(({ callId, images }) => [
      { type: "text", text: `[Longhaul] This is part of the result of the call ${callId}.` },
      ...images.map(encodeImage),
    ]);
  return content.length > 0 ? [...answers, { role: "user", content }] : answers;
}

function encodeImage(image: Image): object {
  return { type: "image_url", image_url: { url: dataUrl(image) } };
}

export function encodeCall({ id, name, arguments: args, state }: ToolCall): object {
  return { id, type: "function", function: { name, arguments: args }, ...ownFields(state) };
}

function ownFields(state: WireState | undefined): Fields {
  return state?.wire === CHAT ? state.data : {};
}
