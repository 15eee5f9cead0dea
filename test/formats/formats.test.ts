import { hash } from "node:crypto";
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test, vi } from "vitest";
import { markOwn } from "../../src/session/ledger/places.ts";
import { loadConfig } from "../../src/system/config.ts";
import { objectsOf, readObject } from "../../src/workspace/snapshots/objects.ts";
import { storeOf } from "../../src/workspace/snapshots/places.ts";
import { oneStep, runs } from "../goals/support.ts";
import { startCli } from "../support/cli.ts";
import { connectClient, hostEngine, setScene } from "../support/engine.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { calls, type Script } from "../support/model.ts";

const fixture = (path: string) => join(import.meta.dirname, "releases/0.1.0", path);
const textOf = (path: string) => readFileSync(fixture(path), "utf8");
const copy = (path: string, to: string) => cpSync(fixture(path), to, { recursive: true });

/** The command line, in a workspace that holds the sessions of that fixture. */
async function withSessions(path: string, script?: Script) {
  const cli = await startCli(script);
  copy(path, join(cli.workspace, ".agent/sessions"));
  for (const id of readdirSync(fixture(path))) markOwn(cli.home, id);
  async function output(...args: string[]) {
    const { status, stdout, stderr } = await cli.run(args);
    expect(status, stderr).toBe(0);
    return stdout;
  }
  return { ...cli, output };
}

/** The goal was made in /srv/goal, and moves to this workspace. */
function loadDump(name: string, { home, workspace }, dump = `${name}.sql`) {
  const quoted = JSON.stringify(workspace).replaceAll("'", "''");
  const database = new Database(join(home, `${name}.db`));
  database.exec(textOf(dump).replaceAll('"/srv/goal"', quoted));
  database.close();
}

test("a stored session gives back the bytes that were sent, and goes on with its tasks and image", async () => {
  const cli = await withSessions("sessions", [calls("tasks", {})]);
  const bodies = (await cli.output("audit", "requests")).trimEnd().split("\n");
  expect(bodies.map((body) => hash("sha256", body))).toEqual(textOf("requests.sha256").trimEnd().split("\n"));

  await cli.output("run", "--continue", "Go on.");
  expect(cli.model.refusals).toEqual([]);
  expect(cli.model.bodies[0]).toMatch(/data:image\/png.*Tidy the notes.*Go on/);
  expect(cli.model.requests[1].messages.at(-1).content).toContain("整理笔记");
  await cli.output("audit", "verify");
});

test("a stored checkpoint undoes its turn", async () => {
  const cli = await withSessions("sessions");
  copy("workspace", cli.workspace);
  copy("checkpoints", storeOf(cli));
  // Git keeps no modes, and undo compares them.
  for (const [path, mode] of Object.entries({ "notes.txt": 0o644, made: 0o755, "made/new.txt": 0o644 }))
    chmodSync(join(cli.workspace, path), mode);

  await cli.output("undo", "--yes");
  expect([cli.read("notes.txt"), cli.read("gone.txt")]).toEqual(["old notes\n", "keep me\n"]);
  expect(existsSync(join(cli.workspace, "made"))).toBe(false);
});

test("a stored pack gives back its copies", () => {
  const objects = objectsOf(scratchFolder());
  copy("pack", join(objects.packs, "pack"));
  for (const text of ["one", "两"]) expect(readObject(objects, hash("sha256", text)).toString()).toBe(text);
});

test("a stored config.json keeps every setting", async () => {
  expect(await loadConfig(fixture(""))).toMatchObject(JSON.parse(textOf("config.json")));
});

test("a stored goal shows its books, and finishes in its old session", async () => {
  const cli = await withSessions(
    "goal-sessions",
    oneStep(() => runs("touch two.done")),
  );
  loadDump("goals", cli);
  copy("goals", join(cli.home, "goals"));
  const goals = JSON.parse(await cli.output("goal", "list", "--json"));
  const { id: goal } = goals.find(({ objective }) => objective === "Make two files");
  const status = async () => JSON.parse(await cli.output("goal", "status", goal, "--json"));
  expect(await status()).toMatchObject({
    ...{ state: "needs_you", attempts: 1, slots_spent: 1, gates: [{ kind: "budget" }] },
    todos: [{ status: "done" }, { status: "open", depends_on: ["one"] }],
  });

  await cli.output("goal", "budget", goal, "--attempts", "5");
  await cli.output("goal", "rebind", goal);
  await cli.output("goal", "run", goal, "--yes");
  expect(await status()).toMatchObject({ state: "finished", attempts: 2, slots_spent: 2 });
  expect(cli.model.bodies[0]).toMatch(/now: one.*now: two/);
});

test("an attempt that was left open is restored from the copies in its goal's folder", async () => {
  const cli = await startCli();
  loadDump("goals", cli, "open-attempt/goals.sql");
  copy("open-attempt/goals", join(cli.home, "goals"));
  const [goal] = readdirSync(join(cli.home, "goals"));
  writeFiles(cli.workspace, { "tests/0": "cheat", "tests/added": "", "notes.txt": "strayed" });

  expect(await cli.run(["goal", "stop", goal])).toMatchObject({ status: 0 });
  const numbers = Array.from({ length: 120 }, (_, index) => `${index}`);
  expect(readdirSync(join(cli.workspace, "tests")).sort()).toEqual(numbers.toSorted());
  expect(numbers.map((name) => cli.read(`tests/${name}`))).toEqual(numbers);
  expect(cli.read("notes.txt")).toBe("笔记\n");
  expect(existsSync(join(cli.home, "goals", goal, "objects"))).toBe(false);
});

test("a stored Lark connection keeps its receipts, and gets the default daily limit", async () => {
  const cli = await withSessions("goal-sessions");
  for (const name of ["goals", "connectors"]) loadDump(name, cli);
  const [{ id, source_kind, ingress }] = JSON.parse(await cli.output("lark", "status", "--json"));
  expect([source_kind, ingress]).toEqual(["chat", "live_steering"]);
  expect(JSON.parse(await cli.output("lark", "receipts", id, "--json"))).toMatchObject([{ stage: "acked" }]);

  const database = new Database(join(cli.home, "longhaul.db"));
  const [{ doc }] = database.prepare("SELECT doc FROM connections").all();
  database.close();
  expect(JSON.parse(doc).policy).toMatchObject({ queue_limit: 20, daily_limit: 50 });
});

test("a stored attachment keeps the message that waited for it", async () => {
  const scene = await setScene();
  for (const name of ["goals", "attached"]) loadDump(name, scene);
  const { api } = connectClient((await hostEngine(scene.home)).address);
  const [{ id: attachment }] = await api["attach/list"]({});
  expect((await api["attach/open"]({ attachment })).messages).toMatchObject([{ text: "Begin with the tests." }]);
});

test("a stored message is in its session's inbox, and can be requeued under its old id and answered", async () => {
  const scene = await setScene();
  for (const name of ["goals", "attached"]) loadDump(name, scene);
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2027-06-01"), shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const { api } = connectClient((await hostEngine(scene.home)).address);
  const [{ id: attachment, goal }] = await api["attach/list"]({});
  await expect.poll(() => api["attach/list"]({})).toMatchObject([{ undecided: 1 }]);

  await api["attach/decide"]({ attachment, message: "5f47f342-246e-4962-9cd7-a3ab07edd5f6", decision: "requeue" });
  const me = { goal, agent: "main", session: "thread-1" };
  await api["bridge/bind"]({ ...me, surface: "editor", endpoint: "e" });
  const { turn_id } = await api["bridge/claim"]({ ...me, claim_id: "a" });
  await api["bridge/complete"]({ ...me, turn_id, claim_id: "a", completion_id: "c", response: "I will." });

  const { messages } = await api["history/page"]({ session: attachment });
  expect(messages).toMatchObject([{ content: "Begin with the tests.", inbox_id: turn_id }, { content: "I will." }]);
});
