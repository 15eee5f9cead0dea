import { setImmediate } from "node:timers/promises";

// Synchronous file calls are several times faster than the others, so long work uses them and rests now and then.
const STRETCH_MS = 15;

let restedAt = 0;

export function isTired(): boolean {
  return performance.now() - restedAt > STRETCH_MS;
}

/** Lets the event loop run. */
export async function rest(): Promise<void> {
  await setImmediate();
  restedAt = performance.now();
}
