import { readSync } from "node:fs";

/** The bytes of an open file from `start` to just before `end`, or to where it ends. */
export function readBlock(file: number, start: number, end: number): Buffer {
  const block = Buffer.allocUnsafe(end - start);
  return block.subarray(0, readSync(file, block, 0, block.length, start));
}
