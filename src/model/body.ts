// A request's body is kept as pieces: one for the frame, then one for each message. A step encodes and hashes only
// the pieces that it adds.
import { createHash } from "node:crypto";
import type { Model } from "../protocol/index.ts";
import type { Fields } from "../system/index.ts";
import type { Wire, WireFrame, WireMessage, WireResult } from "./wire.ts";
import { wireOf } from "./wires.ts";

/** `imageBytes` are those of `bytes` that its `images` take. */
export type Piece = { bytes: Buffer; images: number; imageBytes: number };

/** Ends the list of messages, and the body. */
const CLOSING = Buffer.from("]}");
const OPENING_BRACKET = 0x5b;

/** As few fields as will do, since many services refuse those they do not know. A profile's null removes one. */
export function optionsOf(model: Model, cacheKey?: string): Fields {
  const wanted = { ...wireOf(model.api).options(model, cacheKey), ...model.options };
  return Object.fromEntries(Object.entries(wanted).filter(([, value]) => value !== null && value !== undefined));
}

export function encodeFrame(wire: Wire, frame: WireFrame): Piece {
  const bytes = Buffer.from(JSON.stringify(wire.encodeFrame(frame)).slice(0, -CLOSING.length));
  return { bytes, images: 0, imageBytes: 0 };
}

export function encodeMessage(wire: Wire, message: WireMessage): Piece {
  return pieceOf(wire.encodeMessage(message), [message]);
}

/** The results of one reply are encoded together, so all of them must be given. The first one's piece has their bytes. */
export function encodeMessages(wire: Wire, messages: readonly WireMessage[]): Piece[] {
  return messages.map((message, index) => {
    if (message.role !== "tool") return encodeMessage(wire, message);
    if (messages[index - 1]?.role === "tool") return pieceOf([], []);
    let end = index;
    while (messages[end]?.role === "tool") end++;
    const results = messages.slice(index, end);
    return pieceOf(wire.encodeResults(results.flatMap(resultsIn)), results);
  });
}

function resultsIn({ blocks }: WireMessage): WireResult[] {
  const images = blocks.filter((block) => block.type === "image");
  return blocks.filter((block) => block.type === "result").map((result) => ({ ...result, images }));
}

function pieceOf(items: object[], messages: WireMessage[]): Piece {
  const bytes = Buffer.from(items.map((item) => `,${JSON.stringify(item)}`).join(""));
  const images = messages.flatMap(({ blocks }) => blocks.filter((block) => block.type === "image"));
  return { bytes, images: images.length, imageBytes: images.reduce((sum, { base64 }) => sum + base64.length, 0) };
}

export function bodyOf(pieces: readonly Piece[]): Buffer {
  return Buffer.concat([...bytesFrom(pieces, 0), CLOSING]);
}

/** The same bytes for sending. Pieces with images are not copied, since each request repeats megabytes of them. */
export function chunksOf(pieces: readonly Piece[]): Buffer[] {
  const chunks: Buffer[] = [];
  const run: Buffer[] = [];
  for (const [index, bytes] of bytesFrom(pieces, 0).entries()) {
    if (pieces[index]?.images) chunks.push(Buffer.concat(run.splice(0)), bytes);
    else run.push(bytes);
  }
  return [...chunks, Buffer.concat([...run, CLOSING])];
}

/** Its result gives the SHA-256 of a body. Of one that extends the last it was given, it reads only the new pieces. */
export function createBodyHasher(): (pieces: readonly Piece[]) => string {
  let hashed: readonly Piece[] = [];
  let state = createHash("sha256");
  return (pieces) => {
    if (hashed.some((piece, index) => piece !== pieces[index])) [hashed, state] = [[], createHash("sha256")];
    for (const bytes of bytesFrom(pieces, hashed.length)) state.update(bytes);
    hashed = pieces;
    return state.copy().update(CLOSING).digest("hex");
  };
}

/** Each message starts with a comma, which the first one drops if the frame put nothing into the list. */
function bytesFrom(pieces: readonly Piece[], start: number): Buffer[] {
  const first = pieces[0]?.bytes.at(-1) === OPENING_BRACKET ? pieces[1] : undefined;
  return pieces.slice(start).map((piece) => (piece === first ? piece.bytes.subarray(1) : piece.bytes));
}
