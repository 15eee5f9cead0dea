import type * as z from "zod";
import type { Temporary } from "../../policy/index.ts";
import type { Config, Effect, Preview, ToolDetail, TraceEvent } from "../../protocol/index.ts";
import type { AllowedPath, Outcome } from "../shell/shell.ts";

export type ToolContext = {
  /** The folder that the person chose, which owns the session. Absolute, with links resolved. */
  workspace: string;
  /** Where the work runs, and relative paths start: the workspace itself, or a copy of it. */
  workdir: string;
  home: string;
  /** Real paths of the folders that the person added to the workspace. */
  folders?: readonly string[];
  temporary: Temporary;
  /** What an allowed command may use outside the workspace. */
  reach?: AllowedPath[];
  /** As it was when the turn began. */
  config: Config;
  signal: AbortSignal;
  callId: string;
  /** Adds an event to the turn's trace. */
  trace(happening: TraceEvent): void;
  /** Sees how a command ended, for a runtime that words the result itself. */
  onOutcome?(outcome: Outcome): void;
  /** The files that the model has read or written, by real path, each with a digest of its bytes at the time. */
  seen: ReadonlyMap<string, string>;
};

/** The host masks secrets in `text`, clips it to `maxToolOutputChars` and keeps the whole for `recall`. */
export type ToolResult = {
  text: string;
  failed?: boolean;
  /** Pictures for the model, as their files' bytes. The host scales and keeps them, and tells the model of any that it cannot show. */
  images?: Buffer[];
  /** Bytes that the tool itself had to drop from the middle of `text`, which nothing can recall. */
  dropped?: number;
  detail?: ToolDetail;
  seen?: Record<string, string>;
};

/** A tool declares its effect and does its work. The host validates, asks and records. Any method may throw a `Failure`. */
export type Tool<Args = unknown> = {
  name: string;
  description: string;
  input: z.ZodType<Args>;
  /** The JSON Schema that the model sees, for a tool that brings its own. Otherwise `input` gives it. */
  parameters?: object;
  /** A call to this tool, with a `name` and `arguments`, is a call to one of these. They need not be in the request. */
  reaches?: readonly Tool[];
  /** Later calls in the same reply are skipped, because they were chosen without this one's result. */
  endsBatch?: true;
  /** It may run beside the calls next to it even though it is a write. */
  parallel?: true;
  /** Points the arguments at where their files really lie. Every other method gets the result. `note` tells the model of a guess. */
  locate?(args: Args, context: ToolContext, note: (text: string) => void): Promise<Args>;
  /** The real paths that a write may change, so that undo need look at no others. Without it, any may change. */
  changes?(args: Args, context: ToolContext): string[];
  /** Everything that the call would do. It runs only if the policy allows each. */
  effect(args: Args, context: ToolContext): Effect | Effect[] | Promise<Effect | Effect[]>;
  /** Shown to the person who is asked, never to the model. Without it they see the arguments. */
  preview?(args: Args, context: ToolContext): Preview | Promise<Preview>;
  run(args: Args, context: ToolContext): ToolResult | Promise<ToolResult>;
};

/** Infers the arguments' type from `input`. */
export function defineTool<Args>(tool: Tool<Args>): Tool<Args> {
  return tool;
}
