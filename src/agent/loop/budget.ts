import type { LearnedBudget, Message } from "../../protocol/records.ts";
import type { Turn } from "./turn.ts";

// A budget that a refusal taught is kept on each reply, and not on the request that tries it: only a reply shows that
// the service takes that much. Otherwise one failed turn would leave the session with the smallest budget for good.

/** The one that the last reply kept, unless the model or the configured budget has changed since. */
export function startingBudget(newestFirst: Iterable<Message>, model: string | undefined, configured: number): number {
  for (const message of newestFirst) {
    if (message.role !== "assistant" || message.unfinished) continue;
    return message.model === model && message.budget?.configured === configured ? message.budget.learned : configured;
  }
  return configured;
}

/** What the reply to the last request keeps. One long message can drive `budget` far below what the service took. */
export function budgetToKeep(turn: Turn, configured: number, budget: number): LearnedBudget | undefined {
  const learned = Math.max(budget, turn.thread.view?.chars ?? 0);
  return learned < configured ? { configured, learned } : undefined;
}
