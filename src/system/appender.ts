import {
  closeSync,
  constants,
  fdatasync,
  fdatasyncSync,
  fstatSync,
  openSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { promisify } from "node:util";
import { causeOf, Failure, t } from "../protocol/index.ts";
import { formatLine, readBlock, readLinesBackwards, type Span, TORN_MARK } from "./jsonl.ts";

export type Appender = {
  /** Once this returns, the record survives a crash of the process. If it throws, the file is as it was. */
  append(record: object): Span;
  /** Waits until what was appended is on disk, so that it survives a power cut too. */
  sync(): void;
  /** The same without blocking, so that several files can share one wait for the disk. */
  flush(): Promise<void>;
  close(): void;
};

const { O_APPEND, O_CREAT, O_RDWR, O_NOFOLLOW = 0 } = constants;
const flushFile = promisify(fdatasync);

/** Opens a JSONL file for its one writer. */
export function openAppender(path: string): Appender {
  const file = openSync(path, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW, 0o600);
  let size = fstatSync(file).size;
  let ending = missingEnding(path, file, size);
  let syncedSize = size;
  let flushing = { size, done: Promise.resolve() };

  function refuseDeleted(): void {
    if (fstatSync(file).nlink === 0) throw new Failure("disk", t("file.deleted_in_use", { path }));
  }

  async function flushUpTo(end: number): Promise<void> {
    refuseDeleted();
    await flushFile(file);
    syncedSize = Math.max(syncedSize, end);
  }

  return {
    append(record) {
      const bytes = Buffer.from(ending + formatLine(record));
      try {
        writeFileSync(file, bytes);
      } catch (error) {
        // A full disk takes part of a line.
        truncateSync(path, size);
        throw new Failure("disk", t("file.cannot_append", { path, cause: causeOf(error) }));
      }
      const start = size + ending.length;
      size += bytes.length;
      ending = "";
      return [start, size];
    },
    sync() {
      if (syncedSize === size) return;
      refuseDeleted();
      fdatasyncSync(file);
      syncedSize = size;
    },
    async flush() {
      if (syncedSize === size) return;
      if (flushing.size !== size) flushing = { size, done: flushUpTo(size) };
      await flushing.done;
    },
    close: () => closeSync(file),
  };
}

/** What the file's last line lacks before another can follow it. */
function missingEnding(path: string, file: number, size: number): string {
  if (size === 0) return "";
  if (readBlock(file, size - 1, size).toString() === "\n") return "";
  const [lastLine] = readLinesBackwards(path);
  return lastLine?.state === "whole" ? "\n" : `${TORN_MARK}\n`;
}
