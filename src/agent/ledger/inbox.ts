import type { SessionEvent } from "../../protocol/events.ts";
import type { InboxChange, Input, Message, QueuedInput, Stamp } from "../../protocol/records.ts";
import { wholeRecords } from "../../system/jsonl.ts";
import { openLedger, readLedger } from "./ledger.ts";

/** The one ordered, durable queue of all input to a session. */
export type Inbox = {
  pending(): QueuedInput[];
  enqueue(input: Input): QueuedInput;
  /** False if it was too late. */
  cancel(id: string): boolean;
  /** `say` must durably write a message that carries the input's id. False if it was cancelled meanwhile. */
  deliver(input: QueuedInput, say: () => void): boolean;
  close(): void;
};

/** The inputs that have been neither delivered nor cancelled, oldest first. */
export function readPending(folder: string): Map<string, QueuedInput> {
  const pending = new Map<string, QueuedInput>();
  for (const record of wholeRecords(readLedger(folder, "inbox"))) advancePending(pending, record);
  return pending;
}

function advancePending(pending: Map<string, QueuedInput>, record: Stamp & InboxChange): void {
  if (record.op === "enqueue") pending.set(record.id, record);
  else if (record.op !== "claim") pending.delete(record.input_id);
}

export function openInbox(folder: string, history: readonly Message[], emit: (event: SessionEvent) => void): Inbox {
  const pending = readPending(folder);
  const ledger = openLedger(folder, "inbox");

  function change<Change extends InboxChange>(body: Change): Stamp & Change {
    const record = ledger.append(body);
    if (record.op === "enqueue" || record.op === "cancel") ledger.sync();
    advancePending(pending, record);
    emit({ type: "inbox", record });
    return record;
  }

  // A crash can fall between the message and `consumed`. The message is the proof of delivery.
  for (const message of history) {
    if (message.role === "user" && message.inbox_id && pending.has(message.inbox_id)) {
      change({ op: "consumed", input_id: message.inbox_id });
    }
  }

  return {
    pending: () => [...pending.values()],
    enqueue: (input) => change({ op: "enqueue", ...input }),
    cancel(id) {
      if (!pending.has(id)) return false;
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
