import assert from "node:assert/strict";
import { chmodSync, closeSync, openSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { applyUndo } from "../../src/workspace/undo/undo.ts";
import { writeFiles } from "../support/folder.ts";
import { beginTurn, picture, read, scratchScope } from "../undo/support.ts";

const FILES = { "a.txt": "a", "src/说明.txt": "b", "src/deep/c.txt": "c" };

/** In two moves, since Wine ignores a rename that changes only letter case. */
function changeCase(from, to) {
  renameSync(from, `${from}-moving`);
  renameSync(`${from}-moving`, to);
}

/** What a command might do, with `at` for the paths. */
const COMMANDS = {
  "edits, additions and deletions"(at) {
    writeFiles(at(""), { "A.TXT": "changed", "new/新.txt": "new" });
    rmSync(at("src"), { recursive: true });
  },
  "a moved folder": (at) => renameSync(at("src"), at("lib")),
  "a file's change of letter case": (at) => changeCase(at("a.txt"), at("A.txt")),
  "a folder's change of letter case": (at) => changeCase(at("src"), at("SRC")),
  "a file made read-only"(at) {
    writeFiles(at(""), { "a.txt": "changed" });
    chmodSync(at("a.txt"), 0o444);
  },
};

for (const [name, command] of Object.entries(COMMANDS)) {
  test(`undo takes back ${name}`, async () => {
    const scope = scratchScope(FILES);
    const before = picture(scope.workspace);
    const turn = beginTurn(scope);
    await turn.call(() => command((path) => join(scope.workspace, path)));
    await turn.finish();
    assert.notDeepEqual(picture(scope.workspace), before);
    assert.deepEqual((await applyUndo(scope)).conflicts, []);
    assert.deepEqual(picture(scope.workspace), before);
  });
}

test("undo names a file that another program has open, and restores the rest", async () => {
  const scope = scratchScope(FILES);
  const turn = beginTurn(scope);
  await turn.write("a.txt", "changed");
  await turn.write("src\\说明.txt", "changed");
  await turn.finish();
  const held = openSync(join(scope.workspace, "a.txt"), "r");
  const { conflicts } = await applyUndo(scope).finally(() => closeSync(held));
  assert.match(conflicts[0].message, /a\.txt .*open in another program/);
  assert.deepEqual([read(scope, "a.txt"), read(scope, "src/说明.txt")], ["changed", "b"]);
  assert.deepEqual(readdirSync(scope.workspace), ["a.txt", "src"]);
});
