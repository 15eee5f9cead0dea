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

/**
 * Admits or rejects an event, once, whether it was pushed or found by catching up. Runs in the caller's transaction.
 */
export function capture(store: Store, id: string, incoming: Incoming, via: "push" | "history"): void {
  const connection = connectionOf(store, id);
  const { app, source, goal } = connection;
  const place = source.kind === "chat" ? source.chat : source.document;
  const key = sha256(JSON.stringify([app, source.kind, place, incoming.id])).slice(0, 32);
  if (store.seen.first("key = ?", key)) {
    if (via === "push") reject(store, connection, incoming, "duplicate");
    return;
  }

  const parent = incoming.parent ?? "";
  const card = store.cards.first("connection = ? AND message = ?", id, parent);
  const repliesToBot = (card ?? store.sent.first("id = ?", parent)) !== undefined;
  const question = card?.takesWords ? card.ask : undefined;
  const admission = admit(incoming, { app: appOf(store, app), connection, repliesToBot, question });
  if ("rejection" in admission) {
    // Another topic's connection may yet want it, and a solved comment may be reopened.
    const isFinal = admission.rejection !== "topic_mismatch" && admission.rejection !== "solved";
    const mark = isFinal ? key : `${key} ${id}`;
    if (!store.seen.first("key = ?", mark)) reject(store, connection, incoming, admission.rejection);
    store.seen.put({ key: mark });
    return;
  }

  const [at, number] = [Date.now(), connection.captured + 1];
  const { created_at, target } = incoming;
  const initial = initialState(store, connection, connection.policy.ingress);
  store.seen.add({ key });
  store.events.add({
    ...{ key, connection: id, goal, number, created_at, at, incoming, fell_back: false, round: 0 },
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
export function deadLetter(store: Store, key: string, reason: DeadReason): void {
  if (eventOf(store, key).status === "pending") changeEvent(store, key, { status: "dead", dead: reason });
}

/** Deletes the body and keeps the receipt. */
export function close(store: Store, key: string, ending: Partial<InboxEvent>): void {
  store.transaction(() => {
    const emptied = { incoming: undefined, delivery: undefined, reply: undefined };
    commitCursor(store, changeEvent(store, key, { ...ending, ...emptied, status: "settled" }).connection);
  });
}
