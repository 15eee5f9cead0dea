import { bodyOf, createBodyHasher, type Piece } from "../../model/index.ts";
import type { ContextRecord, Frame, Message, Part } from "../../protocol/index.ts";
import { DEFAULT_WIRE } from "../../protocol/index.ts";
import { wholeRecords } from "../../system/index.ts";
import { readLedger, readLedgerBackwards } from "../ledger/ledger.ts";
import { entryOf } from "./entry.ts";
import { framePiece, type LoadImage, messagesAfter, piecesOf, type View } from "./view.ts";
import { warnedIn } from "./warning.ts";

/** A request as `context.jsonl` describes it. */
export type Recorded = { record: ContextRecord; frame?: Frame; cut?: ContextRecord["cut"]; parts: readonly Part[] };

export type Rebuilt = { pieces: Piece[]; body(): Buffer };

/** Folds each record onto the one before it. */
export function* recordedRequests(records: Iterable<ContextRecord>, history: readonly Message[]): Generator<Recorded> {
  let previous: Recorded | undefined;
  for (const record of records) {
    const parts = [...(previous ? keptParts(previous, record.keep, history) : []), ...record.add];
    previous = { record, frame: record.frame ?? previous?.frame, cut: record.cut ?? previous?.cut, parts };
    yield previous;
  }
}

/** If a record in between was damaged, it most likely added the next messages as they were. The hash will tell. */
function keptParts({ parts, record }: Recorded, keep: number, history: readonly Message[]): readonly Part[] {
  if (keep <= parts.length) return parts.slice(0, keep);
  const guessed = messagesAfter(history, record.through).slice(0, keep - parts.length);
  return [...parts, ...guessed.map(({ id }) => id)];
}

/** Its result gives a request's body, or nothing if that would not be the bytes that were sent. */
export function createRebuilder(
  history: readonly Message[],
  loadImage: LoadImage,
): (request: Recorded) => Rebuilt | undefined {
  const messages = new Map(history.map((message) => [message.id, message]));
  const hashOf = createBodyHasher();
  // Between two cuts each request extends the last, so the pieces of the longest serve them all.
  let known: Pick<Recorded, "frame" | "parts"> & { pieces: Piece[] } = { parts: [], pieces: [] };

  function piecesFor(frame: Frame, parts: readonly Part[]): Piece[] | undefined {
    const shared = known.frame === frame && known.parts.every((part, at) => at >= parts.length || part === parts[at]);
    if (!shared) known = { frame, parts: [], pieces: [framePiece(frame)] };
    if (parts.length > known.parts.length) {
      const entries = parts.slice(known.parts.length).map((part) => entryOf(part, messages));
      if (!entries.every((entry) => entry !== undefined)) return undefined;
      known = { frame, parts, pieces: [...known.pieces, ...piecesOf(frame, entries, loadImage)] };
    }
    return known.pieces.slice(0, parts.length + 1);
  }

  return ({ record, frame, parts }) => {
    const pieces = frame && piecesFor(frame, parts);
    if (!pieces) return undefined;
    return hashOf(pieces) === record.sha256 ? { pieces, body: () => bodyOf(pieces) } : undefined;
  };
}

/** The last request, so that the first one after a restart extends it. If it is lost, the next one starts afresh. */
export function resumeView(folder: string, history: readonly Message[], loadImage: LoadImage): View | undefined {
  const sinceCut: ContextRecord[] = [];
  for (const record of wholeRecords(readLedgerBackwards(folder, "context"))) {
    sinceCut.unshift(record);
    if (record.cut) break;
  }
  const last = [...recordedRequests(sinceCut, history)].at(-1);
  if (!last?.cut) return undefined;

  const rebuild = createRebuilder(history, loadImage);
  const { approx_chars: chars, through } = last.record;
  const { budget, room, void_through: voidThrough, warned: earlier = [] } = last.cut;
  const warned = { earlier, next: warnedIn(last.parts)[0] };
  for (const frame of last.frame ? [last.frame] : framesIn(folder)) {
    const pieces = rebuild({ ...last, frame })?.pieces;
    // Named like a new frame, so that the two compare equal.
    if (pieces)
      return { frame: { wire: DEFAULT_WIRE, ...frame }, pieces, chars, through, budget, room, voidThrough, warned };
  }
  return undefined;
}

/** Most sessions have one frame, on the first line, so the rest of the ledger is seldom read. The hash tells which fits. */
function* framesIn(folder: string): Generator<Frame> {
  for (const { frame } of wholeRecords(readLedger(folder, "context"))) if (frame) yield frame;
}
