import { startOf } from "../../../agent/context/clip.ts";
import type { AttachedItem } from "../../../protocol/attached.ts";
import type { Port } from "../link.ts";
import type { Queue } from "../queue.ts";
import type { Entry } from "../store.ts";
import type { Codex } from "./client.ts";
import type { FileChange, Item, Message, Turn } from "./wire.ts";

const TURNS_READ = 30;
const OUTPUT_CHARS = 20_000;
const CALL_STATES = { inProgress: "running", completed: "done", failed: "failed", declined: "failed" } as const;

/** Shows the thread's latest turns, and gives them, oldest first. */
export async function readHistory(codex: Codex, threadId: string, port: Port): Promise<Turn[]> {
  const { data } = await codex.call("thread/turns/list", { threadId, limit: TURNS_READ, itemsView: "full" });
  const turns = data.reverse();
  const items = turns.flatMap((turn) => [...turn.items.flatMap((item) => rowsOf(item, port.queue)), ...endOf(turn)]);
  port.show({ type: "attached_items", items });
  return turns;
}

export function rowsOf(item: Item, queue: Queue, open = false): AttachedItem[] {
  const { id } = item;
  switch (item.type) {
    case "userMessage":
      return [{ id, kind: "person", text: textOf(item.content), origin: queue.byClaim(item.clientId ?? "")?.origin }];
    case "agentMessage":
      return [{ id, kind: "answer", text: item.text, open }];
    case "reasoning":
      return item.summary.length > 0 ? [{ id, kind: "thought", text: item.summary.join("\n\n") }] : [];
    case "commandExecution":
      return [callRow(item, "command", item.command, item.aggregatedOutput ?? "")];
    case "fileChange":
      return [callRow(item, "change", item.changes.map(({ path }) => path).join(", "), wholeChange(item.changes))];
    case "mcpToolCall":
      return [
        callRow(item, "other", `${item.server} ${item.tool}`, item.error?.message ?? textOf(item.result?.content)),
      ];
    default:
      return [];
  }
}

type CallItem = Extract<Item, { status: string }>;

function callRow(item: CallItem, tool: "command" | "change" | "other", text: string, output: string): AttachedItem {
  return {
    id: item.id,
    kind: "call",
    tool,
    text,
    state: CALL_STATES[item.status],
    output: startOf(output, OUTPUT_CHARS),
  };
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

export function endOf(turn: Turn): AttachedItem[] {
  if (!hasEnded(turn) || (turn.status !== "interrupted" && turn.status !== "failed")) return [];
  return [{ id: turn.id, kind: "end", reason: turn.status, text: turn.error?.message ?? "" }];
}

export function messageTo(threadId: string, { text, claim = "" }: Entry): Message {
  return { threadId, input: [{ type: "text", text }], clientUserMessageId: claim };
}

/** Codex echoes a message's id but would run it twice, so its history is what says whether it has one. */
export function turnThatTook(turns: Turn[], { claim }: Entry): Turn | undefined {
  return turns.find(({ items }) => items.some((item) => item.type === "userMessage" && item.clientId === claim));
}

/** What an ended turn makes of the messages that it took. */
export function outcomeOf({ status, items, error }: Turn): Pick<Entry, "state" | "reply"> {
  if (status === "failed") return { state: "failed", reply: error?.message };
  const reply = items.findLast((item) => item.type === "agentMessage")?.text;
  return { state: status === "completed" ? "completed" : "interrupted", reply };
}
