import type { QueuedInput, Skill } from "../protocol/index.ts";
import { causeOf, IMAGE_LIMITS, isBackground, worded } from "../protocol/index.ts";
import type { UndoNotice } from "../workspace/index.ts";
import { imagesToSend } from "./attachments.ts";
import { datesTold, today } from "./date.ts";
import { savedImage, saveImage } from "./ledger/images.ts";
import type { Inbox } from "./ledger/inbox.ts";
import type { Turn } from "./loop/turn.ts";
import { attachedBody, invokedSkill } from "./skills/use.ts";

type AttachedSkill = { name: string; body: string };

/** The most that receipts add at once. The others wait for the next step. */
const RECEIPTS_CHARS = 24_000;

// Said in the conversation, so that the system prompt stays the same and the service's cache keeps hitting.
const PLAN_MODE =
  "This turn, and only this turn, is in plan mode. Investigate with tools that only read: changes and programs are refused. Ask what only the user can decide. End with a short, concrete plan: what you would change, where, and how you would check it. The user will accept it or reply.";
const PLAN_MODE_OVER = "Plan mode is over. You may now make changes.";

/**
 * Returns a turn's `takeInput`. Steering input is taken at every step. A queued message opens a turn of its own, so
 * it waits while there is steering, or while the turn `resumes` unfinished work. `firstDate` is the one in the system prompt.
 */
export function inputTaker(
  inbox: Inbox,
  skills: readonly Skill[],
  firstDate: string,
  { undoNotice, resumes }: { undoNotice?: UndoNotice; resumes: boolean },
): (turn: Turn) => Promise<boolean> {
  let opening = true;
  let toldToPlan = false;
  let dates: string[] | undefined;
  return async (turn) => {
    dates ??= datesTold(turn.thread.history);
    if (opening && undoNotice) tellOfUndo(turn, undoNotice);
    const due = dueInputs(inbox.pending(), opening && !resumes);
    const goesOn = opening || due.length > 0 || turn.thread.history.at(-1)?.role !== "assistant";
    if (goesOn && toldToPlan !== (turn.gate.mode() === "plan")) {
      toldToPlan = !toldToPlan;
      turn.note("mode", toldToPlan ? PLAN_MODE : PLAN_MODE_OVER);
    }
    const date = today();
    if (goesOn && dates.length > 0 && date !== dates.at(-1)) {
      dates.push(date);
      tellDate(turn, date);
    }
    // A notice does not tell the model what to do next, and neither does a receipt when it was cut off.
    const directs = (input: QueuedInput): boolean => (resumes ? isInstruction(input) : !input.quiet);
    if (opening && !due.some(directs)) resume(turn);
    let delivered = false;
    for (const input of due) {
      const skill = await skillFor(turn, input, skills);
      const sent = input.images ? await withImagesScaled(turn, input) : input;
      const first = dates.length === 0 ? firstDate : undefined;
      if (!inbox.deliver(input, () => say(turn, sent, { skill, date: first }))) continue;
      delivered = true;
      if (first) dates.push(first);
    }
    if (opening && !delivered) resume(turn);
    opening = false;
    return delivered;
  };
}

function isInstruction({ author, quiet }: QueuedInput): boolean {
  return author !== "subagent" && !quiet;
}

function dueInputs(pending: readonly QueuedInput[], takesQueued: boolean): QueuedInput[] {
  const isSteered = pending.some((input) => isInstruction(input) && input.delivery === "steer");
  const opener = takesQueued && !isSteered ? pending.find((input) => !input.quiet) : undefined;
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
    return skill && { name: skill.name, body: await attachedBody(skill, text, turn.config) };
  } catch (error) {
    turn.thread.emit({ type: "warning", ...worded(causeOf(error)) });
    return undefined;
  }
}

/** `send` queues a large photo as it is, since scaling takes time. One that is damaged must not hold the message up. */
async function withImagesScaled({ thread }: Turn, input: QueuedInput): Promise<QueuedInput> {
  const images: string[] = [];
  let { text } = input;
  for (const name of input.images ?? []) {
    const bytes = savedImage(thread.folder, name);
    if (!bytes || bytes.length <= IMAGE_LIMITS.bytes) {
      images.push(name);
      continue;
    }
    try {
      images.push(...(await imagesToSend(bytes)).map((scaled) => saveImage(thread.folder, scaled)));
    } catch (error) {
      thread.emit({ type: "warning", ...worded(causeOf(error)) });
      text += "\n[An attached image could not be read.]";
    }
  }
  return { ...input, text, images: images.length > 0 ? images : undefined };
}

function say(turn: Turn, input: QueuedInput, added: { skill?: AttachedSkill; date?: string }): void {
  const { id, text, author, origin, images, subagent_id, job } = input;
  if (input.accepts_plan) turn.gate.allowTurn();
  const trace = turn.trace({ event: "input", inbox_id: id });
  turn.say(trace.id, { role: "user", content: text, author, origin, inbox_id: id, ...added, images, subagent_id, job });
  turn.thread.sync("messages");
}

function tellDate(turn: Turn, date: string): void {
  const content = `[Longhaul] Today is now ${date}.`;
  const { id } = turn.trace({ event: "note", cause: "date" });
  turn.say(id, { role: "user", author: "longhaul", cause: "date", content, date });
}

function tellOfUndo(turn: Turn, notice: UndoNotice): void {
  turn.note("undo", notice.text);
  turn.thread.sync("messages");
  notice.markTold();
}

/** A request that failed is simply sent again. After anything else the model needs to hear that it may go on. */
function resume(turn: Turn): void {
  const last = turn.thread.history.findLast((message) => !isBackground(message));
  const awaitsReply = last?.role === "user" || (last?.role === "tool" && !last.synthetic);
  if (!awaitsReply) turn.note("resume", "The user asks you to continue.");
}
