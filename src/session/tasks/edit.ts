import { blockersOf, Failure, type Task } from "../../protocol/index.ts";

export type TaskEdit = {
  add?: { text: string; blocked_by?: number[] }[];
  update?: ({ id: number } & Partial<Pick<Task, "text" | "status" | "blocked_by">>)[];
};

/** The session's own loop. Unlike a subagent, it may finish or release a task that another holds. */
export const MAIN = "main";

/** The tasks that an edit changes, as they would then be. Throws if any part of it is wrong, so it applies whole or not at all. */
export function editTasks(before: readonly Task[], nextId: number, edit: TaskEdit, editor: string): Task[] {
  const tasks = new Map(before.map((task) => [task.id, task]));
  for (const [index, { text, blocked_by = [] }] of (edit.add ?? []).entries()) {
    tasks.set(nextId + index, { id: nextId + index, text, status: "pending", blocked_by });
  }
  for (const update of edit.update ?? []) {
    const task = tasks.get(update.id);
    if (!task || task.status === "deleted") throw refusal(`there is no task ${update.id}`);
    const status = update.status ?? task.status;
    const owner = status !== "in_progress" ? undefined : update.status ? editor : task.owner;
    if (update.status) checkOwner(task, status, editor);
    tasks.set(task.id, { ...task, ...update, owner });
  }

  const changed = [...tasks.values()].filter((task) => !before.includes(task));
  // Only now, so that one call can start a task and finish its blocker in either order.
  const moved = changed.filter(({ id }) => edit.update?.some((update) => update.id === id && update.status));
  for (const task of moved) checkUnblocked(task, [...tasks.values()]);
  for (const task of changed) checkDependencies(task, tasks);
  return changed;
}

function checkOwner(task: Task, status: Task["status"], editor: string): void {
  const isClaim = status === "in_progress";
  if (task.owner && task.owner !== editor && (isClaim || editor !== MAIN))
    throw refusal(`task ${task.id} is claimed by ${task.owner}`);
  if (isClaim && task.status === "done" && editor !== MAIN) throw refusal(`task ${task.id} is already done`);
}

function checkUnblocked(task: Task, tasks: Task[]): void {
  const blockers = blockersOf(task, tasks);
  if ((task.status === "in_progress" || task.status === "done") && blockers.length > 0)
    throw refusal(`task ${task.id} is blocked by ${blockers.join(", ")}`);
}

function checkDependencies(task: Task, tasks: ReadonlyMap<number, Task>): void {
  // Iterating a set reaches what is added to it on the way.
  const reached = new Set(task.blocked_by);
  for (const id of reached) {
    const other = tasks.get(id);
    if (!other) throw refusal(`task ${task.id} cannot wait for ${id}, since there is no such task`);
    if (id === task.id) throw refusal(`task ${task.id} would wait for itself, in a cycle`);
    if (other.status !== "deleted") for (const next of other.blocked_by) reached.add(next);
  }
}

function refusal(why: string): Failure {
  return new Failure("refused", `Nothing changed: ${why}.`);
}
