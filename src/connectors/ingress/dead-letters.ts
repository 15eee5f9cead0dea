import { randomUUID } from "node:crypto";
import type { Goals } from "../../goals/index.ts";
import type { DeadReason, Text } from "../../protocol/index.ts";
import { Failure, reportOf, t } from "../../protocol/index.ts";
import { type Context, say } from "../context.ts";
import { type Connection, changeEvent, connectionOf, type Delivery, eventOf } from "../store.ts";
import { close, deadLetter, initialState } from "./capture.ts";
import { chatOf } from "./session.ts";

/** What a sender is told of a message that the agent did not answer. A failure's own words are for the owner alone. */
const UNANSWERED: Partial<Record<DeadReason, Text>> = {
  session_unavailable: t("lark.dead.session_unavailable"),
  session_replaced: t("lark.dead.session_replaced"),
  cannot_steer: t("lark.dead.cannot_steer"),
  goal_finished: t("lark.dead.goal_finished"),
  budget_spent: t("lark.dead.budget_spent"),
  daily_limit: t("lark.dead.daily_limit"),
  queue_full: t("lark.dead.queue_full"),
  expired: t("lark.dead.expired"),
  turn_failed: t("lark.dead.turn_failed"),
  turn_stopped: t("lark.dead.turn_stopped"),
  undecided: t("lark.dead.undecided"),
};

/** One notice covers all the dead letters that have come since the last. False if there were none. */
export async function reportDeadLetters(context: Context, id: string): Promise<boolean> {
  const { store, connectorOf } = context;
  const fresh = store.events.all("connection = ? AND status = 'dead' AND NOT coalesce(told, false)", id);
  if (fresh.length === 0) return false;
  // Marked first, since the notice is best effort and must not be sent twice.
  store.transaction(() => fresh.map(({ key }) => changeEvent(store, key, { told: true })));
  const told = fresh.flatMap(({ dead }) => (dead && UNANSWERED[dead]) || []);
  const connection = connectionOf(store, id);
  if (told.length === 0 || connection.policy.reply === "none") return true;
  const text = say(context, t("lark.set_aside", { count: told.length, reasons: [...new Set(told)] }));
  await connectorOf(connection).notices?.post(randomUUID(), text);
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
    const afresh = {
      delivery: undefined,
      decision: undefined,
      tries: undefined,
      cause: undefined,
      retry_at: undefined,
    };
    changeEvent(store, key, { ...entry, ...afresh, round: round + 1, fell_back: false, told: false });
  } else changeEvent(store, key, { status: "pending", dead: undefined, cause: undefined });
  changed(id);
}
