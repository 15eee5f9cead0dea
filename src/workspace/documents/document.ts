import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { Failure } from "../../protocol/index.ts";
import { packagePath } from "../../system/index.ts";
import { describeSize, type ExistingFile, MEGABYTE } from "../files/file.ts";
import type { Answer, Converted, DocumentKind, Job } from "./reader/job.ts";

const KINDS: DocumentKind[] = ["pdf", "docx", "xlsx"];
const MAX_DOCUMENT_BYTES = 50 * MEGABYTE;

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

  const text = await convertToText(file.path, { kind, bytes: readFileSync(file.real) }, signal);
  latest = { version, text };
  return text;
}

export async function convertToText(name: string, job: Job, signal: AbortSignal): Promise<string> {
  return (await runReader(name, job, signal)).text;
}

/** A parser can loop or swell on bad input, so it gets a process of its own. Errors speak of `name`. */
export async function runReader(name: string, job: Job, signal: AbortSignal): Promise<Converted> {
  const { fork } = await import("node:child_process");
  const reader = fork(packagePath("dist/document-reader.cjs"), {
    env: { ELECTRON_RUN_AS_NODE: "1" },
    execArgv: [],
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    serialization: "advanced",
    signal,
    killSignal: "SIGKILL",
  });
  const answer = await new Promise<Answer>((resolve, reject) => {
    reader.on("message", resolve).on("error", reject);
    reader.on("close", () => resolve({ code: "unavailable", message: "could not be read: the reader crashed." }));
    reader.send(job);
  }).finally(() => reader.kill("SIGKILL"));
  if ("code" in answer) throw new Failure(answer.code, `${name} ${answer.message}`);
  return answer;
}
