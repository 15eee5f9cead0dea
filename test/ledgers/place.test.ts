import { readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { adoptSession } from "../../src/session/ledger/adopt.ts";
import { auditSession, listSessions, openSession } from "../../src/session/library.ts";
import { claims, oneStep, runs, setGoal, solves } from "../goals/support.ts";
import { git } from "../policy/workspace.ts";
import { startCli } from "../support/cli.ts";
import { startApp } from "../support/engine.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls, says } from "../support/model.ts";
import { sessionFolders } from "../support/sessions.ts";
import { filesIn } from "./support.ts";

const everythingIn = (folder: string) => readdirSync(folder, { recursive: true }).sort();

test("a turn leaves nothing of ours in the folder, and a search does not find its own words", async () => {
  const script = [calls("write_file", { path: "b", content: "" }), runs("grep -r parseZone .; ls -A")];
  const cli = await startCli(script, { a: "" });
  expect(await cli.run(["run", "--yes", "Write parseZone"])).toMatchObject({ status: 0 });

  expect(cli.model.requests[2].messages.at(-1).content.trim()).toBe("a\nb");
  expect(everythingIn(cli.workspace)).toEqual(["a", "b"]);
});

test("a goal's check does not pass on the objective's own text", async () => {
  const draft = { objective: "Write parseZone", check: "grep -rq parseZone .", budget: { attempts: 1 } };
  const app = await setGoal(draft, { script: () => claims });

  expect(await app.run()).toMatchObject({ state: "needs_you" });
  expect(app.model.bodies[0]).toContain("parseZone");
  expect(everythingIn(app.workspace)).toEqual([]);
});

test("undo works after git clean", async () => {
  const cli = await startCli([runs("echo new > a")], { a: "old" });
  git(cli.workspace, "init");
  git(cli.workspace, "add", "a");
  await cli.run(["run", "--yes", "Change it"]);
  git(cli.workspace, "clean", "-fdx");

  expect(await cli.run(["undo", "--yes"])).toMatchObject({ status: 0 });
  expect(cli.read("a")).toBe("old");
});

test("a goal goes on in its session after git clean", async () => {
  const script = oneStep(() => (app.model.requests.length === 1 ? runs("true") : solves));
  const app = await setGoal({ check: "grep -qs right answer.txt", budget: { attempts: 1 } }, { script });
  git(app.workspace, "init");
  await app.run();
  await app.reopen(async () => void git(app.workspace, "clean", "-fdx"));

  expect(await app.resolve(true)).toMatchObject({ state: "finished" });
  expect(sessionFolders(app)).toHaveLength(1);
});

test("sessions and the library say where a ledger is", async () => {
  const cli = await startCli([says("Hello.")]);
  await cli.run(["run", "Hi"]);
  const [{ id, folder, workspace }] = JSON.parse((await cli.run(["sessions", "--json"])).stdout);

  expect([folder.startsWith(cli.home), workspace]).toEqual([true, cli.workspace]);
  expect((await cli.run(["sessions"])).stdout).toMatch(new RegExp(`^${id} .* Hi\nLedgers: .+\n$`));
  expect((await cli.run(["sessions"])).stdout).toContain(dirname(folder));
  expect(listSessions(cli.workspace, cli.home)).toMatchObject([{ id, workspace }]);
  expect(auditSession(folder)).toMatchObject({ requests: 1, faults: [] });
});

test("the setting moves sessions to the workspace and back, whole", async () => {
  const { api, turn, session, workspace, folder } = await startApp();
  await turn(session, "one");
  writeFileSync(join(folder, "unknown.txt"), "kept");
  const files = filesIn(folder);
  async function moveTo(ledgers) {
    await api["settings/update"]({ ledgers });
    expect(await api["session/list"]({})).toMatchObject([{ id: session, read_only: false }]);
    return (await api["ledger/meta"]({ session })).folder;
  }

  const inWorkspace = await moveTo("workspace");
  expect(dirname(inWorkspace)).toBe(join(workspace, ".agent/sessions"));
  expect(filesIn(inWorkspace)).toEqual(files);
  expect(filesIn(workspace)[join(".agent", ".gitignore")].toString()).toBe("*\n");

  expect(await moveTo(null)).toBe(folder);
  expect(filesIn(folder)).toEqual(files);
  expect(everythingIn(workspace)).toEqual([]);
  await turn(session, "two");
  expect(auditSession(folder)).toMatchObject({ requests: 2, faults: [] });
});

test("a session in the workspace is read-only for another home folder", async () => {
  const workspace = scratchFolder();
  const own = await openSession({ workspace, home: scratchFolder({ "config.json": '{"ledgers": "Workspace"}' }) });
  await own.close();

  expect(dirname(own.folder)).toBe(join(workspace, ".agent/sessions"));
  await expect(openSession({ workspace, home: scratchFolder(), id: own.id })).rejects.toThrow("sessions adopt");
});

test("an adopted session does not bring its auto mode along", async () => {
  const workspace = scratchFolder();
  const shipped = await openSession({ workspace, home: scratchFolder({ "config.json": '{"ledgers": "workspace"}' }) });
  shipped.setMode("auto");
  await shipped.close();
  const home = scratchFolder();

  await adoptSession({ workspace, home }, shipped.id);

  const adopted = await openSession({ workspace, home, id: shipped.id });
  expect(adopted.mode()).toBe("ask");
  await adopted.close();
});

test("undo leaves the ledgers alone when the home folder is the workspace", async () => {
  const cli = await startCli([runs("echo new > a")]);
  const env = { LONGHAUL_HOME: cli.workspace, LONGHAUL_SANDBOX: "off" };
  await cli.run(["run", "--yes", "Make it"], { env });
  const { stdout } = await cli.run(["undo", "--yes"], { env });

  expect(stdout).toMatch(/remove +a\n/);
  expect(stdout).not.toContain("workspaces");
  expect(await cli.run(["audit", "verify"], { env })).toMatchObject({ status: 0 });
});
