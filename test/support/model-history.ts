type ToolCall = { id: string; type: "function"; function: { name: string; arguments: string } };

/** A message as a Chat Completions service receives it. */
export type ChatMessage = {
  role: string;
  content: string;
  reasoning_content?: string;
  tool_calls?: ToolCall[];
  tool_call_id?: string;
};

const MAX_ID_LENGTH = 40;

/**
 * Why a strict provider would refuse these messages, or undefined if it would take them.
 * `thoughts` holds the reasoning that was streamed with a call, by the call's id.
 */
export function historyFault(messages: readonly ChatMessage[], thoughts = new Map<string, string>()) {
  const used = new Set<string>();
  const open = new Set<string>();
  for (const [index, message] of messages.entries()) {
    const fault = orderFault(message, open) ?? contentFault(message) ?? reasoningFault(message, thoughts);
    if (fault) return `messages[${index}]: ${fault}`;
    for (const call of message.tool_calls ?? []) {
      const fault = callFault(call, used);
      if (fault) return `messages[${index}]: ${fault}`;
      used.add(call.id);
      open.add(call.id);
    }
    if (message.role === "tool") open.delete(message.tool_call_id ?? "");
  }
  return unanswered(open);
}

function unanswered(open: Set<string>) {
  return open.size > 0 ? `no result for the call ${[...open].join(", ")}` : undefined;
}

function orderFault(message: ChatMessage, open: Set<string>) {
  if (message.role !== "tool") return unanswered(open);
  return open.has(message.tool_call_id ?? "") ? undefined : `no call for the result ${message.tool_call_id}`;
}

function contentFault(message: ChatMessage) {
  if (message.tool_calls?.length === 0) return "tool_calls is an empty list";
  if (message.role === "assistant" && !message.content && !message.tool_calls) return "empty assistant message";
  return isWellFormed(message) ? undefined : "ill-formed text (a lone surrogate)";
}

function reasoningFault(message: ChatMessage, thoughts: Map<string, string>) {
  const lost = message.tool_calls?.some(({ id }) => thoughts.has(id) && thoughts.get(id) !== message.reasoning_content);
  return lost ? "reasoning_content is missing in assistant tool call message" : undefined;
}

function callFault({ id, function: { name, arguments: args } }: ToolCall, used: Set<string>) {
  if (!id || !name) return "a call has no id or no name";
  if (id.length > MAX_ID_LENGTH) return `the id ${id} is longer than ${MAX_ID_LENGTH} characters`;
  if (used.has(id)) return `duplicate call id ${id}`;
  return isJsonText(args) ? undefined : `invalid JSON arguments in the call ${id}`;
}

function isJsonText(text: unknown) {
  if (typeof text !== "string") return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function isWellFormed(value: unknown): boolean {
  if (typeof value === "string") return value.isWellFormed();
  return typeof value !== "object" || value === null || Object.values(value).every(isWellFormed);
}
