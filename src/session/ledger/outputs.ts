import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Message } from "../../protocol/index.ts";
import { callsOf } from "../../protocol/index.ts";

/** Keeps the whole of a result that is too long for its message. */
export function saveOutput(folder: string, messageId: string, text: string): void {
  mkdirSync(join(folder, "outputs"), { recursive: true });
  writeFileSync(outputPath(folder, messageId), text, { mode: 0o600 });
}

/** Everything that a message said, with the arguments of its calls and the part of its output that was clipped. */
export function wholeText(folder: string, message: Message): string {
  if (message.role === "assistant") {
    const calls = callsOf(message).map((call) => `${call.name} ${call.arguments}`);
    return [message.content, ...calls].filter(Boolean).join("\n");
  }
  if (message.role === "user" || !message.clipped) return message.content;
  const path = outputPath(folder, message.id);
  return existsSync(path) ? readFileSync(path, "utf8") : message.content;
}

function outputPath(folder: string, messageId: string): string {
  return join(folder, "outputs", `${messageId}.txt`);
}
