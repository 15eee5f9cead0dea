import type { Budget, RunDecision } from "../../protocol/index.ts";
import { type Goal, isAttached, type Todo } from "./records.ts";
import { goalOf, openAttempt, type Store } from "./store.ts";

export const FAILURES_BEFORE_REPLAN = 3;

/** All that the decision rests on. Each is one look-up in an index, however many todos there are. */
export type Facts = {
  goal: Goal;
  attemptOpen: boolean;
  /** A gate holds up the whole goal. */
  goalGated: boolean;
  anyGate: boolean;
  /** The first todo that nothing holds up. */
  next?: Todo;
  /** The monitor that is due soonest. */
  monitor?: Todo;
  /** Some todo is open, blocked or in review. */
  workLeft: boolean;
  anyReported: boolean;
  /** When the slot was spent that must leave the window before another can be. */
  oldestSlotAt?: number;
  /** The attached agents that are asking for work. */
  asking: string[];
};

export function factsOf(store: Store, id: string, asking: string[] = []): Facts {
  const goal = goalOf(store, id);
  const { todos, gates, spends } = store;
  return {
    goal,
    asking,
    attemptOpen: openAttempt(store, id) !== undefined,
    goalGated: gates.first("state = 'open' AND goal = ? AND todo IS NULL", id) !== undefined,
    anyGate: gates.first("state = 'open' AND goal = ?", id) !== undefined,
    next: todos.first("goal = ? AND status = 'open' AND waiting = 0 ORDER BY priority, position", id),
    monitor: todos.first("goal = ? AND status = 'scheduled' AND waiting = 0 AND due_at > 0 ORDER BY due_at", id),
    workLeft: hasWork(store, id),
    anyReported: todos.first("goal = ? AND status = 'reported'", id) !== undefined,
    oldestSlotAt: spends.first("goal = ? AND number = ?", id, goal.counts.slots - goal.quota.slots + 1)?.at,
  };
}

export function hasWork(store: Store, goal: string, besides = ""): boolean {
  const where = "goal = ? AND status IN ('open', 'blocked', 'review') AND +id != ?";
  return store.todos.first(where, goal, besides) !== undefined;
}

/** Whether anything should run, and what. The first line that applies wins. */
export function decide(facts: Facts, now: number): RunDecision {
  const { goal, next, monitor } = facts;
  if (goal.finished) return { run: false, hold: "finished" };
  if (goal.activation === "stopped") return { run: false, hold: "stopped" };
  if (facts.goalGated) return { run: false, hold: "gate" };
  if (facts.attemptOpen) return { run: true, action: "resume" };
  if (goal.reply_due) return { run: false, hold: "reply_due" };
  if (monitor?.due_at && monitor.due_at <= now) return { run: true, action: "poll", todo: monitor.id };
  if (next || goal.counts.todos === 0) return decideTurn(facts, now);
  if (!facts.workLeft && (facts.anyReported || !monitor)) return { run: true, action: "verify" };
  return { run: false, hold: facts.anyGate ? "gate" : "monitor", wake_at: monitor?.due_at };
}

function decideTurn({ goal, next, monitor, oldestSlotAt, asking }: Facts, now: number): RunDecision {
  if (spentLimits(goal).length > 0) return { run: false, hold: "budget" };
  if ((goal.paused_until ?? 0) > now) return { run: false, hold: "provider_pause", wake_at: goal.paused_until };
  const slotFreeAt = oldestSlotAt === undefined ? 0 : oldestSlotAt + windowMs(goal);
  if (slotFreeAt > now) return { run: false, hold: "throttled", wake_at: slotFreeAt };

  const takers = goal.agents.filter(({ id }) => (next?.agent ?? id) === id);
  const agent = takers.find((taker) => isAttached(taker) && asking.includes(taker.id))?.id;
  if (!agent && takers.every(isAttached)) return { run: false, hold: "attached", wake_at: monitor?.due_at };

  if (!next) return { run: true, action: "plan", agent };
  if (next.failures >= FAILURES_BEFORE_REPLAN) return { run: true, action: "replan", todo: next.id, agent };
  return { run: true, action: next.unplanned ? "plan" : "work", todo: next.id, agent };
}

export function spentLimits({ budget, used }: Goal): (keyof Budget)[] {
  return (["attempts", "tokens", "minutes"] as const).filter((limit) => used[limit] >= budget[limit]);
}

export function windowMs({ quota }: Goal): number {
  return quota.window_hours * 3_600_000;
}
