import type { BackgroundCommand } from "../../protocol/index.ts";
import { Failure } from "../../protocol/index.ts";
import type { Exit, Runner } from "./runner.ts";

/** `ending` is absent while any of its processes runs. */
export type Job = BackgroundCommand & {
  runner: Runner;
  sandboxed: boolean;
  ending?: number | "stopped";
  ended: Promise<void>;
};

const MAX_RUNNING = 16;
/** Ended commands wait to be read, but not without limit. */
const MAX_REMEMBERED = 32;

/** The commands that run on after their calls have returned. */
export class Background {
  readonly #jobs = new Map<string, Job>();
  readonly #onChange: () => void;
  #count = 0;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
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

  adopt(started: Pick<Job, "command" | "started_at" | "runner" | "sandboxed">, exit: Promise<Exit>): string {
    const ended = exit.then(async ({ code, runner }) => {
      await (runner === "idle" ? started.runner.end() : started.runner.gone);
      job.ending ??= code;
      this.#onChange();
    });
    const job: Job = { ...started, id: `bg${++this.#count}`, ended };
    this.#jobs.set(job.id, job);
    const oldest = [...this.#jobs.values()].find(({ ending }) => ending !== undefined);
    if (oldest && this.#jobs.size > MAX_REMEMBERED) this.#jobs.delete(oldest.id);
    this.#onChange();
    return job.id;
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

  async stop(id: string): Promise<void> {
    const job = this.find(id);
    job.ending ??= "stopped";
    await job.runner.end();
    await job.ended;
  }
}
