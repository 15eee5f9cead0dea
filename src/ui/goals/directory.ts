import type { GoalSummary } from "../../protocol/goals.ts";
import { api } from "../api.ts";
import { follow } from "../app/follow.ts";
import { attempt } from "../app/toasts.ts";
import { createStore } from "../store.ts";

/** Newest first. */
export const goals = createStore<GoalSummary[]>([]);

/** The dialog that is open. `session` gives a new goal its todos. */
export const goalDialog = createStore<{ kind: "new"; session?: string } | { kind: "grant"; goal: string } | undefined>(
  undefined,
);

async function load(): Promise<void> {
  await attempt(api["goal/list"]({}).then(goals.set));
}

export function followGoals(): Promise<void> {
  const without = (gone: string): GoalSummary[] => goals.get().filter(({ id }) => id !== gone);
  return follow(load, (event) => {
    if (event.type === "goal")
      goals.set([event.goal, ...without(event.goal.id)].sort((a, b) => b.created_at - a.created_at));
    if (event.type === "goal_removed") goals.set(without(event.id));
  });
}
