import type { DeadReason, IngressMode, Rejection } from "../../protocol/index.ts";
import { sha256 } from "../../system/index.ts";
import type { Incoming } from "../contract.ts";
import {
  appOf,
  type Connection,
  changeApp,
  changeConnection,
  changeEvent,
  connectionOf,
  counted,
  eventOf,
  IN_ORDER,
  type InboxEvent,
  PENDING,
  type Store,
} from "../store.ts";
import { admit } from "./admit.ts";

const INBOX_LIMIT = 10_000;
const REMEMBERED = 10;
/** The rejections that the owner's settings cause. */
const FILTERS: Rejection[] = ["not_addressed", "author_not_listed"];

/**
 * Admits or rejects an event, once, whether it was pushed or found by catching up. Runs in the caller's transaction.
 */
export function capture(store: Store, id: string, incoming: Incoming, via: "push" | "history"): void {
  const connection = connectionOf(store, id);
  const { app, source, goal } = connection;
  const place = source.kind === "chat" ? source.chat : source.document;
  const key = sha256(JSON.stringify([app, source.kind, place, incoming.id])).slice(0, 32);
  const seen = store.seen.first("key = ?", key);
  // 0.1.0 rejected a comment for good, and left only this mark of it.
  const mayBeOldRejection = seen && !seen.admitted && source.kind === "comments" && !store.events.first("key = ?", key);
  if (seen && !mayBeOldRejection) {
    if (via === "push") reject(store, connection, incoming, "duplicate");
    return;
  }

  const parent = incoming.parent ?? "";
  const card = store.cards.first("connection = ? AND message = ?", id, parent);
  const repliesToBot = (card ?? store.sent.first("id = ?", parent)) !== undefined;
  const question = card?.takesWords ? card.ask : undefined;
  const admission = admit(incoming, { app: appOf(store, app), connection, repliesToBot, question });
  const { created_at, target } = incoming;
  const event = { key, connection: id, goal, created_at, incoming, fell_back: false, round: 0 };
  if ("rejection" in admission) {
    const { rejection } = admission;
    const isPassedOver = source.kind === "comments" && FILTERS.includes(rejection);
    // A filter may be widened, another topic's connection may yet want it, and a solved comment may be reopened.
    const isFinal = !isPassedOver && rejection !== "topic_mismatch" && rejection !== "solved";
    const mark = isFinal ? key : [key, id, ...(isPassedOver ? [rejection] : [])].join(" ");
    if (!seen && !store.seen.first("key = ?", mark)) reject(store, connection, incoming, rejection);
    if (seen && isPassedOver) store.seen.remove("key = ?", key);
    store.seen.put({ key: mark });
    if (!isPassedOver) return;
    const waiting = { stage: "captured", mode: connection.policy.ingress, number: 0, at: created_at } as const;
    store.events.put({ ...event, ...waiting, status: "passed_over", passed_over: rejection });
    return;
  }
  if (seen) return;

  const [at, number] = [Date.now(), connection.captured + 1];
  const initial = initialState(store, connection, connection.policy.ingress);
  store.seen.add({ key, admitted: true });
  store.events.put({
    ...{ ...event, number, at },
    ...admission,
    ...initial,
    // An answer may be what a full queue is waiting for.
    ...(admission.answers && { status: "pending", dead: undefined }),
  });
  const threads = latestFirst(target.thread, connection.threads);
  store.connections.put({ ...connection, threads, captured: number, last_event_at: at });
}

type InitialState = Pick<InboxEvent, "mode" | "status" | "stage" | "dead" | "expires_at">;

/** How an event starts out in a mode. One for which there is no room is kept, as a dead letter. */
export function initialState(store: Store, { id, policy }: Connection, mode: IngressMode): InitialState {
  const limit = mode === "session_queue" ? policy.queue_limit : INBOX_LIMIT;
  const isFull = store.events.count(`${PENDING} AND mode = ?`, id, mode) >= limit;
  const expires_at = mode === "async_inbox" ? undefined : expiryFor(policy.queue_minutes);
  const fate = isFull
    ? ({ status: "dead", dead: "queue_full" } as const)
    : ({ status: "pending", dead: undefined } as const);
  return { mode, stage: "captured", expires_at, ...fate };
}

export function expiryFor(minutes: number): number {
  return Date.now() + Math.ceil(minutes * 60_000);
}

function reject(store: Store, { id, app }: Connection, { author }: Incoming, reason: Rejection): void {
  changeConnection(store, id, ({ rejected }) => ({ rejected: counted(rejected, reason) }));
  if (reason === "author_not_listed")
    changeApp(store, app, ({ unheard }) => ({ unheard: latestFirst(author, unheard) }));
}

export function latestFirst(latest: string | undefined, earlier: string[]): string[] {
  return latest ? [...new Set([latest, ...earlier])].slice(0, REMEMBERED) : earlier;
}

/** The cursor never passes an event that is still pending. */
export function commitCursor(store: Store, id: string): void {
  const oldest = store.events.first(`${PENDING} ${IN_ORDER}`, id)?.created_at ?? Number.POSITIVE_INFINITY;
  changeConnection(store, id, ({ cursor, scanned }) => ({ cursor: Math.max(cursor, Math.min(scanned, oldest)) }));
}

/** Makes a pending event a dead letter, which keeps its text until the owner decides. */
export function deadLetter(store: Store, key: string, reason: DeadReason, change: Partial<InboxEvent> = {}): void {
  if (eventOf(store, key).status === "pending") changeEvent(store, key, { ...change, status: "dead", dead: reason });
}

/** Deletes the body and keeps the receipt. */
export function close(store: Store, key: string, ending: Partial<InboxEvent>): void {
  store.transaction(() => {
    const emptied = {
      incoming: undefined,
      earlier: undefined,
      delivery: undefined,
      decision: undefined,
      cause: undefined,
      reply: undefined,
    };
    commitCursor(store, changeEvent(store, key, { ...ending, ...emptied, status: "settled" }).connection);
  });
}
