import { Failure } from "../../protocol/failure.ts";
import type { Connection } from "../connectors/store.ts";
import { agentOf } from "../goals/bindings.ts";
import type { Goals } from "../goals/goals.ts";
import { type Agent, isAttached } from "../goals/kernel/records.ts";
import { goalOf } from "../goals/kernel/store.ts";
import type { Chat } from "./chat.ts";

// The way from a connection to its agent's session, read afresh each time.

type AgentName = Pick<Connection, "goal" | "agent">;

export function boundAgent({ store }: Goals, { goal, agent }: AgentName): Agent {
  return agentOf(goalOf(store, goal), agent);
}

export function isReplaced(goals: Goals, connection: Connection): boolean {
  return connection.session !== undefined && connection.session !== boundAgent(goals, connection).session;
}

export function canBeSteered(goals: Goals, name: AgentName): boolean {
  const agent = boundAgent(goals, name);
  return !isAttached(agent) || (goals.hosts.get(agent.session ?? "")?.capabilities.live_steering ?? false);
}

/** Leads to that very session. An attached agent is reached through its host or not at all. */
export function chatOf(goals: Goals, connection: Connection, session: string): Chat {
  const agent = boundAgent(goals, connection);
  const { workspace } = goalOf(goals.store, connection.goal);
  const chat = isAttached(agent) ? goals.hosts.get(session)?.chat : goals.sessions.chat(workspace, session);
  if (!chat) throw new Failure("not_found", "The agent's session is gone, or takes no messages from a connector.");
  return chat;
}
