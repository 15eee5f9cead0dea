import { expect, test } from "vitest";
import { sideBySide, withBars } from "../../src/ui/kit/diff-rows.ts";
import { changedSpans, linesOfPatch } from "../../src/ui/kit/patch.ts";
import { compare } from "../../src/workspace/files/diff.ts";

async function linesOf(before: string | undefined, after: string) {
  return linesOfPatch((await compare("a.txt", before, after)).diff);
}

test("content that looks like a diff's header is still shown", async () => {
  const lines = await linesOf("-- old\n", "++ new\n@@ -1 +1 @@\n");
  expect(lines.map(({ kind, text, old, next }) => [kind, text, next ?? old])).toEqual([
    ["removed", "-- old", 1],
    ["added", "++ new", 1],
    ["added", "@@ -1 +1 @@", 2],
  ]);
});

test.each([
  ["const total = price;", "const total = prices;", ["price", "prices"]],
  ["请不要修改设置", "请不要删除设置", ["修改", "删除"]],
  ["one red fox and one old dog", "one big cat and one new dog", ["red fox|old", "big cat|new"]],
  ["nothing alike", "wholly other words", ["", ""]],
  ["a 😀 b", "a 😁 b", ["😀", "😁"]],
])("the changed words of %s are marked", async (before, after, marked) => {
  const lines = await linesOf(`${before}\n`, `${after}\n`);
  expect(
    lines.map((line) =>
      changedSpans(line)
        .map((span) => line.text.slice(...span))
        .join("|"),
    ),
  ).toEqual(marked);
});

test("the lines between hunks are counted, or folded if they are known, and a missing last newline is noted", async () => {
  const middle = "same\n".repeat(10);
  const { diff } = await compare("a.txt", `a\n${middle}y\n`, `${middle}z`);
  const rows = (after?: string, open: number[] = []) =>
    withBars(linesOfPatch(diff, after), new Set(open)).filter(({ kind }) => kind !== "same");
  expect(rows()).toMatchObject([
    { kind: "bar", hidden: 0, hunk: 0 },
    { text: "a", old: 1 },
    { kind: "bar", hidden: 4, hunk: 1, fold: undefined },
    { text: "y", old: 12 },
    { text: "z", next: 11, unended: true },
  ]);
  expect(rows(`${middle}z`)[2]).toMatchObject({ hidden: 4, fold: 4 });
  expect(rows(`${middle}z`, [5])[2]).toMatchObject({ hidden: 0, fold: undefined });
});

test("side by side, a changed line faces its new version, whatever was added around it", async () => {
  const lines = await linesOf("start\ngone\ntotal = price\n", "start\nfirst\nsecond\ntotal = price + tax\nlast\n");
  const pairs = sideBySide(lines).map((row) => row.kind === "pair" && [row.left?.text, row.right?.text]);
  expect(pairs).toEqual([
    ["start", "start"],
    ["gone", "first"],
    [undefined, "second"],
    ["total = price", "total = price + tax"],
    [undefined, "last"],
  ]);
});

test("a file name that imitates a hunk hides nothing of the change", async () => {
  const { diff } = await compare("a\n@@ -1,5 +1,5 @@\n b", "old\n", "new\n");
  expect(linesOfPatch(diff).map(({ text }) => text)).toEqual(expect.arrayContaining(["-old", "+new"]));
});
