import { setImmediate } from "node:timers/promises";

// Synchronous file calls are several times faster than the others, so long work uses them and yields now and then.
const STRETCH_MS = 15;

let yieldedAt = 0;

/** Whether synchronous work has held the event loop long enough. */
export function shouldYield(): boolean {
  return performance.now() - yieldedAt > STRETCH_MS;
}

export async function yieldToEventLoop(): Promise<void> {
  await setImmediate();
  yieldedAt = performance.now();
}
