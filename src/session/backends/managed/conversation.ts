// A runtime decides which messages a request holds. Each one that Longhaul hands it starts with the ids of the records
// behind it, and the request is made from those records. So the ledger stays small, and what runtimes drop or garble
// (reasoning, images, a result that a crash kept from them) still reaches the model.
import { isDeepStrictEqual } from "node:util";
import type { Piece, ServedRequest } from "../../../model/index.ts";
import type { CutCause, Frame, LeftOut, Message, Part } from "../../../protocol/index.ts";
import { charsOf, type Entry, invented } from "../../context/entry.ts";
import { entriesOf, type Step, stepsOf } from "../../context/steps.ts";
import {
  type Compose,
  framePiece,
  messagesAfter,
  piecesOf,
  type View,
  voidedByCut,
  type Wanted,
} from "../../context/view.ts";

/** Some messages of a request: as recorded, as sent, and as the budget counts them. */
type Encoded = { parts: Part[]; pieces: Piece[]; chars: number };

const LABEL = /^\[records((?: m\d+)*)\]/;
/** Pi asks for a summary with no tools, and dsh with these words. */
const DSH_SUMMARY = "You are now acting as a compaction engine";

/** One message for the runtime. The label also keeps a leading slash from being read as a command. */
export function labelled(messages: readonly Message[]): string {
  const leads = messages.filter(({ role }) => role !== "tool");
  const label = `[${["records", ...leads.map(({ id }) => id)].join(" ")}]`;
  // What the person says during a turn reaches the runtime with the next reply, and its summary must tell the two apart.
  const isMixed = leads.some(({ role }) => role === "assistant");
  return [label, ...leads.map(({ role, content }) => (isMixed ? `${role}: ${content}` : content))].join("\n");
}

/** Whether the runtime asks for the conversation's next step, and not for a summary of it. */
export function asksForStep({ messages, tools }: ServedRequest): boolean {
  const last = messages.at(-1);
  return tools.length > 0 && !(last?.role === "user" && last.text.startsWith(DSH_SUMMARY));
}

/**
 * Returns a function that composes one request. What the runtime has not been told, which is all after `through`, is
 * sent too. `mask` takes secrets out of what the runtime wrote itself.
 */
export function createComposer(
  frameFor: (request: ServedRequest, ours: Frame) => Frame,
  mask: (text: string) => string,
): (request: ServedRequest, through: string) => Compose {
  // Each request repeats most of the last, so a step is made into bytes once.
  const made = new Map<string, Encoded>();

  function encodedStep(step: Step, wanted: Wanted, voidThrough?: string): Encoded {
    const key = `${step.lead.id} ${voidThrough}`;
    const encoded =
      made.get(key) ?? encode(entriesOf(step, { ...wanted, model: wanted.frame.model, voidThrough }), wanted);
    made.set(key, encoded);
    return encoded;
  }

  return (request, through) => (previous, history, wanted) => {
    if (wanted.cause) made.clear();
    const chosen = [...chosenBy(request, history, mask), ...stepsOf(messagesAfter(history, through))];
    const frame = frameFor(request, wanted.frame);

    function compose(voidThrough: string | undefined): [View, Part[]] {
      const all = chosen.map((one) => ("lead" in one ? encodedStep(one, wanted, voidThrough) : encode([one], wanted)));
      const view = {
        frame,
        pieces: [
          (previous?.frame === frame && previous.pieces[0]) || framePiece(frame),
          ...all.flatMap(({ pieces }) => pieces),
        ],
        chars: all.reduce((sum, { chars }) => sum + chars, 0),
        through: history.at(-1)?.id ?? "",
        budget: wanted.budget,
        room: wanted.budget,
        voidThrough,
      };
      return [view, all.flatMap(({ parts }) => parts)];
    }

    if (previous && wanted.cause !== "repair") {
      const [view, parts] = compose(previous.voidThrough);
      const keep = previous.pieces.length - 1;
      if (extendsView(view, previous)) return [view, { keep, add: parts.slice(keep) }];
    }
    made.clear();
    const [view, parts] = compose(voidedByCut(previous, history, wanted));
    const { budget, room, voidThrough } = view;
    const sameFrame = isDeepStrictEqual(previous?.frame, frame);
    const cause: CutCause = wanted.cause ?? (sameFrame ? "budget" : previous ? "frame" : "start");
    const cut = { cause, budget, room, left_out: leftOut(history, parts), void_through: voidThrough };
    return [view, { frame: sameFrame ? undefined : frame, cut, keep: 0, add: parts }];
  };
}

function encode(entries: Entry[], { frame, loadImage }: Wanted): Encoded {
  const pieces = piecesOf(frame, entries, loadImage);
  return { parts: entries.map(({ part }) => part), pieces, chars: charsOf(entries) };
}

function extendsView({ pieces }: View, previous: View): boolean {
  return previous.pieces.every(
    ({ bytes }, index) => pieces[index]?.bytes === bytes || pieces[index]?.bytes.equals(bytes),
  );
}

/** The steps that the request names, and what the runtime wrote itself, such as a summary. */
function chosenBy(
  { messages }: ServedRequest,
  history: readonly Message[],
  mask: (text: string) => string,
): (Step | Entry)[] {
  const steps = new Map(stepsOf(history).map((step) => [step.lead.id, step]));
  // After a crash a runtime is told again what it may have missed. The model hears each thing once.
  const chosen = new Set<Step | Entry | undefined>();
  for (const { role, text } of messages) {
    // A result comes with the reply that asked for it, and could hold any text.
    if (role === "tool") continue;
    const ids = LABEL.exec(text)?.[1]?.split(" ");
    for (const id of ids ?? []) chosen.add(steps.get(id));
    if (!ids && role === "user") chosen.add(invented("old_steps", { role, content: mask(text.toWellFormed()) }));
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
