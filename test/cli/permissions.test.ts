import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git } from "../policy/workspace.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { batch, calls, says } from "../support/model.ts";

const shell = (command) => calls("shell", { command });
const lastResults = (cli) =>
  JSON.parse(cli.model.bodies.at(-1))
    .messages.filter(({ role }) => role === "tool")
    .map(({ content }) => content);

test("--yes does not push; --allow does, for that run only, and a saved rule from then on", async () => {
  const push = [shell("git push -u origin HEAD:main"), says("Done.")];
  const cli = await startCli([...push, ...push, ...push, ...push], { "a.txt": "a" });
  const remote = scratchFolder();
  git(cli.workspace, "init");
  git(remote, "init", "--bare");
  git(cli.workspace, "remote", "add", "origin", remote);
  git(cli.workspace, "commit", "--allow-empty", "-m", "Start");
  const pushed = () => String(git(remote, "branch")).includes("main");

  const refused = await cli.run(["run", "--yes", "Push"]);
  expect([refused.status, pushed()]).toEqual([3, false]);
  expect(refused.stderr).toContain("cannot be taken back");
  expect([(await cli.run(["run", "--allow", "git push", "Push"])).status, pushed()]).toEqual([0, true]);
  expect((await cli.run(["run", "--yes", "Push"])).status).toBe(3);
  await cli.run(["policy", "allow", "git", "push", "origin"]);
  expect((await cli.run(["run", "Push"])).status).toBe(0);
});

test("policy saves, lists, applies and forgets rules and folders, and keeps none in the workspace", async () => {
  const cli = await startCli();
  const other = scratchFolder({ "a.txt": "" });
  const policy = (...args) => cli.run(["policy", ...args]);
  const verdict = async (...args) => JSON.parse((await policy("check", ...args)).stdout).verdict;

  await policy("allow", "npm test");
  await policy("allow", other);
  expect((await policy("rules")).stdout).toBe(`command  npm test\nfolder   ${other}\n`);
  expect(await verdict(`npm test; cat ${other}/a.txt`)).toBe("runs");
  expect(await verdict("--mode", "plan", "npm test")).toBe("refused");
  expect(execFileSync("ls", ["-A", cli.workspace], { encoding: "utf8" })).toBe("");

  expect((await policy("forget", "npm", "test")).status).toBe(0);
  expect((await policy("forget", other)).status).toBe(0);
  expect(await verdict("npm test")).toBe("asks");
  expect(await policy("forget", "npm test")).toMatchObject({ status: 1, stderr: expect.stringContaining("no rule") });
  expect(await policy("allow", "a && b")).toMatchObject({ status: 2, stderr: expect.stringContaining("one command") });
});

test("--mode plan changes nothing, even with --yes, and lasts until the session is given another", async () => {
  const write = [calls("write_file", { path: "a.md", content: "a" }), says("The plan.")];
  const cli = await startCli([...write, ...write, ...write]);

  const planned = await cli.run(["run", "--mode", "plan", "--yes", "Plan it"]);
  expect([planned.status, planned.stderr]).toEqual([0, expect.stringContaining("To accept the plan")]);
  await cli.run(["run", "--continue", "--yes", "Think again"]);
  expect(existsSync(join(cli.workspace, "a.md"))).toBe(false);
  await cli.run(["run", "--continue", "--mode", "auto", "Go"]);
  expect(cli.read("a.md")).toBe("a");
});

test("--add-dir lets tools and commands work in another folder, and undo takes that back", async () => {
  const other = scratchFolder({ "a.txt": "old\n" });
  const cli = await startCli([
    batch(
      ["read_file", { path: join(other, "a.txt") }],
      ["write_file", { path: join(other, "a.txt"), content: "new\n" }],
      ["shell", { command: `echo made > ${other}/b.txt` }],
    ),
    says("Done."),
  ]);

  expect((await cli.run(["run", "--yes", "--add-dir", other, "Go"])).status).toBe(0);
  expect(["a.txt", "b.txt"].map((name) => readFileSync(join(other, name), "utf8"))).toEqual(["new\n", "made\n"]);
  expect((await cli.run(["undo", "--yes"])).status).toBe(0);
  expect([readFileSync(join(other, "a.txt"), "utf8"), existsSync(join(other, "b.txt"))]).toEqual(["old\n", false]);
  expect((await cli.run(["run", "--add-dir", join(other, "missing"), "Go"])).status).toBe(2);
});

test("harmless calls ask nothing, and show no secret", async () => {
  const secret = "made-up-7f3a91c4d2";
  const commands = ["grep -rn TODO .", "grep -r TOKEN .", "git log -p -1", "ls /usr/bin/env"];
  const cli = await startCli([...commands.map(shell), says("Done.")], {
    "a.js": "// TODO\n",
    ".npmrc": "save-exact=true\n",
    "deep/er/still/.env": `TOKEN=${secret} # TODO rotate\n`,
    ".gitignore": ".env\n",
  });
  git(cli.workspace, "init");
  git(cli.workspace, "add", "-A");
  git(cli.workspace, "commit", "-m", "Start");

  expect((await cli.run(["run", "Look"])).status).toBe(0);
  const [todos, , patch] = lastResults(cli);
  expect([todos, patch]).toEqual([expect.stringContaining("a.js:1"), expect.stringContaining("+save-exact=true")]);
  expect(cli.model.bodies.join()).not.toContain(secret);
});

test.each([
  ["delete_file", calls("delete_file", { path: "video.mp4" })],
  ["git clean", shell("git clean -fd")],
])("a large file that %s removes is saved first", async (_, removal) => {
  const cli = await startCli([removal, says("Done.")], { "video.mp4": "film" });
  const video = join(cli.workspace, "video.mp4");
  truncateSync(video, 60_000_000);
  git(cli.workspace, "init");

  expect([(await cli.run(["run", "--yes", "Tidy"])).status, existsSync(video)]).toEqual([0, false]);
  expect((await cli.run(["undo", "--yes"])).status).toBe(0);
  expect(statSync(video).size).toBe(60_000_000);
});

test("a file too large to save is not removed without asking", async () => {
  const cli = await startCli([shell("rm disk.img"), says("Done.")], { "disk.img": "" });
  truncateSync(join(cli.workspace, "disk.img"), 100_000_000_000);

  expect((await cli.run(["run", "--yes", "Tidy"])).status).toBe(3);
  expect(lastResults(cli)).toEqual([expect.stringContaining("cannot be saved first")]);
  expect(existsSync(join(cli.workspace, "disk.img"))).toBe(true);
});
