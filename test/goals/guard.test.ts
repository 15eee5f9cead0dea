import { hash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, renameSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createGuard } from "../../src/goals/checks/guard.ts";
import { storeOf } from "../../src/workspace/snapshots/places.ts";
import { cleanIfDue, cleanStore } from "../../src/workspace/undo/clean.ts";
import { journalIds, journalPath } from "../../src/workspace/undo/journal.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { scratchScope, shellTurn } from "../undo/support.ts";
import { setGoal } from "./support.ts";

const RULES = { files: [], globs: ["tests"] };

async function cleanAsAbandoned(scope) {
  const store = storeOf(scope);
  for (const path of [join(store, "latest"), ...journalIds(store).map((id) => journalPath(store, id))])
    utimesSync(path, 0, 0);
  const other = { ...scope, workspace: scratchFolder() };
  await shellTurn(other, "t1", "touch a");
  await cleanIfDue(storeOf(other), 1024 ** 3);
  expect(journalIds(store)).toEqual([]);
}

function replaceFolder({ workspace }) {
  const old = join(scratchFolder(), "old");
  renameSync(workspace, old);
  cpSync(old, workspace, { recursive: true });
}

test.each([
  ["the store is cleaned", (scope) => cleanStore(storeOf(scope), { bytes: 0, days: 0 })],
  ["the store is emptied as abandoned", cleanAsAbandoned],
  ["the workspace is replaced by a copy", replaceFolder],
])("a baseline still restores after %s", async (_, happen) => {
  const scope = scratchScope({ "tests/a": "original", "tests/.git": "gitdir: elsewhere" });
  const baseline = await createGuard(scope, "goal-1").takeBaseline(RULES, ["."]);
  writeFiles(scope.workspace, { "tests/a": "cheat", "tests/.git": "cheat" });
  await shellTurn(scope, "t1", "touch work");
  await happen(scope);

  const guard = createGuard(scope, "goal-1");
  const { tampered } = await guard.inspect(baseline);
  expect(tampered).toEqual(["tests/.git", "tests/a"]);
  await guard.restore(baseline, tampered, scratchFolder());
  expect(readFileSync(join(scope.workspace, "tests/a"), "utf8")).toBe("original");
  expect(await guard.inspect(baseline)).toEqual({ tampered: [], strayed: [] });
});

test("protected files that 0.1.0 pinned are compared with the copies in the goal's folder", async () => {
  const manifest = (version, test) => JSON.stringify({ version, scripts: { test } });
  const sha256 = hash("sha256", manifest("1", "jest"));
  const scope = scratchScope({ "package.json": manifest("2", "jest") });
  writeFiles(scope.home, { [`goals/goal-1/objects/${sha256}`]: manifest("1", "jest") });
  const rules = { files: ["package.json"], globs: [] };
  const pinned = { rules, scope: ["."], outside: {}, protected: { "package.json": { sha256, mode: 0o644 } } };

  expect((await createGuard(scope, "goal-1").inspect(pinned)).tampered).toEqual([]);
  await cleanStore(storeOf(scope), { bytes: 0, days: 0 });
  writeFiles(scope.workspace, { "package.json": manifest("2", "true") });
  expect((await createGuard(scope, "goal-1").inspect(pinned)).tampered).toEqual(["package.json"]);
});

test("deleting a goal removes its copies", async () => {
  const app = await setGoal({ check: "true", protect: ["tests"] }, { files: { "tests/a": "secret" } });
  await app.run();
  const copies = () => readdirSync(join(storeOf(app), "objects"));
  expect(copies()).toContain(hash("sha256", "secret"));
  await app.api["goal/delete"]({ goal: app.goal });
  expect(copies()).toEqual([]);
});
