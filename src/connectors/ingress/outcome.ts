import { type ChatAnswer, type ChatOutcome, isAttached } from "../../goals/index.ts";
import { type DeadReason, t, worded } from "../../protocol/index.ts";
import type { Context } from "../context.ts";
import type { Delivery, InboxEvent } from "../store.ts";
import { changeConnection, changeEvent, connectionOf, eventOf } from "../store.ts";
import { deadLetter, expiryFor } from "./capture.ts";
import { effectOf, needsDecision } from "./decision.ts";
import { boundAgent, chatOf, isOutOfTokens } from "./session.ts";

// What becomes of an event once its turn is over: it is decided, given to the agent again, or set aside.

/** A worker's life. A turn that was stopped before `since` was stopped by quitting, or with nobody to say why. */
export type Watch = { since: number; signal: AbortSignal };

type Setback = Pick<InboxEvent, "cause" | "retry_at">;

const MOST_TRIES = 3;
/** It grows fourfold. The session has already waited out an outage by the time that a turn fails. */
const FIRST_PAUSE_MS = 1000;

export async function takeOutcome(context: Context, given: InboxEvent, { since, signal }: Watch): Promise<void> {
  const { store, goals } = context;
  const connection = connectionOf(store, given.connection);
  const { key, session } = given.delivery as Delivery;
  const isDecisionDue = needsDecision(given, connection);
  const outcome = await chatOf(goals, connection, session).outcomeOf(key, isDecisionDue ? "end" : "answer", signal);
  const event = eventOf(store, given.key);
  // The owner may have taken it back meanwhile, and even retried it.
  if (event.status !== "pending" || event.delivery?.key !== key) return;

  if (outcome.kind === "withdrawn") {
    deadLetter(store, event.key, event.expires_at && event.expires_at <= Date.now() ? "expired" : "cancelled");
  } else if (event.decision) {
    decide(context, event, effectOf(context, connection, event, event.decision));
  } else if (outcome.kind === "answered" && outcome.text && !isDecisionDue) {
    takeAnswer(context, event, outcome);
  } else if (outcome.kind === "stopped" && outcome.at >= since) {
    deadLetter(store, event.key, isOutOfTokens(goals, event.goal) ? "budget_spent" : "turn_stopped");
  } else if (outcome.kind === "limit") {
    deadLetter(store, event.key, "turn_failed", { cause: worded(outcome.why) });
  } else if (outcome.kind === "answered" && isDecisionDue) {
    const advice = isAttached(boundAgent(goals, connection)) ? t("lark.host_needs_tools") : "";
    tryAgain(context, event, "undecided", { cause: worded([t("lark.undecided"), advice]) });
  } else {
    tryAgain(context, event, "turn_failed", setbackOf(event, outcome));
  }
}

function decide(context: Context, { key }: InboxEvent, { effect, reply }: Pick<InboxEvent, "effect" | "reply">): void {
  const words = reply && { ...reply, language: context.language() };
  changeEvent(context.store, key, { stage: "decided", effect, reply: words, expires_at: undefined, cause: undefined });
}

/** A chat gets one reply for all the messages that one turn took. */
function takeAnswer(context: Context, event: InboxEvent, { id, text }: ChatAnswer): void {
  const { store } = context;
  const answer = `${event.delivery?.session} ${id}`;
  const isRepeat = connectionOf(store, event.connection).last_answer === answer;
  store.transaction(() => {
    changeConnection(store, event.connection, () => ({ last_answer: answer }));
    decide(context, event, { effect: { kind: "working_session_turn" }, reply: isRepeat ? undefined : { text } });
  });
}

function setbackOf({ tries = 0 }: InboxEvent, outcome: ChatOutcome): Setback {
  if (outcome.kind !== "failed" || !outcome.failure) return { cause: worded(t("lark.turn_cut_short")) };
  return {
    cause: outcome.failure,
    retry_at: Math.max(outcome.retry_at ?? 0, Date.now() + FIRST_PAUSE_MS * 4 ** tries),
  };
}

/** It goes back to its place among those that wait, and is delivered under a new key. */
function tryAgain({ store }: Context, event: InboxEvent, reason: DeadReason, { cause, retry_at }: Setback): void {
  const { key, mode, round, tries = 0 } = event;
  const { policy } = connectionOf(store, event.connection);
  const expires_at = mode === "async_inbox" ? undefined : expiryFor(policy.queue_minutes);
  const again = { stage: "captured", delivery: undefined, round: round + 1, tries: tries + 1, cause } as const;
  if (again.tries < MOST_TRIES) changeEvent(store, key, { ...again, retry_at, expires_at });
  else deadLetter(store, key, reason, again);
}
