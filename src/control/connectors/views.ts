import type { ConnectionState, ConnectionView, Letter, Receipt } from "../../protocol/connectors.ts";
import { isReplaced } from "../ingress/session.ts";
import { urgencyOf } from "../ingress/urgency.ts";
import type { Hub } from "./hub.ts";
import { connectionOf, type InboxEvent } from "./store.ts";

// Each view names its fields one by one, so that a private field added to a record stays private.

/** False while a connection, or its goal, is being removed. */
export function isBound({ store, goals }: Hub, id: string): boolean {
  return goals.store.goals.first("id = ?", store.connections.first("id = ?", id)?.goal ?? "") !== undefined;
}

export function connectionView(hub: Hub, id: string): ConnectionView {
  const connection = connectionOf(hub.store, id);
  const { goal, agent, source, policy, last_event_at, caught_up_at, rejected } = connection;
  const { capture, ingress, fallback, reply } = policy;
  const line = hub.lineOf(connection.app).state();
  const worker = hub.workerOf(id);
  const session_replaced = isReplaced(hub.goals, connection);
  const problem = line.problem ?? worker?.problem();
  const healthy: ConnectionState = worker?.isCaughtUp() ? "listening" : "connected";
  const state = session_replaced || problem ? "stale" : healthy;
  return {
    ...{ id, goal, agent, provider: "lark", source_kind: source.kind, capture, ingress, fallback, reply },
    state: line.connected ? state : "disconnected",
    capabilities: hub.connectorOf(connection).capabilities,
    urgency: urgencyOf(hub.store, connection),
    dead_letters: hub.store.events.count("connection = ? AND status = 'dead'", id),
    ...{ session_replaced, last_event_at, caught_up_at, rejected, problem },
  };
}

export function receiptOf({ key, at, mode, fell_back, stage, effect, response, dead }: InboxEvent): Receipt {
  return { event: key, at, mode, fell_back, stage, effect: effect?.kind, response, dead };
}

export function letterOf(event: InboxEvent): Letter {
  const { incoming, effect } = event;
  const rationale = effect?.kind === "no_follow_up" ? effect.text : undefined;
  return { ...receiptOf(event), author: incoming?.author, text: incoming?.text, rationale };
}
