import type { Goals } from "../goals/goals.ts";
import { spentLimits } from "../goals/kernel/decide.ts";
import { goalOf } from "../goals/kernel/store.ts";

/** A turn that a message starts is no attempt, and may wait hours on a card, so only its tokens count. */
export function isOutOfTokens({ store }: Goals, goal: string): boolean {
  return spentLimits(goalOf(store, goal)).includes("tokens");
}
