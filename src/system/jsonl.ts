import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";
import { systemCode } from "../protocol/index.ts";

/** The bytes of an open file from `start` to just before `end`, or to where it ends. */
export function readBlock(file: number, start: number, end: number): Buffer {
  const block = Buffer.allocUnsafe(end - start);
  return block.subarray(0, readSync(file, block, 0, block.length, start));
}

/**
 * One line of a file. `torn` was cut short by a crash before anything relied on it;
 * `damaged` was whole once and has changed since.
 */
export type Line<T> = { state: "whole"; record: T } | { state: "torn" | "damaged" };

/** Where a line lies in its file: its first byte, and the one after its line end. */
export type Span = [start: number, end: number];

/** A line that has not been parsed. It runs from byte `start` to just before `end`. */
type RawLine = { bytes: Buffer; start: number; end: number; ended: boolean };

/** Ends a torn line, so that it stays apart from the next record and from real damage. */
export const TORN_MARK = " <torn>";

const NEWLINE = 0x0a;
const CLOSING_BRACE = 0x7d;
const SUM_LENGTH = ',"sum":"00000000"}'.length;
const BLOCK_SIZE = 64 * 1024;

function sumField(head: string | Buffer): string {
  return `,"sum":"${crc32(head).toString(16).padStart(8, "0")}"}`;
}

/** The record as JSON, with a checksum of the rest of the line as its last field. */
export function formatLine(record: object): string {
  const head = JSON.stringify(record).slice(0, -1);
  return `${head}${sumField(head)}\n`;
}

/** A blank line gives nothing. */
export function parseLine<T>(bytes: Buffer, ended: boolean): Line<T> | undefined {
  const record = checkedRecord<T>(bytes);
  if (record) return { state: "whole", record };

  // An editor or git may have added a BOM or a carriage return; trim() removes both.
  const line = bytes.toString().trim();
  if (line === "") return undefined;
  const trimmed = checkedRecord<T>(Buffer.from(line));
  if (trimmed) return { state: "whole", record: trimmed };
  return { state: !ended || line.endsWith(TORN_MARK.trim()) ? "torn" : "damaged" };
}

function checkedRecord<T>(line: Buffer): T | undefined {
  const head = line.subarray(0, -SUM_LENGTH);
  if (line.toString("latin1", head.length) !== sumField(head)) return undefined;
  // Closing the object in place saves a copy of each line.
  line[head.length] = CLOSING_BRACE;
  return JSON.parse(line.toString("utf8", 0, head.length + 1));
}

/** Runs `read` on the open file. A file that does not exist has no lines. */
function* withFile<T>(path: string, read: (file: number, size: number) => Generator<T>): Generator<T> {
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

/** The lines from byte `from` on, without holding the file in memory. Each one's bytes last only until the next. */
export function rawLines(path: string, from = 0): Generator<RawLine> {
  return withFile(path, function* (file, size) {
    let buffer = Buffer.allocUnsafe(BLOCK_SIZE);
    for (let offset = from; offset < size; ) {
      const block = buffer.subarray(0, readSync(file, buffer, 0, Math.min(buffer.length, size - offset), offset));
      let start = 0;
      for (let end = block.indexOf(NEWLINE); end >= 0; end = block.indexOf(NEWLINE, start)) {
        yield { bytes: block.subarray(start, end), start: offset + start, end: offset + end + 1, ended: true };
        start = end + 1;
      }
      if (block.length < buffer.length) {
        const bytes = block.subarray(start);
        if (bytes.length > 0) yield { bytes, start: offset + start, end: offset + block.length, ended: false };
        return;
      }
      // The line is longer than the buffer.
      if (start === 0) buffer = Buffer.allocUnsafe(buffer.length * 2);
      offset += start;
    }
  });
}

/** Every line from byte `from` on. */
export function* readLines<T>(path: string, from = 0): Generator<Line<T>> {
  for (const { bytes, ended } of rawLines(path, from)) {
    const line = parseLine<T>(bytes, ended);
    if (line) yield line;
  }
}

/** Every line, last to first, so that a caller who needs only the end reads only the end. */
export function readLinesBackwards<T>(path: string): Generator<Line<T>> {
  return withFile(path, function* (file, size) {
    let rest: Buffer = Buffer.alloc(0);
    let ended = false;
    for (let end = size; end > 0; end -= BLOCK_SIZE) {
      rest = Buffer.concat([readBlock(file, Math.max(0, end - BLOCK_SIZE), end), rest]);
      for (let start = rest.lastIndexOf(NEWLINE); start >= 0; start = rest.lastIndexOf(NEWLINE)) {
        const line = parseLine<T>(rest.subarray(start + 1), ended);
        if (line) yield line;
        rest = rest.subarray(0, start);
        ended = true;
      }
    }
    const first = parseLine<T>(rest, ended);
    if (first) yield first;
  });
}

export function* wholeRecords<T>(lines: Iterable<Line<T>>): Generator<T> {
  for (const line of lines) if (line.state === "whole") yield line.record;
}
