import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { auditSession } from "../../src/session/ledger/audit.ts";
import { sessionFolder } from "../../src/session/ledger/sessions.ts";
import { oneStep, runs, solves } from "../goals/support.ts";
import { startCli } from "../support/cli.ts";
import { connectClient, setScene, startServe } from "../support/engine.ts";
import { scratchFolder } from "../support/folder.ts";
import { says } from "../support/model.ts";

const FULL = /disk is full/i;
const PLACES = ["home", "workspace"] as const;

/** Moves the folder to a small disk of its own. `npm run test:soak` gives the mount namespace for that. */
function onSmallDisk(folder: string) {
  const kept = scratchFolder();
  cpSync(folder, kept, { recursive: true });
  execFileSync("mount", ["-t", "tmpfs", "-o", "size=4m", "small", folder]);
  onTestFinished(() => void execFileSync("umount", ["--lazy", folder]));
  cpSync(kept, folder, { recursive: true });
  const filler = join(folder, "filler");
  return {
    fill: () => expect(() => writeFileSync(filler, Buffer.alloc(5_000_000))).toThrow("ENOSPC"),
    free: () => rmSync(filler),
  };
}

function keepLedgersIn(ledgers: string, home: string) {
  const path = join(home, "config.json");
  writeFileSync(path, JSON.stringify({ ...(existsSync(path) && JSON.parse(readFileSync(path, "utf8"))), ledgers }));
}

test("model set on a full disk keeps the saved model and its key", async () => {
  const cli = await startCli();
  const disk = onSmallDisk(cli.home);
  const env = { LONGHAUL_BASE_URL: undefined, LONGHAUL_MODEL: undefined, LONGHAUL_API_KEY: undefined };
  const set = (model) =>
    cli.run(["model", "set", "--base-url", cli.model.url, "--model", model], { env, input: `key-for-${model}` });
  const saved = () => ["config.json", "keys.json"].map((name) => readFileSync(join(cli.home, name), "utf8"));
  await set("first");
  const before = [saved(), readdirSync(cli.home)];

  disk.fill();
  expect(await set("second")).toMatchObject({ status: 1, stderr: expect.stringMatching(FULL) });
  disk.free();
  expect([saved(), readdirSync(cli.home)]).toEqual(before);
  await set("second");
  expect(saved()[0]).toContain("second");
});

test.each(PLACES)("goal run says that the %s disk is full, and finishes once there is room", async (place) => {
  const goal = { objective: "Answer", workspace: ".", todos: [{ text: "Answer", check: "grep right answer.txt" }] };
  let beforeReply = () => {};
  const script = oneStep(() => {
    beforeReply();
    return solves;
  });
  const cli = await startCli(script, { "goal.json": JSON.stringify(goal) });
  keepLedgersIn(place, cli.home);
  const disk = onSmallDisk(cli[place]);
  const id = (await cli.run(["goal", "create", "--file", "goal.json"])).stdout.trim();

  async function expectFull() {
    const { status, stdout, stderr } = await cli.run(["goal", "run", id, "--yes"]);
    expect(stdout + stderr).toMatch(FULL);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect([1, 3]).toContain(status);
  }
  disk.fill();
  await expectFull();
  disk.free();
  beforeReply = disk.fill;
  await expectFull();
  beforeReply = () => {};
  disk.free();

  expect(await cli.run(["goal", "run", id, "--yes"])).toMatchObject({ status: 0 });
  const status = JSON.parse((await cli.run(["goal", "status", id, "--json"])).stdout);
  expect(status).toMatchObject({ state: "finished", slots_spent: 1 });
  expect(await cli.run(["audit", "verify"])).toMatchObject({ status: 0 });
});

test.each(PLACES)("a full %s disk in a landing or the delivery is named, and costs no work", async (place) => {
  function script(_, index: number) {
    if (index === 1) disk.fill();
    return index === 0 ? runs("head -c 300000 /dev/urandom > big; echo goal >> notes; touch empty") : says("Done.");
  }
  const cli = await startCli(script, { notes: "mine\n" });
  const disk = onSmallDisk(cli[place]);
  const { stdout, stderr, status } = await cli.run(["goal", "start", "Write", "--check", "test -s big", "--yes"]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(FULL)]);
  expect(cli.read("notes")).toBe("mine\n");

  disk.free();
  expect(await cli.run(["goal", "run", stdout.trim()])).toMatchObject({ status: 0 });
  expect([readdirSync(cli.workspace).sort(), cli.read("notes")]).toEqual([["big", "empty", "notes"], "mine\ngoal\n"]);
  expect(readFileSync(join(cli.workspace, "big"))).toHaveLength(300_000);
});

test.each(PLACES)("serve outlives a full %s disk, and goes on once there is room", async (place) => {
  // Longer than the room left in a file's last block.
  const long = "word ".repeat(2000);
  const scene = await setScene({
    script(_, index) {
      if (index === 1) disk.fill();
      return says(long);
    },
  });
  const { workspace, home, model } = scene;
  keepLedgersIn(place, home);
  const disk = onSmallDisk(scene[place]);
  const serve = await startServe(home);
  const { api, turn, send, reaches, events } = connectClient(serve.address);
  const { id: session, name } = await api["session/create"]({ workspace });
  await turn(session, "first");

  await send(session, "second");
  await model.received(2);
  await reaches(session, "idle", "unread");
  const refused = place === "home" ? api["goal/create"]({ objective: "Fit", workspace }) : send(session, long);
  await expect(refused).rejects.toThrow(FULL);
  if (place === "workspace") expect(JSON.stringify(events)).toMatch(FULL);

  disk.free();
  await api["goal/create"]({ objective: "Fit", workspace });
  await turn(session, "third");
  const said = model.requests.at(-1).messages.filter(({ role }) => role === "user");
  expect(said.map(({ content }) => content).join()).toMatch(/first.*second.*third/s);
  expect(await serve.stop()).toBe(0);
  expect(auditSession(sessionFolder({ workspace, home }, name)).faults).toEqual([]);
});
