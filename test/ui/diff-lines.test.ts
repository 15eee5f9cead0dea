import { expect, test } from "vitest";
import { compare } from "../../src/agent/workspace/diff.ts";
import { parseDiff } from "../../src/ui/kit/diff-lines.ts";

async function linesOf(before: string | undefined, after: string) {
  return parseDiff((await compare("a.txt", before, after)).diff);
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
  expect(lines.map(({ text, changed }) => text.slice(...changed))).toEqual(marked);
});
