import type { Agent, Chat, Goals } from "../../goals/index.ts";
import { agentOf, goalOf, isAttached, spentLimits } from "../../goals/index.ts";
import type { DeadReason } from "../../protocol/index.ts";
import type { Context } from "../context.ts";
import type { Connection } from "../store.ts";

// Finds a connection's agent and session, from the store each time.

export type AgentName = Pick<Connection, "goal" | "agent">;

export function boundAgent({ store }: Goals, { goal, agent }: AgentName): Agent {
  return agentOf(goalOf(store, goal), agent);
}

export function isReplaced(goals: Goals, connection: Connection): boolean {
  return connection.session !== undefined && connection.session !== boundAgent(goals, connection).session;
}

export function canBeSteered(goals: Goals, name: AgentName): boolean {
  const { workspace } = goalOf(goals.store, name.goal);
  return goals.sessions.canSteer(workspace, boundAgent(goals, name).session ?? "");
}

/** The input queue of exactly that session. */
export function chatOf(goals: Goals, connection: Connection, session: string): Chat {
  return goals.sessions.chat(goalOf(goals.store, connection.goal).workspace, session);
}

const DAY_MS = 24 * 3_600_000;

/** A turn that a message starts is no attempt, and may wait hours on a card, so only its tokens and their cost count. */
export function isOutOfTokens({ store }: Goals, goal: string): boolean {
  return spentLimits(goalOf(store, goal)).some((limit) => limit === "tokens" || limit === "cost");
}

/** Why the agent may be given no more. Most hosts report no tokens, so an attached agent's messages are counted. */
export function spentLimit({ store, goals }: Context, connection: Connection): DeadReason | undefined {
  const { id, goal, policy } = connection;
  if (!isAttached(boundAgent(goals, connection))) return isOutOfTokens(goals, goal) ? "budget_spent" : undefined;
  const given = store.events.count("connection = ? AND begun_at > ? AND stage != 'captured'", id, Date.now() - DAY_MS);
  return given >= policy.daily_limit ? "daily_limit" : undefined;
}
