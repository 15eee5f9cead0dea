import type { BackgroundCommand } from "./events.ts";
import type { QueuedInput } from "./records.ts";
import type { Subagent } from "./subagents.ts";
import type { Task } from "./tasks.ts";
import type { Cost, Usage, Wait } from "./usage.ts";

/** What a session is doing now. Its approvals and questions are in the "Needs you" list. */
export type Live = {
  /** The turn that this engine is running. */
  turn: { id: string; started_at: number; steps: number } | null;
  /** How many sessions it waits behind, while it waits for a slot. */
  behind: number | null;
  /** The reply on its way. A `delta` adds to it. It is null again before its message comes, and before a retry. */
  reply: { text: string; reasoning: string } | null;
  /** Why the request is being tried again, and when. */
  wait: Wait | null;
  /** When the reply last advanced, if that is long ago. */
  silent_since: number | null;
  /** The calls that have begun and have no result yet. */
  running: { call_id: string; started_at: number }[];
  /** Input that the model has not seen, oldest first. With no turn, it waits for `turn/continue`. */
  queued: QueuedInput[];
  tasks: Task[];
  /** All that the session has sent off, oldest first. */
  subagents: Subagent[];
  background: BackgroundCommand[];
  /** Characters of history in the last request, and how many are allowed. */
  context: { chars: number; budget: number };
  /** Tokens of the whole session, with the running turn and the subagents. */
  usage: Usage;
  /** Null unless the price of each model that it used is known. */
  cost: Cost | null;
};

export type LiveEvent =
  { type: "live"; change: Partial<Live> } | { type: "delta"; kind: "text" | "reasoning"; text: string };

/** The engine and the window fold the same events. */
export function advanceLive(live: Live, event: LiveEvent): Live {
  if (event.type === "live") return { ...live, ...event.change };
  const reply = live.reply ?? { text: "", reasoning: "" };
  return { ...live, reply: { ...reply, [event.kind]: reply[event.kind] + event.text } };
}
