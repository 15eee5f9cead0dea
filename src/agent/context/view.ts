import { createHash, hash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { lineOf } from "../../protocol/ids.ts";
import type { CutCause, Frame, Message, RequestDelta } from "../../protocol/records.ts";
import { type Cut, cutHistory } from "./cut.ts";
import { charsOf, type Entry } from "./entry.ts";
import { entriesOf, type Reader, stepsOf } from "./steps.ts";

/** What one request holds. Between cuts each view extends the last, byte for byte, so the service's cache hits. */
export type View = {
  frame: Frame;
  /** The request's body without its closing brackets: the frame, then one piece for each message. */
  pieces: readonly Buffer[];
  chars: number;
  through: string;
  budget: number;
  room: number;
};

/** Gives an image as a data URL, unless its file is lost. */
export type LoadImage = (name: string) => string | undefined;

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

const CLOSING = Buffer.from("]}");
const toolHashes = new WeakMap<Frame, string>();

/** The next request, and how it differs from the previous one. */
export function nextView(previous: View | undefined, history: readonly Message[], wanted: Wanted): [View, Change] {
  const { frame, budget, needsReasoning, refusesImages } = wanted;
  const reader: Reader = { model: frame.model, needsReasoning, refusesImages };
  const piecesOf = (entries: Entry[]): Buffer[] => entries.map((entry) => pieceOf(entry, wanted.loadImage));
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

export function bodyOf(pieces: readonly Buffer[]): Buffer {
  return Buffer.concat([...pieces, CLOSING]);
}

export function sha256(data: string | Buffer): string {
  return hash("sha256", data);
}

/** Its result gives the SHA-256 of a body. Of one that extends the last it was given, it reads only the new pieces. */
export function createBodyHasher(): (pieces: readonly Buffer[]) => string {
  let hashed: readonly Buffer[] = [];
  let state = createHash("sha256");
  return (pieces) => {
    if (hashed.some((piece, index) => piece !== pieces[index])) [hashed, state] = [[], createHash("sha256")];
    for (const piece of pieces.slice(hashed.length)) state.update(piece);
    hashed = pieces;
    return state.copy().update(CLOSING).digest("hex");
  };
}

export function toolsHash(frame: Frame): string {
  const digest = toolHashes.get(frame) ?? sha256(JSON.stringify(frame.tools));
  toolHashes.set(frame, digest);
  return digest;
}

/** Part of the ledger format, like `pieceOf`. */
export function framePiece({ model, options, tools, system }: Frame): Buffer {
  const messages = [{ role: "system", content: system }];
  const body = JSON.stringify({ model, ...options, tools: tools.length > 0 ? tools : undefined, messages });
  return Buffer.from(body.slice(0, -CLOSING.length));
}

export function pieceOf({ chat: { images, ...chat } }: Entry, loadImage: LoadImage): Buffer {
  const pictures = (images ?? [])
    .flatMap((name) => loadImage(name) ?? [])
    .map((url) => ({ type: "image_url", image_url: { url } }));
  // Some services refuse an empty part.
  const words = chat.content ? [{ type: "text", text: chat.content }] : [];
  const content = pictures.length > 0 ? [...words, ...pictures] : chat.content;
  return Buffer.from(`,${JSON.stringify({ ...chat, content })}`);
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
