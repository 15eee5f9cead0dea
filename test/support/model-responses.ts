import { randomUUID } from "node:crypto";
import type { Events, Outgoing } from "./model-chat.ts";

/** A reply in the Responses API, which is the only one that Codex speaks. */
export function responsesEvents({ text, calls, tokens, dripMs, fault }: Outgoing): Events {
  const id = `resp_${randomUUID()}`;
  const message = { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] };
  const items = [
    ...(text ? [message] : []),
    ...calls.map((call) => ({ type: "function_call", call_id: call.id, ...named(call.name), arguments: call.args })),
  ];
  const usage = {
    input_tokens: tokens.input,
    input_tokens_details: { cached_tokens: tokens.cached },
    output_tokens: tokens.output,
    total_tokens: tokens.input + tokens.output,
  };
  return {
    content: [
      event("response.created", { response: { id } }),
      ...(dripMs && text ? dripping(message, text) : []),
      ...(fault && dripMs ? [] : items).map((item) => event("response.output_item.done", { item })),
    ],
    ending: [event("response.completed", { response: { id, usage } })],
  };
}

function dripping(message: { id: string }, text: string) {
  const words = text
    .split(/(?<=\s)/)
    .map((delta) => event("response.output_text.delta", { item_id: message.id, delta }));
  return [event("response.output_item.added", { item: { ...message, content: [] } }), ...words];
}

/** A tool of an MCP server is scripted as `mcp__server.tool`. */
function named(tool: string) {
  const [name, namespace] = tool.split(".").reverse();
  return { name, namespace };
}

function event(type: string, fields: object) {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
}
