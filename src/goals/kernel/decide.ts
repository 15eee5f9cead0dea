import { type Budget, COMPUTER, type RunDecision } from "../../protocol/index.ts";
import { type Goal, isAttached, type Todo } from "./records.ts";
import { goalOf, openAttempts, type Store } from "./store.ts";
import { workOf } from "./work.ts";

export const FAILURES_BEFORE_REPLAN = 3;

/** All that the decision rests on. Each is one look-up in an index, however many todos there are. */
export type Facts = {
  goal: Goal;
  /** An attempt is open that nothing is carrying out. */
  attemptOpen: boolean;
  /** A gate holds up the whole goal. */
  goalGated: boolean;
  anyGate: boolean;
  /** The first todo that nothing holds up, and whose agent is not at work. */
  next?: Todo;
  /** The monitor that is due soonest. */
  monitor?: Todo;
  /** Some todo is open, blocked or in review. */
  workLeft: boolean;
  anyReported: boolean;
  /** When the slot was spent that must leave the window before another can be. Infinite if open attempts hold it. */
  oldestSlotAt?: number;
  /** The attached agents that are asking for work. */
  asking: string[];
};

const READY = `goal = ? AND status = 'open' AND waiting = 0
  AND coalesce(doc ->> 'agent', '') NOT IN (SELECT value FROM json_each(?)) ORDER BY priority, position`;

/** `running` holds the keys of the attempts that are being carried out. */
export function factsOf(store: Store, id: string, asking: string[] = [], running: string[] = []): Facts {
  const goal = goalOf(store, id);
  const { todos, gates, spends } = store;
  const open = openAttempts(store, id);
  const busy = open.flatMap(({ turn }) => turn?.agent ?? []);
  // Each turn under way may yet be accepted, so it holds a slot.
  const slot = goal.counts.slots + busy.length - goal.quota.slots + 1;
  return {
    goal,
    asking,
    attemptOpen: open.some(({ key }) => !running.includes(key)),
    goalGated: gates.first("state = 'open' AND goal = ? AND todo IS NULL", id) !== undefined,
    anyGate: gates.first("state = 'open' AND goal = ?", id) !== undefined,
    next: todos.first(READY, id, JSON.stringify(busy)),
    monitor: todos.first("goal = ? AND status = 'scheduled' AND waiting = 0 AND due_at > 0 ORDER BY due_at", id),
    workLeft: hasWork(store, id),
    anyReported: todos.first("goal = ? AND status = 'reported'", id) !== undefined,
    oldestSlotAt:
      slot > goal.counts.slots ? Number.POSITIVE_INFINITY : spends.first("goal = ? AND number = ?", id, slot)?.at,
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

/** How many attempts may be open at once. There is one folder to work in place, and one desktop. */
export function widthOf(goal: Goal): number {
  const usesDesktop = goal.bindings?.some(({ extension }) => extension === COMPUTER);
  return workOf(goal) && !usesDesktop ? (goal.parallel ?? 1) : 1;
}

export function spentLimits({ budget, used }: Goal): (keyof Budget)[] {
  return (["attempts", "tokens", "minutes", "cost"] as const).filter(
    (limit) => (used[limit] ?? 0) >= (budget[limit] ?? Number.POSITIVE_INFINITY),
  );
}

export function windowMs({ quota }: Goal): number {
  return quota.window_hours * 3_600_000;
}
