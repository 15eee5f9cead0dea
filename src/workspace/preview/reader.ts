import pLimit from "p-limit";
import { forPerson, openReader, type Reader, runReader } from "../documents/process.ts";

const IDLE_MS = 60_000;

/** `warm` starts the process and loads its libraries, which takes longer than most pages do. */
export type PreviewReader = { read: Reader; warm(): void; close(): void };

/** One reader for all previews, which stays until a minute after it was last wanted. */
export function previewReader(): PreviewReader {
  const closing = new AbortController();
  const reader = openReader(closing.signal);
  const inTurn = pLimit(1);
  let reading = "";
  let idle: NodeJS.Timeout | undefined;

  function rest(): void {
    if (reading) return;
    idle = undefined;
    reader.stop();
  }

  function keep(): void {
    idle = idle?.refresh() ?? setTimeout(rest, IDLE_MS).unref();
  }

  const read: Reader = (name, job) => {
    // A file that is slow to read must not hold up the next one.
    if (reading && reading !== name) return runReader(name, job, closing.signal);
    return inTurn(() => {
      reading = name;
      return reader.read(name, job).finally(() => {
        reading = "";
        keep();
      });
    });
  };

  return {
    read: (name, job) => read(name, job).catch((error: unknown) => Promise.reject(forPerson(error))),
    warm() {
      if (!idle) read("", { kind: "load" }).catch(() => {});
      keep();
    },
    close: () => closing.abort(),
  };
}
