import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applyPatch } from "diff";
import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { compare } from "../../src/workspace/files/diff.ts";
import { applyUndo, diffOf, listChanges, takeUndoNotice } from "../../src/workspace/index.ts";
import { beginTurn, read, scratchScope } from "./support.ts";

/** Forty lines, with some of them replaced. An empty replacement removes the line. */
function notes(replaced: Record<number, string> = {}) {
  const lines = Array.from({ length: 40 }, (_, index) => replaced[index + 1] ?? `line ${index + 1}`);
  return lines.flatMap((line) => (line ? `${line}\n` : [])).join("");
}

async function writeTurn(scope, id: string, content: string | Buffer) {
  const turn = beginTurn(scope, id);
  await turn.write("a.txt", content);
  await turn.finish();
}

async function hunksOf(scope, turn_id?: string) {
  return (await diffOf(scope, { path: "a.txt", turn_id })).diff.hunks;
}

async function undoHunk(scope, index: number, turn_id?: string) {
  const hunk = (await hunksOf(scope, turn_id))[index].id;
  return applyUndo(scope, { file: "a.txt", hunk, turn_id, all_turns: !turn_id });
}

const statuses = async (scope) =>
  (await listChanges(scope)).turns.flatMap(({ kind, undone, left }) =>
    kind === "turn" ? [undone ? "undone" : left ? "partly" : "whole"] : [],
  );

test("one hunk is undone, the person's later edit stays, the model is told, and the undo can be undone", async () => {
  const scope = scratchScope({ "a.txt": notes() });
  await writeTurn(scope, "t1", notes({ 5: "five", 30: "thirty" }));
  writeFileSync(join(scope.workspace, "a.txt"), notes({ 1: "mine\nand more", 5: "five", 30: "thirty" }));

  const { undo_id } = await undoHunk(scope, 1, "t1");
  expect(read(scope, "a.txt")).toBe(notes({ 1: "mine\nand more", 5: "five" }));
  expect((await hunksOf(scope, "t1")).map(({ undone_by }) => undone_by)).toEqual([undefined, undo_id]);
  expect(await hunksOf(scope)).toHaveLength(1);
  expect(await statuses(scope)).toEqual(["partly"]);
  expect((await takeUndoNotice(scope)).text).toContain('"a.txt": your change at line 30 was taken back');
  await expect(undoHunk(scope, 1, "t1")).rejects.toThrow("no longer holds this change");

  await applyUndo(scope, { turn_id: undo_id });
  expect(read(scope, "a.txt")).toBe(notes({ 1: "mine\nand more", 5: "five", 30: "thirty" }));
  expect((await hunksOf(scope, "t1")).map(({ undone_by }) => undone_by)).toEqual([undefined, undefined]);
  expect(await statuses(scope)).toEqual(["whole"]);
});

test("the rest of a turn can be undone after a hunk, and its last hunk finishes it", async () => {
  for (const finish of [(scope) => applyUndo(scope), (scope) => undoHunk(scope, 1, "t1")]) {
    const scope = scratchScope({ "a.txt": notes() });
    await writeTurn(scope, "t1", notes({ 5: "", 30: "thirty" }));
    await undoHunk(scope, 0, "t1");
    await finish(scope);
    expect([read(scope, "a.txt"), await statuses(scope)]).toEqual([notes(), ["undone"]]);
  }
});

test("a hunk of the whole session counts against the turn that made it, and a file is undone in all turns", async () => {
  const scope = scratchScope({ "a.txt": notes() });
  await writeTurn(scope, "t1", notes({ 5: "five" }));
  await writeTurn(scope, "t2", notes({ 5: "five", 20: "twenty" }));
  await writeTurn(scope, "t3", notes({ 5: "five", 20: "twenty", 35: "more" }));
  await undoHunk(scope, 1);
  expect([read(scope, "a.txt"), await statuses(scope)]).toEqual([
    notes({ 5: "five", 35: "more" }),
    ["whole", "undone", "whole"],
  ]);

  const { turn_ids } = await applyUndo(scope, { file: "a.txt", all_turns: true });
  expect([read(scope, "a.txt"), turn_ids, await statuses(scope)]).toEqual([
    notes(),
    ["t1", "t3"],
    ["undone", "undone", "undone"],
  ]);
});

test("a hunk is refused if its lines or its diff have moved on, and nothing is written", async () => {
  const scope = scratchScope({ "a.txt": notes() });
  await writeTurn(scope, "t1", notes({ 5: "five", 30: "thirty" }));
  const [{ id: hunk }] = await hunksOf(scope);
  await writeTurn(scope, "t2", notes({ 5: "five again", 30: "thirty" }));
  await expect(applyUndo(scope, { file: "a.txt", all_turns: true, hunk })).rejects.toThrow(
    "changed since it was shown",
  );

  writeFileSync(join(scope.workspace, "a.txt"), notes({ 5: "five again", 30: "mine" }));
  await expect(undoHunk(scope, 1)).rejects.toThrow("These lines of a.txt have changed since");
  expect([read(scope, "a.txt"), await statuses(scope)]).toEqual([
    notes({ 5: "five again", 30: "mine" }),
    ["whole", "whole"],
  ]);
});

const crlf = (text: string) => text.replaceAll("\n", "\r\n");

test.each([
  ["CRLF and a byte order mark", (text) => Buffer.from(`\uFEFF${crlf(text)}`)],
  ["UTF-16", (text) => Buffer.from(`\uFEFF${crlf(text)}`, "utf16le")],
  ["GBK, of which the change left no trace", (text) => iconv.encode(text, "gbk")],
  ["mixed line ends", (text) => Buffer.from(text.replace(/(表|2)\n/g, "$1\r\n"))],
  ["no last newline", (text) => Buffer.from(text.trimEnd())],
])("undoing a hunk keeps %s", async (_, save) => {
  const scope = scratchScope({ "a.txt": save(notes({ 1: "季度报表", 40: "年度报表" })) });
  const bytes = () => readFileSync(join(scope.workspace, "a.txt"));
  await writeTurn(scope, "t1", save(notes({ 1: "", 20: "twenty", 40: "end" })));
  await undoHunk(scope, 2, "t1");
  expect(bytes()).toEqual(save(notes({ 1: "", 20: "twenty", 40: "年度报表" })));
  await undoHunk(scope, 0, "t1");
  expect(bytes()).toEqual(save(notes({ 1: "季度报表", 20: "twenty", 40: "年度报表" })));
});

test("lines that come back take the encoding and the ends to which the file was converted", async () => {
  const scope = scratchScope({ "a.txt": Buffer.from(`\uFEFF${crlf(notes({ 5: "五" }))}`, "utf16le") });
  await writeTurn(scope, "t1", notes({ 30: "三十" }));
  await undoHunk(scope, 0, "t1");
  expect(read(scope, "a.txt")).toBe(notes({ 5: "五", 30: "三十" }));
});

test("a diff turns the one text into the other", async () => {
  const text = fc.array(fc.constantFrom("a\n", "a\n", "a\n", "b\n", "c\n", "\n", "d"), { maxLength: 40, size: "max" });
  await fc.assert(
    fc.asyncProperty(text, text, text, async (start, middle, other) => {
      const [before, after] = [
        [...start, ...middle, ...start].join(""),
        [...other, ...middle, ...start.slice(1)].join(""),
      ];
      expect(applyPatch(before, (await compare("a", before, after)).diff)).toBe(after);
    }),
  );
});

test("thousands of scattered changes are told apart from the lines between them", async () => {
  const file = (word: string) =>
    Array.from({ length: 20_000 }, (_, at) => `${at % 2 ? word : "same"} ${at}\n`).join("");
  expect(await compare("a", file("old"), file("new"))).toMatchObject({ added: 10_000, removed: 10_000 });
});
