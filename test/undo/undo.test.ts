import { randomUUID } from "node:crypto";
import { existsSync, linkSync, readdirSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { storeOf } from "../../src/workspace/snapshots/places.ts";
import { diffOf, listChanges } from "../../src/workspace/undo/changes.ts";
import { cleanStore } from "../../src/workspace/undo/clean.ts";
import { takeUndoNotice } from "../../src/workspace/undo/recorder.ts";
import { applyUndo } from "../../src/workspace/undo/undo.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { bash, beginTurn, picture, read, scratchScope, shellTurn } from "./support.ts";

test("no-undo: without git, an edited and a deleted file return and a new one goes", async () => {
  const scope = scratchScope({ "a.txt": "a\r\n", "b.txt": Buffer.from([0, 255]), "node_modules/x": "", video: "" });
  truncateSync(join(scope.workspace, "video"), 2 * 1024 ** 3);
  const turn = beginTurn(scope);
  const gaps = [
    { path: "node_modules", why: "regenerable" },
    { path: "video", why: "large" },
  ];
  expect(await turn.gaps()).toEqual(gaps);
  await turn.write("a.txt", "edited");
  writeFiles(scope.workspace, { "mine.txt": "the person's" });
  await turn.shell("rm b.txt video; echo c > c.txt");
  await turn.finish();

  expect(await applyUndo(scope)).toMatchObject({ conflicts: [{ path: "video", why: "lost" }], gaps: [gaps[0]] });
  expect(readdirSync(scope.workspace)).toEqual(["a.txt", "b.txt", "mine.txt", "node_modules"]);
  expect(picture(scope.workspace)["b.txt"]).toMatch(/ \0\xff$/);
  expect(read(scope, "a.txt")).toBe("a\r\n");
});

test("what is left of a file that cannot come back is kept", async () => {
  const scope = scratchScope({ "notes.txt": "notes", "old/plan.txt": "plan", data: "" });
  truncateSync(join(scope.workspace, "data"), 2 * 1024 ** 3);
  const pack = "mkdir out; head -c 70000 data > out/data.gz; rm data";
  await shellTurn(scope, "t1", `${pack}; mv notes.txt notes.md; mv old/plan.txt .; echo new > new`);
  await bash(scope.workspace, "echo mine > notes.txt; rmdir old");

  const { conflicts, restored } = await applyUndo(scope);
  const kept = conflicts.filter(({ why }) => why === "last_copy").map(({ path }) => path);
  expect(kept).toEqual(["notes.md", "out/data.gz", "plan.txt"]);
  expect(restored.map(({ path }) => path)).toEqual(["new"]);
  expect([read(scope, "notes.md"), read(scope, "plan.txt")]).toEqual(["notes", "plan"]);
});

test.each([
  ["node_modules", "old"],
  ["sub/.git", "aside/old"],
])("%s cannot come back, so it is kept under its new name %s", async (unsaved, name) => {
  const scope = scratchScope({ [`${unsaved}/deep/x`]: "x", "src/a": "a", ".venv/y": "y" });
  await shellTurn(scope, "t1", `mkdir aside; mv ${unsaved} ${name}; mv src lib; rm -r .venv; mkdir new; echo > new/b`);

  const { conflicts } = await applyUndo(scope, { force: true });
  expect(conflicts.filter(({ why }) => why === "last_copy")).toEqual([{ path: name, why: "last_copy" }]);
  expect([read(scope, `${name}/deep/x`), read(scope, "src/a")]).toEqual(["x", "a"]);
  expect(["lib", "new"].filter((path) => existsSync(join(scope.workspace, path)))).toEqual([]);
});

test("the person's write that raised no event is what undo goes back to", async () => {
  const scope = scratchScope({ notes: "old" });
  const elsewhere = join(scratchFolder(), "notes");
  linkSync(join(scope.workspace, "notes"), elsewhere);
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const turn = beginTurn(scope);
  await turn.shell("true");
  // Until the file system's coarse clock has moved on from the command.
  writeFileSync(elsewhere, "mine");
  const first = statSync(elsewhere).ctimeMs;
  while (statSync(elsewhere).ctimeMs === first) writeFileSync(elsewhere, "mine");
  vi.advanceTimersByTime(600_000);
  await turn.shell("rm notes");
  await turn.finish();

  expect((await applyUndo(scope)).conflicts).toEqual([]);
  expect(read(scope, "notes")).toBe("mine");
});

test("modes, links, empty folders, renames, odd names and large copies come back exactly", async () => {
  const scope = scratchScope({
    run: "x",
    "dir/deep/f": "f",
    swap: "s",
    "配置 \n-x": "n",
    big: Buffer.alloc(3e6, "abc"),
  });
  const rawName = process.platform === "linux" ? "$'\\xff\\xfe'" : "raw";
  await bash(
    scope.workspace,
    `chmod 755 run; mkdir -m 700 empty; ln -s run link; echo 1 > ${rawName}; chmod 555 dir/deep`,
  );
  const before = picture(scope.workspace);
  await shellTurn(
    scope,
    "t1",
    `chmod 600 run; rmdir empty; ln -sf swap link; mv dir Dir; rm swap 配置* ${rawName}; mkdir -p swap/in; echo >> big`,
  );

  expect((await applyUndo(scope)).conflicts).toEqual([]);
  expect(picture(scope.workspace)).toEqual(before);
  await bash(scope.workspace, "chmod 755 dir/deep");
});

test("a folder that the person replaced by a link is not followed", async () => {
  const scope = scratchScope({ "dir/gone": "1" });
  const outside = scratchFolder({ made: "2\n" });
  await shellTurn(scope, "t1", "rm dir/gone; echo 2 > dir/made");
  await bash(scope.workspace, `rm -r dir; ln -s '${outside}' dir`);

  expect((await applyUndo(scope, { force: true })).conflicts).toEqual([{ path: "dir/gone", why: "blocked" }]);
  expect(readdirSync(outside)).toEqual(["made"]);
});

test(".git, .agent and a home folder inside the workspace are left alone", async () => {
  const base = scratchScope({
    ".agent/note": "old",
    ".git/HEAD": "old",
    "sub/.git/HEAD": "old",
    "me/home/config.json": "old",
  });
  const scope = { ...base, home: join(base.workspace, "me/home") };
  const files = [".git/HEAD", "sub/.git/HEAD", "me/home/config.json", ".agent/note"];
  const changes = await shellTurn(scope, "t1", `printf new | tee f ${files.join(" ")}`);

  expect(changes.files.map(({ path }) => path)).toEqual(["f"]);
  await applyUndo(scope);
  expect(files.map((file) => read(scope, file))).toEqual(["new", "new", "new", "new"]);
});

test("the person's edit between two quick commands survives the second overwriting it", async () => {
  const scope = scratchScope({ f: "first", g: "first" });
  const turn = beginTurn(scope);
  await turn.shell("echo agent > g");
  writeFiles(scope.workspace, { f: "mine", g: "mine" });
  await turn.shell("echo agent | tee f g");
  await turn.finish();

  expect((await applyUndo(scope)).conflicts).toEqual([{ path: "g", why: "clash" }]);
  expect(read(scope, "f")).toBe("mine");
  await applyUndo(scope, { turn_id: "t1", force: true });
  expect(read(scope, "g")).toBe("mine");
});

test("a change made while only a background command runs, or one that no event announces, is a conflict", async () => {
  const scope = scratchScope({ linked: "1" });
  const outside = scratchFolder();
  await bash(scope.workspace, `ln linked '${outside}/other'`);
  let background = false;
  const turn = beginTurn(scope, "t1", { backgroundRunning: () => background });
  await turn.call(() => {
    background = true;
  });
  writeFiles(scope.workspace, { log: "whose?" });
  writeFileSync(join(outside, "other"), "2");
  background = false;
  await turn.finish();

  expect((await applyUndo(scope)).conflicts).toEqual([
    { path: "linked", why: "unclear" },
    { path: "log", why: "unclear" },
  ]);
});

test("authors stay right once the watcher has lost its way", async () => {
  const scope = scratchScope({ f: "first" });
  const turn = beginTurn(scope);
  await turn.shell(`rm -r "${storeOf(scope)}/ticks"; echo > made`);
  writeFiles(scope.workspace, { f: "mine" });
  await turn.shell("echo agent > f");
  await turn.finish();

  expect((await applyUndo(scope)).conflicts).toEqual([]);
  expect(Object.keys(picture(scope.workspace))).toEqual(["f"]);
  expect(read(scope, "f")).toBe("mine");
});

test.each(["s2", "s1"])("what another turn, of session %s, wrote during a command is not the command's", async (id) => {
  const scope = scratchScope();
  const other = { ...scope, sessionId: id };
  const turn = beginTurn(scope);
  await turn.call(async () => {
    writeFiles(scope.workspace, { ours: "1" });
    const theirs = beginTurn(other, "t2");
    await theirs.write("theirs", "2");
    await theirs.finish();
  });
  await turn.finish();

  expect((await applyUndo(scope, { turn_id: "t1" })).conflicts).toEqual([{ path: "theirs", why: "other_session" }]);
  expect(Object.keys(picture(scope.workspace))).toEqual(["theirs"]);
  expect((await applyUndo(other)).restored).toMatchObject([{ path: "theirs", change: "deleted" }]);
});

test("files that only came into sight are not removed as new", async () => {
  const scope = scratchScope({ "target/CACHEDIR.TAG": "", "target/old": "old" });
  await shellTurn(scope, "t1", "rm target/CACHEDIR.TAG; mv target t; mv t target");

  expect((await applyUndo(scope)).conflicts).toEqual([{ path: "target", why: "unsaved" }]);
  expect(read(scope, "target/old")).toBe("old");
});

test("a running turn cannot be undone", async () => {
  const scope = scratchScope();
  const turn = beginTurn(scope);
  await turn.write("f", "1");
  await expect(applyUndo(scope)).rejects.toMatchObject({ code: "session_busy" });
  await turn.finish();
  expect((await applyUndo(scope)).restored).toHaveLength(1);
});

test("undo goes back a turn at a time, a file at a time, or to before a turn", async () => {
  const scope = scratchScope({ f: "0\n", "dir/a": "a", "dir/b": "b" });
  for (const turn of [1, 2, 3]) await shellTurn(scope, `t${turn}`, `echo ${turn} > f; rm -rf dir`);

  await applyUndo(scope);
  expect(read(scope, "f")).toBe("2\n");
  await applyUndo(scope, { file: "dir/a" });
  expect(readdirSync(join(scope.workspace, "dir"))).toEqual(["a"]);
  expect((await applyUndo(scope)).turn_ids).toEqual(["t2"]);
  expect((await applyUndo(scope, { rewind: { since: 0, turn_ids: [] } })).conflicts).toEqual([]);
  expect([read(scope, "f"), read(scope, "dir/b")]).toEqual(["0\n", "b"]);
  expect((await applyUndo(scope)).turn_ids).toEqual([]);
});

test("changes are listed by turn and in total, with their calls and diffs", async () => {
  const scope = scratchScope({ f: "0\n" });
  const turn = beginTurn(scope);
  // A tool of a subagent overlaps a command.
  await turn.call(async () => {
    await turn.write("f", "1\n");
    writeFiles(scope.workspace, { temporary: "x" });
  });
  await turn.finish();
  await shellTurn(scope, "t2", "echo 2 >> f; rm temporary");

  const { turns, total } = await listChanges(scope);
  expect(turns[0].files.map(({ path, by }) => `${path} ${by[0].call_id}`)).toEqual(["f c2", "temporary c1"]);
  expect(total).toMatchObject([{ path: "f", by: [{ turn_id: "t1" }, { turn_id: "t2" }] }]);
  expect((await diffOf(scope, { path: "f" })).diff.diff).toContain("-0\n+1\n+2\n");
  expect((await diffOf(scope, { path: "f", turn_id: "t2" })).diff).toMatchObject({ added: 1, removed: 0 });
});

test("the model is told of an undo until it has heard", async () => {
  const scope = scratchScope();
  await shellTurn(scope, "t1", "echo > f");
  expect(await takeUndoNotice(scope)).toBeUndefined();
  await applyUndo(scope);

  expect((await takeUndoNotice(scope)).text).toContain('"f": removed');
  (await takeUndoNotice(scope)).markTold();
  expect(await takeUndoNotice(scope)).toBeUndefined();
});

test("a turn that only reads leaves no trace, and a write without a checkpoint does not run", async () => {
  const scope = scratchScope();
  expect(await beginTurn(scope).finish()).toBeUndefined();
  expect(readdirSync(scope.home)).toEqual([]);

  writeFileSync(join(scope.home, "checkpoints"), "in the way");
  await expect(beginTurn(scope).write("f", "1")).rejects.toThrow("no checkpoint for undo could be saved");
  expect(existsSync(join(scope.workspace, "f"))).toBe(false);
});

test("a damaged copy is reported and never written", async () => {
  const scope = scratchScope({ f: "old" });
  await shellTurn(scope, "t1", "printf new > f");
  await bash(join(storeOf(scope), "objects"), "printf bad > $(grep -lx old *)");

  expect((await applyUndo(scope)).conflicts).toMatchObject([{ path: "f", why: "failed" }]);
  expect(Object.keys(picture(scope.workspace))).toEqual(["f"]);
  expect(read(scope, "f")).toBe("new");
});

test("copies that a power cut emptied are saved again before the next turn relies on them", async () => {
  const scope = scratchScope({ f: "old" });
  await shellTurn(scope, "t1", "true");
  await bash(join(storeOf(scope), "objects"), "for copy in *; do : > $copy; done");
  await shellTurn(scope, "t2", "rm f");

  expect((await applyUndo(scope)).conflicts).toEqual([]);
  expect(read(scope, "f")).toBe("old");
});

test("two sessions can undo at once in one folder", async () => {
  const contents = (letter) => [1, 2, 3].map((n) => [`${letter}${n}`, `${letter}${n}`.repeat(2_000_000)]);
  const files = Object.fromEntries([...contents("a"), ...contents("b")]);
  const scope = scratchScope(files);
  const other = { ...scope, sessionId: "s2" };
  await shellTurn(scope, "t1", "rm a?");
  await shellTurn(other, "t2", "rm b?");
  // Each copy rests after each chunk, so the two take turns.
  let now = performance.now();
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 100));
  onTestFinished(() => clock.mockRestore());

  const reports = await Promise.all([applyUndo(scope), applyUndo(other)]);
  expect(reports.flatMap(({ conflicts }) => conflicts)).toEqual([]);
  expect(Object.keys(files).filter((name) => read(scope, name) !== files[name])).toEqual([]);
});

test("what a forced undo replaced outlasts the old turn that it undid", async () => {
  const scope = scratchScope({ f: "old" });
  await shellTurn(scope, "t1", "printf new > f");
  await bash(storeOf(scope), "touch -t 202001010000 latest journals/*");
  writeFiles(scope.workspace, { f: "mine" });
  const { undo_id } = await applyUndo(scope, { force: true });

  const elsewhere = { ...scope, workspace: scratchFolder() };
  const cleanElsewhere = async () => {
    writeFiles(storeOf(elsewhere), { growth: "0" });
    await shellTurn(elsewhere, randomUUID(), "true");
  };
  await cleanElsewhere();
  await applyUndo(scope, { turn_id: undo_id });
  expect(read(scope, "f")).toBe("mine");

  await bash(storeOf(scope), "touch -t 202001010000 journals/*");
  await cleanElsewhere();
  expect(readdirSync(join(storeOf(scope), "objects"))).toEqual([]);
});

test("cleaning drops the oldest turns to fit the cap, and the rest can still be undone", async () => {
  const scope = scratchScope({ f: "" });
  for (const turn of [1, 2, 3, 4]) await shellTurn(scope, `t${turn}`, `yes ${turn} | head -c 100000 > f`);
  await cleanStore(storeOf(scope), { bytes: 350_000, days: 30 });

  const objects = join(storeOf(scope), "objects");
  const sizes = readdirSync(objects).map((name) => statSync(join(objects, name)).size);
  expect(sizes.filter((size) => size === 100_000)).toHaveLength(3);
  expect((await listChanges(scope)).turns.map(({ turn_id }) => turn_id)).toEqual(["t3", "t4"]);
  rmSync(join(storeOf(scope), "latest"));
  await applyUndo(scope, { rewind: { since: 0, turn_ids: [] } });
  expect(read(scope, "f")).toBe("2\n".repeat(50_000));
  expect(statSync(storeOf(scope)).mode & 0o077).toBe(0);
});
