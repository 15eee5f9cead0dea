import { expect, onTestFinished, test, vi } from "vitest";
import { ProviderError } from "../../src/connectors/contract.ts";
import { startLoop } from "../../src/connectors/loop.ts";

test("what Lark keeps refusing costs about a call an hour, and is tried at once when the owner asks", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const step = vi.fn(() => Promise.reject(new ProviderError("not_found", "The document was deleted.")));
  const loop = startLoop(step, new AbortController().signal, () => {});

  await vi.advanceTimersByTimeAsync(24 * 3_600_000);
  expect(step).toHaveBeenCalledTimes(27);
  loop.retry();
  await vi.advanceTimersByTimeAsync(10);
  expect(step).toHaveBeenCalledTimes(28);
});
