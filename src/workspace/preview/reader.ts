import pLimit from "p-limit";
import { forPerson, openReader, type Reader, runReader } from "../documents/process.ts";
import type { DocumentKind } from "../documents/reader/job.ts";

const IDLE_MS = 60_000;

/** `warm` starts the process and loads the libraries for these kinds, which takes longer than most pages do. */
export type PreviewReader = { read: Reader; warm(kinds: DocumentKind[]): void; close(): void };

/** One reader for all previews, which stays until a minute after it was last wanted. */
export function previewReader(): PreviewReader {
  const closing = new AbortController();
  const reader = openReader(closing.signal);
  const inTurn = pLimit(1);
  const warmed = new Set<DocumentKind>();
  let reading = "";
  let idle: NodeJS.Timeout | undefined;

  function rest(): void {
    if (reading) return;
    idle = undefined;
    warmed.clear();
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

  /** One at a time and the slowest last, so that a file that is chosen meanwhile waits for little that it does not need. */
  async function load(kinds: DocumentKind[]): Promise<void> {
    for (const of of kinds.sort((a, b) => Number(a === "pdf") - Number(b === "pdf")))
      await inTurn(() => reader.read("", { kind: "load", of }));
  }

  return {
    read: (name, job) => read(name, job).catch((error: unknown) => Promise.reject(forPerson(error))),
    warm(kinds) {
      if (kinds.length === 0) return;
      load([...new Set(kinds)].filter((kind) => !warmed.has(kind))).catch(() => {});
      for (const kind of kinds) warmed.add(kind);
      keep();
    },
    close: () => closing.abort(),
  };
}
