import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { pageOfStream } from "../../src/workspace/files/page.ts";
import { encodedConfigs, fileTools } from "./support.ts";

test("a small file comes back bare, with a digest", async () => {
  const { run, at } = fileTools({ "a.txt": "one\r\n二\n" });
  expect(await run("read_file", { path: "a.txt" })).toEqual({
    text: "one\r\n二\n",
    seen: { [at("a.txt")]: expect.stringMatching(/^[\w-]{11}$/) },
  });
});

test("a range says where it is and how to go on", async () => {
  const { text } = fileTools({ "a.txt": "a\nb\nc\nd\n" });
  expect(await text("read_file", { path: "a.txt", offset: 2, limit: 2 })).toBe(
    "b\nc\n[Lines 2-3 of 4. Next: offset=4]",
  );
  expect(await text("read_file", { path: "a.txt", offset: 4 })).toBe("d\n[Lines 4-4 of 4. End of file.]");
  await expect(text("read_file", { path: "a.txt", offset: 5 })).rejects.toThrow("past the last line, which is 4");
  await expect(text("read_file", { path: "a.txt", column: 3 })).rejects.toThrow("past the end of the line");
});

test("following the footers gives back any text, in well-formed pages that fit", async () => {
  const piece = fc.constantFrom("a", "\n", "\r\n", "😀".repeat(40), "文".repeat(90));
  const property = fc.asyncProperty(fc.array(piece, { minLength: 1, maxLength: 30 }), async (chunks) => {
    const whole = chunks.join("");
    let rebuilt = "";
    for (let range = { offset: 1, column: 1 }; range.offset; ) {
      const page = await pageOfStream(chunks, range, 181);
      expect(page.length <= 181 && page.isWellFormed()).toBe(true);
      const [, body, offset, column] = /^(.*)\[.*?(?:offset=(\d+)(?:, column=(\d+))?)?\]$/s.exec(page);
      rebuilt += column ? body.slice(0, -1) : body;
      range = { offset: Number(offset), column: Number(column ?? 1) };
    }
    expect(rebuilt).toBe(whole.endsWith("\n") ? whole : `${whole}\n`);
  });
  await fc.assert(property, { seed: 1 });
});

test("a page keeps to the smaller of the two limits", async () => {
  const { text } = fileTools({ "a.txt": "x".repeat(5000) }, { maxToolOutputChars: 1000 });
  const page = await text("read_file", { path: "a.txt" });
  expect(page.length).toBeLessThanOrEqual(1000);
  expect(page).toMatch(/\[Part of line 1 of 1\. Next: offset=1, column=871\]$/);
});

test("a huge log is refused whole and read in ranges", async () => {
  const { text } = fileTools({ "big.log": `${`${"日志".repeat(20)}\n`.repeat(100_000)}last\n` });
  await expect(text("read_file", { path: "big.log" })).rejects.toThrow("over the limit of 10 MB");
  expect(await text("read_file", { path: "big.log", offset: 100_000 })).toBe(
    `${"日志".repeat(20)}\nlast\n[Lines 100000-100001. End of file.]`,
  );
});

test("a legacy encoding is named, and can be overridden", async () => {
  const { text } = fileTools(encodedConfigs, { legacyEncoding: "big5" });
  expect(await text("read_file", { path: "gbk.ini" })).toContain("[Read as big5.");
  expect(await text("read_file", { path: "gbk.ini", encoding: "gbk" })).toContain("配置文件");
  await expect(text("read_file", { path: "gbk.ini", encoding: "klingon" })).rejects.toThrow("not supported");
});

test("what is not a text file gets an error that says what it is", async () => {
  const { text, at } = fileTools({ "a.png": Buffer.from([137, 80, 0, 1]), "sub/a": "" });
  const faults = { "a.png": "binary file", sub: "is a folder", nope: "does not exist" };
  if (process.platform !== "win32") {
    execFileSync("mkfifo", [at("pipe")]);
    Object.assign(faults, { pipe: "named pipe", "/dev/zero": "a device", "a.png/b": "as if it were a folder" });
  }
  for (const [path, fault] of Object.entries(faults)) await expect(text("read_file", { path })).rejects.toThrow(fault);
});

test("list_dir shows folders first", async () => {
  const { text } = fileTools({ ".a": "", "b.txt": "", "sub/c": "" });
  expect(await text("list_dir", {})).toBe("sub/\n.a\nb.txt");
});
