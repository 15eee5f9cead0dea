// Reads a session that Pi recorded, as plain or gzipped JSON Lines.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

export type Call = { id: string; name: string; args: Record<string, unknown>; result: string };
export type Reply = { text: string; calls: Call[] };
export type Turn = { prompt: string; replies: Reply[] };

type Block = { type: string; text?: string; id: string; name: string; arguments: Call["args"] };
type Message = { role: string; content?: string | Block[]; toolCallId?: string };

export function readRecording(file: string): Turn[] {
  const bytes = readFileSync(file);
  const lines = String(file.endsWith(".gz") ? gunzipSync(bytes) : bytes).split("\n");
  const messages: Message[] = lines.flatMap((line) => (line.trim() && JSON.parse(line.trim()).message) || []);
  const results = new Map(messages.map((message) => [message.toolCallId, textOf(message)]));

  const turns: Turn[] = [];
  for (const message of messages) {
    if (message.role === "user") turns.push({ prompt: textOf(message) || ".", replies: [] });
    if (message.role !== "assistant") continue;
    const calls = blocksOf(message).flatMap(({ type, id, name, arguments: args }) => {
      const result = results.get(id);
      return type === "toolCall" && result !== undefined ? { id, name, args, result } : [];
    });
    turns.at(-1)?.replies.push({ text: textOf(message), calls });
  }
  if (turns.length === 0) throw new Error(`${file} holds no message of a Pi session.`);
  return turns;
}

function blocksOf({ content = [] }: Message): Block[] {
  return typeof content === "string" ? [] : content;
}

function textOf(message: Message): string {
  if (typeof message.content === "string") return message.content;
  return blocksOf(message)
    .flatMap(({ text }) => text ?? [])
    .join("\n");
}
