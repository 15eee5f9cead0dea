import type { TodoView } from "../../../protocol/goals.ts";

export const LANES = ["needsYou", "working", "queued", "verified"] as const;
export type Lane = (typeof LANES)[number];

/** Work that is only reported still waits for its check, so it is never among the verified. */
const LANE_OF: Record<TodoView["status"], Lane> = {
  blocked: "needsYou",
  review: "needsYou",
  running: "working",
  reported: "working",
  open: "queued",
  scheduled: "queued",
  done: "verified",
};

export function todosIn(lane: Lane, todos: TodoView[]): TodoView[] {
  const own = todos.filter(({ status }) => LANE_OF[status] === lane);
  if (lane === "verified") return own.reverse();
  return own.sort((a, b) => Number(b.status === "running") - Number(a.status === "running") || a.priority - b.priority);
}
