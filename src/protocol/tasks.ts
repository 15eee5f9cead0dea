/** An item on a session's own checklist. `owner` holds it while it is in progress: "main", or a subagent's id. */
export type Task = {
  id: number;
  text: string;
  status: "pending" | "in_progress" | "done" | "deleted";
  blocked_by: number[];
  owner?: string;
};

export function isOpen(task: Task): boolean {
  return task.status === "pending" || task.status === "in_progress";
}

/** The tasks that this one still waits for. */
export function blockersOf(task: Task, tasks: readonly Task[]): number[] {
  return task.blocked_by.filter((id) => tasks.some((other) => other.id === id && isOpen(other)));
}
