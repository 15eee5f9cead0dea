import type { Context } from "../connectors/context.ts";
import { type Connection, changeEvent, type InboxEvent } from "../connectors/store.ts";
import type { Goals } from "../goals/goals.ts";
import { openGate } from "../goals/kernel/gates.ts";
import { goalOf, type Store } from "../goals/kernel/store.ts";
import { addTodos } from "../goals/kernel/todos.ts";

type Work = { id: string; text: string; agent: string };

/** Writes the decided effect to the goal. The todo's id comes from the event, so that a replay finds it there. */
export async function applyEffect(
  { store, goals }: Context,
  { goal, agent }: Connection,
  event: InboxEvent,
): Promise<void> {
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
  const text = `Add this todo, proposed from Lark? ${work.text}`;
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
