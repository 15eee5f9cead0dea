import type { FailureCode } from "./failure.ts";

/** Fields that we do not know, such as Gemini's `extra_content`, are kept as they came. */
export type ToolCall = {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
  [field: string]: unknown;
};

/** What a model thought, under the names that its service used and wants back. */
export type Reasoning = {
  reasoning_content?: string;
  reasoning?: string;
  reasoning_details?: unknown[];
  encrypted_content?: string;
};

/** A message as the Chat Completions API takes it. */
export type ChatMessage = Reasoning & {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  tool_calls?: ToolCall[];
  tool_call_id?: string;
};

export type ToolDefinition = {
  type: "function";
  function: { name: string; description: string; parameters: object };
};

/** Tokens. `cached` is part of `input`. `estimated` marks figures that the service did not report. */
export type Usage = { input: number; cached: number; output: number; estimated?: true };

/** Why a request is being tried again, and when. */
export type Wait = { code: FailureCode; message: string; attempt: number; retry_at: number };
