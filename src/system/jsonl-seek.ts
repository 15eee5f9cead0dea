import { statSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { type Line, parseLine, rawLines, readLines } from "./jsonl.ts";

/** Bisection stops at a stretch this short. */
const NEAR_BYTES = 64 * 1024;
const BYTES_BETWEEN_YIELDS = 1024 * 1024;

/** The lines of a sorted file, from shortly before the first record that `isPast`. Found by bisection. */
export function* linesNear<T>(path: string, isPast: (record: T) => boolean): Generator<Line<T>> {
  let low = 0;
  let high = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  while (high - low > NEAR_BYTES) {
    const middle = Math.floor((low + high) / 2);
    const found = firstWhole<T>(path, middle);
    if (found && !isPast(found.record)) low = found.start;
    else high = middle;
  }
  yield* readLines<T>(path, low);
}

/** The part of a line in which `from` falls fails its checksum, and so is passed over. */
function firstWhole<T>(path: string, from: number): { record: T; start: number } | undefined {
  for (const { bytes, start, ended } of rawLines(path, from)) {
    const line = parseLine<T>(bytes, ended);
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
  let lastYield = from;
  for (const { bytes, end, ended } of rawLines(path, from)) {
    if (!ended) break;
    const line = mayMatter(bytes) ? parseLine<T>(bytes, ended) : undefined;
    if (line?.state === "whole") visit(line.record);
    scanned = end;
    if (scanned - lastYield < BYTES_BETWEEN_YIELDS) continue;
    lastYield = scanned;
    await setImmediate();
  }
  return scanned;
}
