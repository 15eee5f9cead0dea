import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { listFiles } from "../../src/workspace/files/glob.ts";
import { scratchFolder } from "../support/folder.ts";
import { COMMENT, encodedConfigs, fileTools } from "./support.ts";

const project = {
  ".gitignore": "out/\nskip.ts\n",
  ".github/ci.yml": "needle\n",
  ".agent/log.ts": "needle\n",
  "out/a.ts": "needle\n",
  "src/skip.ts": "needle\n",
  "src/(页)/A.TS": "hay\r\nneedle\r\n",
};

test.each([{}, { ".git/HEAD": "needle\n" }])("dotfiles are in and ignored files out, with %j", async (git) => {
  const { text, workspace, stop } = fileTools({ ...project, ...git });
  const hit = "src/(页)/A.TS:2:needle";
  expect(await text("search", { pattern: "needle$" })).toBe(`.github/ci.yml:1:needle\n${hit}`);
  expect(await text("search", { pattern: "needle", glob: "*.ts" })).toBe(hit);
  expect(await text("search", { pattern: "needle", path: "src" })).toBe(hit);
  expect(await text("search", { pattern: "needle", path: "out/a.ts" })).toBe("out/a.ts:1:needle");
  expect(await text("glob", { pattern: "src/(页)/*.ts" })).toBe("src/(页)/A.TS");
  expect(await listFiles(workspace, stop.signal)).toEqual([".github/ci.yml", ".gitignore", "src/(页)/A.TS"]);
  await expect(text("search", { pattern: "needle", path: ".agent" })).rejects.toThrow("never searched");
});

test("secrets: no glob, path or link shows a secret file's content", async () => {
  const secret = "TOKEN=canary-7f3a\n";
  const { text, effect, at } = fileTools({ ".env": secret, "pkg/.ENV.local": secret, ".env.example": "TOKEN=\n" });
  symlinkSync(".env", at("innocent.txt"));
  symlinkSync(scratchFolder({ outside: secret }), at("out"), "junction");
  for (const glob of [undefined, "*", "**/.env*"]) {
    expect(await text("search", { pattern: "TOKEN", glob })).toBe(".env.example:1:TOKEN=");
  }
  for (const path of [".env", "innocent.txt"]) {
    await expect(text("search", { pattern: "TOKEN", path })).rejects.toThrow("secret file");
    expect(await effect("read_file", { path })).toMatchObject({ reason: { code: "secret_file" } });
  }
  expect(await effect("search", { pattern: "TOKEN", path: "out" })).toMatchObject({ class: "write" });
});

test("results and lines are bounded", async () => {
  const files = { a: "x\n".repeat(100_000), b: `y${"z".repeat(100_000)}`, c: "" };
  const { text } = fileTools(files, { maxSearchResults: 2 });
  expect(await text("search", { pattern: "x" })).toMatch(/^a:1:x\na:2:x\n\[More than 2 lines/);
  expect(await text("search", { pattern: "y" })).toMatch(/^b:1:yz{299} \[/);
  expect(await text("glob", { pattern: "*" })).toMatch(/^.\n.\n\[More than 2 files/);
});

test("a pattern is data, a bad one names its fault, and the user's ripgrep settings do not count", async () => {
  vi.stubEnv("RIPGREP_CONFIG_PATH", join(scratchFolder({ config: "--invert-match\n" }), "config"));
  onTestFinished(() => void vi.unstubAllEnvs());
  const { text } = fileTools({ "-a": "--files\nother\n" });
  expect(await text("search", { pattern: "--files", path: "-a" })).toBe("-a:1:--files");
  await expect(text("search", { pattern: "(a" })).rejects.toThrow("unclosed group");
});

test("encoding: UTF-16 and legacy files are searched", async () => {
  const expected = Object.keys(encodedConfigs)
    .map((path) => `${path}:1:# ${COMMENT}`)
    .join("\n");
  const set = fileTools(encodedConfigs, { legacyEncoding: "cp936" });
  expect(await set.text("search", { pattern: "配置" })).toBe(expected);
  const unset = fileTools(encodedConfigs);
  expect(await unset.text("search", { pattern: "^#" })).toBe(expected);
  expect(await unset.text("search", { pattern: "配置", encoding: "gbk" })).toBe(expected);
});

test("a stopped search does not pass for an empty one", async () => {
  const { text, stop } = fileTools(project);
  const searching = text("search", { pattern: "needle" });
  stop.abort();
  await expect(searching).rejects.toThrow("aborted");
});

test("a UTF-8 file is not also matched as garbled legacy text", async () => {
  const { text } = fileTools({ a: "配置\n" }, { legacyEncoding: "gbk" });
  expect(await text("search", { pattern: "閰嶇疆" })).toBe("No matches.");
});

test("a binary file that is named is refused", async () => {
  const { text } = fileTools({ a: "\0needle\n" });
  await expect(text("search", { pattern: "needle", path: "a" })).rejects.toThrow("binary file");
});

test("a regex finds legacy text, however its bytes fail to be UTF-8", async () => {
  // In GBK: a byte that UTF-8 lacks, a lead byte alone, a character cut short, a tail with no lead, and a surrogate.
  const texts = { c0b4: "来", c5e4: "配", e4a1: "洹", b0a1: "啊", eda1b0a1: "怼啊" };
  const files = Object.fromEntries(Object.keys(texts).map((hex) => [hex, Buffer.from(hex, "hex")]));
  const { text } = fileTools({ ...files, plain: "plain\n" }, { legacyEncoding: "gbk" });
  const expected = Object.entries(texts).map(([hex, words]) => `${hex}:1:${words}`);
  expect(await text("search", { pattern: "^\\p{Han}+$" })).toBe(expected.sort().join("\n"));
  await expect(text("search", { pattern: "配(" })).rejects.not.toThrow("xBF");
});

test("legacy text is found among more legacy files than a command line can name", async () => {
  const others = Array.from({ length: 200 }, (_, n) => [`${"long".repeat(25)}${n}`, Buffer.from("b0a1", "hex")]);
  const files = { ...Object.fromEntries(others), wanted: Buffer.from("c5e4", "hex") };
  const { text } = fileTools(files, { legacyEncoding: "gbk" });
  expect(await text("search", { pattern: "配" })).toBe("wanted:1:配");
});

test("context adds the lines around a match, and only matches count towards the limit", async () => {
  const { text } = fileTools({ a: "1\nx\n3\n4\n5\nx\n7\nx\n" }, { maxSearchResults: 2 });
  expect(await text("search", { pattern: "4", context: 1 })).toBe("a-3-3\na:4:4\na-5-5");
  expect(await text("search", { pattern: "x", context: 1 })).toMatch(
    /^a-1-1\na:2:x\na-3-3\na-5-5\na:6:x\na-7-7\n\[More than 2 lines/,
  );
});

test("a glob that fits no file does not pass for a search that found nothing", async () => {
  const { text } = fileTools({ "lib/a.js": "needle\n" });
  for (const where of [{ glob: "*.js,*.ts" }, { glob: "lib" }, { path: "lib", glob: "lib/*.js" }]) {
    await expect(text("search", { pattern: "needle", ...where })).rejects.toThrow("no file fits the glob");
  }
  await expect(text("search", { pattern: "needle", path: "lib/*.js" })).rejects.toThrow("no wildcards");
  expect(await text("search", { pattern: "thread", glob: "*.js" })).toBe("No matches.");
});
