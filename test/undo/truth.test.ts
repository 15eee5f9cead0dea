import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import Database from "libsql";
import { expect, test } from "vitest";
import { mergeText } from "../../src/workspace/snapshots/merge.ts";
import { diffOf, listChanges } from "../../src/workspace/undo/changes.ts";
import { forgetSession } from "../../src/workspace/undo/forget.ts";
import { listRemoved, recoverRemoved } from "../../src/workspace/undo/removed.ts";
import { applyUndo } from "../../src/workspace/undo/undo.ts";
import { writeFiles } from "../support/folder.ts";
import { batch, says, stalls } from "../support/model-replies.ts";
import { startSession } from "../support/session.ts";
import { byRole } from "../support/subagents.ts";
import { bash, beginTurn, commandTurn, read, scratchScope, shellTurn } from "./support.ts";

const EVERYTHING = { rewind: { since: 0, turn_ids: [] } };
const paths = (list = []) => list.map(({ path }) => path);
const standing = async (scope, id) => (await listChanges(scope)).turns.find(({ turn_id }) => turn_id === id);

test.each([{}, EVERYTHING])(
  "what changed while a long command ran is kept unless it is chosen: %j",
  async (request) => {
    const scope = scratchScope({ "z.txt": "z\n", "u.txt": "u\n", "notes/old": "" });
    const during = "echo mine > essay.md; echo mine >> u.txt; echo mine > notes/new";
    const naming = { targets: ["z.txt", "copy"], mentions: [".", "notes"], during };
    await commandTurn(scope, "t1", "echo agent >> z.txt; cp -r notes copy", naming);

    const report = await applyUndo(scope, { ...request, force: true });
    expect([paths(report.restored), paths(report.meanwhile)]).toEqual([
      ["copy", "copy/old", "z.txt"],
      ["essay.md", "notes/new", "u.txt"],
    ]);
    expect(await standing(scope, "t1")).toMatchObject({ undone: false, left: ["essay.md", "notes/new", "u.txt"] });
    await expect(applyUndo(scope, { include: ["typo"] })).rejects.toThrow("no change to typo");
    await applyUndo(scope, { include: ["u.txt"] });
    expect(["essay.md", "u.txt"].map((path) => read(scope, path))).toEqual(["mine\n", "u\n"]);
    await applyUndo(scope, { include: "all" });
    expect(readdirSync(scope.workspace)).toEqual(["notes", "u.txt", "z.txt"]);
    expect((await standing(scope, "t1")).undone).toBe(true);
  },
);

test("a long build's ignored output needs no choice, but the person's ignored file does", async () => {
  const scope = scratchScope({ ".gitignore": "dist/\n.env\n" });
  await bash(scope.workspace, "git init -q");
  await commandTurn(scope, "t1", "mkdir dist build node_modules; echo > dist/a.js", {
    during: "touch .env build/mine",
  });
  const { restored, meanwhile } = await applyUndo(scope);
  expect([paths(restored), paths(meanwhile)]).toEqual([
    ["dist", "dist/a.js"],
    [".env", "build", "build/mine"],
  ]);
});

test("the agent's edit goes from a file that the person also edited while a long command ran", async () => {
  const scope = scratchScope({ f: "1\n2\n" });
  const turn = beginTurn(scope);
  await turn.write("f", "agent\n2\n");
  await turn.command("true", { during: "echo mine >> f" });
  await turn.finish();
  await applyUndo(scope);
  expect(read(scope, "f")).toBe("1\n2\nmine\n");
  await applyUndo(scope, { include: "all" });
  expect(read(scope, "f")).toBe("1\n2\n");
});

test("what undo removed or replaced can be got back after its session is deleted, and overwrites nothing", async () => {
  const scope = scratchScope({ "u.txt": "old" });
  await commandTurn(scope, "t1", "true", { during: "mkdir a; echo essay > a/essay.md; echo mine > u.txt" });
  await applyUndo(scope, { include: "all" });
  await forgetSession(scope);

  expect(paths(await listRemoved(scope))).toEqual(["a/essay.md", "u.txt"]);
  const written = [await recoverRemoved(scope, "a/essay.md"), await recoverRemoved(scope, "u.txt")];
  expect(written).toEqual(["a/essay.md", "u.recovered.txt"]);
  expect([...written, "u.txt"].map((path) => read(scope, path))).toEqual(["essay\n", "mine\n", "old"]);
  await expect(recoverRemoved(scope, "other")).rejects.toMatchObject({ code: "not_found" });
});

test.each([
  ["rewritten", "echo 2 > f", "echo 3 > f"],
  ["deleted", "echo 2 >> f", "rm f"],
])(
  "a turn whose file was %s later is partly undone after the order 1, 3, 2, and can be finished",
  async (_, ...later) => {
    const scope = scratchScope();
    for (const [index, line] of ["echo 1 > f; echo one > g", ...later].entries())
      await shellTurn(scope, `t${index + 1}`, line);
    for (const turn_id of ["t1", "t3", "t2"]) await applyUndo(scope, { turn_id });
    expect(read(scope, "f")).toBe("1\n");
    expect(await standing(scope, "t1")).toMatchObject({ undone: false, left: ["f"] });

    writeFiles(scope.workspace, { g: "mine" });
    const { conflicts, undo_id } = await applyUndo(scope);
    expect([conflicts, readdirSync(scope.workspace), (await standing(scope, "t1")).undone]).toEqual([[], ["g"], true]);
    await applyUndo(scope, { turn_id: undo_id });
    expect((await standing(scope, "t1")).left).toEqual(["f"]);
  },
);

test("two turns' edits around the person's both show, and both are taken out", async () => {
  const scope = scratchScope({ f: "a\nb\nc\n" });
  await shellTurn(scope, "t1", "printf 'A\\nb\\nc\\n' > f");
  writeFiles(scope.workspace, { f: "A\nmine\nb\nc\n" });
  await shellTurn(scope, "t2", "printf 'A\\nmine\\nb\\nC\\n' > f");

  expect((await diffOf(scope, { path: "f" })).diff.diff).toContain("-a\n+A\n mine\n b\n-c\n+C\n");
  expect((await applyUndo(scope, EVERYTHING)).conflicts).toEqual([]);
  expect(read(scope, "f")).toBe("a\nmine\nb\nc\n");
});

test("a forced rewind leaves none of the agent's lines, and all that the person wrote among them", async () => {
  const scope = scratchScope({ f: "a\nz\n" });
  await shellTurn(scope, "t1", "printf 'a\\none\\ntwo\\nz\\n' > f");
  writeFiles(scope.workspace, { f: "a\none\nmine\ntwo\nz\n" });
  await shellTurn(scope, "t2", "echo three >> f");

  expect((await applyUndo(scope, EVERYTHING)).conflicts).toEqual([{ path: "f", why: "clash" }]);
  await applyUndo(scope, { ...EVERYTHING, force: true });
  expect(read(scope, "f")).toBe("a\nmine\nz\n");
});

const encoded =
  (encoding, addBOM = false) =>
  (text) =>
    iconv.encode(text, encoding, { addBOM });
const crlf = (text) => Buffer.from(text.replaceAll("\n", "\r\n"));

test.each([
  ["CRLF", crlf, crlf],
  ["GBK", encoded("gbk"), encoded("gbk")],
  ["UTF-16 with a mark", encoded("utf-16be", true), encoded("utf-16be", true)],
  ["no last line end", (text) => Buffer.from(text.trim()), (text) => Buffer.from(text.trim())],
  ["line ends that the person converted", Buffer.from, crlf],
  ["a mark that the person's editor added", Buffer.from, encoded("utf-8", true)],
])("a merge keeps %s", async (_, old, saved) => {
  const versions = { theirs: old("旧的\n中\n"), base: old("新的\n中\n末\n"), ours: saved("我的\n新的\n中\n末\n") };
  expect(await mergeText(versions, "fail")).toEqual(saved("我的\n旧的\n中\n"));
});

test("lines of two encodings are never mixed", async () => {
  const gbk = encoded("gbk");
  const versions = { theirs: gbk("a\n旧的\n"), base: gbk("a\nnew\n"), ours: Buffer.from("我的\na\nnew\n") };
  expect(await mergeText(versions, "fail")).toBeUndefined();
});

test("a database that a program has open is a conflict, even with force, until it is closed", async () => {
  const scope = scratchScope();
  const path = join(scope.workspace, "app.db");
  const run = (sql) => bash(import.meta.dirname, `node -e 'new (require("libsql"))("${path}").exec("${sql}")'`);
  await run("create table t (n)");
  const before = readFileSync(path);
  const turn = beginTurn(scope);
  await turn.call(() => run("insert into t values (1)"), ["app.db"]);
  await turn.finish();

  const app = new Database(path);
  expect((await applyUndo(scope, { force: true })).conflicts).toEqual([{ path: "app.db", why: "in_use" }]);
  app.exec("insert into t values (2)");
  app.close();
  expect((await applyUndo(scope, { force: true })).conflicts).toEqual([]);
  expect(readFileSync(path)).toEqual(before);
});

test.each(["a.md", "b.md"])("a rename is shown as one, and undone as one from %s", async (file) => {
  const scope = scratchScope({ "a.md": "text\n", other: "" });
  const turn = beginTurn(scope);
  await turn.shell("mv a.md b.md; rm other; touch new");
  await turn.write("b.md", "text\nmore\n");
  const { files } = await turn.finish();
  expect(files).toMatchObject([{ path: "b.md", renamed_from: "a.md" }, { path: "new" }, { path: "other" }]);
  expect((await diffOf(scope, { path: "b.md" })).diff).toMatchObject({ added: 1, removed: 0 });

  expect((await applyUndo(scope, { file })).restored).toMatchObject([{ path: "a.md", renamed_from: "b.md" }]);
  expect([readdirSync(scope.workspace), read(scope, "a.md")]).toEqual([["a.md", "new"], "text\n"]);
});

test("a file that was renamed and edited stays where the person has taken its old name", async () => {
  const scope = scratchScope({ a: "text\n" });
  const turn = beginTurn(scope);
  await turn.shell("mv a b; echo more >> b");
  await turn.command("true", { during: "echo mine > a" });
  await turn.finish();
  expect((await applyUndo(scope)).conflicts).toContainEqual({ path: "b", why: "last_copy" });
  await applyUndo(scope, { include: "all" });
  expect([readdirSync(scope.workspace), read(scope, "a")]).toEqual([["a"], "text\n"]);
});

test("a file that one command renames and edits is one change, and undoing its new name brings back the old", async () => {
  const text = (name) => `the first line of ${name}\nthe second line of ${name}\n}\n`;
  const scope = scratchScope({ a: text("a"), b: text("b"), unrelated: "something else\n}\n", later: text("later") });
  const turn = beginTurn(scope);
  await turn.shell("mv a y; mv b x; echo more | tee -a x y; rm unrelated; echo } > new; cp later copy; echo 1 >> copy");
  await turn.shell("rm later");
  const { files } = await turn.finish();
  expect(files.map(({ path, renamed_from }) => [path, renamed_from])).toEqual([
    ...["copy", "later", "new", "unrelated"].map((path) => [path, undefined]),
    ["x", "b"],
    ["y", "a"],
  ]);
  expect((await diffOf(scope, { path: "y" })).diff).toMatchObject({ renamed_from: "a", added: 1, removed: 0 });

  await applyUndo(scope, { file: "y" });
  expect([readdirSync(scope.workspace).sort(), read(scope, "a")]).toEqual([["a", "copy", "new", "x"], text("a")]);
});

test("what a worker writes after it resumes is listed and undone with the turn that started it", async () => {
  let quit = false;
  const dispatch = batch(["subagent", { type: "worker", delivery: "deferred", task: "write", output_dir: "out" }]);
  const write = (round) => batch(["write_file", { path: `out/${round}`, content: "x" }]);
  const app = await startSession(
    byRole([dispatch], (_, round) =>
      round === 1 && !quit ? stalls("Working") : round < 2 ? write(round) : says("Finished."),
    ),
  );
  const { turn_id } = await app.turn("go", { allowWrites: true });
  await app.model.received(4);
  await app.restart();
  quit = true;
  await app.session.resumeSubagents({ settings: app.settings });
  await app.session.nextSubagentEnd();

  const { changes } = app.events.findLast(({ type }) => type === "changes");
  expect([changes.turn_id, paths(changes.files)]).toEqual([turn_id, ["out", "out/0", "out/1"]]);
  await applyUndo({ ...app, sessionId: app.session.id }, { turn_id });
  expect(existsSync(join(app.workspace, "out"))).toBe(false);
});
