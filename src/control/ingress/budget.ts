import type { DeadReason } from "../../protocol/connectors.ts";
import type { Context } from "../connectors/context.ts";
import type { Connection } from "../connectors/store.ts";
import type { Goals } from "../goals/goals.ts";
import { spentLimits } from "../goals/kernel/decide.ts";
import { isAttached } from "../goals/kernel/records.ts";
import { goalOf } from "../goals/kernel/store.ts";
import { boundAgent } from "./session.ts";

const DAY_MS = 24 * 3_600_000;

/** A turn that a message starts is no attempt, and may wait hours on a card, so only its tokens count. */
export function isOutOfTokens({ store }: Goals, goal: string): boolean {
  return spentLimits(goalOf(store, goal)).includes("tokens");
}

/** Why the agent may be given no more. Most hosts report no tokens, so an attached agent's messages are counted. */
export function spentLimit({ store, goals }: Context, connection: Connection): DeadReason | undefined {
  const { id, goal, policy } = connection;
  if (!isAttached(boundAgent(goals, connection))) return isOutOfTokens(goals, goal) ? "budget_spent" : undefined;
  const given = store.events.count("connection = ? AND begun_at > ? AND stage != 'captured'", id, Date.now() - DAY_MS);
  return given >= policy.daily_limit ? "daily_limit" : undefined;
}
