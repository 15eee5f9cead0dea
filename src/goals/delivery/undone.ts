import { type Delivery, t } from "../../protocol/index.ts";
import { journalIds, readJournals, storeOf, UNDO_PREFIX, undoStatusesOf } from "../../workspace/index.ts";
import { type Context, ownerOf } from "../context.ts";
import { addEvidence } from "../kernel/accounting.ts";
import type { Goal } from "../kernel/records.ts";
import { changeGoal, goalOf } from "../kernel/store.ts";
import { workOf } from "../kernel/work.ts";

const SUMMARIES = { all: "delivery.turns_undone", some: "delivery.some_undone", none: "delivery.redone" } as const;

/**
 * In place, a goal's turns can be undone like any others, by any process. A goal at rest then stops claiming that its work
 * stands, until it is run and checked again.
 */
export function noticeUndoneTurns(context: Context, id: string): void {
  const { store } = context;
  const goal = goalOf(store, id);
  const { delivery, finished, activation } = goal;
  const isAtRest = finished || activation === "stopped";
  if (workOf(goal) || !isAtRest || (delivery?.state === "undone" && !delivery.turns)) return;
  const turns = undoneTurns(context, goal);
  if (turns === delivery?.turns) return;
  const at = Date.now();
  store.transaction(() => {
    changeGoal(store, id, (stored) =>
      Object.assign(stored, {
        finished: false,
        activation: "stopped",
        delivery: turns && { state: "undone", at, turns },
      }),
    );
    const verdict = turns
      ? ({ outcome: "undone", standing: "failed" } as const)
      : ({ outcome: "delivered", standing: "reported" } as const);
    addEvidence(store, { goal: id, ...verdict, summary: t(SUMMARIES[turns ?? "none"]), at });
  });
  context.announce(id);
}

function undoneTurns(context: Context, { id }: Goal): Delivery["turns"] {
  const checkpoints = storeOf(ownerOf(context, id));
  const undos = journalIds(checkpoints).filter((journal) => journal.id.startsWith(UNDO_PREFIX));
  if (undos.length === 0) return undefined;
  const attempts = context.store.attempts.all("goal = ? ORDER BY rowid", id);
  const sessions = new Set(attempts.map(({ turn }) => turn?.session));
  if (!undos.some(({ sessionId }) => sessions.has(sessionId))) return undefined;

  const journals = readJournals(checkpoints, ({ sessionId }) => sessions.has(sessionId));
  const statuses = undoStatusesOf(journals);
  const own = new Set(attempts.map(({ result }) => result?.turn_id));
  const turns = journals.filter(({ id, steps }) => own.has(id) && steps.length > 0).map(({ id }) => statuses.get(id));
  // What was undone before the last attempt, that attempt has checked.
  const checkedAt = attempts.at(-1)?.began_at ?? 0;
  if (!turns.some((status) => status && status.by.start.at >= checkedAt)) return undefined;
  return turns.every((status) => status?.left.length === 0) ? "all" : "some";
}
