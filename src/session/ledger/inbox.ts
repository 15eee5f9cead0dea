import type { SessionEvent } from "../../protocol/index.ts";
import {
  type HostStatus,
  type InboxChange,
  type Input,
  type Message,
  type QueuedInput,
  type Stamp,
  UNANSWERED,
} from "../../protocol/index.ts";
import { wholeRecords } from "../../system/index.ts";
import { openLedger, readLedger } from "./ledger.ts";

/** The one ordered, durable queue of all input to a session. */
export type Inbox = {
  pending(): QueuedInput[];
  enqueue(input: Input): QueuedInput;
  /** False if it was too late. */
  cancel(id: string): boolean;
  /** `say` must durably write a message that carries the input's id. False if it was cancelled meanwhile. */
  deliver(input: QueuedInput, say: () => void): boolean;
  /** Records what an attached host has made of an input. */
  setStatus(id: string, status: HostStatus): void;
  close(): void;
};

/** The inputs that have been neither delivered nor cancelled, oldest first. */
export function readPending(folder: string): Map<string, QueuedInput> {
  const pending = new Map<string, QueuedInput>();
  for (const record of wholeRecords(readLedger(folder, "inbox"))) advancePending(pending, record);
  return pending;
}

export function advancePending(pending: Map<string, QueuedInput>, record: Stamp & InboxChange): void {
  const input = record.op === "enqueue" ? record : pending.get(record.input_id);
  if (!input || record.op === "claim") return;
  if (record.op === "enqueue") pending.set(input.id, input);
  else if (record.op !== "status" || !UNANSWERED.includes(record.status.state)) pending.delete(input.id);
  else pending.set(input.id, { ...input, status: record.status });
}

export function openInbox(folder: string, history: readonly Message[], emit: (event: SessionEvent) => void): Inbox {
  const pending = readPending(folder);
  const ledger = openLedger(folder, "inbox");

  function change<Change extends InboxChange>(body: Change): Stamp & Change {
    const record = ledger.append(body);
    if (record.op !== "claim" && record.op !== "consumed") ledger.sync();
    advancePending(pending, record);
    emit({ type: "inbox", record });
    return record;
  }

  // A crash can fall between the message and `consumed`. The message is the proof of delivery.
  for (const message of history) {
    const input = message.role === "user" ? pending.get(message.inbox_id ?? "") : undefined;
    if (input && !input.status) change({ op: "consumed", input_id: input.id });
  }

  return {
    pending: () => [...pending.values()],
    enqueue: (input) => change({ op: "enqueue", ...input }),
    setStatus: (input_id, status) => void change({ op: "status", input_id, status }),
    cancel(id) {
      const state = pending.get(id)?.status?.state;
      if (!pending.has(id) || state === "running" || state === "lost") return false;
      change({ op: "cancel", input_id: id });
      return true;
    },
    deliver({ id }, say) {
      if (!pending.has(id)) return false;
      change({ op: "claim", input_id: id });
      say();
      // It is delivered, even if a full disk refuses the next record.
      pending.delete(id);
      change({ op: "consumed", input_id: id });
      return true;
    },
    close: ledger.close,
  };
}
