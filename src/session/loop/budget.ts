import type { LearnedBudget, Message } from "../../protocol/index.ts";
import type { Turn } from "./turn.ts";

// After an overflow the context budget is lowered. The lower budget is stored on the reply and not on the request,
// since only a reply proves that the service accepts that much. Otherwise one failed turn would leave the session with
// the smallest budget for good.

/** The budget stored on the last reply, unless the model or the configured budget has changed since. */
export function startingBudget(newestFirst: Iterable<Message>, model: string | undefined, configured: number): number {
  for (const message of newestFirst) {
    if (message.role !== "assistant" || message.unfinished) continue;
    return message.model === model && message.budget?.configured === configured ? message.budget.learned : configured;
  }
  return configured;
}

/**
 * The budget to store on the next reply. One long message can push `budget` far below what the service has accepted.
 */
export function budgetToKeep(turn: Turn, configured: number, budget: number): LearnedBudget | undefined {
  const learned = Math.max(budget, turn.thread.view?.chars ?? 0);
  return learned < configured ? { configured, learned } : undefined;
}
