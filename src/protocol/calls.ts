import type { ToolCall } from "./chat.ts";

/** The arguments that best say what a call is about, most telling first. */
const TELLING = ["command", "pattern", "query", "url", "question", "task", "path", "name", "id"];

/** What a call is about, for a row that sums it up. */
export function targetOf(call: ToolCall): string {
  const args: Record<string, unknown> = JSON.parse(call.function.arguments);
  const values = [...TELLING.map((name) => args[name]), ...Object.values(args)];
  return values.find((value) => typeof value === "string") ?? "";
}
