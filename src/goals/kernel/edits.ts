import { randomBytes } from "node:crypto";
import type { Budget, BudgetChange, CheckedInputOf, GoalDraft, Quota } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import { spentLimits } from "./decide.ts";
import { cancelGates } from "./gates.ts";
import type { Goal, Todo } from "./records.ts";
import { changeGoal, goalOf, openAttempts, type Store, todoOf } from "./store.ts";
import { addTodos, dropTodo, refuseCycles, refuseUnknownAgent, reopenTodo, replaceDependencies } from "./todos.ts";
import { workOf } from "./work.ts";

// What a person does to a goal. The caller makes each a transaction.

/** A goal always has a budget. A long list of todos gets more attempts. */
function defaultBudget(todos: number): Budget {
  return { attempts: Math.max(20, 3 * todos), tokens: 20_000_000, minutes: 8 * 60 };
}

export function createGoal(store: Store, draft: GoalDraft, now: number): string {
  const { todos, runtime, agents, budget, isolate, parallel = agents.length, ...settings } = draft;
  const twin = agents.find(({ id }, index) => agents.findIndex((other) => other.id === id) < index);
  if (twin) throw new Failure("bad_input", t("goal.agent_id_taken", { id: twin.id }));
  const id = `goal-${randomBytes(4).toString("hex")}`;
  store.goals.add({
    ...settings,
    id,
    parallel,
    in_place: isolate ? undefined : t("place.chosen"),
    agents: agents.map((agent) => ({ ...agent, runtime: agent.runtime ?? runtime, mode: "managed_agent_runtime" })),
    activation: "new",
    finished: false,
    budget: withLimits(defaultBudget(todos.length), budget),
    used: { attempts: 0, tokens: 0, minutes: 0 },
    counts: { made: 0, todos: 0, done: 0, slots: 0, evidence: 0 },
    created_at: now,
  });
  addTodos(store, id, todos, now);
  return id;
}

function withLimits(budget: Budget, limits: BudgetChange): Budget {
  const { attempts = budget.attempts, tokens = budget.tokens, minutes = budget.minutes, cost = budget.cost } = limits;
  return { attempts, tokens, minutes, ...(cost && { cost }) };
}

export function setActivation(store: Store, id: string, activation: Goal["activation"]): void {
  changeGoal(store, id, (goal) => Object.assign(goal, { activation }));
}

/** Once the person has let plans go unread, or the work has begun, a later start does not bring the gate back. */
export function setPlanReview(store: Store, id: string, wanted: boolean): void {
  changeGoal(store, id, (goal) => {
    goal.review_plan = wanted && (goal.review_plan ?? goal.used.attempts === 0);
  });
  if (!wanted) cancelGates(store, id, ({ kind }) => kind === "plan");
}

export function setLimits(store: Store, id: string, limits: BudgetChange & Partial<Quota>): void {
  const goal = changeGoal(store, id, (goal) => {
    const { slots = goal.quota.slots, window_hours = goal.quota.window_hours } = limits;
    goal.budget = withLimits(goal.budget, limits);
    goal.quota = { slots, window_hours };
  });
  if (spentLimits(goal).length === 0) cancelGates(store, id, ({ kind }) => kind === "budget");
}

export function setGoalCheck(store: Store, id: string, check: string | undefined): void {
  refuseMidAttempt(store, id);
  const before = goalOf(store, id).check;
  changeGoal(store, id, (goal) => Object.assign(goal, { check, finished: goal.finished && check === before }));
  cancelGates(store, id, ({ kind }) => kind === "check");
  // What failed the old check says nothing about the new one.
  const failed = "goal = ? AND status = 'open' AND doc ->> 'check' IS NULL AND doc ->> 'failures' > 0";
  for (const todo of check === before ? [] : store.todos.all(failed, id)) {
    const feedback = `The user has since changed the goal's check. Before that:\n${todo.feedback ?? ""}`;
    store.todos.put({ ...todo, failures: 0, replans: 0, feedback });
  }
  if (check || workOf(goalOf(store, id))) return;
  // No check is coming for these any more.
  for (const { id: todo } of store.todos.all("goal = ? AND status = 'reported' AND parent IS NULL", id)) {
    reopenTodo(store, todoOf(store, id, todo));
  }
}

export function setObjective(store: Store, id: string, objective: string): void {
  const before = goalOf(store, id).objective;
  changeGoal(store, id, (goal) => Object.assign(goal, { objective }));
  // A goal with no plan has the objective as its only todo.
  for (const todo of store.todos.all("goal = ? AND status != 'done' AND doc ->> 'text' = ?", id, before)) {
    store.todos.put({ ...todo, text: objective });
  }
}

function retime(todo: Todo, { every_minutes, for_minutes }: CheckedInputOf<"todo/edit">, now: number): void {
  const { monitor, due_at = now } = todo;
  if (every_minutes === undefined && for_minutes === undefined) return;
  if (!monitor) throw new Failure("bad_input", t("goal.no_monitor", { id: todo.id }));
  monitor.every_minutes = every_minutes ?? monitor.every_minutes;
  if (for_minutes !== undefined) monitor.expires_at = for_minutes ? now + for_minutes * 60_000 : undefined;
  todo.due_at = Math.min(due_at, now + monitor.every_minutes * 60_000, monitor.expires_at ?? due_at);
}

export function editTodo(store: Store, edit: CheckedInputOf<"todo/edit">): void {
  const { goal, text, check, priority, agent, depends_on } = edit;
  const changesWork = text !== undefined || check !== undefined;
  refuseUnknownAgent(goalOf(store, goal), agent ?? undefined);
  refuseFixed(store, todoOf(store, goal, edit.todo));
  if (changesWork) cancelGates(store, goal, (gate) => gate.todo === edit.todo);

  const todo = todoOf(store, goal, edit.todo);
  todo.text = text ?? todo.text;
  todo.priority = priority ?? todo.priority;
  if (agent !== undefined) todo.agent = agent ?? undefined;
  if (check !== undefined) Object.assign(todo, { check: check ?? undefined, proposed_check: undefined });
  if (todo.monitor && !todo.check) throw new Failure("bad_input", t("goal.monitor_needs_check"));
  retime(todo, edit, Date.now());
  if (changesWork) reopenTodo(store, Object.assign(todo, { failures: 0, replans: 0, unplanned: undefined }));
  replaceDependencies(store, todo, depends_on ?? todo.depends_on);
  refuseCycles(store.todos.all("goal = ?", goal));
}

export function removeTodo(store: Store, goal: string, id: string): void {
  refuseFixed(store, todoOf(store, goal, id));
  cancelGates(store, goal, (gate) => gate.todo === id);
  for (const { id: stepId } of store.todos.all("goal = ? AND parent = ?", goal, id)) {
    const step = { ...todoOf(store, goal, stepId), parent: undefined };
    if (step.status === "reported") reopenTodo(store, step);
    else store.todos.put(step);
  }
  const todo = todoOf(store, goal, id);
  dropTodo(store, todo, todo.depends_on);
}

export function deleteGoal(store: Store, { id }: Goal): void {
  const { todos, dependencies, gates, guarded, watches, attempts, evidence, spends, materials, receipts } = store;
  const tables = [todos, dependencies, gates, guarded, watches, attempts, evidence, spends, materials, receipts];
  for (const table of [...tables, store.results]) table.remove("goal = ?", id);
  store.goals.remove("id = ?", id);
}

function refuseFixed(store: Store, todo: Todo): void {
  if (todo.status === "done") throw new Failure("refused", t("goal.todo_done", { id: todo.id }));
  if (openAttempts(store, todo.goal).some((attempt) => attempt.todo === todo.id)) refuseMidAttempt(store, todo.goal);
}

export function refuseMidAttempt(store: Store, goal: string): void {
  if (openAttempts(store, goal).length > 0) throw new Failure("session_busy", t("goal.attempt_running"));
}
