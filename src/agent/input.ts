import { reportOf } from "../protocol/failure.ts";
import type { QueuedInput } from "../protocol/records.ts";
import type { Skill } from "../protocol/skills.ts";
import type { UndoNotice } from "./checkpoints/notice.ts";
import type { Inbox } from "./ledger/inbox.ts";
import type { Turn } from "./loop/turn.ts";
import { invokedSkill, skillBody } from "./skills/use.ts";

type AttachedSkill = { name: string; body: string };

/** The most that receipts add at once. The others wait for the next step. */
const RECEIPTS_CHARS = 24_000;

/** How one turn takes input: it opens with the oldest, whatever that asked for, and then takes only what steers. */
export function inputTaker(
  inbox: Inbox,
  skills: readonly Skill[],
  undoNotice?: UndoNotice,
): (turn: Turn) => Promise<boolean> {
  let opening = true;
  return async (turn) => {
    if (opening && undoNotice) tellOfUndo(turn, undoNotice);
    let delivered = false;
    for (const input of dueInputs(inbox.pending(), opening)) {
      const skill = await skillFor(turn, input, skills);
      if (inbox.deliver(input, () => say(turn, input, skill))) delivered = true;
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

/** A skill that cannot be read must not hold the message up. */
async function skillFor(
  turn: Turn,
  { text, author }: QueuedInput,
  skills: readonly Skill[],
): Promise<AttachedSkill | undefined> {
  const skill = author === "person" ? invokedSkill(text, skills) : undefined;
  try {
    return skill && { name: skill.name, body: await skillBody(skill, turn.config) };
  } catch (error) {
    turn.thread.emit({ type: "warning", message: reportOf(error).message });
    return undefined;
  }
}

function say(turn: Turn, input: QueuedInput, skill?: AttachedSkill): void {
  const { id, text, author, origin, images, subagent_id } = input;
  const trace = turn.trace({ event: "input", inbox_id: id });
  turn.say(trace.id, { role: "user", content: text, author, origin, inbox_id: id, skill, images, subagent_id });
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
