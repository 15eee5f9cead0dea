import { existsSync } from "node:fs";
import type { InboxRecord, Live, SessionEvent, Subagent, Trace } from "../../protocol/index.ts";
import { addUsage, callIdOf, NO_USAGE } from "../../protocol/index.ts";
import {
  advancePending,
  readLedgerBackwards,
  readMeta,
  readPending,
  readSubagents,
  readTasks,
} from "../../session/index.ts";
import { wholeRecords } from "../../system/index.ts";

export const NO_TURN = { turn: null, reply: null, wait: null, silent_since: null, running: [] } satisfies Partial<Live>;

/** The state of a session or a thread in which this engine is running nothing. Its cost is worked out afterwards. */
export function idleLiveState(folder: string, budget: number): Live {
  const [lastRequest] = wholeRecords(readLedgerBackwards(folder, "context"));
  return {
    ...NO_TURN,
    behind: null,
    queued: [...readPending(folder).values()],
    tasks: readTasks(folder),
    subagents: readSubagents(folder),
    background: [],
    context: { chars: lastRequest?.approx_chars ?? 0, budget },
    usage: existsSync(folder) ? readMeta(folder).usage : NO_USAGE,
    cost: null,
  };
}

/** What an event of the session changes in its live state. */
export function changeBy(live: Live, event: SessionEvent): Partial<Live> | undefined {
  switch (event.type) {
    case "waiting":
      return { wait: event.wait };
    case "silence":
      return { silent_since: event.since };
    case "trace":
      return changeByTrace(live, event.trace);
    case "inbox":
      return changeByInbox(live, event.record);
    case "tasks":
      return { tasks: event.tasks };
    case "background":
      return { background: event.commands };
    case "subagent":
      return { subagents: withSubagent(live.subagents, event.subagent) };
    case "thread": {
      const { event: inner } = event;
      if (inner.type !== "trace" || inner.trace.event !== "llm_response") return undefined;
      return { usage: addUsage(live.usage, inner.trace.usage) };
    }
    case "message": {
      const { message } = event;
      if (message.role === "assistant" && message.budget)
        return { context: { ...live.context, budget: message.budget.fitted ?? message.budget.learned } };
      if (message.role !== "tool") return undefined;
      return { running: live.running.filter(({ call_id }) => call_id !== callIdOf(message)) };
    }
    default:
      return undefined;
  }
}

/** How many subagents and background commands are running. */
export function backgroundCount(live: Live | undefined): number {
  return live ? live.background.length + live.subagents.filter(({ state }) => state === "running").length : 0;
}

function withSubagent(all: Subagent[], changed: Subagent): Subagent[] {
  const index = all.findIndex(({ id }) => id === changed.id);
  return index < 0 ? [...all, changed] : all.with(index, changed);
}

function changeByTrace(live: Live, trace: Trace): Partial<Live> | undefined {
  switch (trace.event) {
    case "turn_start":
      return { turn: { id: trace.turn_id ?? "", started_at: trace.at, steps: 0 } };
    case "llm_request":
      return { wait: null, context: { chars: trace.approx_chars, budget: trace.budget ?? live.context.budget } };
    case "llm_response":
      return { reply: null, silent_since: null, usage: addUsage(live.usage, trace.usage) };
    case "host_usage":
      return { usage: addUsage(live.usage, trace.usage) };
    case "llm_error":
    case "host_reply":
      return { reply: null, silent_since: null };
    case "step":
      return { turn: live.turn && { ...live.turn, steps: live.turn.steps + 1 } };
    case "tool_call":
      return { running: [...live.running, { call_id: trace.call_id, started_at: trace.at }] };
    case "done":
      return NO_TURN;
    default:
      return undefined;
  }
}

function changeByInbox({ queued }: Live, record: InboxRecord): Partial<Live> | undefined {
  const pending = new Map(queued.map((input) => [input.id, input]));
  // The message that takes its place comes between `claim` and `consumed`.
  advancePending(pending, record.op === "claim" ? { ...record, op: "consumed" } : record);
  return record.op === "status" || pending.size !== queued.length ? { queued: [...pending.values()] } : undefined;
}
