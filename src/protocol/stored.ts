// How version 1 of the ledger format spells messages and tools, and the one conversion between that and neutral blocks.
// People's programs read these fields in the ledgers, in events and over the socket, so they keep their names, which
// came from Chat Completions, whichever wire a session uses. Other code goes through the functions here.
import {
  type Block,
  callsIn,
  type ModelMessage,
  type Role,
  reasoningIn,
  type ToolCall,
  type ToolDefinition,
  textIn,
  type WireState,
} from "./messages.ts";

/** The wire of a frame that names none. Its state is stored as plain fields, and any other's as `wire_state`. */
export const DEFAULT_WIRE = "chat";

/** Its other fields are the wire's state. */
export type StoredCall = {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
  [field: string]: unknown;
};

export type StoredReasoning = {
  // The default wire's state, under the names that the service used. One of the first two is readable.
  reasoning_content?: string;
  reasoning?: string;
  reasoning_details?: unknown[];
  encrypted_content?: string;
  /** The reasoning came in the content, after this tag or as `parts`, and is in `reasoning_text`. */
  reasoning_form?: string;
  // Any other wire's readable reasoning, and its state.
  reasoning_text?: string;
  wire_state?: WireState;
};

export type StoredReply = { content: string; tool_calls?: StoredCall[]; reasoning?: StoredReasoning };
/** `images` are files in the session's `images/`. */
export type StoredResult = { tool_call_id: string; content: string; images?: string[] };
export type StoredTool = { type: "function"; function: ToolDefinition };

type StoredMessage =
  | { role: "user"; content: string; images?: string[] }
  | ({ role: "assistant" } & StoredReply)
  | ({ role: "tool"; is_error?: boolean } & StoredResult);

/** One message of a request, in the fields that the patches of `context.jsonl` replace. */
export type SentMessage = StoredReasoning & {
  role: Role;
  content: string;
  images?: string[];
  tool_calls?: StoredCall[];
  tool_call_id?: string;
  is_error?: true;
};

/** Null removes a field. */
export type Patch = { [Field in keyof SentMessage]?: SentMessage[Field] | null };

// Reading

export function blocksOf(message: StoredMessage): Block[] {
  return modelMessageOf(sentForm(message)).blocks;
}

export function callsOf(message: StoredMessage): ToolCall[] {
  return message.role === "assistant" && message.tool_calls ? message.tool_calls.map(callOf) : [];
}

/** The id of the call that a result answers. */
export function callIdOf(result: StoredResult): string {
  return result.tool_call_id;
}

export function toolOf(stored: StoredTool): ToolDefinition {
  return stored.function;
}

/** A record's other fields, for showing beside its text, reasoning and calls. */
export function detailsOf(message: StoredMessage): object {
  const { content, tool_calls, reasoning, ...details } = { tool_calls: undefined, reasoning: undefined, ...message };
  return details;
}

/** Recorded requests rebuild only while the fields keep this order. */
export function sentForm(message: StoredMessage): SentMessage {
  const { role, content } = message;
  if (role === "user") return { role, content, images: message.images };
  if (role === "tool") {
    const { tool_call_id, images, is_error } = message;
    return { role, tool_call_id, content, images, ...(is_error && { is_error }) };
  }
  return { role, content, ...message.reasoning, tool_calls: message.tool_calls };
}

/** The blocks come in the order of the fields, which lets the default wire repeat a recorded request byte for byte. */
export function modelMessageOf(sent: SentMessage): ModelMessage {
  const { role, content: text, tool_call_id: callId, images = [], tool_calls = [] } = sent;
  const reasoning = sent.reasoning_content ?? sent.reasoning ?? sent.reasoning_text;
  const blocks: Block[] = reasoning ? [{ type: "reasoning", text: reasoning }] : [];
  blocks.push(
    callId === undefined
      ? { type: "text", text }
      : { type: "result", callId, text, ...(sent.is_error && { failed: true }) },
  );
  for (const name of images) blocks.push({ type: "image", name });
  if (role !== "assistant") return { role, blocks };

  for (const [field, value] of Object.entries(sent)) {
    if (field === "tool_calls") for (const call of tool_calls) blocks.push({ type: "call", call: callOf(call) });
    else if (!NOT_STATE.has(field)) blocks.push({ type: "state", state: stateOf({ [field]: value }) });
  }
  return { role, blocks };
}

const NOT_STATE = new Set(["role", "content", "reasoning_text"]);

function callOf({ id, type: _type, function: { name, arguments: args }, ...rest }: StoredCall): ToolCall {
  const call = { id, name, arguments: args };
  return Object.keys(rest).length > 0 ? { ...call, state: stateOf(rest) } : call;
}

function stateOf(fields: { wire_state?: WireState; [field: string]: unknown }): WireState {
  return fields.wire_state ?? { wire: DEFAULT_WIRE, data: fields };
}

// Writing

/** A reply has one `state` block at most. A wire that must replay blocks in their order keeps that order there. */
export function storedReply(blocks: readonly Block[]): StoredReply {
  const calls = callsIn(blocks);
  return {
    content: textIn(blocks),
    tool_calls: calls.length > 0 ? calls.map(storedCall) : undefined,
    reasoning: storedReasoning(reasoningIn(blocks), blocks.find((block) => block.type === "state")?.state),
  };
}

export function storedResult(callId: string, text: string): StoredResult {
  return { tool_call_id: callId, content: text };
}

export function storedTool(tool: ToolDefinition): StoredTool {
  return { type: "function", function: tool };
}

function storedCall({ id, name, arguments: args, state }: ToolCall): StoredCall {
  const rest = state?.wire === DEFAULT_WIRE ? state.data : state && { wire_state: state };
  return { id, type: "function", function: { name, arguments: args }, ...rest };
}

function storedReasoning(text: string, state: WireState | undefined): StoredReasoning | undefined {
  if (state?.wire === DEFAULT_WIRE) return state.data;
  return text || state ? { reasoning_text: text, wire_state: state } : undefined;
}

// Patching

export function patched(sent: SentMessage | undefined, patch: Patch): SentMessage {
  const fields = Object.entries({ ...sent, ...patch }).filter(([, value]) => value !== null);
  return Object.fromEntries(fields) as SentMessage;
}

export function replaceCalls(calls: readonly ToolCall[]): Patch {
  return calls.length > 0 ? { tool_calls: calls.map(storedCall) } : {};
}

export function removeReasoning({ reasoning = {} }: StoredReply): Patch {
  return Object.fromEntries(Object.keys(reasoning).map((field) => [field, null]));
}

/** Whether it is a reply with state of a wire other than the default one. */
export function hasWireState(message: StoredMessage): boolean {
  return message.role === "assistant" && message.reasoning?.wire_state !== undefined;
}

/** Some services want reasoning with every reply, and take an empty one. */
export const EMPTY_REASONING = { reasoning_content: "" };

export function lacksReasoning(sent: SentMessage): boolean {
  return sent.reasoning_content === undefined;
}
