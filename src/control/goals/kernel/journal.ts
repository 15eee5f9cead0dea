import { randomBytes } from "node:crypto";
import { Failure } from "../../../protocol/failure.ts";
import type { Action } from "../../../protocol/goals.ts";
import { t } from "../../../protocol/text.ts";
import { charge } from "./books.ts";
import { hasWork } from "./decide.ts";
import { envelopeOf, materialsOf } from "./envelope.ts";
import { type Agent, type Attempt, type Baseline, type Goal, isAttached, type Todo } from "./records.ts";
import { goalOf, type Store, todoOf } from "./store.ts";
import { addTodos } from "./todos.ts";

export type Order = { goal: string; action: Action; todo?: string; agent?: string };

export function callsModel(action: Action): boolean {
  return action !== "verify" && action !== "poll";
}

/** The agent that asked for the todo or has claimed it, or else the managed one whose turn it is. */
export function agentFor(store: Store, order: Order): Agent {
  const { agents, used } = goalOf(store, order.goal);
  const claimant = order.agent ?? (order.todo && todoOf(store, order.goal, order.todo).agent);
  const managed = agents.filter((agent) => !isAttached(agent));
  return agents.find(({ id }) => id === claimant) ?? (managed[used.attempts % managed.length] as Agent);
}

/** Takes the claim and the lease, fixes the check and charges the attempt, all before anything runs. */
export function beginAttempt(store: Store, order: Order, baseline: Baseline, now: number): Attempt {
  return store.transaction(() => {
    const { action } = order;
    const goal = goalOf(store, order.goal);
    const todo = todoFor(store, goal, order, now);
    const final = !hasWork(store, goal.id, todo?.id) && action !== "poll" && (todo?.check ?? goal.check) === goal.check;
    const check = final ? goal.check : todo?.check;
    const attempt: Attempt = {
      goal: goal.id,
      action,
      key: randomBytes(16).toString("hex"),
      epoch: 1,
      began_at: now,
      todo: todo?.id,
      check,
      final,
      baseline,
      tampered: [],
      strayed: [],
    };

    if (todo && callsModel(action)) {
      const agent = agentFor(store, order);
      store.todos.put({ ...todo, agent: agent.id });
      const envelope = envelopeOf({
        goal,
        todo,
        agent,
        action,
        check,
        baseline,
        materials: materialsOf(store, goal.id),
      });
      const number = charge(store, goal.id, { attempts: 1 }).attempts;
      attempt.turn = { number, agent: agent.id, envelope, session: isAttached(agent) ? undefined : agent.session };
    }
    store.attempts.add(attempt);
    return attempt;
  });
}

function todoFor(store: Store, goal: Goal, order: Order, now: number): Todo | undefined {
  if (order.todo) return todoOf(store, goal.id, order.todo);
  if (order.action !== "plan") return undefined;
  return addTodos(store, goal.id, [{ text: goal.objective, unplanned: true }], now)[0];
}

/** Records a phase, if the attempt is still open and still this caller's. */
export function journal(store: Store, attempt: Attempt, phase: Partial<Attempt>): Attempt {
  return store.transaction(() => {
    const stored = store.attempts.first("key = ?", attempt.key);
    if (!stored || stored.outcome || stored.epoch !== attempt.epoch) {
      throw new Failure("session_busy", t("goal.attempt_closed"));
    }
    const advanced = { ...stored, ...phase };
    store.attempts.put(advanced);
    return advanced;
  });
}
