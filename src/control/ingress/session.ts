import { Failure } from "../../protocol/failure.ts";
import type { Connection } from "../connectors/store.ts";
import { agentOf } from "../goals/bindings.ts";
import type { Goals } from "../goals/goals.ts";
import { type Agent, isAttached } from "../goals/kernel/records.ts";
import { goalOf } from "../goals/kernel/store.ts";
import type { Chat } from "./chat.ts";

// The way from a connection to its agent's session, read afresh each time.

export function boundAgent({ store }: Goals, { goal, agent }: Connection): Agent {
  return agentOf(goalOf(store, goal), agent);
}

export function isReplaced(goals: Goals, connection: Connection): boolean {
  return connection.session !== undefined && connection.session !== boundAgent(goals, connection).session;
}

type Reach = { capabilities: { live_steering: boolean }; chat?(workspace: string, session: string): Chat };

/** An attached agent is reached through its host or not at all. */
export function runtimeOf(goals: Goals, connection: Connection): Reach | undefined {
  const agent = boundAgent(goals, connection);
  if (!isAttached(agent)) return goals.runtimes.find(({ kind }) => kind === agent.runtime);
  const host = goals.hosts.get(agent.session ?? "");
  return host && { capabilities: host.capabilities, chat: () => host.chat };
}

export function chatOf(goals: Goals, connection: Connection, session: string): Chat {
  const chat = runtimeOf(goals, connection)?.chat?.(goalOf(goals.store, connection.goal).workspace, session);
  if (!chat) throw new Failure("unavailable", "The agent's runtime takes no messages from a connector.");
  return chat;
}
