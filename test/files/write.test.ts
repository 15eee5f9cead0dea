import {
  appendFileSync,
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  readdirSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { applyPatch } from "diff";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/folder.ts";
import { COMMENT, encodedConfigs, fileTools } from "./support.ts";

const edit = (path: string, find: string, replacement: string, more = {}) => ({ path, find, replacement, ...more });

test("stale-write: the user's line survives until the file is read again", async () => {
  const { run, at, disk } = fileTools({ "a.txt": "one\n" });
  const write = { path: "a.txt", content: "new\n" };
  await expect(run("write_file", write)).rejects.toThrow("Read it before you replace it");
  await run("read_file", { path: "a.txt" });
  appendFileSync(at("a.txt"), "mine\n");
  await expect(run("write_file", write)).rejects.toMatchObject({ code: "stale_file" });
  await expect(run("edit_file", edit("a.txt", "one", "1"))).rejects.toMatchObject({ code: "stale_file" });
  await expect(run("delete_file", { path: "a.txt" })).rejects.toMatchObject({ code: "stale_file" });
  expect(disk("a.txt")).toBe("one\nmine\n");
  await run("read_file", { path: "a.txt" });
  await run("write_file", write);
  await run("edit_file", edit("a.txt", "new", "newer"));
  expect(disk("a.txt")).toBe("newer\n");
});

test("stale-write: reading only a range again allows an edit, but not a replacement", async () => {
  const { run, at, disk } = fileTools({ "a.txt": "one\n" });
  await run("read_file", { path: "a.txt" });
  appendFileSync(at("a.txt"), "mine\n");
  await run("read_file", { path: "a.txt", limit: 1 });
  await run("edit_file", edit("a.txt", "one", "1"));
  await expect(run("write_file", { path: "a.txt", content: "new\n" })).rejects.toThrow("only part of it");
  expect(disk("a.txt")).toBe("1\nmine\n");
  await run("read_file", { path: "a.txt", limit: 100 });
  await run("write_file", { path: "a.txt", content: "new\n" });
});

test("a file of which only a range was ever read is not replaced", async () => {
  const { run, disk } = fileTools({ "a.txt": "one\nmine\n" });
  await run("read_file", { path: "a.txt", limit: 1 });
  await expect(run("write_file", { path: "a.txt", content: "1\n" })).rejects.toThrow("only part of it");
  await run("edit_file", edit("a.txt", "one", "1"));
  expect(disk("a.txt")).toBe("1\nmine\n");
});

test("a page leaves room in a small context", async () => {
  const { text } = fileTools({ "a.txt": "a line\n".repeat(5000) }, { contextCharLimit: 12_000 });
  expect((await text("read_file", { path: "a.txt" })).length).toBeLessThanOrEqual(6000);
});

test.each([{}, { legacyEncoding: "gbk" }])("encoding: one byte changes, with settings %j", async (settings) => {
  const { text, bytes } = fileTools(encodedConfigs, settings);
  for (const [path, before] of Object.entries(encodedConfigs)) {
    expect(await text("read_file", { path })).toContain(COMMENT);
    await text("edit_file", edit(path, "设置\nx=1", "设置\nx=2"));
    expect(bytes(path).length).toBe(before.length);
    expect([...bytes(path)].filter((byte, index) => byte !== before[index])).toEqual([0x32]);
  }
  const before = bytes("gbk.ini");
  await expect(text("edit_file", edit("gbk.ini", "x=2", "x=😀"))).rejects.toThrow("😀");
  expect(bytes("gbk.ini")).toEqual(before);
  await text("edit_file", edit("gbk.ini", "x=2", "x=好", { encoding: "gbk" }));
  expect(bytes("gbk.ini").toString("hex")).toMatch(/3dbac30d0a$/);
});

test("an edit that would change other bytes is refused", async () => {
  const damaged = Buffer.concat([Buffer.from("\uFEFFx=1 "), Buffer.from([0xff])]);
  const { run, bytes } = fileTools({ a: damaged });
  await expect(run("edit_file", edit("a", "x=1", "x=2"))).rejects.toThrow("other bytes would change");
  expect(bytes("a")).toEqual(damaged);
});

test("windows-shell: a new script with Chinese gets a byte order mark", async () => {
  const { run, disk } = fileTools();
  const files = { "项目 (新)/a.ps1": COMMENT, "b.ps1": "dir", "c.txt": COMMENT };
  for (const [path, content] of Object.entries(files)) await run("write_file", { path, content });
  expect(Object.keys(files).map(disk)).toEqual([`\uFEFF${COMMENT}`, "dir", COMMENT]);
});

test("each line keeps its own end", async () => {
  const { run, disk } = fileTools({ mixed: "a\r\nb\nc\r\nd\n", crlf: "a\r\nb\r\n" });
  await run("edit_file", edit("mixed", "a\nb\nc\n", "A\nb\nc\n"));
  expect(disk("mixed")).toBe("A\r\nb\nc\r\nd\n");
  await run("write_file", { path: "mixed", content: "A\nb\nC\nd\n" });
  expect(disk("mixed")).toBe("A\r\nb\nC\r\nd\n");
  await run("edit_file", edit("crlf", "b", "$&\n$1"));
  expect(disk("crlf")).toBe("a\r\n$&\r\n$1\r\n");
});

test("a failed match says what is there", async () => {
  const { text, disk } = fileTools({ a: "x\n\tif (y) {\n\t\tx\n\t}\n" });
  await expect(text("edit_file", edit("a", "x", "z"))).rejects.toThrow("2 matches in a, at lines 1, 3");
  await expect(text("edit_file", edit("a", "  if (y) {\n  x", ""))).rejects.toThrow(
    'line 2 differs only in whitespace: "\\tif (y) {\\n\\t\\tx"',
  );
  await expect(text("edit_file", edit("a", "if (y) {\nq", ""))).rejects.toThrow('at line 2, but line 3 is "\\t\\tx"');
  expect(await text("edit_file", edit("a", "x", "z", { all: true }))).toContain("in 2 places");
  expect(disk("a")).toBe("z\n\tif (y) {\n\t\tz\n\t}\n");
});

test("mode and links are kept, and a read-only file is refused", async () => {
  const { run, at, disk, workspace } = fileTools({ script: "one", shared: "a long one", locked: "one" });
  chmodSync(at("script"), 0o751);
  chmodSync(at("locked"), 0o444);
  const { mode } = statSync(at("script"));
  symlinkSync("script", at("link"));
  linkSync(at("shared"), at("twin"));
  await run("edit_file", edit("link", "one", "two"));
  await run("edit_file", edit("shared", "a long one", "two"));
  await expect(run("edit_file", edit("locked", "one", "two"))).rejects.toThrow("read-only");
  expect(["script", "twin", "locked"].map(disk)).toEqual(["two", "two", "one"]);
  expect(statSync(at("script")).mode).toBe(mode);
  expect(lstatSync(at("link")).isSymbolicLink()).toBe(true);
  expect(readdirSync(workspace)).toHaveLength(5);
});

test("a preview is a whole diff and changes nothing, even between unlike texts", async () => {
  const lines = (word: string) => Array.from({ length: 20_000 }, (_, index) => `${word} ${index}`).join("\n");
  const { run, preview, disk } = fileTools({ big: lines("old"), small: "a\nb\n" });
  await run("read_file", { path: "big" });
  const { diff } = await preview("write_file", { path: "big", content: lines("new") });
  expect(applyPatch(disk("big"), diff)).toBe(lines("new"));
  expect(await preview("edit_file", edit("small", "b", "c"))).toEqual({
    kind: "diff",
    path: "small",
    diff: "--- small\n+++ small\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n",
  });
  const { detail } = await run("delete_file", { path: "small" });
  expect(detail).toEqual({ kind: "change", path: "small", change: "deleted", added: 0, removed: 2 });
});

test("deleting a link leaves its target, and is judged by where the link is", async () => {
  const { run, effect, at, disk } = fileTools({ target: "kept" });
  symlinkSync("target", at("link"));
  await run("delete_file", { path: "link" });
  expect([existsSync(at("link")), disk("target")]).toEqual([false, "kept"]);
  const outsideLink = join(scratchFolder(), "link");
  symlinkSync(at("target"), outsideLink);
  expect(await effect("delete_file", { path: outsideLink })).toMatchObject({ reason: { code: "outside_workspace" } });
});

test("a file whose lines end in CR alone is read by lines, and keeps its line ends", async () => {
  const { text, disk } = fileTools({ a: "1\r2\r3\r" });
  expect(await text("read_file", { path: "a", offset: 2, limit: 1 })).toBe("2\n[Lines 2-2 of 3. Next: offset=3]");
  expect(await text("edit_file", edit("a", "1\n2", "1\nx\n2"))).toBe("Edited a (+1 -0 lines).");
  expect(disk("a")).toBe("1\rx\r2\r3\r");
  await text("read_file", { path: "a" });
  await text("write_file", { path: "a", content: "y\nz\n" });
  expect(disk("a")).toBe("y\rz\r");
});
