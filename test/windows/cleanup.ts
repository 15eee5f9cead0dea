// Stands in for vitest in the bundle, so that these cases can use the other tests' helpers.
import { afterEach } from "node:test";

const cleanups: (() => unknown)[] = [];

export function onTestFinished(cleanup: () => unknown) {
  cleanups.unshift(cleanup);
}

afterEach(async () => {
  for (const cleanup of cleanups.splice(0)) await cleanup();
});
