import { boundSession, goalOf, isAttached, openAttempts } from "../../goals/index.ts";
import type { DeadReason } from "../../protocol/index.ts";
import { reportOf } from "../../protocol/index.ts";
import type { Context } from "../context.ts";
import {
  type Connection,
  changeConnection,
  changeEvent,
  connectionOf,
  type Delivery,
  IN_ORDER,
  type InboxEvent,
  PENDING,
} from "../store.ts";
import { close, deadLetter, expiryFor, initialState } from "./capture.ts";
import { promptFor } from "./prompt.ts";
import { boundAgent, canBeSteered, chatOf, isReplaced, spentLimit } from "./session.ts";

/** Nothing tells us when another process lets go of a session, or a host comes back. */
const RETRY_MS = 2000;
const CONTEXT_MESSAGES = 20;
const CAPTURED = `${PENDING} AND stage = 'captured'`;
const DUE_IN_THE_INBOX = `${CAPTURED} AND mode = 'async_inbox' AND attention IS NOT NULL ${IN_ORDER}`;
const FOR_THE_SESSION = `${CAPTURED} AND mode != 'async_inbox' ${IN_ORDER}`;

/** One step towards giving each captured event to the agent. Gives true, or when to look again. */
export async function deliverNext(context: Context, id: string): Promise<boolean | number> {
  const { store } = context;
  const startedAt = Date.now();
  const connection = withFirstSession(context, id);
  const hasMoved =
    (await handleUrgent(context, connection)) ||
    rejectOverBudget(context, connection) ||
    (await deliverHead(context, connection)) ||
    (await drainInbox(context, connection));
  if (hasMoved) {
    context.changed(id);
    return true;
  }
  const expiry = store.events.first(`${PENDING} AND expires_at > 0 ORDER BY expires_at`, id)?.expires_at;
  const head = store.events.first(FOR_THE_SESSION, id);
  const isSessionBusy = head && !isResting(head) && !obstacleTo(context, connection, head);
  const rests = [head, store.events.first(DUE_IN_THE_INBOX, id)].map((event) => event?.retry_at ?? 0);
  const replays = rests.filter((time) => time > startedAt);
  const times = [expiry, ...replays, isSessionBusy && Date.now() + RETRY_MS].filter((time) => typeof time === "number");
  return times.length > 0 && Math.min(...times);
}

/** Its last turn failed a moment ago. Those behind it wait too, and so keep their order. */
function isResting({ retry_at = 0 }: InboxEvent): boolean {
  return retry_at > Date.now();
}

/** A connection that was made before its agent had a session takes the first that it gets. */
function withFirstSession({ store, goals }: Context, id: string): Connection {
  const connection = connectionOf(store, id);
  const { session } = boundAgent(goals, connection);
  if (session && !connection.session) changeConnection(store, id, () => ({ session }));
  return connectionOf(store, id);
}

/** Handles one event ahead of the queue: an answer to a question, an expiry, or a delivery that was interrupted. */
async function handleUrgent(context: Context, connection: Connection): Promise<boolean> {
  const first = (where: string, ...values: number[]): InboxEvent | undefined =>
    context.store.events.first(`${where} ${IN_ORDER}`, connection.id, ...values);
  const answer = first(`${CAPTURED} AND answers IS NOT NULL`);
  const overdue = first(`${PENDING} AND expires_at <= ?`, Date.now());
  const interrupted = first(`${PENDING} AND stage = 'processing' AND NOT handed`);
  if (answer) await passAnswer(context, answer);
  else if (overdue) await expire(context, connection, overdue);
  else if (interrupted) await sendAgain(context, connection, interrupted);
  return (answer ?? overdue ?? interrupted) !== undefined;
}

/**
 * Dead-letters the waiting events once the budget is spent. A reply that stayed due would keep the goal from asking for
 * more.
 */
function rejectOverBudget(context: Context, connection: Connection): boolean {
  const { store } = context;
  const reason = spentLimit(context, connection);
  if (!reason) return false;
  const waiting = store.events.all(`${CAPTURED} AND (mode != 'async_inbox' OR attention IS NOT NULL)`, connection.id);
  store.transaction(() => {
    for (const { key } of waiting) deadLetter(store, key, reason);
  });
  return waiting.length > 0;
}

async function deliverHead(context: Context, connection: Connection): Promise<boolean> {
  const head = context.store.events.first(FOR_THE_SESSION, connection.id);
  if (!head || isResting(head)) return false;
  const obstacle = obstacleTo(context, connection, head) ?? (await tryDelivery(context, connection, head));
  return !obstacle || fallBack(context, connection, obstacle);
}

async function passAnswer({ store, requests }: Context, { key, answers = "", incoming }: InboxEvent): Promise<void> {
  const isTaken = await requests.decide(answers, incoming?.text ?? "");
  const late = { kind: "no_follow_up", text: "The question no longer waited." } as const;
  close(store, key, { stage: "acked", effect: isTaken ? { kind: "answer" } : late, response: "no_reply" });
}

async function expire({ store, goals }: Context, connection: Connection, event: InboxEvent): Promise<void> {
  const { key, delivery, handed } = event;
  try {
    if (delivery && !(await chatOf(goals, connection, delivery.session).withdraw(delivery.key))) {
      changeEvent(store, key, { expires_at: undefined });
      return;
    }
  } catch (error) {
    // It is still in a session that we cannot reach just now, and would run there if we called it dead.
    if (handed && reportOf(error).code === "session_busy") throw error;
  }
  deadLetter(store, key, "expired");
}

function obstacleTo({ goals }: Context, connection: Connection, { mode }: InboxEvent): DeadReason | undefined {
  if (isReplaced(goals, connection)) return "session_replaced";
  if (!connection.session) return "session_unavailable";
  if (mode !== "live_steering") return undefined;
  if (goalOf(goals.store, connection.goal).finished) return "goal_finished";
  return canBeSteered(goals, connection) ? undefined : "cannot_steer";
}

/**
 * Moves the steering events that cannot be delivered to the configured fallback, or else dead-letters them. False if
 * there were none.
 */
function fallBack({ store }: Context, connection: Connection, reason: DeadReason): boolean {
  const { fallback } = connection.policy;
  const steering = store.events.all(`${CAPTURED} AND mode = 'live_steering' ${IN_ORDER}`, connection.id);
  store.transaction(() => {
    for (const { key } of steering) {
      if (fallback === "none") deadLetter(store, key, reason);
      else changeEvent(store, key, { ...initialState(store, connection, fallback), fell_back: true });
    }
  });
  return steering.length > 0;
}

async function tryDelivery(
  context: Context,
  connection: Connection,
  event: InboxEvent,
): Promise<DeadReason | undefined> {
  try {
    await sendToSession(context, connection, recordDelivery(context, connection, event, connection.session ?? ""));
    return undefined;
  } catch (error) {
    // After these errors the session may have received it anyway, so it is retried under the same key and not sent
    // elsewhere.
    if (["disk", "internal", "timeout"].includes(reportOf(error).code)) throw error;
    changeEvent(context.store, event.key, { stage: "captured", delivery: undefined });
    return "session_unavailable";
  }
}

function recordDelivery(context: Context, connection: Connection, event: InboxEvent, session: string): InboxEvent {
  const delivery = { key: `lark-${event.key}-${event.round}`, session, text: promptFor(context, connection, event) };
  const expires_at = event.expires_at ?? expiryFor(connection.policy.queue_minutes);
  const begun = { stage: "processing", handed: false, begun_at: Date.now() } as const;
  return changeEvent(context.store, event.key, { ...begun, delivery, expires_at });
}

async function sendToSession({ store, goals }: Context, connection: Connection, event: InboxEvent): Promise<void> {
  const { session, ...input } = event.delivery as Delivery;
  const delivery = event.mode === "live_steering" ? "steer" : "queue";
  await chatOf(goals, connection, session).send({ ...input, delivery, origin: "lark", expires_at: event.expires_at });
  changeEvent(store, event.key, { handed: true });
}

async function sendAgain(context: Context, connection: Connection, event: InboxEvent): Promise<void> {
  try {
    await sendToSession(context, connection, event);
  } catch (error) {
    if (reportOf(error).code !== "not_found") throw error;
    deadLetter(context.store, event.key, "session_unavailable");
  }
}

/** Delivers one inbox event between attempts, never during one. False if it must wait. */
async function drainInbox(context: Context, connection: Connection): Promise<boolean> {
  const { store, goals } = context;
  const inbox = (where: string): string => `${PENDING} AND mode = 'async_inbox' AND ${where} ${IN_ORDER}`;
  const due = store.events.first(DUE_IN_THE_INBOX, connection.id);
  if (!due || isResting(due) || store.events.first(inbox("stage IN ('processing', 'decided')"), connection.id))
    return false;
  const agent = boundAgent(goals, connection);
  const isItsTurn =
    goalOf(goals.store, due.goal).activation === "active" && openAttempts(goals.store, due.goal).length === 0;
  // An attached agent's host takes its turns by itself.
  if (isAttached(agent) ? !agent.session : !isItsTurn) return false;
  if (!agent.session) {
    await boundSession(goals, due.goal, agent.id);
    return true;
  }

  const { session } = agent;
  const talk = store.events.all(
    inbox("stage = 'captured' AND attention IS NULL AND created_at <= ?"),
    connection.id,
    due.created_at,
  );
  const earlier = [...(due.earlier ?? []), ...talk.map(({ incoming }) => incoming?.text ?? "")].slice(
    -CONTEXT_MESSAGES,
  );
  const effect = { kind: "no_follow_up", text: "It was not addressed to the agent." } as const;
  const begun = store.transaction(() => {
    for (const { key } of talk) changeEvent(store, key, { stage: "effected", effect });
    return recordDelivery(context, connection, changeEvent(store, due.key, { earlier }), session);
  });
  await sendToSession(context, connection, begun);
  return true;
}
