import { basename, extname, join } from "node:path";
import { Failure, type FailureReport } from "../../protocol/failure.ts";
import { describeSize, type ExistingFile, MEGABYTE } from "./file.ts";

const KINDS = ["pdf", "docx", "xlsx"] as const;
const MAX_DOCUMENT_BYTES = 50 * MEGABYTE;

type DocumentKind = (typeof KINDS)[number];

/** From the reader: the text, or a message that completes a sentence about the file. */
type Answer = { text: string } | FailureReport;

/** The latest document, so that paging through it converts it once. */
let latest: { version: string; text: string } | undefined;

export function documentKind(path: string): DocumentKind | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  return KINDS.find((kind) => kind === extension);
}

export async function documentText(file: ExistingFile, kind: DocumentKind, signal: AbortSignal): Promise<string> {
  const { size, mtimeMs, ctimeMs } = file.stats;
  if (size > MAX_DOCUMENT_BYTES) {
    const limit = describeSize(MAX_DOCUMENT_BYTES);
    throw new Failure("too_large", `${file.path} is ${describeSize(size)}, over the limit of ${limit} for a document.`);
  }
  const version = [file.real, size, mtimeMs, ctimeMs].join();
  if (latest?.version === version) return latest.text;

  const answer = await askReader(file.real, kind, signal);
  if ("code" in answer) throw new Failure(answer.code, `${file.path} ${answer.message}`);
  latest = { version, text: answer.text };
  return answer.text;
}

/** A parser can loop or swell on a bad file, so it gets a process of its own. */
async function askReader(real: string, kind: DocumentKind, signal: AbortSignal): Promise<Answer> {
  const { fork } = await import("node:child_process");
  const reader = fork(readerPath(), [kind, real], {
    env: { ELECTRON_RUN_AS_NODE: "1" },
    execArgv: [],
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    signal,
    killSignal: "SIGKILL",
  });
  try {
    return await new Promise<Answer>((resolve, reject) => {
      reader.on("message", resolve).on("error", reject);
      reader.on("close", () => resolve({ code: "unavailable", message: "could not be read: the reader crashed." }));
    });
  } finally {
    reader.kill("SIGKILL");
  }
}

/** The reader is plain JavaScript, and runs from its source whether or not this file is bundled. */
function readerPath(): string {
  const here = import.meta.dirname;
  return join(here, basename(here) === "dist" ? "../src/agent/workspace" : ".", "document-reader/main.js");
}
