import type {
  AgentReport,
  Done,
  FailureCode,
  FailureReport,
  RuntimeKind,
  SessionEvent,
  Text,
  Usage,
} from "../protocol/index.ts";
import { agentReport, callsOf, ourNameFor, t } from "../protocol/index.ts";
import type { Bounds, Person, Run, Tool } from "../session/index.ts";
import { defineTool } from "../session/index.ts";
import type { Settings } from "../system/index.ts";
import type { Lane } from "../workspace/index.ts";
import type { Chat } from "./chat.ts";

/** Where goals get their agents' sessions. Every method rejects with a `Failure`. */
export type SessionHost = {
  /** Gives the new session's name. */
  create(workspace: string, runtime: RuntimeKind, title: string): Promise<string>;
  /** Keeps a session open from one attempt to the next. One that is gone is an error, never a new session. */
  hold(workspace: string, name: string): Promise<HeldSession>;
  /** False if its backend offers only a queue. */
  canSteer(workspace: string, name: string): boolean;
  stop(workspace: string, name: string): Promise<void>;
  /** How a connector reaches a session. */
  chat(workspace: string, name: string): Chat;
};

export type HeldSession = {
  name: string;
  /** Waits for the person's own turn to end, and starts none of theirs meanwhile. */
  run(run: Run): Promise<Done | undefined>;
  release(): Promise<void>;
};

/** Takes an attempt's one turn. When it settles, nothing that the turn started still runs. */
export type Worker = (request: TurnRequest) => Promise<TurnEnding>;

/** Ordinary changes within the `bounds` are already granted. Other approvals, and questions, go to `person`. */
export type TurnRequest = {
  text: string;
  person: Person;
  bounds: Bounds;
  /** Without one the turn works in the folder. */
  lane?: Lane;
  signal: AbortSignal;
  /** True from a reply, whose calls then run, until the next request. */
  onCalls(areRunning: boolean): void;
  /** Whether commands run in the background, which may hold ports. */
  onServers(areRunning: boolean): void;
  onUsage(usage: Usage): void;
  /** Comes before each call that may change the workspace. */
  onWrite(): void;
  /** Gives the arguments of each shell call, before it runs. */
  onCommand(args: string): void;
  onReport(report: AgentReport): void;
};

/** `reply` is the last thing that the model said. */
export type TurnEnding = { turn_id?: string; reply?: string } & (
  | { reason: "completed" | "interrupted" }
  /** It ran into a limit of the turn. `why` is a sentence. One that `isCutShort` only ran out of steps. */
  | { reason: "limit"; why: Text; isCutShort?: true }
  /** With `retry_at`, a retry at that time may work. */
  | { reason: "failed"; failure: FailureReport; retry_at?: number }
);

const OUTAGES: FailureCode[] = ["rate_limited", "unavailable", "network"];
/** The loop has already retried an outage for a quarter of an hour by the time we hear of it. */
const AFTER_OUTAGE_MS = 10 * 60_000;

export function sessionWorker(session: HeldSession, settings: Settings, boundTools: Tool[]): Worker {
  return async ({ text, person, bounds, lane, signal, onCalls, onServers, onUsage, onWrite, onCommand, onReport }) => {
    let reply: string | undefined;

    function onEvent(event: SessionEvent): void {
      if (event.type === "message" && event.message.role === "assistant") {
        reply = event.message.content;
        for (const call of callsOf(event.message)) if (ourNameFor(call.name) === "shell") onCommand(call.arguments);
      }
      if (event.type === "background") onServers(event.commands.length > 0);
      if (event.type !== "trace") return;
      const { trace } = event;
      if (trace.event === "llm_response" || trace.event === "llm_request") onCalls(trace.event === "llm_response");
      // An ACP agent's requests are not seen. It is between calls when it next speaks.
      if (trace.event === "tool_call" || trace.event === "host_reply") onCalls(trace.event === "tool_call");
      if ("usage" in trace && trace.event !== "done" && trace.usage) onUsage(trace.usage);
      if (trace.event === "tool_call" && trace.class === "write") onWrite();
    }

    const tools = [reportTool(onReport), ...boundTools];
    const done = await session.run({
      input: { text, origin: "goal" },
      turnOptions: () => ({ settings, tools, person, bounds, lane, mode: "auto" }),
      background: "end",
      signal,
      onEvent,
    });
    return done ? { ...endingOf(done), reply } : { reason: "interrupted" };
  };
}

export function endingOf(done: Done): TurnEnding {
  const { turn_id } = done;
  switch (done.reason) {
    case "completed":
      return { turn_id, reason: "completed" };
    case "max_steps":
      return { turn_id, reason: "limit", isCutShort: true, why: t("evidence.step_limit", { count: done.limit }) };
    case "loop":
      return { turn_id, reason: "limit", why: t("evidence.repeating", { tools: done.tools.join(", ") }) };
    case "paused":
    case "failed":
      return { turn_id, reason: "failed", failure: done.failure, retry_at: retryTime(done) };
    default:
      return { turn_id, reason: "interrupted" };
  }
}

/** What names no time and is no outage, such as an empty balance or a refused key, is left to the person. */
function retryTime({ failure: { code }, retry_at }: Done & { reason: "paused" | "failed" }): number | undefined {
  if (code === "quota") return retry_at;
  return OUTAGES.includes(code) ? (retry_at ?? Date.now() + AFTER_OUTAGE_MS) : undefined;
}

/** It only takes note. What comes of a report is decided after the turn. */
function reportTool(onReport: (report: AgentReport) => void): Tool {
  return defineTool({
    name: "report",
    description:
      "Say that the todo is not done, then end your turn. progress: part is done, and you go on in the next turn. " +
      "plan: split it into steps. question: only the user can unblock you. When it is done, just end your turn.",
    input: agentReport,
    endsBatch: true,
    effect: () => ({ class: "read" }),
    run(report) {
      onReport(report);
      return { text: "Noted. End your turn now." };
    },
  });
}
