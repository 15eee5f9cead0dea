import { statSync } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";
import { type Line, parseLine, readBlock, withFile } from "./jsonl.ts";

/** A line that has not been parsed. It runs from byte `start` to just before `end`. */
type RawLine = { bytes: Buffer; start: number; end: number; ended: boolean };

const NEWLINE = 0x0a;
const BLOCK_SIZE = 64 * 1024;
const BYTES_BETWEEN_BREATHS = 1024 * 1024;

function rawLines(path: string, from: number): Generator<RawLine> {
  return withFile(path, function* (file, size) {
    let rest: Buffer = Buffer.alloc(0);
    let start = from;
    for (let next = from; next < size; next += BLOCK_SIZE) {
      rest = Buffer.concat([rest, readBlock(file, next, Math.min(size, next + BLOCK_SIZE))]);
      for (let length = rest.indexOf(NEWLINE); length >= 0; length = rest.indexOf(NEWLINE)) {
        yield { bytes: rest.subarray(0, length), start, end: start + length + 1, ended: true };
        rest = rest.subarray(length + 1);
        start += length + 1;
      }
    }
    if (rest.length > 0) yield { bytes: rest, start, end: size, ended: false };
  });
}

/** The lines of a sorted file, from shortly before the first record that `isPast`. Found by bisection. */
export function* linesNear<T>(path: string, isPast: (record: T) => boolean): Generator<Line<T>> {
  let low = 0;
  let high = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  while (high - low > BLOCK_SIZE) {
    const middle = Math.floor((low + high) / 2);
    const found = firstWhole<T>(path, middle);
    if (found && !isPast(found.record)) low = found.start;
    else high = middle;
  }
  for (const { bytes, ended } of rawLines(path, low)) yield* parseLine<T>(bytes, ended);
}

/** The part of a line in which `from` falls fails its checksum, and so is passed over. */
function firstWhole<T>(path: string, from: number): { record: T; start: number } | undefined {
  for (const { bytes, start, ended } of rawLines(path, from)) {
    const [line] = parseLine<T>(bytes, ended);
    if (line?.state === "whole") return { record: line.record, start };
  }
  return undefined;
}

/**
 * Visits the whole records from byte `from` on, parsing only the lines that `mayMatter`, and lets other work run
 * meanwhile. Gives the byte from which a later scan can go on.
 */
export async function scanRecords<T>(
  path: string,
  mayMatter: (bytes: Buffer) => boolean,
  visit: (record: T) => void,
  from = 0,
): Promise<number> {
  let scanned = from;
  let lastBreath = from;
  for (const { bytes, end, ended } of rawLines(path, from)) {
    if (!ended) break;
    const [line] = mayMatter(bytes) ? parseLine<T>(bytes, ended) : [];
    if (line?.state === "whole") visit(line.record);
    scanned = end;
    if (scanned - lastBreath < BYTES_BETWEEN_BREATHS) continue;
    lastBreath = scanned;
    await breathe();
  }
  return scanned;
}
