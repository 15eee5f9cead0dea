import { goalOf } from "../goals/index.ts";
import type { EvidenceView } from "../protocol/index.ts";
import { sha256 } from "../system/index.ts";
import type { Context } from "./context.ts";

/** Tells the chats of a goal what was completed. Best effort: one try, and no readback. */
export async function postProgress({ store, goals, connectorOf }: Context, evidence: EvidenceView): Promise<void> {
  if (evidence.standing !== "verified" && evidence.standing !== "reviewed") return;
  const { counts, finished } = goalOf(goals.store, evidence.goal);
  const todo = goals.store.todos.first("goal = ? AND id = ?", evidence.goal, evidence.todo ?? "");
  const lines = [
    todo && `Done (${evidence.standing}): ${todo.text}`,
    finished ? "The goal is finished." : `${counts.done} of ${counts.todos} todos are done.`,
  ];
  for (const connection of store.connections.all("goal = ?", evidence.goal)) {
    if (!connection.policy.progress || (evidence.agent ?? connection.agent) !== connection.agent) continue;
    const key = sha256(`${connection.id} ${evidence.id}`).slice(0, 32);
    const id = await connectorOf(connection).notices?.post(key, lines.filter(Boolean).join("\n"));
    if (id) store.sent.put({ id });
  }
}
