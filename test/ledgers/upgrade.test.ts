import { hash } from "node:crypto";
import { appendFileSync, cpSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { moveNotes } from "../../src/session/ledger/misplaced.ts";
import { removeSession } from "../../src/session/ledger/remove.ts";
import { relocateSessions } from "../../src/session/ledger/settle.ts";
import { lockFolder } from "../../src/system/lock.ts";
import { storeOf } from "../../src/workspace/snapshots/places.ts";
import { git } from "../policy/workspace.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { sessionFolders } from "../support/sessions.ts";

import {
  filesIn,
  folderOnAnotherDisk,
  killMoves,
  newFolder,
  OLD_SESSION,
  oldFolder,
  plantOldSession,
} from "./support.ts";

const listed = async (cli) => JSON.parse((await cli.run(["sessions", "--json"])).stdout);

test("a move that is killed after any change loses nothing, and the next start finishes it", async () => {
  // `test/soak` tries every point, also on one disk.
  expect(await killMoves(folderOnAnotherDisk, 5)).toBeGreaterThan(3);
});

test("processes that start at once all find the session, and one goes on with it", async () => {
  const cli = await startCli();
  const scope = { workspace: cli.workspace, home: folderOnAnotherDisk() };
  plantOldSession(scope);
  const commands = [["sessions"], ["run", "--continue", "Go on"], ["sessions"]];
  const ends = await Promise.all(commands.map((args) => cli.run(args, { env: { LONGHAUL_HOME: scope.home } })));

  for (const { status, stdout, stderr } of ends)
    expect([status, stdout + stderr]).toEqual([0, expect.stringContaining(OLD_SESSION)]);
  expect(sessionFolders(scope)).toEqual([newFolder(scope)]);
  expect(readdirSync(cli.workspace)).toEqual([]);
});

test("a session that a process holds stays where it is until it is let go", async () => {
  const cli = await startCli();
  plantOldSession(cli);
  const lock = await lockFolder(oldFolder(cli));
  expect(await listed(cli)).toMatchObject([{ folder: oldFolder(cli), read_only: false }]);
  expect((await cli.run(["run", "--continue", "Go on"])).stderr).toContain("in use by another process");

  if (lock.state === "held") lock.release();
  expect(await listed(cli)).toMatchObject([{ folder: newFolder(cli) }]);
  expect(readdirSync(cli.workspace)).toEqual([]);
});

test("an original that an older Longhaul went on with after a killed move is not removed", async () => {
  const scope = { workspace: scratchFolder(), home: scratchFolder() };
  plantOldSession(scope);
  cpSync(oldFolder(scope), newFolder(scope), { recursive: true });
  writeFiles(moveNotes(scope), { [`${OLD_SESSION}.home`]: "" });
  appendFileSync(join(oldFolder(scope), "messages.jsonl"), "more\n");
  const files = filesIn(scope.workspace);

  await relocateSessions(scope);
  expect(filesIn(scope.workspace)).toEqual(files);
});

test("what the person keeps in .agent stays", async () => {
  const cli = await startCli([], { ".agent/rules/style.md": "Be brief." });
  plantOldSession(cli);
  await listed(cli);
  expect(readdirSync(join(cli.workspace, ".agent"))).toEqual(["rules"]);
  expect(cli.read(".agent/rules/style.md")).toBe("Be brief.");
});

test("a session that came with a repository stays there, and adopting it makes a copy", async () => {
  const cli = await startCli();
  plantOldSession({ workspace: cli.workspace });
  const shipped = filesIn(cli.workspace);
  expect(await listed(cli)).toMatchObject([{ folder: oldFolder(cli), read_only: true }]);
  expect((await cli.run(["run", "--continue", "Go on"])).stderr).toContain("read-only");

  await cli.run(["sessions", "adopt", OLD_SESSION]);
  expect(await cli.run(["run", "--continue", "Go on"])).toMatchObject({ status: 0 });
  expect(await listed(cli)).toMatchObject([{ folder: newFolder(cli), read_only: false }]);
  expect(filesIn(cli.workspace)).toEqual(shipped);
});

test("a session of our own that git tracks is copied, and deleting the copy does not bring it back", async () => {
  const cli = await startCli();
  plantOldSession(cli);
  git(cli.workspace, "init");
  git(cli.workspace, "add", "-f", ".agent");
  const tracked = filesIn(join(cli.workspace, ".agent"));

  expect(await cli.run(["run", "--continue", "Go on"])).toMatchObject({ status: 0 });
  expect(sessionFolders(cli)).toEqual([newFolder(cli)]);
  await removeSession(cli, OLD_SESSION);
  expect(await listed(cli)).toMatchObject([{ folder: oldFolder(cli), read_only: true }]);
  expect(filesIn(join(cli.workspace, ".agent"))).toEqual(tracked);
});

test("a folder that was renamed since 0.1.0 used it has its checkpoints, and a copy of it has not", () => {
  const [home, parent] = [scratchFolder(), scratchFolder()];
  const at = (name) => ({ home, workspace: join(parent, name) });
  const { workspace } = at("old");
  plantOldSession(at("old"));
  writeFiles(oldFolder(at("old")), { "meta.json": JSON.stringify({ workspace }) });
  const store = join(home, "checkpoints/v1", hash("sha256", workspace).slice(0, 24));
  writeFiles(store, { [`journals/${OLD_SESSION}.turn.jsonl`]: "" });

  cpSync(workspace, at("copy").workspace, { recursive: true });
  expect(storeOf(at("copy"))).not.toBe(store);
  renameSync(workspace, at("new").workspace);
  expect(storeOf(at("new"))).toBe(store);
});
