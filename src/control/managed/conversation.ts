// A runtime decides which messages a request holds. Each one that Longhaul hands it starts with the ids of the records
// behind it, and the request is made from those records. So the ledger stays small, and what runtimes drop or garble
// (reasoning, images, a result that a crash kept from them) still reaches the model.
import { isDeepStrictEqual } from "node:util";
import { charsOf, type Entry, invented } from "../../agent/context/entry.ts";
import { entriesOf, type Reader, type Step, stepsOf } from "../../agent/context/steps.ts";
import { type Compose, framePiece, messagesAfter, pieceOf } from "../../agent/context/view.ts";
import type { CutCause, Frame, LeftOut, Message } from "../../protocol/records.ts";
import type { ModelRequest } from "./proxy.ts";

const LABEL = /^\[records((?: m\d+)*)\]/;
const SYSTEM_ROLES = ["system", "developer"];

/** One message for the runtime. The label also keeps a leading slash from being read as a command. */
export function labelled(messages: readonly Message[]): string {
  const leads = messages.filter(({ role }) => role !== "tool");
  const label = `[${["records", ...leads.map(({ id }) => id)].join(" ")}]`;
  return [label, ...leads.map(({ content }) => content)].join("\n");
}

/** Whether the runtime asks for the conversation's next step, and not for a summary of it. */
export function asksForStep({ messages, tools }: ModelRequest): boolean {
  const last = messages.at(-1);
  return tools.length > 0 && (last?.role === "tool" || LABEL.test(last?.content ?? ""));
}

/** What a mended attempt adds after `through`, such as a note that the reply was cut off, is sent too. */
export function composerOf(request: ModelRequest, through: string): Compose {
  return (previous, history, wanted) => {
    const { budget, loadImage, needsReasoning, refusesImages } = wanted;
    const frame = frameFor(request, wanted.frame);
    const reader: Reader = { model: frame.model, needsReasoning, refusesImages };
    const steps = stepsOf(history);
    const added = stepsOf(messagesAfter(history, through)).flatMap((step) => entriesOf(step, reader));
    const entries = [...entriesIn(request, steps, reader), ...added];
    const pieces = [framePiece(frame), ...entries.map((entry) => pieceOf(entry, loadImage))];
    const view = { frame, pieces, chars: charsOf(entries), through: history.at(-1)?.id ?? "", budget, room: budget };
    const parts = entries.map(({ part }) => part);

    if (previous?.pieces.every((piece, index) => pieces[index]?.equals(piece))) {
      const keep = previous.pieces.length - 1;
      return [view, { keep, add: parts.slice(keep) }];
    }
    const sameFrame = isDeepStrictEqual(previous?.frame, frame);
    const cause: CutCause = wanted.cause ?? (sameFrame ? "budget" : previous ? "frame" : "start");
    const cut = { cause, budget, room: budget, left_out: leftOut(history, entries) };
    return [view, { frame: sameFrame ? undefined : frame, cut, keep: 0, add: parts }];
  };
}

/** The model, its options and the tools are always the turn's, whatever the runtime asked for. */
function frameFor({ messages, tools }: ModelRequest, ours: Frame): Frame {
  const theirs = messages
    .filter(({ role }) => SYSTEM_ROLES.includes(role))
    .map(({ content }) => content.toWellFormed());
  if (tools.length === 0) return { ...ours, system: theirs.join("\n\n"), tools: [] };
  return { ...ours, system: [...theirs, ours.system].join("\n\n") };
}

function entriesIn({ messages }: ModelRequest, steps: Step[], reader: Reader): Entry[] {
  const unused = new Map(steps.map((step) => [step.lead.id, step]));

  /** After a crash a runtime is told again what it may have missed. The model hears each thing once. */
  function take(id: string): Entry[] {
    const step = unused.get(id);
    unused.delete(id);
    return step ? entriesOf(step, reader) : [];
  }

  return messages.flatMap(({ role, content }) => {
    // A result comes with the reply that asked for it.
    if (role !== "user" && role !== "assistant") return [];
    const ids = LABEL.exec(content)?.[1];
    if (ids !== undefined) return ids.split(" ").flatMap(take);
    return role === "user" ? [invented("old_steps", { role, content: content.toWellFormed() })] : [];
  });
}

function leftOut(history: readonly Message[], entries: Entry[]): LeftOut[] {
  const sent = new Set(entries.map(({ part }) => (typeof part === "string" ? part : part.id)));
  const gaps: LeftOut[] = [];
  let gap: LeftOut | undefined;
  for (const { id } of history) {
    if (sent.has(id)) gap = undefined;
    else if (gap) gap.to = id;
    else {
      gap = { rule: "old_steps", from: id, to: id };
      gaps.push(gap);
    }
  }
  return gaps;
}
