import type { QueuedInput } from "../protocol/records.ts";
import type { UndoNotice } from "./checkpoints/notice.ts";
import type { Inbox } from "./ledger/inbox.ts";
import type { Turn } from "./loop/turn.ts";

/** The most that receipts add at once. The others wait for the next step. */
const RECEIPTS_CHARS = 24_000;

/** How one turn takes input: it opens with the oldest, whatever that asked for, and then takes only what steers. */
export function inputTaker(inbox: Inbox, undoNotice?: UndoNotice): (turn: Turn) => Promise<boolean> {
  let opening = true;
  return async (turn) => {
    if (opening && undoNotice) tellOfUndo(turn, undoNotice);
    let delivered = false;
    for (const input of dueInputs(inbox.pending(), opening)) {
      if (inbox.deliver(input, () => say(turn, input))) delivered = true;
    }
    if (opening && !delivered) resume(turn);
    opening = false;
    return delivered;
  };
}

function dueInputs(pending: readonly QueuedInput[], opening: boolean): QueuedInput[] {
  const opener = opening ? pending.find((input) => !input.quiet) : undefined;
  let receiptChars = 0;
  return pending.filter((input) => {
    if (input.author !== "subagent") return input.delivery === "steer" || input === opener;
    receiptChars += input.text.length;
    return receiptChars <= RECEIPTS_CHARS;
  });
}

function say(turn: Turn, { id, text, author, images, subagent_id }: QueuedInput): void {
  const trace = turn.trace({ event: "input", inbox_id: id });
  turn.say(trace.id, { role: "user", content: text, author, inbox_id: id, images, subagent_id });
  turn.thread.sync("messages");
}

function tellOfUndo(turn: Turn, notice: UndoNotice): void {
  turn.note("undo", notice.text);
  turn.thread.sync("messages");
  notice.markTold();
}

/** A request that failed is simply sent again. After anything else the model needs to hear that it may go on. */
function resume(turn: Turn): void {
  const last = turn.thread.history.at(-1);
  const awaitsReply = last?.role === "user" || (last?.role === "tool" && !last.synthetic);
  if (!awaitsReply) turn.note("resume", "The user asks you to continue.");
}
