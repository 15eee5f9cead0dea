import type { Store } from "../../goals/index.ts";
import { addTodos, carryOn, goalOf, openGate } from "../../goals/index.ts";
import { reportOf, t } from "../../protocol/index.ts";
import type { Context } from "../context.ts";
import type { Outgoing } from "../contract.ts";
import { ProviderError } from "../contract.ts";
import type { Connection, InboxEvent } from "../store.ts";
import { changeConnection, changeEvent, connectionOf, IN_ORDER, PENDING } from "../store.ts";
import { close, deadLetter, latestFirst } from "./capture.ts";
import { takeOutcome, type Watch } from "./outcome.ts";

/**
 * Takes the oldest event that the agent has been given one stage further: answer, effect, reply, readback and ACK.
 * Each stage is recorded before the next begins, and is safe to repeat. False if there was nothing to do.
 */
export async function settleNext(context: Context, id: string, watch: Watch): Promise<boolean> {
  const connection = connectionOf(context.store, id);
  const event = context.store.events.first(`${PENDING} AND stage != 'captured' ${IN_ORDER}`, id);
  if (!event || (event.stage === "processing" && !event.handed)) return false;
  try {
    if (event.stage === "processing") await takeOutcome(context, event, watch);
    else if (event.stage === "decided") await applyEffect(context, connection, event);
    else await respond(context, connection, event);
  } catch (error) {
    const isSessionGone = event.stage === "processing" && reportOf(error).code === "not_found";
    const isRefused = error instanceof ProviderError && !error.retryAt && error.code !== "bad_key";
    if (!isSessionGone && !isRefused) throw error;
    deadLetter(context.store, event.key, isRefused ? "reply_failed" : "session_unavailable", {
      cause: reportOf(error),
    });
  }
  context.changed(id);
  return true;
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

  const outgoing: Outgoing = { ...reply, key, target: incoming.target };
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
