import { hash } from "node:crypto";
import fs, { readdirSync, readFileSync, rmSync, statSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { keepOnly, objectsOf, readObject, sizeOf } from "../../src/workspace/snapshots/objects.ts";
import { storeOf } from "../../src/workspace/snapshots/places.ts";
import { diffOf } from "../../src/workspace/undo/changes.ts";
import { forgetSession } from "../../src/workspace/undo/forget.ts";
import { applyUndo } from "../../src/workspace/undo/undo.ts";
import { beginTurn, picture, read, scratchScope, shellTurn } from "./support.ts";

const manyFiles = () =>
  scratchScope(Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`d${n % 3}/f${n}`, `text of <${n}>\n`])));

function packsOf(scope) {
  const folder = join(storeOf(scope), "packs");
  return readdirSync(folder).map((name) => join(folder, name));
}

const packedText = (scope) => packsOf(scope).reduce((text, pack) => text + readFileSync(pack, "latin1"), "");

test("many small files are saved in one pack, which serves the diff and the undo", async () => {
  const scope = manyFiles();
  const before = picture(scope.workspace);
  const turn = beginTurn(scope);
  await turn.call(() => rmSync(join(scope.workspace, "d1"), { recursive: true }));
  await turn.write("d0/f0", "new\n");
  await turn.finish();

  expect(packsOf(scope)).toHaveLength(1);
  expect((await diffOf(scope, { path: "d0/f0" })).diff.diff).toContain("-text of <0>");
  expect((await applyUndo(scope)).conflicts).toEqual([]);
  expect(picture(scope.workspace)).toEqual(before);
});

test("a deleted session's copies leave the pack, and the others stay", async () => {
  const scope = manyFiles();
  const other = { ...scope, sessionId: "s2" };
  await shellTurn(scope, "t1", "echo new > d0/f0");
  await shellTurn(other, "t2", "echo new > d1/f1");
  expect(packedText(scope)).toContain("<0>");

  await forgetSession(scope);
  expect(packedText(scope)).not.toContain("<0>");
  await applyUndo(other);
  expect(read(scope, "d1/f1")).toBe("text of <1>\n");
});

test("a reader finds a copy that cleaning has moved to another pack meanwhile", async () => {
  const scope = manyFiles();
  await shellTurn(scope, "t1", "echo new > d0/f0");
  const id = hash("sha256", "text of <0>\n");
  const reader = objectsOf(storeOf(scope));
  expect(sizeOf(reader, id)).toBe(12);

  await keepOnly(objectsOf(storeOf(scope)), new Set([id]));
  expect(readObject(reader, id).toString()).toBe("text of <0>\n");
});

test("cleaning removes a pack only once the one that replaces it is on disk", async () => {
  const scope = manyFiles();
  await shellTurn(scope, "t1", "echo new > d0/f0");
  const before = packsOf(scope);
  const sync = vi.spyOn(fs, "fsyncSync").mockImplementation(() => {
    throw new Error("EIO");
  });
  onTestFinished(() => sync.mockRestore());

  const kept = new Set([hash("sha256", "text of <0>\n")]);
  await expect(keepOnly(objectsOf(storeOf(scope)), kept)).rejects.toThrow("EIO");
  expect(packsOf(scope)).toEqual(before);
});

test.each([
  ["changed", (pack) => writeFileSync(pack, readFileSync(pack, "latin1").replace("<0>", "<X>"), "latin1")],
  ["emptied", (pack) => truncateSync(pack, 0)],
  ["cut short", (pack) => truncateSync(pack, 100)],
])("a pack that is %s restores nothing wrong, and does not hold up the next turn", async (_, spoil) => {
  const scope = manyFiles();
  await shellTurn(scope, "t1", "echo new > d0/f0");
  spoil(packsOf(scope)[0]);

  expect((await applyUndo(scope)).conflicts).toMatchObject([{ path: "d0/f0", why: "failed" }]);
  expect(read(scope, "d0/f0")).toBe("new\n");
  await shellTurn(scope, "t2", "echo newer > d0/f0; touch d*/*");
  await applyUndo(scope, { turn_id: "t2" });
  expect(read(scope, "d0/f0")).toBe("new\n");
});

test("undoing a rename saves the files again if their pack was spoiled, since they are the last good copies", async () => {
  const scope = manyFiles();
  const before = picture(scope.workspace);
  await shellTurn(scope, "t1", "mkdir moved; mv d? moved");
  for (const pack of packsOf(scope)) truncateSync(pack, statSync(pack).size - 1000);

  expect((await applyUndo(scope)).conflicts).toEqual([]);
  expect(picture(scope.workspace)).toEqual(before);
});

test("a large undo packs nothing that is saved in files of its own", async () => {
  const scope = manyFiles();
  for (const name of ["a", "b", "c"])
    await shellTurn(scope, name, `for n in {1..40}; do echo ${name}$n > ${name}$n; done`);
  const before = packsOf(scope);

  expect((await applyUndo(scope, { rewind: { since: 0, turn_ids: [] } })).restored).toHaveLength(120);
  expect(packsOf(scope)).toEqual(before);
});

test("copies whose pack could not be written hold up the next write, and are saved once it can be", async () => {
  const scope = scratchScope({ a: "a" });
  const turn = beginTurn(scope);
  const packs = join(storeOf(scope), "packs");
  await turn.shell("true");
  symlinkSync(join(scope.workspace, "nowhere"), packs, "junction");
  await turn.shell("for n in {1..150}; do echo $n > f$n; done");
  await expect(turn.write("a", "lost")).rejects.toThrow("no checkpoint");
  rmSync(packs);
  await turn.finish();

  await shellTurn(scope, "t2", "rm f*");
  expect((await applyUndo(scope)).conflicts).toEqual([]);
  expect([read(scope, "a"), read(scope, "f1"), read(scope, "f150")]).toEqual(["a", "1\n", "150\n"]);
});

test("two sessions that pack the same files at once can each undo", async () => {
  const scope = manyFiles();
  const other = { ...scope, sessionId: "s2" };
  const turns = [beginTurn(scope), beginTurn(other, "t2")];
  await Promise.all(turns.map((turn, n) => turn.write(`d${n}/f${n}`, "new\n")));
  await Promise.all(turns.map((turn) => turn.finish()));

  await applyUndo(scope);
  await forgetSession(scope);
  await applyUndo(other);
  expect([read(scope, "d0/f0"), read(scope, "d1/f1")]).toEqual(["text of <0>\n", "text of <1>\n"]);
});
