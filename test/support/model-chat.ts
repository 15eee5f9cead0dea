import type { IncomingHttpHeaders } from "node:http";
import type { ChatMessage } from "./model-history.ts";
import type { Answer } from "./model-replies.ts";

/** An answer whose calls have their ids and their arguments as text, with the tokens to report. */
export type Outgoing = Omit<Answer, "calls"> & {
  calls: { id: string; name: string; args: string }[];
  model: string;
  tokens?: Tokens;
};

export type Tokens = { input: number; cached: number; written: number; output: number };

/** The server-sent events of a reply. A fault leaves out `ending`. */
export type Events = { content: string[]; ending: string[] };

/** One API, as its server speaks it. */
export type Dialect = {
  /** The request's conversation and tools in the terms of Chat Completions, so that one script serves every API. */
  asChat?(request): { messages: ChatMessage[]; tools?: object[] };
  /** Why the service would refuse the request, beyond what any service refuses in a history. */
  fault?(request, headers: IncomingHttpHeaders): string | undefined;
  events(reply: Outgoing, request): Events;
  error(rejection: { status: number; code?: string; message: string }): object;
};

export const chat: Dialect = { events: chatEvents, error: ({ code, message }) => ({ error: { code, message } }) };

export function piecesOf({ dripMs }: Outgoing, text = "") {
  return (dripMs ? text.split(/(?<=\s)/) : [text]).filter(Boolean);
}

export function namedEvent(type: string, fields: object) {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
}

export function imagePart(url: string) {
  return { type: "image_url", image_url: { url } };
}

/** A user's message in Chat Completions, unless there is nothing to say. */
export function userOf(text: string, images: object[]) {
  const content = images.length > 0 ? [...(text ? [{ type: "text", text }] : []), ...images] : text;
  return content ? [{ role: "user", content }] : [];
}

function chatEvents(reply: Outgoing): Events {
  const event = (fields: object) => {
    const chunk = { id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model: reply.model, ...fields };
    return `data: ${JSON.stringify(chunk)}\n\n`;
  };
  const choice = (delta: object, finish: string | null = null) =>
    event({ choices: [{ index: 0, delta, finish_reason: finish }] });
  const usage = reply.usage === undefined ? usageOf(reply.tokens) : reply.usage;

  return {
    content: [
      choice({ role: "assistant", content: "" }),
      ...piecesOf(reply, reply.reasoning).map((piece) => choice({ reasoning_content: piece })),
      ...piecesOf(reply, reply.text).map((piece) => choice({ content: piece })),
      ...reply.calls.map(({ id, name, args }, index) =>
        choice({ tool_calls: [{ index, id, type: "function", function: { name, arguments: args } }] }),
      ),
    ],
    ending: [
      choice({}, reply.finish ?? (reply.calls.length > 0 ? "tool_calls" : "stop")),
      event({ choices: [], usage }),
      "data: [DONE]\n\n",
    ],
  };
}

function usageOf({ input, cached, output }: Tokens) {
  return {
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: input + output,
    prompt_tokens_details: { cached_tokens: cached },
  };
}
