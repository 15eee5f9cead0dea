import type * as acp from "@agentclientprotocol/sdk";

type Updates = acp.SessionUpdate | acp.SessionUpdate[];

/** The editor, as one session sees it. */
export type Editor = {
  client: acp.AgentContext;
  sessionId: string;
  capabilities: acp.ClientCapabilities;
  /** Updates go in the order of these calls, even those that take time to make. */
  send(updates: Updates | (() => Promise<Updates>)): void;
  /** Resolves once all so far have gone, so that a request or an answer does not overtake them. */
  sent(): Promise<void>;
};

export function editorOf(client: acp.AgentContext, sessionId: string, capabilities: acp.ClientCapabilities): Editor {
  let sent = Promise.resolve();
  return {
    client,
    sessionId,
    capabilities,
    sent: () => sent,
    send(updates) {
      sent = sent
        .then(async () => {
          for (const update of [typeof updates === "function" ? await updates() : updates].flat())
            await client.notify("session/update", { sessionId, update });
        })
        // The editor has hung up, which ends the session.
        .catch(() => {});
    },
  };
}

export function textContent(text: string): acp.ToolCallContent {
  return { type: "content", content: { type: "text", text } };
}

export function agentSays(text: string): acp.SessionUpdate {
  return { sessionUpdate: "agent_message_chunk", content: { type: "text", text } };
}

/** Longhaul's own words. An editor that has no place for them gets a quotation in the conversation. */
export function notice({ capabilities }: Editor, title: string): acp.SessionUpdate {
  if (capabilities.session?.notices) return { sessionUpdate: "notice", severity: "warning", title };
  return agentSays(`\n\n${title.replace(/^/gm, "> ")}\n\n`);
}
