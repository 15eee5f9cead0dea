import { randomBytes } from "node:crypto";
import { agentOf, goalOf } from "../goals/index.ts";
import type { CheckedInputOf as Input } from "../protocol/index.ts";
import { type ConnectorCapability, defaultPolicy, Failure, type Policy, type Source, t } from "../protocol/index.ts";
import type { Hub } from "./hub.ts";
import { deadLetter } from "./ingress/capture.ts";
import { cancel } from "./ingress/dead-letters.ts";
import { boundAgent, canBeSteered } from "./ingress/session.ts";
import { checkScopes, refuseUnknownChat } from "./lark/apps.ts";
import { refuseUnknownTopic } from "./lark/chat.ts";
import { tryComments } from "./lark/comments.ts";
import { documentId } from "./lark/documents.ts";
import { repairUrl } from "./lark/errors.ts";
import { requirementOf } from "./lark/scopes.ts";
import { type App, appOf, type Connection, changeConnection, connectionOf, PENDING } from "./store.ts";

// What the owner does to a connection. None of it touches the goal or the session.

function withChanges(policy: Policy, changes: Partial<Policy>): Policy {
  return { ...policy, ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)) };
}

export async function attach(hub: Hub, input: Input<"connector/attach">): Promise<string> {
  const { goal, agent: named, app: appId, source: given, catch_up_minutes, ...changes } = input;
  const { store, goals } = hub;
  const { id: agent, session } = agentOf(goalOf(goals.store, goal), named);
  const { id: app, owner } = appOf(store, appId);
  if (!owner) throw new Failure("refused", t("lark.no_owner"));
  const source =
    given.kind === "chat" ? given : { ...given, document: await documentId(hub.clientOf(app).api, given.document) };
  await checkScopes(hub, app);

  const cursor = Date.now() - catch_up_minutes * 60_000;
  const connection: Connection = {
    ...{ id: `lark-${randomBytes(4).toString("hex")}`, goal, agent, app, source, session },
    policy: withChanges(defaultPolicy(source.kind, canBeSteered(goals, { goal, agent })), changes),
    ...{ cursor, scanned: cursor, threads: [], captured: 0, rejected: {} },
  };
  refuseUnworkable(appOf(store, app), connection);
  await refuseUnknownSource(hub, connection);
  await refuseBadMirror(hub, connection, changes);
  for (const other of store.connections.all("true")) refuseOverlap(connection, other);
  store.connections.add(connection);
  hub.start(connection.id, app);
  return connection.id;
}

export async function configure(hub: Hub, { connection: id, ...changes }: Input<"connector/configure">): Promise<void> {
  await refuseBadMirror(hub, connectionOf(hub.store, id), changes);
  changeConnection(hub.store, id, (connection) => {
    const policy = withChanges(connection.policy, changes);
    refuseUnworkable(appOf(hub.store, connection.app), { ...connection, policy });
    return { policy };
  });
  const hasFilters = connectionOf(hub.store, id).source.kind === "comments" && (changes.capture ?? changes.speakers);
  if (hasFilters) hub.workerOf(id)?.catchUp();
  hub.changed(id);
}

export async function detach(hub: Hub, { connection: id, discard }: Input<"connector/detach">): Promise<void> {
  const unsettled = hub.store.events.count(
    "connection = ? AND status IN ('pending', 'dead')",
    connectionOf(hub.store, id).id,
  );
  if (unsettled > 0 && !discard) {
    throw new Failure("refused", t("lark.unsettled", { count: unsettled }));
  }
  // What already waits in the agent's session would otherwise still be carried out.
  for (const { key } of hub.store.events.all(`${PENDING} AND stage = 'processing'`, id)) await cancel(hub, key);
  await hub.remove(id);
}

export function rebind(hub: Hub, { connection: id, queued }: Input<"connector/rebind">): void {
  const { store } = hub;
  store.transaction(() => {
    changeConnection(store, id, (connection) => ({ session: boundAgent(hub.goals, connection).session }));
    if (queued === "keep") return;
    const waiting = store.events.all(`${PENDING} AND stage = 'captured' AND mode = 'session_queue'`, id);
    for (const { key } of waiting) deadLetter(store, key, "session_replaced");
  });
  hub.changed(id);
}

async function refuseUnknownSource(hub: Hub, { app: id, source }: Connection): Promise<void> {
  const { api } = hub.clientOf(id);
  if (source.kind === "comments") return tryComments(api, source.document);
  const app = appOf(hub.store, id);
  await refuseUnknownChat(hub, app, source.chat);
  // An app that only listens needs no permission to read a message.
  if (source.topic && requirementOf(app, "readback").granted) await refuseUnknownTopic(api, source.chat, source.topic);
}

/** Lark is asked only when the changes send the answers to a mirror, so other settings can be changed without it. */
async function refuseBadMirror(hub: Hub, { app, policy }: Connection, changes: Partial<Policy>): Promise<void> {
  if (!changes.mirror && changes.reply !== "configured_mirror") return;
  const { reply, mirror } = withChanges(policy, changes);
  if (reply !== "configured_mirror") {
    throw new Failure("bad_input", t("lark.mirror_unused"));
  }
  if (mirror) await refuseUnknownChat(hub, appOf(hub.store, app), mirror);
}

function refuseUnworkable(app: App, { source, policy }: Connection): void {
  if (source.kind === "comments" && policy.reply !== "source_thread" && policy.reply !== "none") {
    throw new Failure("bad_input", t("lark.comment_reply"));
  }
  if (policy.reply === "configured_mirror" && !policy.mirror) {
    throw new Failure("bad_input", t("lark.mirror_missing"));
  }
  const missing = new Set(
    neededFor(app, source, policy).flatMap((capability) => requirementOf(app, capability).missing),
  );
  if (missing.size === 0) return;
  const link = repairUrl(app, [...missing]);
  const problem = t("lark.lacks_scopes", { scopes: [...missing].join(", ") });
  throw new Failure("refused", t("lark.repair", { problem, link }));
}

function neededFor(app: App, source: Source, { capture, reply }: Policy): ConnectorCapability[] {
  if (source.kind === "comments") return reply === "none" ? ["comment_list"] : ["comment_list", "comment_reply"];
  const inGroup = capture === "mentions" ? "receive_mentions" : "receive_all";
  const receive = app.direct_chats.includes(source.chat) ? "receive_direct" : inGroup;
  return reply === "none" ? [receive] : [receive, "reply", "readback"];
}

/** Each event must have exactly one agent, and each agent at most one chat. */
function refuseOverlap(one: Connection, other: Connection): void {
  const areChats = one.source.kind === "chat" && other.source.kind === "chat";
  if (areChats && one.goal === other.goal && one.agent === other.agent) {
    throw new Failure("refused", t("lark.has_chat", { id: other.id }));
  }
  if (one.app === other.app && overlap(one.source, other.source)) {
    throw new Failure("refused", t("lark.already_listening", { id: other.id }));
  }
}

function overlap(a: Source, b: Source): boolean {
  if (a.kind === "comments") return b.kind === "comments" && a.document === b.document;
  return b.kind === "chat" && a.chat === b.chat && (!a.topic || !b.topic || a.topic === b.topic);
}
