import { existsSync, linkSync, mkdirSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { MOST_PATHS } from "../../src/workspace/snapshots/crowds.ts";
import { unsavable } from "../../src/workspace/snapshots/named.ts";
import { TURN_BUDGET } from "../../src/workspace/snapshots/observe.ts";
import { storeOf } from "../../src/workspace/snapshots/places.ts";
import { diffOf, listChanges } from "../../src/workspace/undo/changes.ts";
import { applyUndo } from "../../src/workspace/undo/undo.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { batch, says } from "../support/model-replies.ts";
import { startSession } from "../support/session.ts";
import { bash, beginTurn, commandTurn, picture, read, scratchScope, shellTurn } from "./support.ts";

const MB = 1024 ** 2;

/** The real limits would take gigabytes to reach. */
function lower(limits, values) {
  const usual = { ...limits };
  Object.assign(limits, values);
  onTestFinished(() => void Object.assign(limits, usual));
}

function crowd(folder, count) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "0"), "row");
  for (let name = 1; name < count; name++) linkSync(join(folder, "0"), join(folder, `${name}`));
}

test("large files that a tool or a command removes are saved first, and come back", async () => {
  const work = batch(["delete_file", { path: "video.mp4" }], ["shell", { command: "git clean -fdq" }]);
  const app = await startSession([work, says("Done.")], { files: { "video.mp4": "film", "raw/take.mov": "take" } });
  const paths = ["video.mp4", "raw/take.mov"].map((path) => join(app.workspace, path));
  for (const path of paths) truncateSync(path, 51 * MB);
  await bash(app.workspace, "git init -q");
  await app.turn("go", { allowWrites: true });
  expect(paths.map(existsSync)).toEqual([false, false]);

  expect(await applyUndo({ ...app, sessionId: app.session.id })).toMatchObject({ conflicts: [], gaps: [] });
  expect(paths.map((path) => statSync(path).size)).toEqual([51 * MB, 51 * MB]);
  expect(app.read("raw/take.mov").slice(0, 4)).toBe("take");
});

test("what cannot be saved even when it is named is told beforehand", async () => {
  lower(MOST_PATHS, { workspace: 20 });
  const files = { "media/disk.img": "", "media/video": "", "sub/.git/HEAD": "", "node_modules/x/huge": "" };
  const scope = scratchScope(files);
  const at = (path) => join(scope.workspace, path);
  for (const path of ["media/disk.img", "node_modules/x/huge"]) truncateSync(at(path), 5 * 1024 * MB);
  truncateSync(at("media/video"), 60 * MB);
  crowd(at("data"), 30);

  const targets = ["media", "sub", "data", "node_modules", "node_modules/x/huge", "new.txt"].map(at);
  expect(await unsavable(scope, targets, [])).toEqual([
    { path: "sub/.git", why: "repository" },
    { path: "data", why: "crowded" },
    { path: "media/disk.img", why: "large" },
    { path: "node_modules/x/huge", why: "large" },
  ]);
});

test("small files are saved first, so the budget does not go on untouched media, and a named one is saved anyway", async () => {
  lower(TURN_BUDGET, { workspace: 3 * MB });
  const media = [1, 2, 3, 4, 5].map((n) => [`a/${n}.mov`, Buffer.alloc(MB + n, n)]);
  const documents = ["a/0.doc", "z/report.doc"].map((name) => [name, name.repeat(16_000)]);
  const scope = scratchScope(Object.fromEntries([...media, ...documents]));
  const before = picture(scope.workspace);
  const turn = beginTurn(scope);
  const gaps = await turn.gaps();
  expect(gaps.map(({ path }) => path)).toEqual(["a/4.mov", "a/5.mov"]);
  await turn.shell("echo | tee a/0.doc z/report.doc; head -c 200000 /dev/zero > made");
  await turn.command("echo > a/5.mov", { mentions: ["a/5.mov"] });
  expect((await turn.finish()).gaps).toEqual([{ path: "a/4.mov", why: "large" }]);

  expect((await applyUndo(scope)).conflicts).toEqual([]);
  expect(picture(scope.workspace)).toEqual(before);
});

test.each(["data", "."])(
  "with too many files in %s work goes on, says so, and what it names is undone",
  async (folder) => {
    lower(MOST_PATHS, { workspace: 100 });
    const scope = scratchScope({ "src/a": "a", [`${folder}/notes`]: "notes", [`${folder}/old/x`]: "x" });
    crowd(join(scope.workspace, folder), 101);
    const before = picture(scope.workspace);
    for (const id of ["t1", "t2"]) {
      const turn = beginTurn(scope, id);
      await turn.write("src/a", "changed");
      await turn.write(`${folder}/notes`, "changed");
      await turn.command(`cd ${folder}; mv old new`, { targets: [`${folder}/old`, `${folder}/new`] });
      expect((await turn.finish()).gaps).toEqual([{ path: folder, why: "crowded" }]);

      expect((await applyUndo(scope)).conflicts).toEqual([]);
      expect(picture(scope.workspace)).toEqual(before);
    }
  },
);

test("a crowded folder that a command removes by name comes back", async () => {
  lower(MOST_PATHS, { workspace: 100 });
  const scope = scratchScope();
  for (const folder of ["a", "b"]) crowd(join(scope.workspace, folder), 60);
  const before = picture(scope.workspace);
  await commandTurn(scope, "t1", "rm -r a", { targets: ["a"] });
  expect((await applyUndo(scope)).conflicts).toEqual([]);
  expect(picture(scope.workspace)).toEqual(before);
});

test("an added folder is saved only once a command may change it, and is undone when it is no longer added", async () => {
  const scope = scratchScope({ own: "own" });
  const added = scratchFolder({ "文档/a.txt": "a\n", untouched: "only read", gone: "gone" });
  const before = picture(added);
  const folders: string[] = [];
  const turn = beginTurn(scope, "t1", { addedFolders: () => folders });
  await turn.shell("echo 1 > own");
  folders.push(added);
  const paths = ["文档/a.txt", "new/b.txt"].map((path) => join(added, path));
  await turn.call(() => writeFiles(added, { "文档/a.txt": "b\n", "new/b.txt": "b" }), paths);
  await expect(bash(storeOf(scope), "grep -rq 'only read' .")).rejects.toThrow();
  writeFiles(added, { mine: "the person's" });
  await turn.shell(`cd '${added}'; rm gone; echo c >> 文档/a.txt`);
  const { files, gaps } = await turn.finish();

  const listed = [...["gone", "new", "new/b.txt", "文档/a.txt"].map((path) => `${added}/${path}`), "own"];
  expect([files.map(({ path }) => path), gaps]).toEqual([listed, []]);
  expect((await diffOf(scope, { path: paths[0] })).diff.diff).toContain("-a\n+b\n+c\n");
  await shellTurn(scope, "t2", "true");
  await applyUndo(scope, { file: join(added, "gone") });
  expect(existsSync(join(added, "gone"))).toBe(true);
  expect((await applyUndo(scope)).conflicts).toEqual([]);
  expect(picture(added)).toEqual({ ...before, mine: expect.stringContaining("the person's") });
  expect(read(scope, "own")).toBe("own");
});

test("an added folder that holds the workspace lists each change once, and none from between turns", async () => {
  const parent = scratchFolder({ "project/a": "a", "other/b": "b" });
  const scope = { ...scratchScope(), workspace: join(parent, "project") };
  for (const id of ["t1", "t2"]) {
    writeFiles(parent, { "other/mine": id });
    const turn = beginTurn(scope, id, { addedFolders: () => [parent] });
    await turn.shell(`echo ${id} | tee a ../other/b`);
    await turn.finish();
  }
  expect((await listChanges(scope)).total.map(({ path }) => path)).toEqual([`${parent}/other/b`, "a"]);
});

test("a large file that a command destroys without naming it comes back", async () => {
  const scope = scratchScope({ "v.mp4": "film" });
  const path = join(scope.workspace, "v.mp4");
  truncateSync(path, 60 * MB);
  await shellTurn(scope, "t0", "true");
  expect((await shellTurn(scope, "t1", "ls *.mp4 | xargs rm")).gaps).toEqual([]);
  expect((await applyUndo(scope)).conflicts).toEqual([]);
  expect([statSync(path).size, read(scope, "v.mp4").slice(0, 4)]).toEqual([60 * MB, "film"]);
});

test("a large file that keeps changing is saved once a turn, and none is saved beyond the budget", async () => {
  lower(TURN_BUDGET, { workspace: 100 * MB });
  const scope = scratchScope({ log: "log", video: "video" });
  truncateSync(join(scope.workspace, "log"), 51 * MB);
  truncateSync(join(scope.workspace, "video"), 101 * MB);
  const turn = beginTurn(scope);
  for (const line of [1, 2, 3]) await turn.shell(`echo ${line} >> log`);
  expect((await turn.finish()).gaps).toEqual([{ path: "video", why: "large" }]);
  expect((await bash(storeOf(scope), "find objects -size +50M | wc -l")).stdout.trim()).toBe("1");
  await applyUndo(scope);
  expect(statSync(join(scope.workspace, "log")).size).toBe(51 * MB);
});

test("what a call names inside node_modules is saved and undone", async () => {
  const scope = scratchScope({ "node_modules/x/index.js": "patched", "node_modules/y/a.js": "y" });
  const before = picture(scope.workspace);
  const turn = beginTurn(scope);
  await turn.write("node_modules/x/index.js", "agent");
  await turn.write("node_modules/z/new.js", "new");
  await turn.command("rm -r node_modules/y", { targets: ["node_modules/y"] });
  await turn.finish();
  expect((await applyUndo(scope)).conflicts).toEqual([]);
  expect(picture(scope.workspace)).toEqual(before);
});
