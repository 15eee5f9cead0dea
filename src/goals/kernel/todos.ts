import type { Doubt, TodoDraft, TodoStatus } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import type { Goal, Todo } from "./records.ts";
import { changeGoal, type Store, todoOf } from "./store.ts";
import { moveInPlace } from "./work.ts";

const NAME_CHARS = 40;

export type NewTodo = Partial<TodoDraft> &
  Pick<Todo, "text" | "proposed_check" | "parent" | "feedback" | "unplanned" | "planned" | "unfinished">;

/** Whether what depends on it may start. */
function isSettled(status: TodoStatus): boolean {
  return status === "done" || status === "reported";
}

/** The drafts may depend on each other, in any order. */
export function addTodos(store: Store, goalId: string, drafts: NewTodo[], now: number): Todo[] {
  const named = new Set(drafts.map(({ id }) => id));
  const exists = (id: string): boolean => store.todos.first("goal = ? AND id = ?", goalId, id) !== undefined;
  const todos: Todo[] = [];
  if (drafts.some(({ every_minutes }) => every_minutes)) moveInPlace(store, goalId, t("place.monitor"));

  changeGoal(store, goalId, (goal) => {
    for (const draft of drafts) {
      const position = ++goal.counts.made;
      let id = draft.id ?? `t${position}`;
      while (!draft.id && (named.has(id) || exists(id))) id += "_";
      if (exists(id)) throw new Failure("bad_input", t("goal.todo_id_taken", { id }));
      const todo = todoFrom(goal, { ...draft, id }, position, now);
      store.todos.add(todo);
      todos.push(todo);
    }
    goal.counts.todos += drafts.length;
    if (goal.finished) goal.reopened_after = goal.counts.evidence;
    goal.finished = false;
  });
  for (const [index, todo] of todos.entries()) addDependencies(store, todo, drafts[index]?.depends_on ?? []);
  refuseCycles(todos);
  return todos;
}

function todoFrom(goal: Goal, draft: NewTodo & { id: string }, position: number, now: number): Todo {
  const { every_minutes, for_minutes, priority = 2, ...fields } = draft;
  refuseUnknownAgent(goal, draft.agent);
  const fresh = { goal: goal.id, position, since: now, priority, depends_on: [], waiting: 0, failures: 0, replans: 0 };
  if (every_minutes === undefined && for_minutes === undefined) return { ...fields, ...fresh, status: "open" };
  if (every_minutes === undefined || !draft.check) {
    throw new Failure("bad_input", t("goal.monitor_incomplete", { id: draft.id }));
  }
  const monitor = { every_minutes, expires_at: for_minutes && now + for_minutes * 60_000 };
  return { ...fields, ...fresh, status: "scheduled", due_at: now, monitor };
}

/** Whether one that is reported needs a review, whatever the last checks show. */
export function hasDoubtedTodo(store: Store, goal: string): boolean {
  return store.todos.first("goal = ? AND status = 'reported' AND doc ->> 'doubts' IS NOT NULL", goal) !== undefined;
}

/** A doubt that names no todo is about all the work. */
export function isInDoubt(todo: Todo, doubts: Doubt[]): boolean {
  return doubts.some((doubt) => doubt.todo === undefined || doubt.todo === nameOf(todo));
}

/** What a person knows it by: the id if they chose one, and else the start of its text. */
export function nameOf({ id, position, text }: Todo): string {
  if (id !== `t${position}`) return id;
  const line = [...text.replace(/\s+/g, " ")];
  return `"${line.slice(0, NAME_CHARS).join("")}${line.length > NAME_CHARS ? "…" : ""}"`;
}

export function refuseUnknownAgent({ agents }: Goal, agent: string | undefined): void {
  const ids = agents.map(({ id }) => id);
  if (agent === undefined || ids.includes(agent)) return;
  throw new Failure("bad_input", t("goal.no_agent", { agent, agents: ids.join(", ") }));
}

export function addDependencies(store: Store, todo: Todo, ids: string[]): void {
  if (ids.length === 0) return;
  for (const id of new Set(ids)) {
    const needed = store.todos.first("goal = ? AND id = ?", todo.goal, id);
    if (!needed) throw new Failure("bad_input", t("goal.unknown_dependency", { todo: todo.id, id }));
    store.dependencies.add({ goal: todo.goal, todo: todo.id, needs: id });
    todo.depends_on.push(id);
    if (!isSettled(needed.status)) todo.waiting++;
  }
  store.todos.put(todo);
}

export function replaceDependencies(store: Store, todo: Todo, ids: string[]): void {
  for (const id of todo.depends_on)
    store.dependencies.remove("goal = ? AND needs = ? AND todo = ?", todo.goal, id, todo.id);
  todo.depends_on = [];
  todo.waiting = 0;
  store.todos.put(todo);
  addDependencies(store, todo, ids);
}

function dependentsOf(store: Store, { goal, id }: Todo): Todo[] {
  return store.dependencies.all("goal = ? AND needs = ?", goal, id).map(({ todo }) => todoOf(store, goal, todo));
}

/** Saves the todo under a new status, and lets go or holds back what depends on it. */
export function moveTodo(store: Store, todo: Todo, status: TodoStatus): void {
  const change = Number(isSettled(todo.status)) - Number(isSettled(status));
  const moreDone = Number(status === "done") - Number(todo.status === "done");
  todo.status = status;
  store.todos.put(todo);
  if (moreDone !== 0)
    changeGoal(store, todo.goal, ({ counts }) => Object.assign(counts, { done: counts.done + moreDone }));
  if (change === 0) return;
  for (const dependent of dependentsOf(store, todo)) {
    store.todos.put({ ...dependent, waiting: dependent.waiting + change });
  }
}

export function reopenTodo(store: Store, todo: Todo): void {
  todo.claimed_in = undefined;
  todo.done_by = undefined;
  todo.doubts = undefined;
  moveTodo(store, todo, todo.monitor ? "scheduled" : "open");
}

/** What depended on it depends on `replacements` instead. */
export function dropTodo(store: Store, todo: Todo, replacements: string[] = []): void {
  for (const dependent of dependentsOf(store, todo)) {
    replaceDependencies(store, dependent, [...dependent.depends_on.filter((id) => id !== todo.id), ...replacements]);
  }
  replaceDependencies(store, todo, []);
  store.todos.remove("goal = ? AND id = ?", todo.goal, todo.id);
  changeGoal(store, todo.goal, (goal) => goal.counts.todos--);
}

/** Walks with a stack of its own, because a chain can be longer than the call stack. */
export function refuseCycles(todos: Todo[]): void {
  const unvisited = new Map(todos.map(({ id, depends_on }) => [id, [...depends_on]]));
  for (const { id: start } of todos) {
    const path = [start];
    const onPath = new Set(path);
    for (let id = path.at(-1); id !== undefined; id = path.at(-1)) {
      const next = unvisited.get(id)?.pop();
      if (next === undefined) {
        onPath.delete(id);
        path.pop();
      } else if (onPath.has(next)) {
        const names = new Map(todos.map((todo) => [todo.id, nameOf(todo)]));
        const cycle = [...path.slice(path.indexOf(next)), next].map((each) => names.get(each)).join(" -> ");
        throw new Failure("bad_input", t("goal.cycle", { cycle }));
      } else {
        onPath.add(next);
        path.push(next);
      }
    }
  }
}
