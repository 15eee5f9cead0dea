import type { Budget } from "../../protocol/index.ts";
import { addCosts, type Cost, type Text, worded } from "../../protocol/index.ts";
import type { Evidence, Todo } from "./records.ts";
import { changeGoal, type Store } from "./store.ts";
import { moveTodo } from "./todos.ts";

/** Every attempt is charged, whatever comes of it. */
export function charge(store: Store, goal: string, cost: Partial<Budget>, money?: Cost): Budget {
  return changeGoal(store, goal, (record) => {
    const { used } = record;
    // A limit on money counts all that is known, also what was spent before it was kept here.
    if (money) used.cost = (used.cost ?? record.cost?.amount ?? 0) + money.amount;
    // Once any tokens had no price, the sum stays unknown.
    if (cost.tokens) record.cost = addCosts(used.tokens === 0 ? [money] : [record.cost, money]);
    used.attempts += cost.attempts ?? 0;
    used.tokens += cost.tokens ?? 0;
    used.minutes += cost.minutes ?? 0;
  }).used;
}

/** Counts an accepted attempt against the quota. The table refuses a second slot for one key. */
export function spendSlot(store: Store, goal: string, key: string, at: number): void {
  const { counts } = changeGoal(store, goal, ({ counts }) => counts.slots++);
  store.spends.add({ goal, key, number: counts.slots, at });
}

export function addEvidence(
  store: Store,
  evidence: Omit<Evidence, "id" | "summary" | "i18n"> & { summary: Text },
): void {
  const { message: summary, i18n } = worded(evidence.summary);
  const { counts } = changeGoal(store, evidence.goal, ({ counts }) => counts.evidence++);
  store.evidence.add({ id: counts.evidence, ...evidence, summary, i18n });
}

/** The only way to "done". It accepts the attempt that claimed the todo, and those that claimed its steps. */
export function completeTodo(store: Store, todo: Todo, by: "verified" | "reviewed", now: number): void {
  moveTodo(store, { ...todo, done_by: by, feedback: undefined }, "done");
  if (todo.claimed_in) spendSlot(store, todo.goal, todo.claimed_in, now);
  const steps = store.todos.all("goal = ? AND parent = ? AND status = 'reported'", todo.goal, todo.id);
  for (const step of steps) completeTodo(store, step, by, now);
}
