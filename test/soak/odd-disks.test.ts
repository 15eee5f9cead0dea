import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { workspaceState } from "../../src/system/workspaces.ts";
import { runs } from "../goals/support.ts";
import { filesIn, folderOnAnotherDisk, killMoves, plantOldSession } from "../ledgers/support.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { says } from "../support/model.ts";
import { sessionFolders } from "../support/sessions.ts";

/** `npm run test:soak` gives the mount namespace for this. */
function mount(folder: string, ...args: string[]) {
  execFileSync("mount", [...args, folder]);
  onTestFinished(() => void execFileSync("umount", ["--lazy", folder]));
}

test.each([
  ["the same disk", scratchFolder],
  ["another disk", folderOnAnotherDisk],
])("a move to a home folder on %s can be killed after any change", async (_, newHome) => {
  expect(await killMoves(newHome, 1)).toBeGreaterThan(10);
});

test("a folder in a container's image is still itself after the first write to it", async () => {
  const cli = await startCli([runs("echo new > a")]);
  const layers = scratchFolder({ "lower/app/a": "old", "upper/.keep": "", "work/.keep": "" });
  const options = `lowerdir=${layers}/lower,upperdir=${layers}/upper,workdir=${layers}/work,userxattr`;
  mount(cli.workspace, "-t", "overlay", "-o", options, "image");
  await cli.run(["run", "--yes", "--workspace", "app", "Change it"]);

  expect(await cli.run(["undo", "--yes", "--workspace", "app"])).toMatchObject({ status: 0 });
  expect(cli.read("app/a")).toBe("old");
});

test("a stored session goes on from a read-only folder, and leaves it once that can be written", async () => {
  const cli = await startCli([says("One.")]);
  plantOldSession(cli);
  const before = filesIn(cli.workspace);
  mount(cli.workspace, "--bind", "-o", "ro", cli.workspace);

  expect(await cli.run(["run", "--continue", "Go on"])).toMatchObject({ status: 0 });
  expect(filesIn(cli.workspace)).toEqual(before);
  execFileSync("mount", ["-o", "remount,bind,rw", cli.workspace]);
  expect(await cli.run(["audit", "requests"])).toMatchObject({ status: 0, stdout: expect.stringContaining("Go on") });
  expect(readdirSync(cli.workspace)).toEqual([]);
});

test("a stored session goes on where it is while the home folder has no room for it", async () => {
  const cli = await startCli([says("One.")]);
  mount(cli.home, "-t", "tmpfs", "-o", "size=1m", "small");
  plantOldSession(cli);
  const [folder] = sessionFolders(cli);
  writeFiles(folder, { "outputs/large.txt": Buffer.alloc(2_000_000) });

  expect(await cli.run(["run", "--continue", "Go on"])).toMatchObject({ status: 0 });
  expect(sessionFolders(cli)).toEqual([folder]);
});

test("on a disk with no birth times, sessions and undo follow a rename, and a new folder inherits nothing", async () => {
  const cli = await startCli([runs("echo new > a")]);
  mount(cli.workspace, "-t", "ramfs", "plain");
  const [old, moved] = ["old", "new"].map((name) => join(cli.workspace, name));
  writeFiles(old, { a: "old", README: "" });
  expect(statSync(old).birthtimeMs).toBe(0);
  await cli.run(["run", "--yes", "--workspace", old, "Change it"]);
  const state = workspaceState({ workspace: old, home: cli.home });
  renameSync(old, moved);

  await cli.run(["undo", "--yes", "--workspace", moved]);
  expect([cli.read("new/a"), workspaceState({ workspace: moved, home: cli.home })]).toEqual(["old", state]);
  rmSync(moved, { recursive: true });
  mkdirSync(moved);
  expect(workspaceState({ workspace: moved, home: cli.home })).not.toBe(state);
});

test("on such a disk, undo works after a turn that changed all there was", async () => {
  const cli = await startCli([runs("echo 1 > a; echo 1 > b"), runs("rm a; echo 2 > b")]);
  mount(cli.workspace, "-t", "ramfs", "plain");
  await cli.run(["run", "--yes", "Make them"]);

  expect(await cli.run(["undo", "--yes"])).toMatchObject({ status: 0 });
  expect(readdirSync(cli.workspace)).toEqual([]);
});
