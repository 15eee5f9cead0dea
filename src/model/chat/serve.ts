// The server's side of Chat Completions, for the proxy that Pi and dsh call and for the demo's scripted model.

import type { ToolCall, ToolDefinition, Usage } from "../../protocol/index.ts";
import { fieldsOf, listOf, textOf } from "../../system/index.ts";
import { encodeCall } from "./wire.ts";

/** Only the text of a message. A result has the id of its call. */
export type ServedMessage = { role: string; text: string; callId: string };

export type ServedRequest = { model: string; messages: ServedMessage[]; tools: ToolDefinition[] };

export type ServedReply = { text: string; calls: ToolCall[]; usage?: Usage };

export const SERVED_PATH = "/chat/completions";

const DONE = "data: [DONE]\n\n";

export function readRequest(body: unknown): ServedRequest {
  const { model, messages, tools } = fieldsOf(body);
  return { model: textOf(model), messages: listOf(messages).map(readMessage), tools: listOf(tools).map(readTool) };
}

function readTool(value: unknown): ToolDefinition {
  const { name, description, parameters } = fieldsOf(fieldsOf(value).function);
  return { name: textOf(name), description: textOf(description), parameters: fieldsOf(parameters) };
}

function readMessage(value: unknown): ServedMessage {
  const { role, content, tool_call_id } = fieldsOf(value);
  const texts = typeof content === "string" ? [content] : listOf(content).map((part) => textOf(fieldsOf(part).text));
  return { role: role === "developer" ? "system" : textOf(role), text: texts.join("\n"), callId: textOf(tool_call_id) };
}

/** Part of a reply's text. */
export function streamText(text: string): string {
  return event({ choices: [{ index: 0, delta: { content: text } }] });
}

/** The rest of a reply, or all of it, and the end of the stream. */
export function streamEnd({ text, calls, usage }: ServedReply): string {
  const tool_calls = calls.length > 0 ? calls.map((call, index) => ({ index, ...encodeCall(call) })) : undefined;
  const delta = { role: "assistant", content: text, tool_calls };
  const choices = [{ index: 0, delta, finish_reason: tool_calls ? "tool_calls" : "stop" }];
  return event({ choices, usage: usage && { prompt_tokens: usage.input, completion_tokens: usage.output } }) + DONE;
}

export function streamError(message: string): string {
  return `data: ${errorBody(message)}\n\n${DONE}`;
}

export function errorBody(message: string): string {
  return JSON.stringify({ error: { message } });
}

function event(chunk: object): string {
  return `data: ${JSON.stringify(chunk)}\n\n`;
}
