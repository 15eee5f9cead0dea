import { expect, test } from "vitest";
import { changedSpan, linesOfPatch } from "../../src/ui/kit/patch.ts";
import { compare } from "../../src/workspace/files/diff.ts";

async function linesOf(before: string | undefined, after: string) {
  return linesOfPatch((await compare("a.txt", before, after)).diff);
}

test("content that looks like a diff's header is still shown", async () => {
  const lines = await linesOf("-- old\n", "++ new\n@@ -1 +1 @@\n");
  expect(lines.map(({ kind, text, number }) => [kind, text, number])).toEqual([
    ["removed", "-- old", 1],
    ["added", "++ new", 1],
    ["added", "@@ -1 +1 @@", 2],
  ]);
});

test.each([
  ["const total = price;", "const total = prices;", ["price", "prices"]],
  ["请不要修改设置", "请不要删除设置", ["修改", "删除"]],
  ["a 😀 b", "a 😁 b", ["😀", "😁"]],
])("the changed words of %s are marked", async (before, after, marked) => {
  const lines = await linesOf(`${before}\n`, `${after}\n`);
  expect(lines.map((line) => line.text.slice(...changedSpan(line)))).toEqual(marked);
});

test("later hunks keep their header and numbers, and a missing last newline is noted", async () => {
  const middle = "same\n".repeat(10);
  const lines = await linesOf(`a\n${middle}y\n`, `${middle}z`);
  expect(lines.filter(({ kind }) => kind !== "same").map(({ text, number }) => [text, number])).toEqual([
    ["a", 1],
    ["@@ -9,4 +8,4 @@", undefined],
    ["y", 12],
    ["z", 11],
    ["\\ No newline at end of file", undefined],
  ]);
});

test("a file name that imitates a hunk hides nothing of the change", async () => {
  const { diff } = await compare("a\n@@ -1,5 +1,5 @@\n b", "old\n", "new\n");
  expect(linesOfPatch(diff).map(({ text }) => text)).toEqual(expect.arrayContaining(["-old", "+new"]));
});
