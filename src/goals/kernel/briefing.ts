import { startOf } from "../../session/index.ts";
import { hasObserved } from "../observed.ts";
import type { Goal, Todo } from "./records.ts";
import type { Store } from "./store.ts";

// What an attempt is told of the rest of its goal. Each part is a few look-ups in an index, however long the goal.

const TODOS_OF_A_STATUS = 12;
const ATTEMPTS_RECALLED = 8;

const STATUSES = {
  done: "done",
  reported: "done, not yet checked",
  review: "waits for the user",
  blocked: "waits for the user",
  open: "to do",
};

function inShort(text: string, most: number): string {
  return startOf(text.replace(/\s+/g, " ").trim(), most);
}

/** The other todos: the latest that are done, and the next to do. Empty if there are none. */
export function boardFor(store: Store, { id: goal, counts }: Goal, own: Todo): string {
  const shown = Object.entries(STATUSES).flatMap(([status, label]) => {
    const order = status === "open" ? "waiting, priority, position" : "waiting DESC, priority DESC, position DESC";
    const where = `goal = ? AND status = ? AND +id != ? ORDER BY ${order} LIMIT ${TODOS_OF_A_STATUS}`;
    return store.todos.all(where, goal, status, own.id).map((todo) => ({ ...todo, label }));
  });
  if (shown.length === 0) return "";
  const lines = shown
    .sort((a, b) => a.position - b.position)
    .map(({ id, label, text }) => `- ${id} (${label}) ${inShort(text, 160)}`);
  const more = counts.todos - 1 - shown.length;
  return [`\nThe other todos, which are not yours now:`, ...lines, ...(more > 0 ? [`- and ${more} more`] : [])].join(
    "\n",
  );
}

/** What the latest attempts came to, and what their agents said. Empty if there are none. */
export function lessonsFor(store: Store, goal: string): string {
  // Such a report may quote a window on the desktop, which only that agent's model may see.
  const isPrivate = hasObserved(store, goal);
  const lines = store.evidence
    .all(`goal = ? ORDER BY id DESC LIMIT ${ATTEMPTS_RECALLED}`, goal)
    .filter(({ attempt }) => attempt !== undefined)
    .reverse()
    .map(({ attempt, todo, outcome, key = "" }) => {
      const report = isPrivate ? undefined : store.attempts.first("key = ?", key)?.result?.report;
      const said = report ? ` Its agent said: ${JSON.stringify(inShort(report, 500))}` : "";
      return `- Attempt ${attempt}, at ${todo}: ${outcome.replaceAll("_", " ")}.${said}`;
    });
  return lines.length > 0 ? ["\nWhat earlier attempts learned:", ...lines].join("\n") : "";
}
