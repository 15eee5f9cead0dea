// A request's body is kept as pieces: one for the frame, then one for each message. A step encodes and hashes only
// the pieces that it adds.
import { createHash } from "node:crypto";
import type { Model } from "../protocol/index.ts";
import type { Fields } from "../system/index.ts";
import type { Wire, WireFrame, WireMessage } from "./wire.ts";
import { wireOf } from "./wires.ts";

export type Piece = { bytes: Buffer; hasImage: boolean };

/** Ends the list of messages, and the body. */
const CLOSING = Buffer.from("]}");
const OPENING_BRACKET = 0x5b;

/** As few fields as will do, since many services refuse those they do not know. A profile's null removes one. */
export function optionsOf(model: Model): Fields {
  const wanted = { ...wireOf(model.api).options, ...model.options };
  return Object.fromEntries(Object.entries(wanted).filter(([, value]) => value !== null));
}

export function encodeFrame(wire: Wire, frame: WireFrame): Piece {
  return { bytes: Buffer.from(JSON.stringify(wire.encodeFrame(frame)).slice(0, -CLOSING.length)), hasImage: false };
}

export function encodeMessage(wire: Wire, message: WireMessage): Piece {
  const items = wire.encodeMessage(message).map((item) => `,${JSON.stringify(item)}`);
  return { bytes: Buffer.from(items.join("")), hasImage: message.blocks.some(({ type }) => type === "image") };
}

export function bodyOf(pieces: readonly Piece[]): Buffer {
  return Buffer.concat([...bytesFrom(pieces, 0), CLOSING]);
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
