import type { Answer } from "./model-replies.ts";

/** An answer whose calls have their ids and their arguments as text, with the tokens to report. */
export type Outgoing = Omit<Answer, "calls"> & {
  calls: { id: string; name: string; args: string }[];
  model: string;
  tokens: { input: number; cached: number; output: number };
};

/** The server-sent events of a reply. A fault leaves out `ending`. */
export type Events = { content: string[]; ending: string[] };

/** A reply in the Chat Completions API. */
export function chatEvents(reply: Outgoing): Events {
  const event = (fields: object) => {
    const chunk = { id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model: reply.model, ...fields };
    return `data: ${JSON.stringify(chunk)}\n\n`;
  };
  const choice = (delta: object, finish: string | null = null) =>
    event({ choices: [{ index: 0, delta, finish_reason: finish }] });
  const pieces = (text = "") => (reply.dripMs ? text.split(/(?<=\s)/) : [text]).filter(Boolean);
  const usage = reply.usage === undefined ? usageOf(reply.tokens) : reply.usage;

  return {
    content: [
      choice({ role: "assistant", content: "" }),
      ...pieces(reply.reasoning).map((piece) => choice({ reasoning_content: piece })),
      ...pieces(reply.text).map((piece) => choice({ content: piece })),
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

function usageOf({ input, cached, output }: Outgoing["tokens"]) {
  return {
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: input + output,
    prompt_tokens_details: { cached_tokens: cached },
  };
}
