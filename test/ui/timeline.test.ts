import { expect, test } from "vitest";
import { scaleOver } from "../../src/ui/goals/timeline/scale.ts";

test("overlapping attempts share one even axis", () => {
  const { at, pauses } = scaleOver([
    { from: 1000, to: 1600 },
    { from: 1200, to: 2000 },
  ]);
  expect([at(1000), at(1500), at(2000), pauses]).toEqual([0, 0.5, 1, []]);
});

test("a night's wait takes little room, and is marked", () => {
  const night = 8 * 3_600_000;
  const { at, pauses } = scaleOver([
    { from: 0, to: 1000 },
    { from: night, to: night + 1000 },
  ]);
  expect(pauses).toEqual([{ from: 1000, to: night }]);
  expect(at(night) - at(1000)).toBeLessThan(0.05);
  expect(at(night + 1000)).toBe(1);
});
