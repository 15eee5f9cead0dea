import { Failure, t } from "../../protocol/index.ts";
import type { Gate, GateDraft, Todo } from "./records.ts";
import { goalOf, openAttempts, type Store, todoOf } from "./store.ts";
import { addTodos, dropTodo } from "./todos.ts";

// The person's say in a plan that an agent has made.

/** The gate for a new plan, if the person wants one. A later plan holds the work up only if it proposes a check. */
export function planGate(store: Store, planned: Todo, steps: Todo[]): GateDraft | undefined {
  const needsAnswer = planned.unplanned || steps.some(({ proposed_check }) => proposed_check);
  if (!goalOf(store, planned.goal).review_plan || !needsAnswer) return undefined;
  const text = planned.unplanned ? t("gate.plan") : t("gate.replan", { todo: planned.text });
  return { kind: "plan", text, steps: steps.map(({ id }) => id), splits: planned.unplanned ? undefined : planned.id };
}

/** The plan's steps as they are now, without any that have been removed or begun. */
export function stepsOf(store: Store, { goal, steps = [] }: Gate): Todo[] {
  const running = openAttempts(store, goal).map(({ todo }) => todo);
  return steps
    .filter((id) => !running.includes(id))
    .flatMap((id) => store.todos.first("goal = ? AND id = ? AND status = 'open'", goal, id) ?? []);
}

/** A plan can be edited while it waits, so its detail is not stored. */
export function detailOf(store: Store, gate: Gate): string | undefined {
  if (gate.kind !== "plan") return gate.detail;
  const lines = stepsOf(store, gate).flatMap(({ id, text, depends_on, check, proposed_check }) => [
    `${id}: ${text}`,
    depends_on.length > 0 && `    after: ${depends_on.join(", ")}`,
    check && `    check: ${check}`,
    proposed_check && `    proposed check: ${proposed_check}`,
  ]);
  return lines.filter(Boolean).join("\n");
}

/** A yes accepts the checks that have not been declined. Each step is told the words that came with it. */
export function acceptPlan(store: Store, gate: Gate, words: string | undefined): void {
  const feedback = words && `The user accepted the plan, and says: ${words}`;
  for (const step of stepsOf(store, gate))
    store.todos.put({ ...step, check: step.proposed_check ?? step.check, proposed_check: undefined, feedback });
}

/** A no drops the steps, and has what they were for planned again. */
export function sendPlanBack(store: Store, gate: Gate, words: string | undefined, now: number): void {
  const { goal, splits } = gate;
  const steps = stepsOf(store, gate);
  const feedback = [
    "The user sent this plan back. Make another:",
    ...steps.map(({ text }) => `- ${text}`),
    ...(words ? [`The user says: ${words}`] : []),
  ].join("\n");
  const unfinished = steps.find((step) => step.unfinished)?.unfinished;
  const again = { text: goalOf(store, goal).objective, unplanned: true, feedback, unfinished };
  const replacements = splits ? [] : addTodos(store, goal, [again], now).map(({ id }) => id);
  for (const { id } of steps.reverse()) dropTodo(store, todoOf(store, goal, id), replacements);
  const split = splits && store.todos.first("goal = ? AND id = ?", goal, splits);
  if (split) store.todos.put({ ...split, feedback, unfinished });
}

export function declineCheck(store: Store, goal: string, id: string): void {
  const todo = todoOf(store, goal, id);
  if (!todo.proposed_check) throw new Failure("bad_input", t("goal.none_proposed", { id }));
  store.todos.put({ ...todo, proposed_check: undefined });
}
