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

/** Requests that name the same `service` share its rate limit. */
type Options = { signal: AbortSignal; service?: string; onWait(wait: Wait): void };

/** The rate limits that some request of this process is waiting out. */
const limits = new Set<{ service?: string; wait: Wait }>();

/** Repeats `attempt` for as long as its failures may pass by themselves, then throws the last one. */
export async function withRetries<T>(attempt: () => Promise<T>, { signal, service, onWait }: Options): Promise<T> {
  let waitedMs = 0;
  let badReplies = 0;
  for (let count = 1; ; count++) {
    const shared = limitOn(service);
    if (shared) {
      onWait(shared);
      await wait(shared.retry_at - Date.now() + Math.random() * FIRST_DELAY_MS, signal);
    }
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
      const limit = { service, wait: { ...reportOf(error), attempt: count, retry_at: Date.now() + delayMs } };
      onWait(limit.wait);
      if (service && error.code === "rate_limited") limits.add(limit);
      await wait(delayMs, signal).finally(() => limits.delete(limit));
    }
  }
}

/** The one that lasts longest. */
function limitOn(service: string | undefined): Wait | undefined {
  const waits = [...limits].flatMap((limit) => (limit.service === service ? [limit.wait] : []));
  return waits.sort((a, b) => b.retry_at - a.retry_at)[0];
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
