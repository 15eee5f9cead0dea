// A runtime decides which messages a request holds. Each one that Longhaul hands it starts with the ids of the records
// behind it, and the request is made from those records. So the ledger stays small, and what runtimes drop or garble
// (reasoning, images, a result that a crash kept from them) still reaches the model.
import { isDeepStrictEqual } from "node:util";
import { charsOf, type Entry, invented } from "../../agent/context/entry.ts";
import { entriesOf, type Step, stepsOf } from "../../agent/context/steps.ts";
import { type Compose, framePiece, messagesAfter, pieceOf, type View, type Wanted } from "../../agent/context/view.ts";
import type { CutCause, Frame, LeftOut, Message, Part } from "../../protocol/records.ts";
import type { ModelRequest } from "./proxy.ts";

/** Some messages of a request: as recorded, as sent, and as the budget counts them. */
type Block = { parts: Part[]; pieces: Buffer[]; chars: number };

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

/** Its result composes one request. What a mended attempt adds after `through`, such as a note, is sent too. */
export function createComposer(): (request: ModelRequest, through: string) => Compose {
  // Each request repeats most of the last, so a step is made into bytes once.
  const made = new Map<string, Block>();

  function blockFor(step: Step, wanted: Wanted): Block {
    const { frame, needsReasoning, refusesImages } = wanted;
    const block =
      made.get(step.lead.id) ?? blockOf(entriesOf(step, { model: frame.model, needsReasoning, refusesImages }), wanted);
    made.set(step.lead.id, block);
    return block;
  }

  return (request, through) => (previous, history, wanted) => {
    if (wanted.cause) made.clear();
    const blocks = [...chosenBy(request, history), ...stepsOf(messagesAfter(history, through))].map((chosen) =>
      "lead" in chosen ? blockFor(chosen, wanted) : blockOf([chosen], wanted),
    );
    const frame = frameFor(request, wanted.frame);
    const view: View = {
      frame,
      pieces: [framePiece(frame), ...blocks.flatMap(({ pieces }) => pieces)],
      chars: blocks.reduce((sum, { chars }) => sum + chars, 0),
      through: history.at(-1)?.id ?? "",
      budget: wanted.budget,
      room: wanted.budget,
    };
    const parts = blocks.flatMap((block) => block.parts);
    if (previous && extendsView(view, previous)) {
      const keep = previous.pieces.length - 1;
      return [view, { keep, add: parts.slice(keep) }];
    }
    const sameFrame = isDeepStrictEqual(previous?.frame, frame);
    const cause: CutCause = wanted.cause ?? (sameFrame ? "budget" : previous ? "frame" : "start");
    const cut = { cause, budget: view.budget, room: view.room, left_out: leftOut(history, parts) };
    return [view, { frame: sameFrame ? undefined : frame, cut, keep: 0, add: parts }];
  };
}

function blockOf(entries: Entry[], { loadImage }: Wanted): Block {
  const pieces = entries.map((entry) => pieceOf(entry, loadImage));
  return { parts: entries.map(({ part }) => part), pieces, chars: charsOf(entries) };
}

function extendsView({ pieces }: View, previous: View): boolean {
  return previous.pieces.every((piece, index) => pieces[index]?.equals(piece));
}

/** The model, its options and the tools are always the turn's, whatever the runtime asked for. */
function frameFor({ messages, tools }: ModelRequest, ours: Frame): Frame {
  const theirs = messages
    .filter(({ role }) => SYSTEM_ROLES.includes(role))
    .map(({ content }) => content.toWellFormed());
  if (tools.length === 0) return { ...ours, system: theirs.join("\n\n"), tools: [] };
  return { ...ours, system: [...theirs, ours.system].join("\n\n") };
}

/** The steps that the request names, and what the runtime wrote itself, such as a summary. */
function chosenBy({ messages }: ModelRequest, history: readonly Message[]): (Step | Entry)[] {
  const steps = new Map(stepsOf(history).map((step) => [step.lead.id, step]));
  // After a crash a runtime is told again what it may have missed. The model hears each thing once.
  const chosen = new Set<Step | Entry | undefined>();
  for (const { role, content } of messages) {
    // A result comes with the reply that asked for it, and could hold any text.
    if (role === "tool") continue;
    const ids = LABEL.exec(content)?.[1]?.split(" ");
    for (const id of ids ?? []) chosen.add(steps.get(id));
    if (!ids && role === "user") chosen.add(invented("old_steps", { role, content: content.toWellFormed() }));
  }
  return [...chosen].filter((one) => one !== undefined);
}

function leftOut(history: readonly Message[], parts: Part[]): LeftOut[] {
  const sent = new Set(parts.map((part) => (typeof part === "string" ? part : part.id)));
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
