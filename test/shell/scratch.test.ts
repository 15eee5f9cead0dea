import { execFileSync, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { prepareScratch, releaseScratch } from "../../src/agent/shell/scratch.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls } from "../support/model.ts";
import { startSession } from "../support/session.ts";

const LOG = `/tmp/${randomUUID()}.log`;
const NAMES_IT = { command: "echo > .longhaul-tmp/log" };
const shell = (command) => calls("shell", { command });
const resultsOf = (model) => model.requests.at(-1).messages.filter(({ role }) => role === "tool");

test("an unattended run that logs to /tmp is shown a place that works, ends with 0 and leaves nothing", async () => {
  const cli = await startCli([
    shell(`echo passed > ${LOG}`),
    shell("echo passed > .longhaul-tmp/log"),
    calls("read_file", { path: ".longhaul-tmp/log" }),
    shell("git status --short"),
  ]);
  execFileSync("git", ["init", "-q"], { cwd: cli.workspace });

  expect((await cli.run(["run", "--yes", "test it"])).status).toBe(0);

  const [refusal, , log, status] = resultsOf(cli.model);
  expect(refusal.content).toMatch(/^Not run.*\.longhaul-tmp\//);
  expect(log.content).toContain("passed");
  expect(status.content).toContain("No output");
  expect(existsSync(LOG)).toBe(false);
  expect(readdirSync(cli.workspace).sort()).toEqual([".agent", ".git"]);
});

test("a command that insists on /tmp needs a person, as does a file tool", async () => {
  const script = [shell(`echo > ${LOG}`), shell(`echo > ${LOG}`), calls("write_file", { path: LOG, content: "x" })];
  const app = await startSession(script);

  expect(await app.turn("go", { allowWrites: true })).toMatchObject({ refused: 2 });

  expect(app.results().at(-1).content).toMatch(/^Refused.*\.longhaul-tmp\//);
  expect(existsSync(LOG)).toBe(false);
  app.expectAccounted();
});

test("the folder stays until the last live session that named it closes", async () => {
  const dead = spawnSync(process.execPath, ["-v"]).pid;
  const workspace = scratchFolder({ [`.longhaul-tmp/.used-by-${dead}-killed`]: "" });
  prepareScratch(workspace, "a", NAMES_IT);
  prepareScratch(workspace, "b", NAMES_IT);

  await releaseScratch(workspace, "a");
  expect(readdirSync(workspace)).toEqual([".longhaul-tmp"]);
  await releaseScratch(workspace, "b");
  expect(readdirSync(workspace)).toEqual([]);
});

test("nothing is written or removed behind a link of that name", async () => {
  const [workspace, other] = [scratchFolder(), scratchFolder({ kept: "" })];
  symlinkSync(other, join(workspace, ".longhaul-tmp"), "junction");
  prepareScratch(workspace, "a", NAMES_IT);
  await releaseScratch(workspace, "a");
  expect(readdirSync(other)).toEqual(["kept"]);
});

test("a folder of that name that no session has used is left alone", async () => {
  const workspace = scratchFolder({ ".longhaul-tmp/mine": "" });
  await releaseScratch(workspace, "a");
  expect(readdirSync(join(workspace, ".longhaul-tmp"))).toEqual(["mine"]);
});

test("a scratch file is no change to undo", async () => {
  const app = await startSession([shell("echo > .longhaul-tmp/log; echo > work")]);
  await app.turn("go", { allowWrites: true });
  expect(app.events.find(({ type }) => type === "changes").changes.files).toMatchObject([{ path: "work" }]);
});
