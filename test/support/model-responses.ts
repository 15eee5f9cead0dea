// The scripted model's side of OpenAI Responses.
import { createHash, randomBytes } from "node:crypto";
import {
  chat,
  type Dialect,
  type Events,
  imagePart,
  namedEvent,
  type Outgoing,
  piecesOf,
  userOf,
} from "./model-chat.ts";
import type { ChatMessage } from "./model-history.ts";

const LONGEST_CACHE_KEY = 64;

export const responses: Dialect = {
  asChat: ({ instructions, input, tools }) => ({
    tools: tools?.map(({ type, strict, ...tool }) => ({ type, function: tool })),
    messages: [...(instructions ? [{ role: "system", content: instructions }] : []), ...chatMessages(input)],
  }),
  fault: (request) => frameFault(request) ?? request.input.map((_, at) => itemFault(request, at)).find(Boolean),
  events: (reply, request) => events(reply, request.include?.includes("reasoning.encrypted_content")),
  error: chat.error,
};

/** Codex has tools and items of its own. Its requests are taken as they come, and answered without reasoning. */
export const codex: Dialect = { events: (reply) => events(reply, false), error: chat.error };

const partsOf = (content) => (typeof content === "string" ? [{ text: content }] : content);
const textIn = (content) =>
  partsOf(content)
    .map(({ text }) => text ?? "")
    .join("");
const imagesIn = (content) => partsOf(content).flatMap(({ image_url }) => (image_url ? [imagePart(image_url)] : []));

function chatMessages(input): ChatMessage[] {
  const messages = [];
  const shown = [];
  for (const [at, item] of input.entries()) {
    if (item.type === "function_call_output") {
      messages.push({ role: "tool", tool_call_id: item.call_id, content: textIn(item.output) });
      shown.push(...imagesIn(item.output));
      if (input[at + 1]?.type !== item.type) messages.push(...userOf("", shown.splice(0)));
    } else if (item.role === "user") {
      messages.push(...userOf(textIn(item.content), imagesIn(item.content)));
    } else {
      if (messages.at(-1)?.role !== "assistant") messages.push({ role: "assistant", content: "" });
      addToReply(messages.at(-1), item);
    }
  }
  return messages;
}

function addToReply(reply, { type, summary, content, call_id: id, name, arguments: args }) {
  if (type === "function_call")
    reply.tool_calls = [...(reply.tool_calls ?? []), { id, type: "function", function: { name, arguments: args } }];
  else if (type !== "reasoning") reply.content += textIn(content);
  else if (summary.length > 0) reply.reasoning_content = textIn(summary);
}

function frameFault(request) {
  if (request.store !== false) return "store must be false, or the conversation is kept at the service";
  if (request.prompt_cache_key?.length > LONGEST_CACHE_KEY) return "prompt_cache_key is too long";
  if (request.tools?.some(({ name, strict }) => !name || strict !== false)) return "tools must be flat, and not strict";
  const foreign = ["messages", "max_tokens", "reasoning_effort", "stream_options"].find((field) => field in request);
  return foreign && `Unknown parameter: '${foreign}'`;
}

/** An id is its kind, its reply's and, unless it is reasoning, its place after the reasoning: `rs_ab`, `fc_ab_1`. */
function itemFault({ model, input }, at) {
  const { type, id, name, encrypted_content } = input[at];
  const [, reply, place] = id?.split("_") ?? [];
  if (type === "function_call" && !/^[\w-]+$/.test(name)) return `Invalid 'input[${at}].name'`;
  if (type !== "reasoning") {
    const isAlone = place && input[at - Number(place)]?.id !== `rs_${reply}`;
    return isAlone && `Item '${id}' was provided without its required 'reasoning' item.`;
  }
  if (encrypted_content !== cipherOf(model, id)) return `The encrypted content for item ${id} could not be verified.`;
  return (
    !input[at + 1]?.id?.endsWith(`_${reply}_1`) && `Item '${id}' was provided without its required following item.`
  );
}

function cipherOf(model, id) {
  return createHash("sha256").update(`${model} ${id}`).digest("base64").slice(0, 16);
}

/** With `reasons`, the reply starts with a reasoning item, which has a summary if the script gives one. */
function events(reply: Outgoing, reasons: boolean): Events {
  const { model, tokens, finish = "stop", fault, dripMs } = reply;
  const key = randomBytes(6).toString("hex");
  const output = itemsOf(reply, key, reasons);
  const response = { id: `resp_${key}`, object: "response", model, status: "in_progress", output: [] };
  const status = ["stop", "tool_calls"].includes(finish) ? "completed" : "incomplete";
  const incomplete_details =
    status === "completed" ? null : { reason: finish === "length" ? "max_output_tokens" : finish };
  const usage = tokens && {
    input_tokens: tokens.input,
    input_tokens_details: { cached_tokens: tokens.cached, cache_write_tokens: tokens.written },
    output_tokens: tokens.output,
    total_tokens: tokens.input + tokens.output,
  };
  return {
    content: [
      namedEvent("response.created", { response }),
      ...output.flatMap((item, output_index) =>
        [
          ...(reasons || dripMs ? streamOf(reply, item) : []),
          ...(fault && dripMs ? [] : [["output_item.done", { item }]]),
        ].map(([type, fields]) => namedEvent(`response.${type}`, { output_index, item_id: item.id, ...fields })),
      ),
    ],
    ending: [
      namedEvent(`response.${status}`, { response: { ...response, status, incomplete_details, output, usage } }),
    ],
  };
}

function itemsOf({ model, reasoning, text, calls }: Outgoing, key: string, reasons: boolean) {
  const content = [{ type: "output_text", text, annotations: [] }];
  const phase = reasons ? { phase: calls.length > 0 ? "commentary" : "final_answer" } : {};
  const items = [
    ...(text ? [{ type: "message", role: "assistant", ...phase, content }] : []),
    ...calls.map((call) => ({ type: "function_call", call_id: call.id, ...named(call.name), arguments: call.args })),
  ].map((item, at) => ({
    id: `${item.type === "message" ? "msg" : "fc"}_${key}${reasons ? "_" : ""}${at + 1}`,
    ...item,
  }));
  const summary = reasoning ? [{ type: "summary_text", text: reasoning }] : [];
  const id = `rs_${key}`;
  return reasons ? [{ type: "reasoning", id, summary, encrypted_content: cipherOf(model, id) }, ...items] : items;
}

/** An item's events before it is done. The ciphertext that comes with its start is not yet whole. */
function streamOf(reply: Outgoing, item) {
  const added = (empty) => ["output_item.added", { item: { ...item, ...empty } }];
  if (item.type === "function_call")
    return [added({ arguments: "" }), ["function_call_arguments.delta", { delta: item.arguments }]];
  if (item.type === "message") {
    return [
      added({ content: [] }),
      ["content_part.added", { content_index: 0, part: { ...item.content[0], text: "" } }],
      ...piecesOf(reply, reply.text).map((delta) => ["output_text.delta", { content_index: 0, delta }]),
    ];
  }
  return [
    added({ summary: [], encrypted_content: "partial" }),
    ...item.summary.map((part) => ["reasoning_summary_part.added", { summary_index: 0, part: { ...part, text: "" } }]),
    ...piecesOf(reply, reply.reasoning).map((delta) => ["reasoning_summary_text.delta", { summary_index: 0, delta }]),
  ];
}

/** A tool of an MCP server is scripted as `mcp__server.tool`. */
function named(tool: string) {
  const [, namespace, name = tool] = /^(mcp__.*)\.(.*)$/.exec(tool) ?? [];
  return { name, namespace };
}
