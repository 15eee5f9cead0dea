import type { Wait } from "../protocol/index.ts";
import { type FailureCode, reportOf } from "../protocol/index.ts";
import { ProviderFailure } from "./failure.ts";

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 10_000;
const FEW_TIMES = 3;

/** Only the waits that we planned count towards this, so time asleep does not. */
const OUTAGE_MS = 15 * 60_000;

const PAUSING: ReadonlySet<FailureCode> = new Set([
  "bad_config",
  "no_model",
  "bad_key",
  "bad_model",
  "quota",
  "max_cost",
  "rate_limited",
  "network",
  "unavailable",
  "certificate",
  "disk",
]);

/** Whether the person can mend this or wait it out, and then continue. */
export function pauses(code: FailureCode): boolean {
  return PAUSING.has(code);
}

type Options = { signal: AbortSignal; onWait(wait: Wait): void };

/** Repeats `attempt` for as long as its failures may pass by themselves, then throws the last one. */
export async function withRetries<T>(attempt: () => Promise<T>, { signal, onWait }: Options): Promise<T> {
  let waitedMs = 0;
  let badReplies = 0;
  for (let count = 1; ; count++) {
    try {
      return await attempt();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof ProviderFailure) || error.retry === "never") throw error;
      if (error.retry === "at_once") continue;
      if (error.retry === "few_times") badReplies++;
      if (badReplies > FEW_TIMES || waitedMs >= OUTAGE_MS) throw error;

      const delayMs = Math.max(error.retryAfterMs, backoff(count));
      waitedMs += delayMs;
      onWait({ ...reportOf(error), attempt: count, retry_at: Date.now() + delayMs });
      await wait(delayMs, signal);
    }
  }
}

/** The random part keeps subagents that failed together from coming back together. */
function backoff(count: number): number {
  return Math.round(Math.min(FIRST_DELAY_MS * 2 ** (count - 1), LONGEST_DELAY_MS) * (1 - Math.random() / 4));
}

/** Unlike the one in node:timers/promises, it rejects with the signal's own reason. */
function wait(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const timer = setTimeout(() => {
      signal.removeEventListener("abort", onAbort);
      resolve();
    }, ms);
    function onAbort(): void {
      clearTimeout(timer);
      reject(signal.reason);
    }
    signal.addEventListener("abort", onAbort, { once: true });
  });
}
