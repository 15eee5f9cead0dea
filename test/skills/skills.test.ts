import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import iconv from "iconv-lite";
import { afterEach, expect, test, vi } from "vitest";
import index from "../../skills/index.json" with { type: "json" };
import { readSkillsFolder } from "../../src/session/skills/folder.ts";
import { listSkills } from "../../src/session/skills/list.ts";
import { invokedSkill, skillBody, skillCatalogue } from "../../src/session/skills/use.ts";
import { skillTool } from "../../src/session/tools/skill.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls } from "../support/model.ts";
import { toolBench } from "../support/tool.ts";

afterEach(() => vi.unstubAllEnvs());

const skillFile = (description, more = "") => `---\ndescription: ${description}\n${more}---\n# Steps\nDo it.\n`;

function scopeWith(workspace = {}, home = {}, userHome = {}) {
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, scratchFolder(userHome));
  return { workspace: scratchFolder(workspace), home: scratchFolder(home) };
}

test("the shipped skills match their index, and load", async () => {
  const scope = scopeWith();
  const shelf = await readSkillsFolder({ source: "user", folder: resolve("skills") }, scope);
  expect(shelf.problems).toEqual([]);
  expect(shelf.skills.map(({ name, description }) => ({ name, description }))).toEqual(index);
  const { skills } = await listSkills(scope);
  expect(await skillBody(invokedSkill("/weekly-report", skills))).toContain("git log");
});

test("the workspace's skill wins over the user's, and that over a shipped one", async () => {
  const scope = scopeWith(
    { ".agents/skills/a/SKILL.md": skillFile("workspace") },
    { "skills/a/SKILL.md": skillFile("home") },
    { ".agents/skills/web-research/SKILL.md": skillFile("common") },
  );
  const catalogue = skillCatalogue((await listSkills(scope)).skills);
  expect(catalogue.split("\n")).toEqual(expect.arrayContaining(["- a: workspace", "- web-research: common"]));
  expect(catalogue).not.toContain("home");
});

const CLEAN = skillFile(">\n  写\n  周报");

test.each([
  ["a BOM and CRLF", "a/SKILL.md", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
  ["UTF-16", "a/SKILL.md", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
  ["CR alone", "a/SKILL.md", CLEAN.replaceAll("\n", "\r")],
  ["no-break spaces", "a/SKILL.md", CLEAN.replace(/(?<=:) | (?= ?[写周])/g, "\u00A0")],
  ["another letter case", "A/skill.md", CLEAN],
])("a skill saved with %s reads like a clean one", async (_how, path, content) => {
  const skill = invokedSkill("/a", (await listSkills(scopeWith({ [`.claude/skills/${path}`]: content }))).skills);
  expect(skill.description).toBe("写 周报");
  expect(await skillBody(skill)).toContain("\n\n# Steps\nDo it.\n</skill>");
});

test("a skill in a legacy encoding is read by legacyEncoding, however short it is", async () => {
  const skill = iconv.encode("---\ndescription: 周报\n---\n写", "gbk");
  const cli = await startCli([calls("skill", { name: "a" })], { ".agents/skills/a/SKILL.md": skill });
  writeFileSync(join(cli.home, "config.json"), JSON.stringify({ legacyEncoding: "gbk" }));

  expect((await cli.run(["skills"])).stdout).toContain("/a (workspace)\n  周报");
  await cli.run(["run", "/a"]);
  const [system, user, , loaded] = cli.model.requests[1].messages;
  expect(system.content).toContain("- a: 周报");
  for (const { content } of [user, loaded]) expect(content).toContain("写\n</skill>");
});

test.each([
  ["description: Tidy a report: headings, tables and links.", "Tidy a report: headings, tables and links."],
  ["description: [beta] Closes issue #12\n  and says: done", "[beta] Closes issue #12 and says: done"],
  ['description: "Tidy" means: short', '"Tidy" means: short'],
  ["argument-hint: [file] [style]\ndescription: >\n  Folded\n\n  text.", "Folded text."],
  ["description: 'It''s quoted' # remark\nmetadata:\n  description: other", "It's quoted"],
])("front matter as people write it is read: %j", async (fields, description) => {
  const scope = scopeWith({ ".agents/skills/a/SKILL.md": `---\nname: tidy\n${fields}\n---\nDo it.` });
  expect(invokedSkill("/tidy", (await listSkills(scope)).skills)).toMatchObject({ description });
});

test("Claude Code's skills and commands are listed, and a command gets its arguments", async () => {
  const HOME = scratchFolder({ ".claude/skills/mine/SKILL.md": skillFile("Mine."), ".claude/commands/fix.md": "Old." });
  const cli = await startCli([], {
    ".claude/commands/fix.md": "# Fix an issue\nFix $ARGUMENTS now.",
    ".claude/commands/git/commit.md": skillFile("Commit."),
    ".claude/commands/notes.txt": "",
  });
  await cli.run(["run", "/fix 12 $&"], { env: { HOME, USERPROFILE: HOME } });

  const [system, user] = cli.model.requests[0].messages;
  expect(system.content).toContain("- mine: Mine.\n- git-commit: Commit.");
  expect(system.content).not.toContain("- fix");
  expect(user.content).toContain("Fix 12 $& now.");
});

test("a very long skill comes in pages, also one that only the person may start", async () => {
  const steps = Array.from({ length: 2000 }, (_, index) => `Step ${index + 1}: ${"do it well ".repeat(3)}\n`).join("");
  const cli = await startCli([calls("skill", { name: "long", offset: 1900 })], {
    ".agents/skills/long/SKILL.md": `---\ndescription: Long.\ndisable-model-invocation: true\n---\n${steps}`,
  });
  await cli.run(["run", "/long"]);

  const [, user, , rest] = cli.model.requests[1].messages;
  expect(user.content).toMatch(/Step 1: .*Next: offset=\d+\]\nRead the rest/s);
  expect(rest.content).toContain("Step 2000: ");
});

test("a malformed skill, or one that links out, is reported by name and spoils no other", async () => {
  const scope = scopeWith({
    ".agents/skills/bare/SKILL.md": "# No front matter",
    ".agents/skills/empty/notes.md": "",
    ".agents/skills/good/SKILL.md": skillFile("fine"),
    ".agents/skills/mute/SKILL.md": "---\nname: mute\n---\n",
  });
  const outside = scratchFolder({ "SKILL.md": skillFile("outside") });
  const shelf = join(scope.workspace, ".agents/skills");
  symlinkSync(outside, join(shelf, "out"), "junction");
  mkdirSync(join(shelf, "peek"));
  symlinkSync(join(outside, "SKILL.md"), join(shelf, "peek/SKILL.md"));

  const { skills, problems } = await listSkills(scope);
  expect(skills.filter(({ source }) => source === "workspace")).toMatchObject([{ name: "good" }]);
  expect(Object.fromEntries(problems.map(({ name, message }) => [name, message]))).toEqual({
    bare: expect.stringContaining("front matter"),
    empty: expect.stringContaining("no SKILL.md"),
    mute: expect.stringContaining("description"),
    out: expect.stringContaining("outside the workspace"),
    peek: expect.stringContaining("outside the workspace"),
  });
});

test.each([
  [" /Web-Research pears", "web-research"],
  ["/web-research梨怎么存", "web-research"],
  ["/web-research/notes.md is wrong", undefined],
  ["/web-researcher", undefined],
  ["try /web-research", undefined],
])("%s invokes %s", async (text, name) => {
  expect(invokedSkill(text, (await listSkills(scopeWith())).skills)?.name).toBe(name);
});

test("the tool reads a skill's own files unasked, and nothing else", async () => {
  const files = {
    "skills/a/SKILL.md": skillFile("mine"),
    "skills/a/ref/form.md": "The form",
    "skills/deploy/SKILL.md": skillFile("risky", "disable-model-invocation: true\n"),
  };
  const scope = scopeWith({}, files);
  const { skills } = await listSkills(scope);
  const { text, effect, context } = toolBench([skillTool(skills)]);
  context.home = scope.home;

  expect(await text("skill", { name: "a" })).toContain(join(scope.home, "skills", "a"));
  expect(await effect("skill", { name: "a", file: "ref/form.md" })).toEqual({ class: "read" });
  expect(await text("skill", { name: "a", file: "ref/form.md" })).toBe("The form");
  expect(await effect("skill", { name: "a", file: ".env" })).toMatchObject({ reason: { code: "secret_file" } });
  await expect(effect("skill", { name: "a", file: "../../keys.json" })).rejects.toThrow("leads out");
  await expect(text("skill", { name: "deploy" })).rejects.toThrow("Only the user");
  expect(skillCatalogue(skills)).not.toContain("deploy");
});
