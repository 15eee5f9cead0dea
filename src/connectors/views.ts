import type { ConnectionState, ConnectionView, EventView, FailureReport, Receipt } from "../protocol/index.ts";
import { t, worded } from "../protocol/index.ts";
import type { Context } from "./context.ts";
import { isReplaced } from "./ingress/session.ts";
import { urgencyOf } from "./ingress/urgency.ts";
import type { LarkContext } from "./lark/client.ts";
import { connectionOf, IN_ORDER, type InboxEvent, PENDING, type Store } from "./store.ts";
import type { Worker } from "./worker.ts";

// Each view names its fields one by one, so that a private field added to a record stays private.

/** False while a connection, or its goal, is being removed. */
export function isBound({ store, goals }: Context, id: string): boolean {
  return goals.store.goals.first("id = ?", store.connections.first("id = ?", id)?.goal ?? "") !== undefined;
}

export function connectionView(
  hub: LarkContext & { workerOf(id: string): Worker | undefined },
  id: string,
): ConnectionView {
  const connection = connectionOf(hub.store, id);
  const { goal, agent, source, policy, last_event_at, caught_up_at, rejected } = connection;
  const { capture, ingress, fallback, reply } = policy;
  const client = hub.clientOf(connection.app).state();
  const worker = hub.workerOf(id);
  const session_replaced = isReplaced(hub.goals, connection);
  const problem = client.problem ?? worker?.problem() ?? failedTurn(hub.store, id);
  const healthy: ConnectionState = worker?.isCaughtUp() ? "listening" : "connected";
  const state = session_replaced || problem ? "stale" : healthy;
  return {
    ...{ id, goal, agent, provider: "lark", source_kind: source.kind, capture, ingress, fallback, reply },
    state: client.connected ? state : "disconnected",
    capabilities: hub.connectorOf(connection).capabilities,
    urgency: urgencyOf(hub.store, connection),
    dead_letters: hub.store.events.count("connection = ? AND status = 'dead'", id),
    passed_over: hub.store.events.count("connection = ? AND status = 'passed_over'", id),
    ...{ session_replaced, last_event_at, caught_up_at, rejected, problem },
  };
}

/** The failure's own words can quote a message, so only its letter shows them. */
function failedTurn({ events }: Store, id: string): FailureReport | undefined {
  const next = events.first(`${PENDING} AND (mode != 'async_inbox' OR attention IS NOT NULL) ${IN_ORDER}`, id);
  const code = next?.cause?.code;
  return code && { code, ...worded(t("lark.trying_again", { code })) };
}

export function receiptOf({ key, at, mode, fell_back, stage, effect, response, dead, tries }: InboxEvent): Receipt {
  return { event: key, at, mode, fell_back, stage, effect: effect?.kind, response, dead, tries };
}

export function eventViewOf(event: InboxEvent): EventView {
  const { incoming, effect, cause, passed_over } = event;
  const rationale = effect?.kind === "no_follow_up" ? effect.text : undefined;
  return { ...receiptOf(event), author: incoming?.author, text: incoming?.text, rationale, cause, passed_over };
}
