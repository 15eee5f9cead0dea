import type { ChatWork } from "../../goals/index.ts";
import type { SessionSummary } from "../../protocol/index.ts";
import { isAcp } from "../../protocol/index.ts";
import type { Tool } from "../../session/index.ts";
import { acpSettings, type Settings } from "../../system/index.ts";

/** What a goal's agent brings to the person's chat with it. It has no settings of its own until it is bound to a model. */
export type AgentTerms = {
  settings(): Promise<Settings | undefined>;
  tools(): Promise<Tool[]>;
  lanePath(): string | undefined;
  /** Undefined if what the chat changes is not the goal's work. */
  beginChat(signal: AbortSignal): Promise<ChatWork | undefined>;
};

/** With which model and tools a session runs outside an attempt. */
export type Terms = {
  settingsOf(session: SessionSummary): Promise<Settings>;
  ofChat(session: SessionSummary): Promise<{ settings: Settings; tools: Tool[] }>;
  beginChat(session: SessionSummary, signal: AbortSignal): Promise<ChatWork | undefined>;
  /** An agent's session never sets itself to work: that would be outside its goal's budget and grant. */
  isAgents(session: SessionSummary): Promise<boolean>;
};

export type TermSources = {
  home: string;
  ownSettings(session: SessionSummary): Promise<Settings>;
  agentIn(session: SessionSummary): Promise<AgentTerms | undefined>;
};

export function createTerms({ home, ownSettings, agentIn }: TermSources): Terms {
  const settingsOf = async (session: SessionSummary, agent?: AgentTerms): Promise<Settings> =>
    (await agent?.settings()) ?? ownSettings(session);
  return {
    settingsOf: async (session) => settingsOf(session, await agentIn(session)),
    async ofChat(session) {
      const agent = await agentIn(session);
      const { runtime } = session;
      return {
        settings: await (isAcp(runtime) ? acpSettings(home, runtime) : settingsOf(session, agent)),
        tools: (await agent?.tools()) ?? [],
      };
    },
    beginChat: async (session, signal) => (await agentIn(session))?.beginChat(signal),
    isAgents: async (session) => (await agentIn(session)) !== undefined,
  };
}
