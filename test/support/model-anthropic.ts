// The scripted model's side of Anthropic Messages.
import { createHash } from "node:crypto";
import { type Dialect, type Events, imagePart, namedEvent, type Outgoing, piecesOf, userOf } from "./model-chat.ts";
import type { ChatMessage } from "./model-history.ts";

const NAME = /^[\w-]+$/;
const MOST_MARKERS = 4;
const STOPS = { length: "max_tokens", content_filter: "refusal", stop: "end_turn", tool_calls: "tool_use" };
const ERRORS = {
  401: "authentication_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

export const anthropic: Dialect = {
  asChat: ({ system, messages, tools }) => ({
    tools: tools?.map(({ name, description, input_schema }) => ({
      type: "function",
      function: { name, description, parameters: input_schema },
    })),
    messages: [...(system ? [{ role: "system", content: textIn(system) }] : []), ...messages.flatMap(chatMessages)],
  }),
  fault: (request, headers) => frameFault(request, headers) ?? messagesFault(request),
  events,
  error: ({ status, code, message }) => ({
    type: "error",
    error: { type: code ?? ERRORS[status] ?? (status < 500 ? "invalid_request_error" : "api_error"), message },
  }),
};

const blocksOf = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []));
const only = (type, content) => blocksOf(content).filter((block) => block.type === type);
const textIn = (content) =>
  only("text", content)
    .map(({ text }) => text)
    .join("");
const imagesIn = (content) =>
  only("image", content).map(({ source }) => imagePart(`data:${source.media_type};base64,${source.data}`));

function chatMessages({ role, content }): ChatMessage[] {
  if (role === "assistant") {
    const reasoning_content = only("thinking", content)[0]?.thinking;
    const tool_calls = only("tool_use", content).map(({ id, name, input }) => ({
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    const rest = { ...(reasoning_content && { reasoning_content }), ...(tool_calls[0] && { tool_calls }) };
    return [{ role, content: textIn(content), ...rest }];
  }
  const results = only("tool_result", content);
  const images = [...results.flatMap((result) => imagesIn(result.content)), ...imagesIn(content)];
  return [
    ...results.map((result) => ({ role: "tool", tool_call_id: result.tool_use_id, content: textIn(result.content) })),
    ...userOf(textIn(content), images),
  ];
}

function frameFault(request, headers) {
  const { max_tokens, thinking, tools = [], system } = request;
  if (!headers["anthropic-version"]) return "anthropic-version: header is required";
  if (!(max_tokens > 0)) return "max_tokens: Field required";
  if (thinking?.type === "enabled" && !(thinking.budget_tokens >= 1024 && thinking.budget_tokens < max_tokens))
    return "thinking.budget_tokens: must be at least 1024 and less than max_tokens";
  const foreign = ["stream_options", "reasoning_effort", "max_completion_tokens"].find((field) => field in request);
  if (foreign) return `${foreign}: Extra inputs are not permitted`;
  const isBad = ({ name, input_schema: schema }) =>
    !NAME.test(name) || schema?.type !== "object" || schema.anyOf || schema.oneOf || schema.allOf;
  if (tools.some(isBad)) return `tools.${tools.findIndex(isBad)}: bad name or input_schema`;
  if (markersIn(request) > MOST_MARKERS) return "A maximum of 4 blocks with cache_control may be provided";
  return only("text", system).some(({ text }) => !text.trim()) ? "system: text blocks must be non-empty" : undefined;
}

function markersIn(request) {
  const blocks = [...blocksOf(request.system), ...request.messages.flatMap(({ content }) => blocksOf(content))];
  return [request, ...(request.tools ?? []), ...blocks].filter(({ cache_control }) => cache_control).length;
}

function messagesFault(request) {
  const { messages } = request;
  if (messages[0]?.role !== "user") return "messages: the first message must use the user role";
  if (messages.at(-1).role !== "user") return "This model does not support assistant message prefill";
  const prefix = prefixOf(request);
  for (const [index, message] of messages.entries()) {
    const blocks = blocksOf(message.content);
    const fault =
      resultsFault(blocks, only("tool_use", messages[index - 1]?.content)) ??
      (blocks.length === 0 ? "content must be non-empty" : blocks.map((one) => blockFault(one, prefix)).find(Boolean));
    if (fault) return `messages.${index}: ${fault}`;
    prefix.update(JSON.stringify(message));
  }
}

function resultsFault(blocks, calls) {
  const answered = blocks.slice(0, calls.length).map(({ tool_use_id }) => tool_use_id);
  const missing = calls.find(({ id }) => !answered.includes(id));
  return missing && `tool_use ids were found without tool_result blocks immediately after: ${missing.id}`;
}

function blockFault(block, prefix) {
  if (block.type === "text" && !block.text.trim()) return "text content blocks must contain non-whitespace text";
  if (
    block.type === "tool_use" &&
    !(NAME.test(block.id) && NAME.test(block.name) && block.input?.constructor === Object)
  )
    return "tool_use: bad id, name or input";
  if (block.type === "tool_result") return blocksOf(block.content).map(blockFault).find(Boolean);
  if (block.type === "thinking" && block.signature !== signatureOf(prefix, block.thinking))
    return "Invalid `signature` in `thinking` block. The block is bound to a different conversation.";
  return ["text", "image", "tool_use", "thinking", "redacted_thinking"].includes(block.type) ? undefined : "bad type";
}

/** A signature covers the model, the system prompt, the tools, every earlier message and the thinking itself. */
function prefixOf({ model, system, tools }) {
  return createHash("sha256").update(JSON.stringify([model, system, tools]));
}

function signatureOf(prefix, thinking) {
  return prefix.copy().update(thinking).digest("base64").slice(0, 16);
}

/** Each reply starts with signed thinking, which is empty unless the script gives some. */
function events(reply: Outgoing, request): Events {
  const { model, reasoning = "", text, calls, tokens } = reply;
  const prefix = prefixOf(request);
  for (const message of request.messages) prefix.update(JSON.stringify(message));
  const thinking = [
    { type: "thinking", thinking: "", signature: "" },
    ...piecesOf(reply, reasoning).map((thinking) => ({ type: "thinking_delta", thinking })),
    { type: "signature_delta", signature: signatureOf(prefix, reasoning) },
  ];
  const words = [{ type: "text", text: "" }, ...piecesOf(reply, text).map((text) => ({ type: "text_delta", text }))];
  const uses = calls.map(({ id, name, args }) => [
    { type: "tool_use", id, name, input: {} },
    { type: "input_json_delta", partial_json: args },
  ]);
  const usage = tokens ? usageOf(tokens, markersIn(request) > 0) : {};
  const message = { id: "msg_1", type: "message", role: "assistant", model, content: [], stop_reason: null };
  const finish = reply.finish ?? (calls.length > 0 ? "tool_use" : "end_turn");
  return {
    content: [
      namedEvent("message_start", { message: { ...message, usage: { ...usage, output_tokens: 1 } } }),
      ...[thinking, ...(text ? [words] : []), ...uses].flatMap(([content_block, ...deltas], index) => [
        namedEvent("content_block_start", { index, content_block }),
        ...deltas.map((delta) => namedEvent("content_block_delta", { index, delta })),
        namedEvent("content_block_stop", { index }),
      ]),
    ],
    ending: [
      namedEvent("message_delta", {
        delta: { stop_reason: STOPS[finish] ?? finish, stop_sequence: null },
        usage: { output_tokens: tokens?.output },
      }),
      namedEvent("message_stop", {}),
    ],
  };
}

/** Nothing is cached unless the request asks for it. */
function usageOf({ input, cached, written }, caches) {
  if (!caches) return { input_tokens: input };
  return {
    input_tokens: input - cached - written,
    cache_read_input_tokens: cached,
    cache_creation_input_tokens: written,
  };
}
