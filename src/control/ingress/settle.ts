import { reportOf } from "../../protocol/failure.ts";
import type { Context } from "../connectors/context.ts";
import { type Outgoing, ProviderError } from "../connectors/contract.ts";
import {
  appOf,
  type Connection,
  changeConnection,
  changeEvent,
  connectionOf,
  type Delivery,
  IN_ORDER,
  type InboxEvent,
  PENDING,
} from "../connectors/store.ts";
import { decisionIn, needsDecision } from "./brief.ts";
import { bury, close, latestFirst } from "./capture.ts";
import { applyEffect } from "./effect.ts";
import { chatOf } from "./session.ts";

const NO_ANSWER = "The agent's turn ended before it answered. Send another message to go on.";

/**
 * Takes the oldest event that the agent has been given one stage further: answer, effect, reply, readback and ACK.
 * Each stage is recorded before the next begins, and is safe to repeat. False if there was nothing to do.
 */
export async function settleNext(context: Context, id: string, signal: AbortSignal): Promise<boolean> {
  const connection = connectionOf(context.store, id);
  const event = context.store.events.first(`${PENDING} AND stage != 'captured' ${IN_ORDER}`, id);
  if (!event || (event.stage === "processing" && !event.handed)) return false;
  try {
    if (event.stage === "processing") await takeAnswer(context, connection, event, signal);
    else if (event.stage === "decided") await applyEffect(context, connection, event);
    else await respond(context, connection, event);
  } catch (error) {
    const isSessionGone = event.stage === "processing" && reportOf(error).code === "not_found";
    const isRefused = error instanceof ProviderError && !error.retryAt && error.code !== "bad_key";
    if (!isSessionGone && !isRefused) throw error;
    bury(context.store, event.key, isRefused ? "reply_failed" : "session_unavailable");
  }
  context.changed(id);
  return true;
}

async function takeAnswer(
  context: Context,
  connection: Connection,
  event: InboxEvent,
  signal: AbortSignal,
): Promise<void> {
  const { store, goals } = context;
  const { key, session } = event.delivery as Delivery;
  const answer = await chatOf(goals, connection, session).answerTo(key, signal);
  if (!answer) {
    bury(store, event.key, event.expires_at && event.expires_at <= Date.now() ? "expired" : "cancelled");
    return;
  }
  const { author, context: around } = event.incoming ?? {};
  const isOwnersWord = author === appOf(store, connection.app).owner && !around?.chain.length;
  const text = answer.text || NO_ANSWER;
  const { effect, reply } = needsDecision(event, connection)
    ? decisionIn(text, isOwnersWord)
    : { effect: { kind: "working_session_turn" } as const, reply: text };
  // A chat gets one reply for all the messages that one turn took.
  const answerId = `${session} ${answer.id}`;
  const isRepeat = connection.source.kind === "chat" && connection.last_answer === answerId;
  store.transaction(() => {
    changeConnection(store, connection.id, () => ({ last_answer: answerId }));
    const words = isRepeat || !reply ? undefined : { text: reply };
    changeEvent(store, event.key, { stage: "decided", effect, reply: words, expires_at: undefined });
  });
}

async function respond({ store, connectorOf }: Context, connection: Connection, event: InboxEvent): Promise<void> {
  const { key, reply, incoming } = event;
  const { policy } = connection;
  if (!reply || !incoming || policy.reply === "none") {
    close(store, key, { stage: "acked", response: "no_reply" });
    return;
  }
  const { replies } = connectorOf(connection);
  if (!replies) throw new ProviderError("refused", "The app may no longer reply.");

  const outgoing: Outgoing = { key, text: reply.text, target: incoming.target, tried_at: reply.tried_at };
  if (reply.id === undefined) {
    const tried = { ...reply, tried_at: reply.tried_at ?? Date.now() };
    changeEvent(store, key, { reply: tried });
    const { id, thread } = await replies.send(outgoing, policy);
    store.transaction(() => {
      store.sent.put({ id });
      changeConnection(store, connection.id, ({ threads }) => ({ threads: latestFirst(thread, threads) }));
      changeEvent(store, key, { stage: "replied", reply: { ...tried, id } });
    });
  } else if (await replies.readBack(outgoing, reply.id, policy)) {
    close(store, key, { stage: "acked", response: "verified" });
  } else {
    bury(store, key, "readback_mismatch");
  }
}
