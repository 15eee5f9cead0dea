import type { Goals, Store } from "../../goals/index.ts";
import { addTodos, goalOf, openGate } from "../../goals/index.ts";
import { reportOf, t } from "../../protocol/index.ts";
import type { Context } from "../context.ts";
import type { Outgoing } from "../contract.ts";
import { ProviderError } from "../contract.ts";
import type { Connection, Delivery, InboxEvent } from "../store.ts";
import { appOf, changeConnection, changeEvent, connectionOf, IN_ORDER, PENDING } from "../store.ts";
import { close, deadLetter, latestFirst } from "./capture.ts";
import { decisionIn, needsDecision } from "./decision.ts";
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
    deadLetter(context.store, event.key, isRefused ? "reply_failed" : "session_unavailable");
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
    deadLetter(store, event.key, event.expires_at && event.expires_at <= Date.now() ? "expired" : "cancelled");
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
  if (!replies) throw new ProviderError("refused", t("lark.may_not_reply"));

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
    deadLetter(store, key, "readback_mismatch");
  }
}

type Work = { id: string; text: string; agent: string };

/** Writes the decided effect to the goal. The todo's id comes from the event, so that a replay finds it there. */
async function applyEffect({ store, goals }: Context, { goal, agent }: Connection, event: InboxEvent): Promise<void> {
  const { kind, text = "" } = event.effect ?? {};
  const id = `lark-${event.key.slice(0, 12)}`;
  if ((kind === "todo_update" || kind === "gate") && !goals.store.todos.first("goal = ? AND id = ?", goal, id)) {
    // The supervisor of a goal that has just finished is on its way out, and would not see the todo.
    if (goalOf(goals.store, goal).finished) await goals.supervisor.halt(goal);
    goals.store.transaction(() => addWork(goals.store, goal, { id, text, agent }, kind === "gate"));
    await carryOn(goals, goal);
  }
  changeEvent(store, event.key, { stage: "effected" });
}

function addWork(store: Store, goal: string, work: Work, isProposal: boolean): void {
  const { counts, objective } = goalOf(store, goal);
  // A goal is planned only while it has no todos, and this one must not stand in for the whole of it.
  if (counts.todos === 0) addTodos(store, goal, [{ text: objective, unplanned: true }], Date.now());
  addTodos(store, goal, [work], Date.now());
  const text = t("gate.proposal", { words: work.text });
  if (isProposal) openGate(store, goal, { kind: "scope", todo: work.id, proposal: true, text }, Date.now());
}

/** A goal that had finished has work again. If it cannot start here, it shows as ready. */
async function carryOn({ store, supervisor, announce }: Goals, goal: string): Promise<void> {
  if (goalOf(store, goal).activation === "active" && !supervisor.supervises(goal)) {
    await supervisor.start(goal).catch(() => {});
  }
  supervisor.wake(goal);
  announce(goal);
}
