import { isDeepStrictEqual } from "node:util";
import type { Image, Piece } from "../../model/index.ts";
import { encodeFrame, encodeMessages, wireOf, withSignedCall } from "../../model/index.ts";
import type { CutCause, Frame, Message, Part, RequestDelta } from "../../protocol/index.ts";
import { hasWireState, lineOf, modelMessageOf, toolOf } from "../../protocol/index.ts";
import { sha256 } from "../../system/index.ts";
import type { Cut } from "./cut.ts";
import { cutHistory } from "./cut.ts";
import type { Entry } from "./entry.ts";
import { charsOf, invented } from "./entry.ts";
import { isGap } from "./forget.ts";
import { fittedBudget, hasTooManyImages } from "./size.ts";
import type { Reader } from "./steps.ts";
import { entriesOf, stepsOf } from "./steps.ts";
import { isCutNear, warnedIn, withWarning } from "./warning.ts";

/** What one request holds. Between cuts each view extends the last, byte for byte, so the service's cache hits. */
export type View = {
  frame: Frame;
  /** The frame, then one for each message. */
  pieces: readonly Piece[];
  chars: number;
  through: string;
  budget: number;
  room: number;
  /** The last reply whose signed or encrypted reasoning is never sent again. */
  voidThrough?: string;
  /** The results that carried a warning of a cut: of earlier cuts, and of the next one. */
  warned?: { earlier: string[]; next?: string };
};

/** Gives nothing if the file is lost. */
export type LoadImage = (name: string) => Image | undefined;

export type Wanted = {
  frame: Frame;
  budget: number;
  /** For the whole request. It lowers the budget for text that takes many tokens. */
  maxTokens?: number;
  /** The most that one result can add. */
  resultChars?: number;
  workdir?: string;
  needsReasoning?: boolean;
  refusesImages?: boolean;
  refusesReasoning?: boolean;
  pinned?(): string | undefined;
  loadImage: LoadImage;
  /** Forces a cut. */
  cause?: "overflow" | "repair";
};

/** Decides what the next request holds. */
export type Compose = typeof nextView;

type Change = Pick<RequestDelta, "frame" | "cut" | "keep" | "add">;

/** A request, how it differs from the previous one and, after a cut for its size, the history that later ones need. */
type Next = [view: View, change: Change, needed?: Message[]];

/** The findings for so many cuts are kept before other prose. */
const KEPT_WARNINGS = 12;

const toolHashes = new WeakMap<Frame, string>();

export function nextView(previous: View | undefined, history: readonly Message[], wanted: Wanted): Next {
  if (!previous || !isDeepStrictEqual(previous.frame, wanted.frame)) {
    const [view, change] = afresh(previous, history, wanted, wanted.cause ?? (previous ? "frame" : "start"));
    return [view, { frame: wanted.frame, ...change }];
  }
  if (wanted.cause) return afresh(previous, history, wanted, wanted.cause);

  const added = uncut(messagesAfter(history, previous.through), readerOf(wanted));
  const [view, add] = extended(previous, added, history, wanted);
  if (added.some(({ sent }) => sent.images) && hasTooManyImages(view.pieces))
    return afresh(previous, history, wanted, "images");
  if (added.length > 0 && view.chars > view.room)
    return afresh(previous, history, { ...wanted, budget: view.budget }, "budget");
  return [view, { keep: previous.pieces.length - 1, add }];
}

/** A request that does not extend the previous one. It is cut, unless its `cause` was not its size and all of it fits. */
function afresh(previous: View | undefined, history: readonly Message[], wanted: Wanted, cause: CutCause): Next {
  const { frame, budget, workdir } = wanted;
  const voidThrough = voidedByCut(previous, history, wanted);
  const reader = { ...readerOf(wanted), voidThrough };
  const { earlier = [], next } = previous?.warned ?? {};
  const warned = (next ? [...earlier, next] : earlier).slice(-KEPT_WARNINGS);

  const whole = wholeIfItFits(history, budget, reader, cause);
  const { entries, leftOut, room, needed } =
    whole ?? cutHistory(history, budget, reader, { workdir, warned, pinned: wanted.pinned?.() });
  const empty = { frame, pieces: [framePiece(frame)], chars: 0, through: "", budget, room, voidThrough };
  const [view, add] = extended({ ...empty, warned: { earlier: warned } }, opened(entries), history, wanted);

  if (whole && hasTooManyImages(view.pieces)) return afresh(previous, history, wanted, "images");
  // What was kept may take more tokens for its length than the budget allowed for.
  if (view.budget < budget && view.chars > view.room)
    return afresh(previous, history, { ...wanted, budget: view.budget }, cause);
  const cut = {
    cause,
    budget: view.budget,
    room: view.room,
    left_out: leftOut,
    void_through: voidThrough,
    warned: warned.length > 0 ? warned : undefined,
  };
  // The budget after an overflow may not last.
  return [view, { cut, keep: 0, add }, cause === "budget" ? needed : undefined];
}

/** Some services refuse a conversation that starts with a reply. */
function opened(entries: Entry[]): Entry[] {
  if (entries[0]?.sent.role !== "assistant") return entries;
  return [invented("repair", { role: "user", content: "[Longhaul] The first messages are left out." }), ...entries];
}

/** Adds entries to a request, with a warning if they bring it near a cut. The result may be larger than its room. */
function extended(base: View, entries: Entry[], history: readonly Message[], wanted: Wanted): [View, Part[]] {
  const { frame, loadImage, maxTokens, resultChars = 0 } = wanted;
  const grownBy = (added: Entry[]): Pick<View, "pieces" | "chars"> => ({
    pieces: [...base.pieces, ...piecesOf(frame, added, loadImage)],
    chars: base.chars + charsOf(added),
  });
  const plain = grownBy(entries);
  const budget = fittedBudget(wanted.budget, plain.pieces, plain.chars, maxTokens);
  // The person's words can make the room larger than the budget.
  const room = budget + base.room - base.budget;

  const stepChars = Math.max(resultChars, base.chars > 0 ? plain.chars - base.chars : 0);
  const warns = !base.warned?.next && isCutNear(plain.chars, room, stepChars);
  const added = warns ? withWarning(entries) : entries;
  const parts = added.map(({ part }) => part);
  const warned = { earlier: base.warned?.earlier ?? [], next: base.warned?.next ?? warnedIn(parts)[0] };
  const through = history.at(-1)?.id ?? "";
  return [{ ...base, ...(warns ? grownBy(added) : plain), frame, through, budget, room, warned }, parts];
}

function readerOf({ frame, needsReasoning, refusesImages }: Wanted): Reader {
  return { model: frame.model, needsReasoning, refusesImages };
}

/**
 * The last reply whose reasoning a request must leave out if it does not extend the previous one. A signature covers
 * all that came before it, and no reasoning is good for another model or API.
 */
export function voidedByCut(
  previous: View | undefined,
  history: readonly Message[],
  { frame, refusesReasoning }: Wanted,
): string | undefined {
  const sameReader =
    previous !== undefined && previous.frame.wire === frame.wire && previous.frame.model === frame.model;
  if (sameReader && !refusesReasoning && wireOf(frame.wire).reasoningSurvivesCuts) return previous.voidThrough;
  return history.findLast(hasWireState)?.id;
}

export function toolsHash(frame: Frame): string {
  const digest = toolHashes.get(frame) ?? sha256(JSON.stringify(frame.tools));
  toolHashes.set(frame, digest);
  return digest;
}

export function framePiece(frame: Frame): Piece {
  return encodeFrame(wireOf(frame.wire), { ...frame, tools: frame.tools.map(toolOf) });
}

/** One piece for each entry. The entries must be whole steps. */
export function piecesOf(frame: Frame, entries: readonly Entry[], loadImage: LoadImage): Piece[] {
  const messages = entries.map(({ sent }) => {
    const { role, blocks } = modelMessageOf(sent);
    const loaded = blocks.map((block) => (block.type === "image" ? loadImage(block.name) : block));
    return { role, blocks: loaded.filter((block) => block !== undefined) };
  });
  return encodeMessages(wireOf(frame.wire), frame.signs_calls ? messages.map(withSignedCall) : messages);
}

export function messagesAfter(history: readonly Message[], id: string): readonly Message[] {
  return history.slice(history.findLastIndex((message) => lineOf(message.id) <= lineOf(id)) + 1);
}

function uncut(messages: readonly Message[], reader: Reader): Entry[] {
  return stepsOf(messages).flatMap((step) => entriesOf(step, reader));
}

function wholeIfItFits(history: readonly Message[], budget: number, reader: Reader, cause: CutCause): Cut | undefined {
  if (cause === "budget" || cause === "images" || cause === "overflow" || history.some(isGap)) return undefined;
  const entries = uncut(history, reader);
  return charsOf(entries) <= budget ? { entries, leftOut: [], room: budget } : undefined;
}
