import type { TurnEnd } from "../../../../protocol/index.ts";
import { startOf } from "../../../context/clip.ts";
import type { Deliveries, Delivery } from "../deliveries.ts";
import type { Port } from "../link.ts";
import type { HostItem } from "../recorder.ts";
import type { Codex } from "./client.ts";
import type { FileChange, Item, Message, Turn } from "./wire.ts";

const TURNS_READ = 30;
const OUTPUT_CHARS = 20_000;

/** The thread's latest turns, oldest first. */
export async function readHistory(codex: Codex, threadId: string): Promise<Turn[]> {
  const { data } = await codex.call("thread/turns/list", { threadId, limit: TURNS_READ, itemsView: "full" });
  return data.reverse();
}

/** Records whatever the session does not have of these turns. Only the one that is `running` stays open. */
export function recordTurns(port: Port, turns: Turn[], running?: Turn): void {
  for (const turn of turns) {
    for (const item of turn.items) recordItem(port, turn.id, item);
    if (hasEnded(turn)) port.recorder.end(turn.id, endOf(turn));
  }
  if (running) port.recorder.begin(running.id);
  else port.recorder.suspend();
}

export function recordItem({ recorder, deliveries }: Port, turn: string, item: Item): void {
  const neutral = hostItemOf(item, deliveries);
  if (neutral) recorder.record(turn, neutral);
}

function hostItemOf(item: Item, deliveries: Deliveries): HostItem | undefined {
  const { id } = item;
  switch (item.type) {
    case "userMessage":
      return { id, kind: "person", text: textOf(item.content), input: deliveries.byClaim(item.clientId ?? "") };
    case "agentMessage":
      return item.text ? { id, kind: "answer", text: item.text } : undefined;
    case "reasoning":
      return item.summary.length > 0 ? { id, kind: "thought", text: item.summary.join("\n\n") } : undefined;
    case "commandExecution":
      return callOf(item, "shell", { command: item.command }, item.aggregatedOutput ?? "");
    case "fileChange": {
      const path = item.changes.map((change) => change.path).join(", ");
      return callOf(item, "edit_file", { path }, wholeChange(item.changes));
    }
    case "mcpToolCall": {
      const output = item.error?.message ?? textOf(item.result?.content);
      return callOf(item, `mcp__${item.server}__${item.tool}`, item.arguments ?? {}, output);
    }
    default:
      return undefined;
  }
}

function callOf(
  { id, status }: Extract<Item, { status: string }>,
  name: string,
  input: object,
  output: string,
): HostItem {
  const result = { text: startOf(output, OUTPUT_CHARS), failed: status !== "completed" };
  return { id, kind: "call", name, input, result: status === "inProgress" ? undefined : result };
}

function textOf(parts: { text?: string }[] = []): string {
  return parts.flatMap(({ text }) => text ?? []).join("\n");
}

export function wholeChange(changes: FileChange[]): string {
  const heading = ({ path, kind }: FileChange): string =>
    `${kind.type} ${path}${kind.move_path ? ` -> ${kind.move_path}` : ""}`;
  return changes.map((change) => `${heading(change)}\n${change.diff}`).join("\n");
}

/** Seen from another process, a running turn reads as interrupted, but without an end. */
export function hasEnded({ completedAt }: Turn): boolean {
  return completedAt !== null;
}

export function endOf({ status, error }: Turn): TurnEnd {
  if (status === "failed") return { reason: "failed", failure: { code: "provider", message: error?.message ?? "" } };
  return { reason: status === "completed" ? "completed" : "stopped" };
}

export function messageTo(threadId: string, { text, claim = "" }: Delivery): Message {
  return { threadId, input: [{ type: "text", text }], clientUserMessageId: claim };
}

/** Codex echoes a message's id but would run it twice, so its history is what says whether it has one. */
export function turnThatTook(turns: Turn[], { claim }: Delivery): Turn | undefined {
  return turns.find(({ items }) => items.some((item) => item.type === "userMessage" && item.clientId === claim));
}

/** What an ended turn makes of the messages that it took. */
export function outcomeOf({ id: turn, status, items, error }: Turn): Pick<Delivery, "state" | "reply" | "turn"> {
  if (status === "failed") return { state: "failed", reply: error?.message, turn };
  const reply = items.findLast((item) => item.type === "agentMessage")?.text;
  return { state: status === "completed" ? "completed" : "interrupted", reply, turn };
}
