import type { Choice } from "./config.ts";
import type { JobEnding } from "./events.ts";
import type { FailureReport } from "./failure.ts";
import type { Effect, Mode, Reason } from "./policy.ts";
import type { SessionRuntime } from "./runtimes.ts";
import type { StoredReply, StoredResult, StoredTool } from "./stored.ts";
import type { SubagentState } from "./subagents.ts";
import type { Task } from "./tasks.ts";
import type { Usage } from "./usage.ts";

export const LEDGER_VERSION = 1;

/** The start of every ledger line. An id is the ledger's letter and the line's number: `m12`, `e40`, `c7`, `i3`. */
export type Stamp = { v: typeof LEDGER_VERSION; id: string; at: number };

// messages.jsonl: what was said

/** What a front end needs to sum a result up in one row. */
export type ToolDetail =
  /** `job` is the background command that goes on. */
  | { kind: "command"; exit_code: number | null; job?: string }
  | { kind: "answer" }
  | { kind: "subagent"; subagent_id: string }
  /** `chars` is the length of the text that it left. */
  | {
      kind: "change";
      path: string;
      change: "added" | "edited" | "deleted";
      added: number;
      removed: number;
      chars?: number;
    };

/** Why a call has a result although it did not run to its end. */
export type Synthetic = "denied" | "deferred" | "planning" | "blocked" | "skipped" | "never_ran" | "interrupted";

/** Who wrote a message of the user's role. Only a person, or a subagent's parent, gives instructions. */
export type Author = "person" | "parent" | "subagent" | "longhaul";

/**
 * The transport that a message came by, or `goal` for an attempt's prompt. Without one it came from the window or the
 * command line.
 */
export type InputOrigin = "web" | "lark" | "goal" | "host";

/**
 * The context budget that was `learned` from an overflow, and the configured one that it replaces. `fitted` is the lower
 * one that the last request had, because its text takes many tokens.
 */
export type LearnedBudget = { configured: number; learned: number; fitted?: number };

type EndedJob = { id: string; command: string; ending: JobEnding };

export type MessageContent =
  | {
      role: "user";
      content: string;
      author: Author;
      origin?: InputOrigin;
      inbox_id?: string;
      /** The skill that the message invoked, whose body goes with it. */
      skill?: { name: string; body: string };
      /** Files in the session's `images/`. */
      images?: string[];
      /** The background command whose ending it tells. */
      job?: EndedJob;
      /** Why Longhaul itself said this. */
      cause?: NoteCause;
      /** The local date, on the message with which the model was first given it. */
      date?: string;
      /** Whose receipt this is. */
      subagent_id?: string;
    }
  | (StoredReply & {
      role: "assistant";
      model: string;
      budget?: LearnedBudget;
      /** The person stopped the turn while this reply was on its way. */
      unfinished?: true;
    })
  | (StoredResult & {
      role: "tool";
      is_error: boolean;
      synthetic?: Synthetic;
      detail?: ToolDetail;
      /** The files that the model now knows, by real path, each with a digest of its bytes. */
      seen?: Record<string, string>;
      /** The whole output is in `outputs/ID.txt`. */
      clipped?: true;
    });

/** `host_id` names what an attached host reported, so that it is recorded once. */
export type MessageBody = { session_id: string; turn_id: string; trace_id: string; host_id?: string } & MessageContent;
export type Message = Stamp & MessageBody;
export type UserMessage = Extract<Message, { role: "user" }>;
export type AssistantMessage = Extract<Message, { role: "assistant" }>;
export type ToolMessage = Extract<Message, { role: "tool" }>;

// trace.jsonl: what was done

export type TurnEnd =
  /** The person `stopped` it. It `crashed` if Longhaul ended meanwhile, whether it was killed or quit. */
  | { reason: "completed" | "stopped" | "crashed" }
  | { reason: "max_steps"; limit: number }
  | { reason: "loop"; tools: string[] }
  /** `paused` can go on once the person has fixed the cause or waited; `failed` would fail again. */
  | { reason: "paused" | "failed"; failure: FailureReport; retry_at?: number };

/** `covered` is by the mode or a grant, and `rule` by a rule. `deferred` became a goal's gate. `planning` refused a change. */
export type PermissionDecision =
  "allowed" | "covered" | "rule" | "denied" | "unattended" | "deferred" | "planning" | "blocked";

/** Why Longhaul itself spoke to the model. */
export type NoteCause =
  "repeat" | "cut_off" | "text_call" | "resume" | "undo" | "dispatch" | "mode" | "date" | "rules" | "refusal";

/** Whether a message only tells the model of its surroundings. It asks for no reply, and the conversation hides it. */
export function isBackground(message: Message): boolean {
  return message.role === "user" && (message.cause === "mode" || message.cause === "date");
}

/** `refused` counts the calls that needed a person and did not get their yes. */
export type Tally = { steps: number; refused: number; usage: Usage };

export type TraceEvent =
  | { event: "turn_start"; model: string }
  | { event: "input"; inbox_id: string }
  | {
      event: "llm_request";
      request_id: string;
      context_id: string;
      tools_sha256: string;
      model: string;
      approx_chars: number;
      /** What `approx_chars` may grow to. */
      budget?: number;
    }
  | {
      event: "llm_response";
      request_id: string;
      context_id: string;
      served_by?: string;
      finish: string;
      usage: Usage;
      ms: number;
    }
  /** `sent` is false when no connection was made, so that no byte left this machine. */
  | { event: "llm_error"; request_id: string; context_id: string; failure: FailureReport; sent: boolean }
  | { event: "permission"; message_id: string; call_id: string; reason: Reason; decision: PermissionDecision }
  /** Written just before the call runs. */
  | { event: "tool_call"; message_id: string; call_id: string; name: string; class: Effect["class"] }
  /** An attached host or an ACP agent has finished a piece of its reply. Its requests are its own, and not recorded. */
  | { event: "host_reply" }
  /** What an ACP agent says that it has used. */
  | { event: "host_usage"; usage: Usage }
  | { event: "step"; message_id: string }
  | { event: "task"; record_id: string }
  | { event: "subagent"; subagent_id: string; state: SubagentState; usage?: Usage }
  | { event: "note"; cause: NoteCause }
  | { event: "forked"; session_id: string; message_id: string }
  | { event: "renamed"; title: string }
  | { event: "mode"; mode: Mode }
  /** The session's whole choice, from now on. */
  | { event: "choice"; choice: Choice }
  /** Whether the session works in a copy of its workspace from now on. */
  | { event: "lane"; on: boolean }
  /** Written once, before the first turn of a session that is not the built-in runtime's. */
  | { event: "runtime"; runtime: SessionRuntime }
  | { event: "question"; call_id: string; answered: boolean }
  /** `through` is the turn's last message. `planned` says that it ended in `plan` mode. */
  | ({ event: "done"; through?: string; planned?: true; ms: number } & Tally & TurnEnd);

/** `turn_id` is absent from what happens between turns. */
export type TraceBody = { turn_id?: string } & TraceEvent;
export type Trace = Stamp & TraceBody;
export type Done = Extract<Trace, { event: "done" }>;

// context.jsonl: what was sent

/** The rules by which a request differs from `messages.jsonl`. */
export type CutRule =
  | "long_write"
  | "old_result"
  | "superseded"
  | "large_result"
  | "old_steps"
  | "old_turn"
  | "old_attachment"
  | "old_reasoning"
  | "open_tasks"
  | "cut_warning"
  | "reasoning_notes"
  | "other_model"
  | "repair";

/** One message of a request: a message as recorded, or one with fields replaced (removed, where null), or a new one. */
export type Part = string | { id?: string; rule: CutRule; patch: Record<string, unknown> };

/** Messages `from` to `to` are not in the request. */
export type LeftOut = { rule: CutRule; from: string; to: string };

/** Everything in a request but the conversation. `wire` names the API that encodes it, and is `chat` if absent. */
export type Frame = {
  wire?: string;
  model: string;
  options: Record<string, unknown>;
  system: string;
  tools: StoredTool[];
  /** Calls that Gemini did not sign are sent with its stand-in for a signature. */
  signs_calls?: true;
};

export type CutCause = "start" | "budget" | "images" | "overflow" | "frame" | "repair";

/** For the other causes a request is only put together afresh. */
export function trimsHistory(cause: CutCause): boolean {
  return cause === "budget" || cause === "images" || cause === "overflow";
}

/** A request is the first `keep` parts of the one before it, and then `add`. */
export type RequestDelta = {
  turn_id: string;
  request_id: string;
  /** Present when it differs from the previous request's. */
  frame?: Frame;
  /**
   * Present when the request does not extend the previous one. The next cut comes when it outgrows `room`.
   * The replies up to `void_through` go without their `wire_state` from here on.
   * `warned` are the results that told the model of this cut and of earlier ones.
   */
  cut?: {
    cause: CutCause;
    budget: number;
    room: number;
    left_out: LeftOut[];
    void_through?: string;
    warned?: string[];
  };
  keep: number;
  add: Part[];
  /** The latest message at the time. */
  through: string;
  approx_chars: number;
  sha256: string;
};

export type ContextRecord = Stamp & RequestDelta;

// inbox.jsonl: what is waiting to be said

/** `steer` joins the running turn after its current step; `queue` waits for a turn of its own. */
export type Input = {
  text: string;
  author: Author;
  origin?: InputOrigin;
  delivery: "steer" | "queue";
  images?: string[];
  subagent_id?: string;
  /** The background command whose end it tells of. */
  job?: EndedJob;
  /** Chosen by the sender, so that a resend can be told from a new message. */
  key?: string;
  /** It joins the next turn but is no reason to start one. */
  quiet?: true;
  /** The person accepts the plan with it, which allows the turn that takes it. */
  accepts_plan?: true;
  /** An attached host is not given it after this time. */
  expires_at?: number;
};

/** The host went away with a `lost` message in its hands, so it may have acted on it. */
export type MessageState =
  "queued" | "running" | "completed" | "interrupted" | "failed" | "timed_out" | "lost" | "dead_letter";

export const UNANSWERED: MessageState[] = ["queued", "running", "lost", "timed_out"];

/** How far an input has got with an attached host. It stays in the queue for as long as it is unanswered. */
export type HostStatus = {
  state: MessageState;
  /** Replaces the input's own. */
  delivery?: Input["delivery"];
  /** When a queued one times out, or a running one is lost. */
  expires_at?: number;
  /** Names this handing over: a worker's claim, or the id that Codex echoes. */
  claim?: string;
  /** The host's turn that took it. */
  turn?: string;
  /** The host's answer or, if it `failed`, the reason. */
  reply?: string;
  /** The id under which a worker gave the reply. */
  completion?: string;
  /** Its id in 0.1.0, which a worker or a script may still hold. */
  former_id?: string;
};

export type InboxChange =
  | ({ op: "enqueue" } & Input)
  | { op: "claim" | "consumed" | "cancel"; input_id: string }
  | { op: "status"; input_id: string; status: HostStatus };

export type InboxRecord = Stamp & InboxChange;
export type QueuedInput = Stamp & Input & { status?: HostStatus };

// tasks.jsonl: each record holds the tasks that one call changed, as they now are

export type TaskChange = { tasks: Task[] };

/** meta.json: a summary for lists, which the ledgers can rebuild. */
export type SessionMeta = {
  v: typeof LEDGER_VERSION;
  id: string;
  title: string;
  workspace: string;
  model: string;
  created_at: number;
  updated_at: number;
  usage: Usage;
  /** Absent for the built-in runtime. */
  runtime?: SessionRuntime;
  /** Absent until it is first changed from `ask`. */
  mode?: Mode;
  /** It works in a copy of its workspace. */
  lane?: boolean;
  choice?: Choice;
  forked_from?: { session_id: string; message_id: string };
};

/** The line that a ledger id names: 12 for `m12`. */
export function lineOf(id: string): number {
  return Number(id.slice(1));
}
