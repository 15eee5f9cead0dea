import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { MANAGED_KINDS } from "../../src/protocol/runtimes.ts";
import { probeRuntime } from "../../src/session/backends/managed/probe.ts";
import { openSession } from "../../src/session/session.ts";
import { startCli } from "../support/cli.ts";
import { connectClient, hostEngine, setScene } from "../support/engine.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { calls, startModel } from "../support/model.ts";
import { cliWithRuntimes, sessionOn, withRuntimes } from "./support.ts";

const PI_MANIFEST = "runtimes/pi/node_modules/@earendil-works/pi-coding-agent/package.json";
const INTRODUCTIONS = { pi: "running inside pi", dsh: "DeepSeek Harness" };

describe.each(MANAGED_KINDS)("%s", (runtime) => {
  test("a session keeps its runtime, even without meta.json, and refuses another", async () => {
    const cli = await cliWithRuntimes();
    await cli.run(["run", "--runtime", runtime, "first"]);
    rmSync(cli.sessionFile("meta.json"));
    await cli.run(["run", "--continue", "second"]);
    expect(cli.model.requests[1]?.messages[0]?.content).toContain(INTRODUCTIONS[runtime]);

    const other = await cli.run(["run", "--continue", "--runtime", "builtin", "third"]);
    expect(other).toMatchObject({ status: 2, stderr: expect.stringContaining(`runs on ${runtime}`) });
    rmSync(join(cli.home, "runtimes", runtime));
    expect((await cli.run(["run", "--continue", "fourth"])).stderr).toContain(`longhaul runtime install ${runtime}`);
    expect(cli.model.requests).toHaveLength(2);
  });

  test("a rewind to the first message keeps the runtime", async () => {
    const { model, workspace, home } = await setScene();
    const { api, turn } = connectClient((await hostEngine(withRuntimes(home))).address);
    const { id: session } = await api["session/create"]({ workspace, runtime });
    await turn(session, "first");

    const { fork, draft } = await api["rewind/apply"]({ session, message_id: "m1" });
    expect([fork.runtime, draft]).toEqual([runtime, "first"]);
    await turn(fork.id, "again");
    expect(model.requests[1]?.messages[0]?.content).toContain(INTRODUCTIONS[runtime]);
  });

  test("the engine runs it, with the request viewer and the cost meter", async () => {
    const { model, workspace, home } = await setScene({ script: [calls("list_dir", { path: "." })] });
    const client = connectClient((await hostEngine(withRuntimes(home))).address);
    const created = await client.api["session/create"]({ workspace, runtime });
    const session = created.id;
    await client.turn(session, "look");

    expect(created.runtime).toBe(runtime);
    const request = await client.api["ledger/request"]({ session, id: "m4" });
    expect(request.body).toBe(model.bodies[1]);
    expect(request.frame?.system).toContain(INTRODUCTIONS[runtime]);
    expect(request.parts.map(({ id }) => id)).toEqual(["m1", "m2", "m3"]);
    await client.api["history/open"]({ session });
    const { change } = await client.next("live", ({ change }) => change.cost);
    expect(change.cost?.amount).toBeGreaterThan(0);
  });
});

test("the library does not run another runtime's session on the built-in one", async () => {
  const app = await sessionOn("pi", []);
  await app.session.close();
  const session = await openSession({ workspace: app.workspace, home: app.home, id: app.session.id });
  await expect(session.run({ settings: app.settings }).finally(session.close)).rejects.toThrow("runs on pi");
});

test("the wrong version is reported, a failed installation leaves it be, and installing mends it", async () => {
  const cli = await startCli();
  writeFiles(cli.home, { [PI_MANIFEST]: '{"version":"1.2.3"}' });
  const wrong = /Pi 1.2.3 is installed, but .* Run: longhaul runtime install pi/;
  expect((await cli.run(["doctor"])).stdout).toMatch(wrong);

  await using noRegistry = await startModel();
  const env = { npm_config_registry: noRegistry.url, npm_config_cache: scratchFolder() };
  const failed = await cli.run(["runtime", "install", "pi"], { env });
  expect(failed).toMatchObject({ status: 1, stderr: expect.stringMatching(/npm could not install Pi.*404/s) });
  expect((await cli.run(["runtime", "list"])).stdout).toMatch(wrong);

  expect((await cli.run(["runtime", "install", "pi"])).status).toBe(0);
  expect((await cli.run(["run", "--runtime", "pi", "go"])).status).toBe(0);
  expect(readdirSync(join(cli.home, "runtimes/running"))).toEqual([]);
});

test("the engine installs dsh with progress, once at a time", async () => {
  const { api, events, next } = connectClient((await hostEngine((await setScene()).home)).address);
  const installing = api["runtime/install"]({ runtime: "dsh" });
  const first = await next("install_progress");
  await expect(api["runtime/install"]({ runtime: "dsh" })).rejects.toThrow("already being installed");
  await installing;

  expect(first.fetched).toBeLessThan(first.total);
  expect(events.findLast(({ type }) => type === "install_progress")).toMatchObject({ fetched: first.total });
  expect((await api["runtime/list"]({})).slice(0, 3)).toMatchObject([
    { ready: true },
    { ready: false },
    { kind: "dsh", ready: true },
  ]);
});

test("under too old a Node it takes a newer one from PATH, or says what to do", async () => {
  const home = withRuntimes(scratchFolder());
  vi.spyOn(process, "versions", "get").mockReturnValue({ ...process.versions, node: "22.9.0" });
  onTestFinished(() => void vi.restoreAllMocks().unstubAllEnvs());

  vi.stubEnv("PATH", join(process.execPath, ".."));
  expect((await probeRuntime(home, "dsh")).ready).toBe(true);
  vi.stubEnv("PATH", "");
  const message = expect.stringContaining("dsh needs Node 22.19 or newer, and this is Node 22.9.0");
  expect(await probeRuntime(home, "dsh")).toEqual({ ready: false, message, i18n: expect.anything() });
});
