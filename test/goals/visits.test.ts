import { expect, onTestFinished, test, vi } from "vitest";
import { createVisits } from "../../src/control/goals/visits/visits.ts";

const MINUTE = 60_000;

test("an attached agent's attempt ends 45 minutes after its last sign of life", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const visits = createVisits();
  const ending = visits.worker("goal", "main", "attempt", () => {}).submit({ text: "Do it" });

  vi.advanceTimersByTime(44 * MINUTE);
  visits.current("goal", "main").renew();
  vi.advanceTimersByTime(44 * MINUTE);
  expect(visits.current("goal", "main")).toMatchObject({ order: "Do it" });
  vi.advanceTimersByTime(MINUTE);

  expect(visits.current("goal", "main")).toBeUndefined();
  expect(await ending).toEqual({ reason: "limit", why: "The attached agent was silent for 45 minutes." });
});
