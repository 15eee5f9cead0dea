import { hash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readWorkspaceList, setMcpTrust } from "../../src/session/mcp/trust.ts";
import { workspaceState } from "../../src/system/workspaces.ts";
import { storeOf } from "../../src/workspace/snapshots/places.ts";
import { oneStep, runs, setGoal, solves } from "../goals/support.ts";
import { startCli } from "../support/cli.ts";
import { startApp } from "../support/engine.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { calls, type Script, says } from "../support/model.ts";
import { sessionFolders } from "../support/sessions.ts";

const LIST = { ".mcp.json": '{"mcpServers": {}}' };

/** The command line, after one turn in the folder `old`. */
async function afterTurn(script: Script = [runs("echo new > a")]) {
  const cli = await startCli(script, { "old/a": "old", "deep/keep": "" });
  const at = (path: string) => join(cli.workspace, path);
  const runIn = (folder: string, ...args: string[]) => cli.run([...args, "--workspace", folder]);
  const sessionsOf = async (folder: string) => JSON.parse((await runIn(folder, "sessions", "--json")).stdout);
  await runIn("old", "run", "--yes", "Change it");
  const [{ id }] = await sessionsOf("old");
  return { ...cli, at, runIn, sessionsOf, id };
}

function renamed(workspace: string) {
  renameSync(workspace, `${workspace}-new`);
  onTestFinished(() => rmSync(`${workspace}-new`, { recursive: true }));
  return `${workspace}-new`;
}

test.each(["new", "deep/new"])("sessions and undo follow a folder to %s", async (to) => {
  const cli = await afterTurn();
  renameSync(cli.at("old"), cli.at(to));

  expect(await cli.runIn(to, "undo", "--yes")).toMatchObject({ status: 0 });
  expect(cli.read(`${to}/a`)).toBe("old");
  expect(await cli.sessionsOf(to)).toMatchObject([{ id: cli.id, workspace: cli.at(to) }]);
  expect(await cli.runIn(to, "run", "--continue", "Go on")).toMatchObject({ status: 0 });
  expect(await cli.runIn(to, "audit", "verify")).toMatchObject({ status: 0 });
});

test("after two renames the model still knows which files it has seen", async () => {
  const read = (path: string) => calls("read_file", { path });
  const write = (path: string) => calls("write_file", { path, content: "agent" });
  const script = [runs("echo b > b"), read("a"), read("b"), says("Read."), says("Yes."), write("a"), write("b")];
  const cli = await afterTurn(script);
  renameSync(cli.at("old"), cli.at("middle"));
  await cli.runIn("middle", "run", "--continue", "Still there?");
  renameSync(cli.at("middle"), cli.at("new"));
  writeFileSync(cli.at("new/b"), "mine");
  await cli.runIn("new", "run", "--yes", "--continue", "Write both");

  expect([cli.read("new/a"), cli.read("new/b")]).toEqual(["agent", "mine"]);
  expect(cli.model.bodies.at(-1)).toContain("b has changed since you last saw it");
});

test("a copy is a new folder, and so is one that gets a deleted folder's inode", async () => {
  const cli = await afterTurn();
  cpSync(cli.at("old"), cli.at("copy"), { recursive: true });
  rmSync(cli.at("old"), { recursive: true });
  mkdirSync(cli.at("other"));

  expect([await cli.sessionsOf("copy"), await cli.sessionsOf("other")]).toEqual([[], []]);
});

test("a folder that is restored at the same path can reach its sessions and undo, but only by name", async () => {
  const cli = await afterTurn();
  rmSync(cli.at("old"), { recursive: true });
  writeFiles(cli.at("old"), { a: "new\n" });

  expect(await cli.sessionsOf("old")).toMatchObject([{ id: cli.id, earlier_folder: true }]);
  expect(await cli.runIn("old", "undo", "--yes")).toMatchObject({ status: 1, stderr: expect.stringContaining(cli.id) });
  await cli.runIn("old", "undo", "--yes", "--session", cli.id);
  expect(cli.read("old/a")).toBe("old");

  await cli.runIn("old", "sessions", "adopt", cli.id);
  expect(await cli.runIn("old", "run", "--continue", "Go on")).toMatchObject({ status: 0 });
});

test.each(["aside", "deep/aside"])("a folder put in %s keeps its sessions when another takes its place", async (to) => {
  const cli = await afterTurn();
  renameSync(cli.at("old"), cli.at(to));
  mkdirSync(cli.at("old"));
  await cli.runIn("old", "run", "Another project");

  expect(await cli.sessionsOf(to)).toMatchObject([{ id: cli.id }]);
  expect(await cli.sessionsOf("old")).toMatchObject([{ title: "Another project" }]);
  await cli.runIn(to, "undo", "--yes");
  expect(cli.read(`${to}/a`)).toBe("old");
});

test("a folder that was copied away and deleted, as a move to another disk is, is offered its sessions", async () => {
  const cli = await afterTurn();
  cpSync(cli.at("old"), cli.at("deep/old"), { recursive: true });
  rmSync(cli.at("old"), { recursive: true });

  expect((await cli.runIn("deep/old", "sessions")).stdout).toMatch(new RegExp(`sessions adopt ID\n${cli.id}`));
  await cli.runIn("deep/old", "sessions", "adopt", cli.id);
  expect(await cli.runIn("deep/old", "run", "--continue", "Go on")).toMatchObject({ status: 0 });
});

test("trust follows a rename, and a new folder at the same path has none", async () => {
  const before = { workspace: scratchFolder(LIST), home: scratchFolder() };
  await setMcpTrust(before, (await readWorkspaceList(before))?.digest);
  const state = workspaceState(before);
  const scope = { ...before, workspace: renamed(before.workspace) };
  expect([workspaceState(scope), (await readWorkspaceList(scope))?.trusted]).toEqual([state, true]);

  rmSync(scope.workspace, { recursive: true });
  writeFiles(scope.workspace, LIST);
  expect(workspaceState(scope)).not.toBe(state);
  expect(await readWorkspaceList(scope)).toMatchObject({ trusted: false });
});

test.each([
  ["older", 60, true],
  ["newer", -60, false],
])("the store and trust of 0.1.0, for a folder that is %s than the trust", async (_, seconds, trusted) => {
  const workspace = scratchFolder(LIST);
  const home = scratchFolder({ "mcp-trust.json": JSON.stringify({ [workspace]: hash("sha256", LIST[".mcp.json"]) }) });
  const at = Date.now() / 1000 + seconds;
  utimesSync(join(home, "mcp-trust.json"), at, at);
  const store = join(home, "checkpoints/v1", hash("sha256", workspace).slice(0, 24));

  expect(await readWorkspaceList({ workspace, home })).toMatchObject({ trusted });
  const moved = { workspace: renamed(workspace), home };
  expect([storeOf(moved), (await readWorkspaceList(moved))?.trusted]).toEqual([store, trusted]);
});

test("the list of workspaces follows a rename, with its sessions and drafts", async () => {
  const { api, turn, next, session, workspace } = await startApp();
  await turn(session, "one");
  await api["draft/set"]({ key: session, text: "Half a thought" });
  const path = renamed(workspace);

  const [moved] = await api["session/list"]({});
  expect(await next("session_removed")).toMatchObject({ session, moved_to: moved.id });
  expect(await api["workspace/list"]({})).toEqual([{ path, name: expect.stringMatching(/-new$/), demo: false }]);
  expect(await api["draft/list"]({})).toEqual({ [moved.id]: "Half a thought" });
  await turn(moved.id, "two");
  expect((await api["history/open"]({ session: moved.id })).messages).toHaveLength(4);
});

test.each(["open", "closed"])("a goal follows a folder that is renamed while Longhaul is %s", async (state) => {
  const script = oneStep(() => (app.model.requests.length === 1 ? runs("true") : solves));
  const app = await setGoal({ check: "grep -qs right answer.txt", budget: { attempts: 1 } }, { script });
  await app.run();
  const workspace = `${app.workspace}-new`;
  if (state === "open") renamed(app.workspace);
  else await app.reopen(async () => void renamed(app.workspace));

  expect(await app.resolve(true)).toMatchObject({ state: "finished" });
  expect(readFileSync(join(workspace, "answer.txt"), "utf8")).toBe("right\n");
  expect(sessionFolders({ workspace, home: app.home })).toHaveLength(1);
});
