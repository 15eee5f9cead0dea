import { closeSync, existsSync, openSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readBlock } from "../../system/index.ts";

// A pack holds many small objects, because making a file costs ten times as much as filling it. It is the length of
// its table in four bytes, the table as JSON, and then each object's bytes in that order. It never changes.
type Table = [id: string, size: number][];

export type Packed = { pack: string; start: number; size: number };

const LENGTH_BYTES = 4;

export function packOf(contents: ReadonlyMap<string, Buffer>): Buffer {
  const table: Table = [...contents].map(([id, bytes]) => [id, bytes.length]);
  const json = Buffer.from(JSON.stringify(table));
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(json.length);
  return Buffer.concat([length, json, ...contents.values()]);
}

export function packsIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

/** Where each object lies in a pack. One that a power cut has spoiled holds nothing. */
export function contentsOf(pack: string): Map<string, Packed> {
  const contents = new Map<string, Packed>();
  const { table, end } = readTable(pack);
  let start = end;
  for (const [id, size] of table) {
    contents.set(id, { pack, start, size });
    start += size;
  }
  return contents;
}

export function readPacked({ pack, start, size }: Packed): Buffer {
  const file = openSync(pack, "r");
  try {
    return readBlock(file, start, start + size);
  } finally {
    closeSync(file);
  }
}

function readTable(pack: string): { table: Table; end: number } {
  try {
    const size = readPacked({ pack, start: 0, size: LENGTH_BYTES }).readUInt32BE();
    return { table: JSON.parse(readPacked({ pack, start: LENGTH_BYTES, size }).toString()), end: LENGTH_BYTES + size };
  } catch (error) {
    if (error instanceof RangeError || error instanceof SyntaxError) return { table: [], end: 0 };
    throw error;
  }
}
