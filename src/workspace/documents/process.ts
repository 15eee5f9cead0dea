import { type ChildProcess, fork } from "node:child_process";
import { Failure, type FailureCode, type FailureReport, type Text, t } from "../../protocol/index.ts";
import { packagePath } from "../../system/index.ts";
import type { Answer, Converted, Job } from "./reader/job.ts";

const CAUSES: Partial<Record<FailureCode, Text>> = { too_large: t("preview.swells"), timeout: t("preview.slow") };

/** Takes one job at a time. Errors speak of `name`. */
export type Reader = (name: string, job: Job) => Promise<Converted>;

/** A parser can loop or swell on bad input, so it gets a process of its own, from the first job until `stop`. */
export function openReader(signal: AbortSignal): { read: Reader; stop(): void } {
  let running: ChildProcess | undefined;
  let settle: (outcome: Answer | Error) => void = () => {};

  function start(): ChildProcess {
    const reader = fork(packagePath("dist/document-reader.cjs"), {
      env: { ELECTRON_RUN_AS_NODE: "1" },
      execArgv: [],
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "advanced",
      signal,
      killSignal: "SIGKILL",
    });
    const report = (outcome: Answer | Error): unknown => reader === running && settle(outcome);
    reader.on("close", () => report({ code: "unavailable", message: "could not be read: the reader crashed." }));
    return reader.on("message", report).on("error", report);
  }

  function stop(): void {
    running?.kill("SIGKILL");
    running = undefined;
  }

  const read: Reader = async (name, job) => {
    const outcome = await new Promise<Answer | Error>((resolve) => {
      settle = resolve;
      if (!running?.connected) running = start();
      running.send(job);
    });
    if (!(outcome instanceof Error || "code" in outcome)) return outcome;
    stop();
    throw outcome instanceof Error
      ? outcome
      : new Failure(outcome.code, `${name} ${outcome.message}`, { cause: outcome });
  };

  return { read, stop };
}

export function withReader<T>(signal: AbortSignal, use: (read: Reader) => Promise<T>): Promise<T> {
  const { read, stop } = openReader(signal);
  return use(read).finally(stop);
}

export function runReader(name: string, job: Job, signal: AbortSignal): Promise<Converted> {
  return withReader(signal, (read) => read(name, job));
}

/** The reader's own messages are for a model. */
export function forPerson(error: unknown): unknown {
  if (!(error instanceof Failure)) return error;
  const told = (error.cause as FailureReport | undefined)?.i18n;
  return new Failure(error.code, told ?? CAUSES[error.code] ?? t("preview.damaged"));
}
