import { randomBytes } from "node:crypto";
import type { Action } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import { rulesOf } from "../checks/rules.ts";
import { charge } from "./accounting.ts";
import { keptBefore } from "./before.ts";
import { boardFor, lessonsFor } from "./briefing.ts";
import { hasWork } from "./decide.ts";
import { attemptPrompt, materialsOf } from "./prompt.ts";
import { type Agent, type Attempt, type Baseline, type Goal, isAttached, type Todo } from "./records.ts";
import { changeGoal, goalOf, openAttempts, type Store, todoOf } from "./store.ts";
import { addTodos } from "./todos.ts";

export type AttemptRequest = { goal: string; action: Action; todo?: string; agent?: string };

export function callsModel(action: Action): boolean {
  return action !== "verify" && action !== "poll";
}

/**
 * The agent that asked for the todo or has claimed it, or else the free one whose turn it is. If all are at work, one is
 * added, with the first one's model and write scope.
 */
export function agentFor(store: Store, request: AttemptRequest): Agent {
  const goal = goalOf(store, request.goal);
  const { agents, used } = goal;
  const claimant = request.agent ?? (request.todo && todoOf(store, goal.id, request.todo).agent);
  const busy = openAttempts(store, goal.id).map(({ turn }) => turn?.agent);
  const free = agents.filter((agent) => !isAttached(agent) && !busy.includes(agent.id));
  const found = agents.find(({ id }) => id === claimant) ?? free[used.attempts % free.length];
  if (found) return found;

  let number = agents.length + 1;
  while (agents.some(({ id }) => id === `agent-${number}`)) number++;
  const { write_scope, mode, runtime, profile } = agents[0] as Agent;
  const added = { id: `agent-${number}`, write_scope, mode, runtime, profile };
  changeGoal(store, goal.id, ({ agents, grant }) => {
    agents.push(added);
    if (grant) grant.write_scopes[added.id] = write_scope;
  });
  return added;
}

/** Assigns the todo, fixes the check, charges the budget and records the attempt, all before anything runs.
 * A lane gets its baseline later. */
export function beginAttempt(
  store: Store,
  request: AttemptRequest,
  baseline: Baseline | undefined,
  now: number,
): Attempt {
  return store.transaction(() => {
    const { action } = request;
    const goal = goalOf(store, request.goal);
    const todo = todoFor(store, goal, request, now);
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
      const agent = agentFor(store, request);
      store.todos.put({ ...todo, agent: agent.id });
      const envelope = attemptPrompt({
        goal,
        todo,
        agent,
        action,
        check,
        before: check ? keptBefore(store, goal.id, check)?.checked : undefined,
        rules: rulesOf(store, goal),
        materials: materialsOf(store, goal.id),
        briefing: [boardFor(store, goalOf(store, goal.id), todo), lessonsFor(store, goal.id)],
      });
      const number = charge(store, goal.id, { attempts: 1 }).attempts;
      attempt.turn = { number, agent: agent.id, envelope, session: isAttached(agent) ? undefined : agent.session };
    }
    if (goal.seen && action !== "poll") changeGoal(store, goal.id, ({ seen }) => delete seen?.left);
    store.attempts.add(attempt);
    return attempt;
  });
}

function todoFor(store: Store, goal: Goal, request: AttemptRequest, now: number): Todo | undefined {
  if (request.todo) return todoOf(store, goal.id, request.todo);
  if (request.action !== "plan") return undefined;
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
