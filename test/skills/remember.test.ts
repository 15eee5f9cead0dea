import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { alwaysAsks } from "../../src/protocol/policy.ts";
import { remember } from "../../src/session/tools/remember.ts";
import { scratchFolder } from "../support/folder.ts";
import { toolBench } from "../support/tool.ts";

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

test("one line is shown as a diff, then added once, in the file's own encoding and line ends", async () => {
  const { workspace, effect, preview, run } = toolBench([remember], { "agents.md": utf16("# 规则\r\n- 旧") });
  const args = { text: "改用\npnpm", scope: "workspace" };
  expect(await effect("remember", args)).toMatchObject({ class: "write" });
  expect((await preview("remember", args)).diff).toContain("+- 改用 pnpm");
  await run("remember", args);
  await expect(run("remember", args)).rejects.toThrow("already");
  expect(readFileSync(join(workspace, "agents.md"))).toEqual(utf16("# 规则\r\n- 旧\r\n- 改用 pnpm\r\n"));
});

test("a line for every workspace always asks, and goes to the home folder", async () => {
  const { context, effect, preview, run } = toolBench([remember]);
  const args = { text: "Answer in Chinese", scope: "user" };
  const path = join(context.home, "AGENTS.md");
  expect(alwaysAsks((await effect("remember", args)).reason)).toBe(true);
  await preview("remember", args);
  expect(existsSync(path)).toBe(false);
  await run("remember", args);
  expect(readFileSync(path, "utf8")).toBe("- Answer in Chinese\n");
});

test("an AGENTS.md that links out of the workspace is refused", async () => {
  const { workspace, effect } = toolBench([remember]);
  symlinkSync(join(scratchFolder({ profile: "" }), "profile"), join(workspace, "AGENTS.md"));
  await expect(effect("remember", { text: "a", scope: "workspace" })).rejects.toThrow("link");
});
