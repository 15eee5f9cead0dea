import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";
import { systemCode } from "../protocol/failure.ts";

/**
 * One line of a file. `torn` was cut short by a crash before anything relied on it;
 * `damaged` was whole once and has changed since.
 */
export type Line<T> = { state: "whole"; record: T } | { state: "torn" | "damaged" };

/** Ends a torn line, so that it stays apart from the next record and from real damage. */
export const TORN_MARK = " <torn>";

const NEWLINE = 0x0a;
const SUM_LENGTH = ',"sum":"00000000"}'.length;
const BLOCK_SIZE = 256 * 1024;

function sumField(head: string | Buffer): string {
  return `,"sum":"${crc32(head).toString(16).padStart(8, "0")}"}`;
}

/** The record as JSON, with a checksum of the rest of the line as its last field. */
export function formatLine(record: object): string {
  const head = JSON.stringify(record).slice(0, -1);
  return `${head}${sumField(head)}\n`;
}

/** A blank line gives nothing. */
export function parseLine<T>(bytes: Buffer, ended: boolean): Line<T>[] {
  const record = checkedRecord<T>(bytes);
  if (record) return [{ state: "whole", record }];

  // An editor or git may have added a BOM or a carriage return; trim() removes both.
  const line = bytes.toString().trim();
  if (line === "") return [];
  const trimmed = checkedRecord<T>(Buffer.from(line));
  if (trimmed) return [{ state: "whole", record: trimmed }];
  return [{ state: !ended || line.endsWith(TORN_MARK.trim()) ? "torn" : "damaged" }];
}

function checkedRecord<T>(line: Buffer): T | undefined {
  const head = line.subarray(0, -SUM_LENGTH);
  return line.toString("latin1", head.length) === sumField(head) ? JSON.parse(`${head}}`) : undefined;
}

/** Runs `read` on the open file. A file that does not exist has no lines. */
export function* withFile<T>(path: string, read: (file: number, size: number) => Generator<T>): Generator<T> {
  let file: number;
  try {
    file = openSync(path, "r");
  } catch (error) {
    if (systemCode(error) === "ENOENT") return;
    throw error;
  }
  try {
    yield* read(file, fstatSync(file).size);
  } finally {
    closeSync(file);
  }
}

export function readBlock(file: number, start: number, end: number): Buffer {
  const block = Buffer.allocUnsafe(end - start);
  return block.subarray(0, readSync(file, block, 0, block.length, start));
}

/** Every line, first to last, without holding the file in memory. */
export function readLines<T>(path: string): Generator<Line<T>> {
  return withFile(path, function* (file, size) {
    let rest: Buffer = Buffer.alloc(0);
    for (let start = 0; start < size; start += BLOCK_SIZE) {
      rest = Buffer.concat([rest, readBlock(file, start, Math.min(size, start + BLOCK_SIZE))]);
      for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
        yield* parseLine<T>(rest.subarray(0, end), true);
        rest = rest.subarray(end + 1);
      }
    }
    yield* parseLine<T>(rest, false);
  });
}

/** Every line, last to first, so that a caller who needs only the end reads only the end. */
export function readLinesBackwards<T>(path: string): Generator<Line<T>> {
  return withFile(path, function* (file, size) {
    let rest: Buffer = Buffer.alloc(0);
    let ended = false;
    for (let end = size; end > 0; end -= BLOCK_SIZE) {
      rest = Buffer.concat([readBlock(file, Math.max(0, end - BLOCK_SIZE), end), rest]);
      for (let start = rest.lastIndexOf(NEWLINE); start >= 0; start = rest.lastIndexOf(NEWLINE)) {
        yield* parseLine<T>(rest.subarray(start + 1), ended);
        rest = rest.subarray(0, start);
        ended = true;
      }
    }
    yield* parseLine<T>(rest, ended);
  });
}

export function* wholeRecords<T>(lines: Iterable<Line<T>>): Generator<T> {
  for (const line of lines) if (line.state === "whole") yield line.record;
}
