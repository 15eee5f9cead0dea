import { isDeepStrictEqual } from "node:util";
import type { Image, Piece } from "../../model/index.ts";
import { encodeFrame, encodeMessages, wireOf } from "../../model/index.ts";
import type { CutCause, Frame, Message, RequestDelta } from "../../protocol/index.ts";
import { hasWireState, lineOf, modelMessageOf, toolOf } from "../../protocol/index.ts";
import { sha256 } from "../../system/index.ts";
import type { Cut } from "./cut.ts";
import { cutHistory } from "./cut.ts";
import type { Entry } from "./entry.ts";
import { charsOf } from "./entry.ts";
import type { Reader } from "./steps.ts";
import { entriesOf, stepsOf } from "./steps.ts";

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
};

/** Gives nothing if the file is lost. */
export type LoadImage = (name: string) => Image | undefined;

export type Wanted = {
  frame: Frame;
  budget: number;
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

const toolHashes = new WeakMap<Frame, string>();

/** The next request, and how it differs from the previous one. */
export function nextView(previous: View | undefined, history: readonly Message[], wanted: Wanted): [View, Change] {
  const { frame, budget, needsReasoning, refusesImages } = wanted;
  const reader: Reader = { model: frame.model, needsReasoning, refusesImages };
  const through = history.at(-1)?.id ?? "";
  const sameFrame = previous !== undefined && isDeepStrictEqual(previous.frame, frame);

  let cause: CutCause = wanted.cause ?? (previous ? "frame" : "start");
  if (sameFrame && !wanted.cause) {
    const added = uncut(messagesAfter(history, previous.through), reader);
    const chars = previous.chars + charsOf(added);
    const room = budget === previous.budget ? previous.room : budget;
    if (added.length === 0 || chars <= room) {
      const pieces = [...previous.pieces, ...piecesOf(frame, added, wanted.loadImage)];
      const view = { ...previous, frame, pieces, chars, through, budget, room };
      return [view, { keep: previous.pieces.length - 1, add: added.map(({ part }) => part) }];
    }
    cause = "budget";
  }

  reader.voidThrough = voidedByCut(previous, history, wanted);
  const { entries, leftOut, room } =
    wholeIfItFits(history, budget, reader, cause) ?? cutHistory(history, budget, reader, wanted.pinned?.());
  const cut = { cause, budget, room, left_out: leftOut, void_through: reader.voidThrough };
  const view = {
    frame,
    pieces: [framePiece(frame), ...piecesOf(frame, entries, wanted.loadImage)],
    chars: charsOf(entries),
    through,
    budget,
    room,
    voidThrough: reader.voidThrough,
  };
  return [view, { frame: sameFrame ? undefined : frame, cut, keep: 0, add: entries.map(({ part }) => part) }];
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
  return encodeMessages(wireOf(frame.wire), messages);
}

export function messagesAfter(history: readonly Message[], id: string): readonly Message[] {
  return history.slice(history.findLastIndex((message) => lineOf(message.id) <= lineOf(id)) + 1);
}

function uncut(messages: readonly Message[], reader: Reader): Entry[] {
  return stepsOf(messages).flatMap((step) => entriesOf(step, reader));
}

function wholeIfItFits(history: readonly Message[], budget: number, reader: Reader, cause: CutCause): Cut | undefined {
  if (cause === "budget" || cause === "overflow") return undefined;
  const entries = uncut(history, reader);
  return charsOf(entries) <= budget ? { entries, leftOut: [], room: budget } : undefined;
}
