import type { LearnedBudget } from "../../protocol/records.ts";
import type { Turn } from "./turn.ts";

// A budget that a refusal taught is kept on each reply, and not on the request that tries it: only a reply shows that
// the service takes that much. Otherwise one failed turn would leave the session with the smallest budget for good.

/** The one that the last reply kept, unless the model or the configured budget has changed since. */
export function startingBudget(turn: Turn, configured: number): number {
  const last = turn.thread.history.findLast((message) => message.role === "assistant" && !message.unfinished);
  const kept = last?.role === "assistant" && last.model === turn.frame.model ? last.budget : undefined;
  return kept?.configured === configured ? kept.learned : configured;
}

/** What the reply to the last request keeps. One long message can drive `budget` far below what the service took. */
export function budgetToKeep(turn: Turn, configured: number, budget: number): LearnedBudget | undefined {
  const learned = Math.max(budget, turn.thread.view?.chars ?? 0);
  return learned < configured ? { configured, learned } : undefined;
}
