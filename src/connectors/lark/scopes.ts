import type { ConnectorCapability, Requirement } from "../../protocol/index.ts";
import type { App } from "../store.ts";
import type { Api } from "./api.ts";
import { repairUrl } from "./errors.ts";

/** The first is the narrowest, and the one that we ask for. */
type AnyOf = [string, ...string[]];

const READ: AnyOf = ["im:message:readonly", "im:message"];
const EVERY_MESSAGE: AnyOf = ["im:message.group_msg"];

const SCOPES: Record<ConnectorCapability, AnyOf[]> = {
  receive_mentions: [["im:message.group_at_msg:readonly", ...EVERY_MESSAGE]],
  receive_direct: [["im:message.p2p_msg:readonly"]],
  receive_all: [EVERY_MESSAGE],
  history: [READ, EVERY_MESSAGE],
  reply: [["im:message:send_as_bot", "im:message"]],
  readback: [READ],
  list_chats: [["im:chat:readonly", "im:chat:read", "im:chat"]],
  document_body: [["docx:document:readonly", "docx:document"]],
  wiki_links: [["wiki:node:read"]],
  comment_list: [["docs:document.comment:read"]],
  comment_reply: [["docs:document.comment:create"]],
  comment_notices: [["docs:document.comment:read", "drive:drive:readonly"]],
};

export async function grantedScopes(api: Api): Promise<string[]> {
  type Data = { scopes?: { scope_name: string; grant_status: number }[] };
  const { scopes = [] } = await api.get<Data>("application/v6/scopes");
  return scopes.filter(({ grant_status }) => grant_status === 1).map(({ scope_name }) => scope_name);
}

export function requirementOf(app: App, capability: ConnectorCapability): Requirement {
  const lacking = SCOPES[capability].filter((anyOf) => !anyOf.some((scope) => app.scopes.includes(scope)));
  const missing = lacking.map(([narrowest]) => narrowest);
  const granted = missing.length === 0;
  const repair_url = granted ? undefined : repairUrl(app, missing);
  return { provider: "lark", capability, granted, missing, needs_publishing: !granted, repair_url };
}

export function requirementsOf(app: App): Requirement[] {
  return (Object.keys(SCOPES) as ConnectorCapability[]).map((capability) => requirementOf(app, capability));
}

export function grantedAmong(app: App, capabilities: ConnectorCapability[], chat = ""): ConnectorCapability[] {
  // Only a group's history needs more than the right to read a message.
  const needed = (capability: ConnectorCapability): ConnectorCapability =>
    capability === "history" && app.direct_chats.includes(chat) ? "readback" : capability;
  return capabilities.filter((capability) => requirementOf(app, needed(capability)).granted);
}
