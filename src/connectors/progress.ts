import { goalOf } from "../goals/index.ts";
import { type EvidenceView, t } from "../protocol/index.ts";
import { sha256 } from "../system/index.ts";
import { type Context, say } from "./context.ts";

const DONE = { verified: "lark.todo_verified", reviewed: "lark.todo_reviewed" } as const;

/** Tells the chats of a goal what was completed. Best effort: one try, and no readback. */
export async function postProgress(context: Context, evidence: EvidenceView): Promise<void> {
  const { store, goals, connectorOf } = context;
  if (evidence.standing !== "verified" && evidence.standing !== "reviewed") return;
  const { counts, finished } = goalOf(goals.store, evidence.goal);
  const todo = goals.store.todos.first("goal = ? AND id = ?", evidence.goal, evidence.todo ?? "");
  const lines = [
    ...(todo ? [t(DONE[evidence.standing], { text: todo.text })] : []),
    finished ? t("lark.finished") : t("lark.progress", { done: counts.done, total: counts.todos }),
  ];
  const text = lines.map((line) => say(context, line)).join("\n");
  for (const connection of store.connections.all("goal = ?", evidence.goal)) {
    if (!connection.policy.progress || (evidence.agent ?? connection.agent) !== connection.agent) continue;
    const key = sha256(`${connection.id} ${evidence.id}`).slice(0, 32);
    const id = await connectorOf(connection).notices?.post(key, text);
    if (id) store.sent.put({ id });
  }
}
