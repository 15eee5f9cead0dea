import { maskAnywhere } from "../../policy/index.ts";
import type { BackgroundCommand, JobEnding, JobReport } from "../../protocol/index.ts";
import { Failure } from "../../protocol/index.ts";
import type { Printed } from "./output.ts";
import type { Exit, Runner } from "./runner.ts";

type Started = Omit<BackgroundCommand, "id"> & { runner: Runner; sandboxed: boolean; legacyEncoding?: string };

/** `ending` is absent while any of its processes runs. */
export type Job = Started & {
  id: string;
  ending?: JobEnding;
  ended: Promise<void>;
  /** The end of what the model has read. */
  taken: string;
};

/** The session that the commands belong to. */
export type Watcher = {
  /** That of its latest command, so that no id is used twice. */
  lastNumber(): number;
  onEnd(command: BackgroundCommand, ending: JobEnding, output: string): void;
  /** The model has seen for itself that the command has ended. */
  onEndRead(id: string): void;
};

const MAX_RUNNING = 16;
/** Ended commands wait to be read, but not without limit. */
const MAX_REMEMBERED = 32;
/** This much of the end of a command's output is shown to the person. */
const SHOWN_CHARS = 64_000;

/** The commands that run on after their calls have returned. */
export class Background {
  readonly #jobs = new Map<string, Job>();
  readonly #onChange: () => void;
  readonly #watcher?: Watcher;
  #count?: number;

  constructor(onChange: () => void, watcher?: Watcher) {
    this.#onChange = onChange;
    this.#watcher = watcher;
  }

  running(): BackgroundCommand[] {
    return [...this.#jobs.values()]
      .filter((job) => job.ending === undefined)
      .map(({ id, command, started_at }) => ({ id, command, started_at }));
  }

  assertRoom(): void {
    if (this.running().length < MAX_RUNNING) return;
    throw new Failure("refused", `${MAX_RUNNING} background commands are running already. Stop one first.`);
  }

  /** Gives its id, and what it has printed so far. */
  async adopt(started: Started, exit: Promise<Exit>): Promise<Printed & { backgroundId: string }> {
    const ended = exit.then(async ({ code, runner }) => {
      await (runner === "idle" ? started.runner.end() : started.runner.gone);
      await first;
      const output = await shownOutput(job, false);
      // The shell's code says nothing of a process that outlived it.
      job.ending ??= runner === "lingering" && code === 0 ? "ended" : code;
      this.#watcher?.onEnd(job, job.ending, output);
      this.#onChange();
    });
    this.#count = (this.#count ?? this.#watcher?.lastNumber() ?? 0) + 1;
    const job: Job = { ...started, id: `bg${this.#count}`, ended, taken: "" };
    this.#jobs.set(job.id, job);
    const oldest = [...this.#jobs.values()].find(({ ending }) => ending !== undefined);
    if (oldest && this.#jobs.size > MAX_REMEMBERED) this.#jobs.delete(oldest.id);
    this.#onChange();
    const first = this.take(job);
    return { ...(await first), backgroundId: job.id };
  }

  find(id: string): Job {
    const job = this.#jobs.get(id);
    if (job) return job;
    const running = this.running().map((other) => other.id);
    throw new Failure(
      "not_found",
      `There is no background command ${id}; they end when Longhaul does. Running now: ${running.join(", ") || "none"}.`,
    );
  }

  /** For the model: what it has printed since the last time. */
  async take(job: Job): Promise<Printed> {
    const more = job.ending === undefined;
    if (!more) this.#watcher?.onEndRead(job.id);
    const printed = await job.runner.output.take({ more, legacyEncoding: job.legacyEncoding });
    job.taken = lastLines(job.taken + printed.text);
    return printed;
  }

  /** For the person: the end of all that it has printed. */
  async peek(id: string): Promise<JobReport | undefined> {
    const job = this.#jobs.get(id);
    return job && { ending: job.ending ?? "running", output: await shownOutput(job, job.ending === undefined) };
  }

  async stop(id: string): Promise<void> {
    const job = this.find(id);
    job.ending ??= "stopped";
    await job.runner.end();
    await job.ended;
  }

  /** Resolves once every end has been reported. */
  async close(): Promise<void> {
    await Promise.all(
      [...this.#jobs.values()].map((job) => (job.ending === undefined ? this.stop(job.id) : job.ended)),
    );
  }
}

async function shownOutput({ runner, taken, legacyEncoding }: Job, more: boolean): Promise<string> {
  const unread = await runner.output.peek(2 * SHOWN_CHARS, { more, legacyEncoding });
  return lastLines(maskAnywhere(unread.isWhole ? taken + unread.text : unread.text));
}

/** It starts with a whole line where it can, since half a secret could not be masked. */
function lastLines(text: string): string {
  return text.length <= SHOWN_CHARS ? text : text.slice(-SHOWN_CHARS).replace(/^.*\n(?=.)/, "");
}
