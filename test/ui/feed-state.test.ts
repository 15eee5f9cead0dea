import { expect, test } from "vitest";
import { advanceFeed, catchUp } from "../../src/ui/session/feed-state.ts";

function page(from: number, to: number, has_after = false) {
  const messages = Array.from({ length: to - from + 1 }, (_, index) => ({ id: `m${from + index}` }));
  return { messages, marks: [{ id: `e${to}` }], has_before: from > 1, has_after, damaged: 0 };
}

const ids = ({ messages }) => messages.map(({ id }) => id).join(" ");

test("catching up joins what overlaps without doubling it", () => {
  expect(ids(catchUp(page(1, 3), page(2, 5)))).toBe("m1 m2 m3 m4 m5");
  expect(catchUp(page(1, 3), page(1, 3))).toEqual(page(1, 3));
});

test("catching up across a gap keeps what is being read, and knows that more follows", () => {
  expect(catchUp(page(1, 3), page(5, 6))).toEqual(page(1, 3, true));
});

test("a new message is not added to a stretch that stops short of the end", () => {
  const news = { type: "message", message: { id: "m9" } };
  expect(ids(advanceFeed({ page: page(1, 2, true) }, news).page)).toBe("m1 m2");
  expect(ids(advanceFeed({ page: page(7, 8) }, news).page)).toBe("m7 m8 m9");
});
