import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { storeOf } from "../../src/workspace/snapshots/places.ts";
import { listChanges } from "../../src/workspace/undo/changes.ts";
import { journalPath } from "../../src/workspace/undo/journal.ts";
import { applyUndo } from "../../src/workspace/undo/undo.ts";
import { bundle } from "../support/bundle.ts";
import { writeFiles } from "../support/folder.ts";
import { bash, picture, read, scratchScope, shellTurn } from "./support.ts";

async function startHost(scope, ...args) {
  const outfile = await bundle(join(import.meta.dirname, "host.ts"));
  return spawn(process.execPath, [outfile, scope.workspace, scope.home, ...args], {
    stdio: ["pipe", "pipe", "inherit"],
  });
}

test("a turn killed in the middle of a command can be undone, and what the person did afterwards is kept", async () => {
  const scope = scratchScope({ a: "a", b: "b", "dir/c": "c", mine: "old" });
  const host = await startHost(scope, "echo new > a; rm -r b dir; echo > made");
  host.stdin.write("\n");
  await once(host.stdout, "data");
  host.kill("SIGKILL");
  await once(host, "close");
  const diedAt = Date.now();
  await vi.waitFor(() => {
    writeFiles(scope.workspace, { mine: "edited", fresh: "made" });
    expect(statSync(join(scope.workspace, "mine")).ctimeMs).toBeGreaterThan(diedAt + 1);
  });

  expect((await listChanges(scope)).turns).toMatchObject([{ state: "crashed" }]);
  expect((await applyUndo(scope)).conflicts.map(({ path }) => path)).toEqual(["fresh", "mine"]);
  expect(["a", "b", "dir/c", "mine"].map((path) => read(scope, path))).toEqual(["a", "b", "c", "edited"]);
  expect(picture(scope.workspace)).not.toHaveProperty("made");
});

test("what a killed command did to the repository is offered, and put back if chosen", async () => {
  const scope = scratchScope({ f: "f" });
  await bash(scope.workspace, "git init -q");
  const host = await startHost(scope, "git add f");
  host.stdin.write("\n");
  await once(host.stdout, "data");
  host.kill("SIGKILL");
  await once(host, "close");

  expect((await applyUndo(scope)).repository).toMatchObject({ changes: [{ part: "index" }], kept: "meanwhile" });
  await applyUndo(scope, { include: "all" });
  expect((await bash(scope.workspace, "git ls-files")).stdout).toBe("");
});

test("an undo killed half way goes on when it is run again", async () => {
  const files = Array.from({ length: 200 }, (_, index) => [`f${index}`, `content ${index}`]);
  const scope = scratchScope(Object.fromEntries(files));
  const before = picture(scope.workspace);
  await shellTurn(scope, "t1", "names=$(echo f*); rm $names; mkdir $names");

  const host = await startHost(scope);
  const watcher = watch(scope.workspace, (_, name) => name?.startsWith(".longhaul-undo") && host.kill("SIGKILL"));
  await once(host, "close");
  watcher.close();

  expect((await applyUndo(scope)).conflicts).toEqual([]);
  expect(picture(scope.workspace)).toEqual(before);
});

test("an undo that could not write its last line can still be taken back", async () => {
  const scope = scratchScope({ f: "old" });
  await shellTurn(scope, "t1", "printf new > f");
  const { undo_id } = await applyUndo(scope);
  await bash(storeOf(scope), `mkdir open/s1.${undo_id}`);
  const journal = journalPath(storeOf(scope), { sessionId: "s1", id: undo_id });
  writeFileSync(journal, readFileSync(journal, "utf8").replace(/.*"note":"end".*\n/, ""));

  expect((await applyUndo(scope, { turn_id: undo_id })).conflicts).toEqual([]);
  expect(read(scope, "f")).toBe("new");
});
