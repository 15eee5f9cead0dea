import { randomUUID } from "node:crypto";
import type { Goals } from "../../goals/index.ts";
import type { DeadReason } from "../../protocol/index.ts";
import { Failure, reportOf, t } from "../../protocol/index.ts";
import type { Context } from "../context.ts";
import { type Connection, changeEvent, connectionOf, type Delivery, eventOf } from "../store.ts";
import { close, deadLetter, initialState } from "./capture.ts";
import { chatOf } from "./session.ts";

/** What a sender is told of a message that never reached the agent. */
const UNDELIVERED: Partial<Record<DeadReason, string>> = {
  session_unavailable: "the agent has no session that can take it now",
  session_replaced: "the agent's session was replaced",
  cannot_steer: "this agent cannot be steered while it works",
  goal_finished: "the goal is finished",
  budget_spent: "the goal's token budget is used up",
  daily_limit: "it has had as many messages in 24 hours as the owner allows",
  queue_full: "too many messages are waiting",
  expired: "it waited too long",
};

/** One notice covers all the dead letters that have come since the last. False if there were none. */
export async function reportDeadLetters({ store, connectorOf }: Context, id: string): Promise<boolean> {
  const untold = store.events.all("connection = ? AND status = 'dead' AND NOT coalesce(told, false)", id);
  if (untold.length === 0) return false;
  // Marked first, since the notice is best effort and must not be sent twice.
  store.transaction(() => untold.map(({ key }) => changeEvent(store, key, { told: true })));
  const reasons = untold.flatMap(({ dead }) => (dead && UNDELIVERED[dead]) || []);
  const connection = connectionOf(store, id);
  if (reasons.length === 0 || connection.policy.reply === "none") return true;
  const text = `${reasons.length} message(s) did not reach the agent: ${[...new Set(reasons)].join("; ")}.`;
  await connectorOf(connection).notices?.post(randomUUID(), `${text} The owner can retry them in Longhaul.`);
  return true;
}

/** False if the agent already has it. */
export async function cancel({ store, goals, changed }: Context, key: string): Promise<boolean> {
  const { status, stage, delivery, connection } = eventOf(store, key);
  if (status !== "pending" || (stage !== "captured" && stage !== "processing")) return false;
  if (delivery && !(await withdraw(goals, connectionOf(store, connection), delivery))) return false;
  deadLetter(store, key, "cancelled");
  changed(connection);
  return true;
}

/** A session that is gone holds nothing. */
async function withdraw(goals: Goals, connection: Connection, { session, key }: Delivery): Promise<boolean> {
  try {
    return await chatOf(goals, connection, session).withdraw(key);
  } catch (error) {
    if (reportOf(error).code !== "not_found") throw error;
    return true;
  }
}

export function resolveDeadLetter({ store, changed }: Context, key: string, action: "retry" | "discard"): void {
  const { status, stage, round, connection: id } = eventOf(store, key);
  if (status !== "dead") throw new Failure("bad_input", t("lark.not_dead_letter"));
  const connection = connectionOf(store, id);
  if (action === "discard") close(store, key, {});
  else if (stage === "captured" || stage === "processing") {
    const entry = initialState(store, connection, connection.policy.ingress);
    changeEvent(store, key, { ...entry, round: round + 1, fell_back: false, delivery: undefined, told: false });
  } else changeEvent(store, key, { status: "pending", dead: undefined });
  changed(id);
}
