import { api } from "../api.ts";
import { showGoals } from "../app/navigation.ts";
import { language } from "../i18n/language.ts";
import { createStore } from "../store.ts";

/** The dialog that is open. `session` gives a new goal its todos. */
export const goalDialog = createStore<{ kind: "new"; session?: string } | { kind: "grant"; goal: string } | undefined>(
  undefined,
);

export function newGoal(session?: string): void {
  goalDialog.set({ kind: "new", session });
}

export function showGrant(goal: string): void {
  goalDialog.set({ kind: "grant", goal });
}

/** Nothing runs before the person has seen the grant and given it. */
export async function startGoal(goal: string): Promise<void> {
  const { given } = await api["goal/terms"]({ goal });
  if (given) await api["goal/start"]({ goal, review_plan: true });
  else showGrant(goal);
}

export async function openDemoGoal(): Promise<void> {
  const { id } = await api["goal/demo"]({ language: language.get() });
  showGoals(id);
  showGrant(id);
}
