import {
  closeSync,
  constants,
  fdatasyncSync,
  fstatSync,
  openSync,
  readSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { Failure, reportOf } from "../protocol/failure.ts";
import { formatLine, readLinesBackwards, TORN_MARK } from "./jsonl.ts";

export type Appender = {
  /** Once this returns, the record outlives the process. If it throws, the file is as it was. */
  append(record: object): void;
  /** Makes what was appended outlive the machine too. */
  sync(): void;
  close(): void;
};

const { O_APPEND, O_CREAT, O_RDWR, O_NOFOLLOW = 0 } = constants;

/** Opens a JSONL file for its one writer. */
export function openAppender(path: string): Appender {
  const file = openSync(path, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW, 0o600);
  let size = fstatSync(file).size;
  let ending = missingEnding(path, file, size);
  let unsynced = false;

  return {
    append(record) {
      const bytes = Buffer.from(ending + formatLine(record));
      try {
        writeFileSync(file, bytes);
      } catch (error) {
        // A full disk takes part of a line.
        truncateSync(path, size);
        throw new Failure(
          "disk",
          `${path} cannot be written. ${reportOf(error).message} Once that is mended, the session can go on.`,
        );
      }
      size += bytes.length;
      ending = "";
      unsynced = true;
    },
    sync() {
      if (!unsynced) return;
      if (fstatSync(file).nlink === 0)
        throw new Failure("disk", `${path} was deleted while it was in use, so nothing more can be recorded.`);
      fdatasyncSync(file);
      unsynced = false;
    },
    close: () => closeSync(file),
  };
}

/** What the file's last line lacks before another can follow it. */
function missingEnding(path: string, file: number, size: number): string {
  if (size === 0) return "";
  const lastByte = Buffer.alloc(1);
  readSync(file, lastByte, 0, 1, size - 1);
  if (lastByte.toString() === "\n") return "";
  const [lastLine] = readLinesBackwards(path);
  return lastLine?.state === "whole" ? "\n" : `${TORN_MARK}\n`;
}
