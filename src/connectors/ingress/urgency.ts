import type { Goals } from "../../goals/index.ts";
import { changeGoal, isAttached } from "../../goals/index.ts";
import type { Urgency } from "../../protocol/index.ts";
import { type Connection, IN_ORDER, PENDING, type Store } from "../store.ts";

export function urgencyOf({ events }: Store, { id, policy }: Connection): Urgency {
  const count = (attention: string): number =>
    events.count(`${PENDING} AND mode = 'async_inbox' AND attention = ?`, id, attention);
  const [questions, mentions, replies] = [count("question"), count("mention"), count("reply")];
  const oldest = events.first(`${PENDING} ${IN_ORDER}`, id);
  return {
    pending_count: events.count(PENDING, id),
    direct_question_count: questions,
    direct_mention_count: mentions,
    reply_to_operator_count: replies,
    oldest_pending_age_seconds: oldest ? Math.floor((Date.now() - oldest.at) / 1000) : 0,
    thread_complete: policy.capture === "configured_chat_all",
    reply_due: questions + mentions + replies > 0 && policy.reply !== "none",
  };
}

/**
 * Sets the goal's `reply_due`: whether an inbox waits for an agent's turn. Sending the reply needs no turn, so an
 * outage at the provider does not hold the work up.
 */
export function projectReplyDue(store: Store, goals: Goals, id: string): void {
  const goal = goals.store.goals.first("id = ?", id);
  const waiting = `${PENDING} AND mode = 'async_inbox' AND attention IS NOT NULL`;
  const due = store.connections.all("goal = ?", id).some((connection) => {
    // An agent whose host is detached has no turn coming, and the others must not wait for one.
    const hasTurns = goal?.agents.some(
      (agent) => agent.id === connection.agent && (agent.session || !isAttached(agent)),
    );
    return (
      hasTurns && store.events.first(`${waiting} AND stage IN ('captured', 'processing', 'decided')`, connection.id)
    );
  });
  if (!goal || (goal.reply_due ?? false) === due) return;
  changeGoal(goals.store, id, (stored) => Object.assign(stored, { reply_due: due }));
  // The supervisor may be announcing the goal just before it sleeps, and so be our caller.
  queueMicrotask(() => goals.supervisor.wake(id));
  goals.announce(id);
}
