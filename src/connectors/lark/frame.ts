import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

/** One binary message of the long connection. The two ids are 64 bits wide, and go back unchanged in the ack. */
export type Frame = {
  seqId: bigint;
  logId: bigint;
  service: number;
  /** 0 is control and 1 is data. */
  method: number;
  headers: Map<string, string>;
  payload?: Uint8Array;
  logIdNew?: string;
};

const { Varint, LengthDelimited } = WireType;
const PARTS_LIFE_MS = 20_000;
const MOST_PARTS = 1000;

export function emptyFrame(): Frame {
  return { seqId: 0n, logId: 0n, service: 0, method: 0, headers: new Map() };
}

export function encodeFrame(frame: Frame): Uint8Array {
  // The first four are required, even when they are zero.
  const writer = new BinaryWriter();
  writer.tag(1, Varint).uint64(frame.seqId).tag(2, Varint).uint64(frame.logId);
  writer.tag(3, Varint).int32(frame.service).tag(4, Varint).int32(frame.method);
  for (const [key, value] of frame.headers) {
    writer.tag(5, LengthDelimited).fork();
    writer.tag(1, LengthDelimited).string(key).tag(2, LengthDelimited).string(value).join();
  }
  if (frame.payload) writer.tag(8, LengthDelimited).bytes(frame.payload);
  if (frame.logIdNew) writer.tag(9, LengthDelimited).string(frame.logIdNew);
  return writer.finish();
}

/** Undefined if the bytes are no frame. */
export function decodeFrame(bytes: Uint8Array): Frame | undefined {
  const frame = emptyFrame();
  try {
    readFields(bytes, {
      1: (reader) => (frame.seqId = BigInt(reader.uint64())),
      2: (reader) => (frame.logId = BigInt(reader.uint64())),
      3: (reader) => (frame.service = reader.int32()),
      4: (reader) => (frame.method = reader.int32()),
      5: (reader) => frame.headers.set(...decodeHeader(reader.bytes())),
      8: (reader) => (frame.payload = reader.bytes()),
      9: (reader) => (frame.logIdNew = reader.string()),
    });
    return frame;
  } catch {
    return undefined;
  }
}

function decodeHeader(bytes: Uint8Array): [string, string] {
  const pair: [string, string] = ["", ""];
  readFields(bytes, { 1: (reader) => (pair[0] = reader.string()), 2: (reader) => (pair[1] = reader.string()) });
  return pair;
}

function readFields(bytes: Uint8Array, fields: Record<number, (reader: BinaryReader) => unknown>): void {
  const reader = new BinaryReader(bytes);
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    const read = fields[number];
    if (read) read(reader);
    else reader.skip(type, number);
  }
}

/** Gives an event's text once its last part has come. The bytes are joined first, as a part can end inside a character. */
export function createJoiner(): (frame: Frame) => string | undefined {
  const sets = new Map<string, { parts: Map<number, Uint8Array>; at: number }>();

  return ({ headers, payload = new Uint8Array() }) => {
    const id = headers.get("message_id") ?? "";
    const [sum, seq] = [Number(headers.get("sum") ?? 1), Number(headers.get("seq") ?? 0)];
    if (!(Number.isInteger(seq) && seq >= 0 && seq < sum && sum <= MOST_PARTS)) return undefined;
    for (const [other, { at }] of sets) if (at < Date.now() - PARTS_LIFE_MS) sets.delete(other);

    const set = sets.get(id) ?? { parts: new Map<number, Uint8Array>(), at: Date.now() };
    sets.set(id, set);
    if (set.parts.set(seq, payload).size < sum) return undefined;
    sets.delete(id);
    return Buffer.concat([...set.parts].sort(([a], [b]) => a - b).map(([, part]) => part)).toString();
  };
}
