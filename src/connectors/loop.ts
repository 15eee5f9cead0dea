import { type FailureReport, reportOf } from "../protocol/index.ts";
import { ProviderError } from "./contract.ts";

/** Returns true to run again at once, a time to run again then, or false to sleep until woken. */
export type Step = () => Promise<boolean | number>;

export type Loop = {
  /** There may be work. A loop that has failed still waits out its pause. */
  wake(): void;
  /** Also ends that pause. */
  retry(): void;
  problem(): FailureReport | undefined;
  ended: Promise<void>;
};

/**
 * A pause doubles with each failure. Retrying a local step is free, but a call to the provider counts against its
 * quota.
 */
const PAUSES_MS = {
  local: { first: 250, longest: 5000 },
  outage: { first: 250, longest: 5 * 60_000 },
  refusal: { first: 5 * 60_000, longest: 60 * 60_000 },
};
/** Also keeps a timer within its range. */
const LONGEST_SLEEP_MS = 24 * 3_600_000;

/** Runs one step at a time until the signal aborts. It does not poll while idle. */
export function startLoop(step: Step, signal: AbortSignal, onProblem: () => void): Loop {
  let problem: FailureReport | undefined;
  let woken = false;
  let interruptSleep: (() => void) | undefined;

  function sleepUntil(until: number | false): Promise<void> {
    return new Promise((resolve) => {
      const timer = until ? setTimeout(resolve, Math.min(until - Date.now(), LONGEST_SLEEP_MS)) : undefined;
      interruptSleep = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  function report(latest: FailureReport | undefined): void {
    const isNews = latest?.message !== problem?.message;
    problem = latest;
    if (isNews) onProblem();
  }

  async function run(): Promise<void> {
    for (let failures = 0; ; ) {
      // Steps that need no I/O would otherwise keep the socket from being read.
      await new Promise(setImmediate);
      if (signal.aborted) return;
      woken = false;
      const outcome = await step().then(
        (next) => ({ next, failure: undefined }),
        (error: unknown) => ({ next: pauseEnd(error, failures), failure: reportOf(error) }),
      );
      if (signal.aborted) return;
      failures = outcome.failure ? failures + 1 : 0;
      report(outcome.failure);
      if (outcome.next !== true && (problem || !woken)) await sleepUntil(outcome.next);
    }
  }

  function retry(): void {
    woken = true;
    interruptSleep?.();
  }

  signal.addEventListener("abort", retry);
  return { retry, wake: () => void (problem ?? retry()), problem: () => problem, ended: run() };
}

function pauseEnd(error: unknown, failures: number): number {
  const after = (kind: keyof typeof PAUSES_MS): number =>
    Date.now() + Math.min(PAUSES_MS[kind].first * 2 ** failures, PAUSES_MS[kind].longest);
  if (!(error instanceof ProviderError)) return after("local");
  return error.retryAt ? Math.max(error.retryAt, after("outage")) : after("refusal");
}
