import type { Gap, TurnChanges } from "./changes.ts";
import type { Reason, Rule } from "./policy.ts";
import type { InboxRecord, Message, Trace } from "./records.ts";
import type { Subagent } from "./subagents.ts";
import type { Task } from "./tasks.ts";
import type { Worded } from "./text.ts";
import type { Wait } from "./usage.ts";

/** What a running session tells whoever watches it. Records are sent once they are written. */
export type SessionEvent =
  | { type: "message"; message: Message }
  | { type: "trace"; trace: Trace }
  | { type: "inbox"; record: InboxRecord }
  /** Part of a reply on its way. The request's `llm_response` or `llm_error` ends it. */
  | { type: "delta"; kind: "text" | "reasoning"; text: string }
  | { type: "waiting"; wait: Wait }
  /** The reply has not advanced since that time, which is long ago. Null when it does again. */
  | { type: "silence"; since: number | null }
  | ({ type: "warning" } & Worded)
  /** Sent once a turn and the subagents that it started have ended, if they wrote anything. */
  | { type: "changes"; changes: TurnChanges }
  | { type: "tasks"; tasks: Task[] }
  | { type: "background"; commands: BackgroundCommand[] }
  | { type: "subagent"; subagent: Subagent }
  /** Something that happened in a subagent's own conversation. */
  | { type: "thread"; thread_id: string; event: SessionEvent };

/** The whole of what a call would do. */
export type Preview =
  | { kind: "command"; command: string; shell: string; folder: string; sandboxed?: boolean }
  | { kind: "diff"; path: string; diff: string }
  | { kind: "text"; text: string };

export type ApprovalRequest = {
  call_id: string;
  tool: string;
  reason: Reason;
  /** Further reasons for which it would ask even in an allowed turn. */
  also?: Reason[];
  preview: Preview;
  /** Whether a yes also covers the turn's other writes. */
  covers_turn: boolean;
  /** What it asks for changes nothing. */
  only_reads?: boolean;
  /** The rules that "Always allow" would save for the workspace. */
  offer?: Rule[];
  /** What undo could not bring back if the call changed it. */
  gaps?: Gap[];
};

/** What a call would do and why it asks, without what a yes would cover. */
export type AskedCall = Pick<ApprovalRequest, "tool" | "reason" | "also" | "preview">;

/** `always` saves the request's `offer`, and `once` covers no later call. `deferred`: nobody has decided yet. */
export type Approval =
  { allow: true; always?: boolean; once?: true } | { allow: false; note?: string; deferred?: true };

export type Question = { call_id: string; question: string; options: string[] };

/** A command that is still running although its call has returned. */
export type BackgroundCommand = { id: string; command: string; started_at: number };

/** An exit code, or why there is none. What a command left running has `ended` without one. */
export type JobEnding = number | "ended" | "stopped";

/** The end of what a background command has printed. Its ending is `unknown` if Longhaul was killed while it ran. */
export type JobReport = { ending: JobEnding | "running" | "unknown"; output: string };
