import { isDeepStrictEqual } from "node:util";
import type { Image, Piece } from "../../model/index.ts";
import { encodeFrame, encodeMessage, wireOf } from "../../model/index.ts";
import type { CutCause, Frame, Message, RequestDelta } from "../../protocol/index.ts";
import { lineOf, modelMessageOf, toolOf } from "../../protocol/index.ts";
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
};

/** Gives nothing if the file is lost. */
export type LoadImage = (name: string) => Image | undefined;

export type Wanted = {
  frame: Frame;
  budget: number;
  needsReasoning?: boolean;
  refusesImages?: boolean;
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
  const piecesOf = (entries: Entry[]): Piece[] => entries.map((entry) => pieceOf(frame, entry, wanted.loadImage));
  const through = history.at(-1)?.id ?? "";
  const sameFrame = previous !== undefined && isDeepStrictEqual(previous.frame, frame);

  let cause: CutCause = wanted.cause ?? (previous ? "frame" : "start");
  if (sameFrame && !wanted.cause) {
    const added = uncut(messagesAfter(history, previous.through), reader);
    const chars = previous.chars + charsOf(added);
    const room = budget === previous.budget ? previous.room : budget;
    if (added.length === 0 || chars <= room) {
      const view = { frame, pieces: [...previous.pieces, ...piecesOf(added)], chars, through, budget, room };
      return [view, { keep: previous.pieces.length - 1, add: added.map(({ part }) => part) }];
    }
    cause = "budget";
  }

  const { entries, leftOut, room } =
    wholeIfItFits(history, budget, reader, cause) ?? cutHistory(history, budget, reader, wanted.pinned?.());
  const cut = { cause, budget, room, left_out: leftOut };
  const view = {
    frame,
    pieces: [framePiece(frame), ...piecesOf(entries)],
    chars: charsOf(entries),
    through,
    budget,
    room,
  };
  return [view, { frame: sameFrame ? undefined : frame, cut, keep: 0, add: entries.map(({ part }) => part) }];
}

export function toolsHash(frame: Frame): string {
  const digest = toolHashes.get(frame) ?? sha256(JSON.stringify(frame.tools));
  toolHashes.set(frame, digest);
  return digest;
}

export function framePiece(frame: Frame): Piece {
  return encodeFrame(wireOf(frame.wire), { ...frame, tools: frame.tools.map(toolOf) });
}

export function pieceOf(frame: Frame, { sent }: Entry, loadImage: LoadImage): Piece {
  const { role, blocks } = modelMessageOf(sent);
  const loaded = blocks.map((block) => (block.type === "image" ? loadImage(block.name) : block));
  return encodeMessage(wireOf(frame.wire), { role, blocks: loaded.filter((block) => block !== undefined) });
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
