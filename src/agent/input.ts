import type { QueuedInput } from "../protocol/records.ts";
import type { Inbox } from "./ledger/inbox.ts";
import type { Turn } from "./loop/turn.ts";

/** How one turn takes input: it opens with the oldest, whatever that asked for, and then takes only what steers. */
export function inputTaker(inbox: Inbox): (turn: Turn) => boolean {
  let opening = true;
  return (turn) => {
    const due = inbox.pending().filter((input, index) => input.delivery === "steer" || (opening && index === 0));
    for (const input of due) inbox.deliver(input, () => say(turn, input));
    if (opening && due.length === 0) resume(turn);
    opening = false;
    return due.length > 0;
  };
}

function say(turn: Turn, { id, text, author }: QueuedInput): void {
  const trace = turn.trace({ event: "input", inbox_id: id });
  turn.say(trace.id, { role: "user", content: text, author, inbox_id: id });
  turn.thread.sync("messages");
}

/** A request that failed is simply sent again. After anything else the model needs to hear that it may go on. */
function resume(turn: Turn): void {
  const last = turn.thread.history.at(-1);
  const awaitsReply = last?.role === "user" || (last?.role === "tool" && !last.synthetic);
  if (!awaitsReply) turn.note("resume", "The user asks you to continue.");
}
