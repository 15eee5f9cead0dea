import { Failure, type Text, t } from "../../protocol/index.ts";
import { type Goal, isAttached, type Version, type Work } from "./records.ts";
import { changeGoal, goalOf, openAttempts, type Store } from "./store.ts";

// Where a goal works, and the tip of one that works in lanes.

/** Undefined if it works in lanes, or will. */
export function whyInPlace(store: Store, goal: Goal): Text | undefined {
  if (goal.in_place || goal.work) return goal.in_place;
  if (goal.agents.some(isAttached)) return t("place.attached");
  if (store.todos.first("goal = ? AND due_at > 0", goal.id)) return t("place.monitor");
  return goal.used.attempts > 0 ? t("place.under_way") : goal.obstacle;
}

/** Undefined unless it has begun to work in lanes, and still does. */
export function workOf({ in_place, work }: Goal): Work | undefined {
  return in_place ? undefined : work;
}

export function isUndelivered(goal: Goal): boolean {
  const work = workOf(goal);
  return work !== undefined && work.tip.snapshot !== work.base;
}

/** Changes nothing for a goal that is not at work in lanes. */
export function changeWork(store: Store, id: string, change: (work: Work) => Partial<Work>): void {
  changeGoal(store, id, (goal) => {
    const work = workOf(goal);
    if (work) Object.assign(work, change(work));
  });
}

export function moveTip(store: Store, id: string, { snapshot, commit }: Version): void {
  const forgotten = { proven: undefined, waived: undefined, keep_apart: undefined, made: undefined };
  changeWork(store, id, ({ tip }) =>
    tip.snapshot === snapshot && tip.commit === commit ? {} : { tip: { snapshot, commit }, ...forgotten },
  );
}

/** For when the person has been asked to mend or supply something, which they will have done in their folder. */
export function askToCatchUp(store: Store, id: string, wanted: "inputs" | "all"): void {
  changeWork(store, id, ({ catch_up }) => ({ catch_up: catch_up === "all" ? catch_up : wanted }));
}

/** For a goal that gains a monitor or an attached agent, which see only the folder. It then stays there. */
export function moveInPlace(store: Store, id: string, why: Text): void {
  const goal = goalOf(store, id);
  refuseDeliveryInPlace(goal, why);
  if (goal.in_place) return;
  if (openAttempts(store, id).length > 0) throw new Failure("session_busy", t("goal.attempt_running"));
  if (isUndelivered(goal)) throw new Failure("refused", t("place.apply_first", { id }));
  changeGoal(store, id, (stored) => Object.assign(stored, { in_place: why }));
}

/** The todos' checks, and then the goal's, which all run once more at the end. A monitor's is not about the work. */
export function lastChecksOf(store: Store, id: string): string[] {
  const { check, deliver, in_place } = goalOf(store, id);
  // A goal that 0.1.0 began ends on the terms that it was given, by which a todo's check runs once.
  const todos =
    in_place && !deliver ? [] : store.todos.all("goal = ? AND doc ->> 'check' IS NOT NULL ORDER BY position", id);
  const others = new Set([check, ...todos.filter(({ monitor }) => monitor).map((todo) => todo.check)]);
  const lines = [...todos.map((todo) => todo.check).filter((line) => !others.has(line)), check];
  return [...new Set(lines.filter((line) => line !== undefined))];
}

/** `review` and `branch` promise to leave the folder alone. */
export function refuseDeliveryInPlace({ deliver = "apply" }: Goal, why: Text | undefined): void {
  if (why && deliver !== "apply") throw new Failure("bad_input", t("place.cannot_deliver", { deliver, why }));
}
