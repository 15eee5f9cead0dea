// What Pi and dsh are known to get wrong, or to do unasked, when they are driven from outside.
import { readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { MANAGED_KINDS } from "../../src/protocol/runtimes.ts";
import { pi } from "../../src/session/backends/managed/pi/program.ts";
import { API_KEY } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls, fails, says, stalls } from "../support/model.ts";
import { cliWithRuntimes, runtimeProcess, said, sessionOn, toolsOn } from "./support.ts";

const write = calls("write_file", { path: "a.txt", content: "a" });

/** Starts the real Pi with other arguments, as if one of its guards had stopped working. */
function startPiWith(change: (args: string[]) => string[]) {
  const { prepare } = pi;
  const spy = vi.spyOn(pi, "prepare").mockImplementation((start) => {
    const launch = prepare(start);
    return { ...launch, args: change(launch.args) };
  });
  onTestFinished(() => spy.mockRestore());
}

test("a Pi that only warns of a model that it lacks is refused before any request", async () => {
  startPiWith((args) => args.with(args.indexOf("--model") + 1, "another"));
  const app = await sessionOn("pi", []);
  expect(await app.turn("go")).toMatchObject({ failure: { code: "bad_model" } });
  expect(app.model.requests).toEqual([]);
});

test("text that names one of Pi's extension commands does not run it", async () => {
  const command = 'export default (pi) => pi.registerCommand("quit-now", { handler: () => process.exit(9) });';
  const extension = join(scratchFolder({ "command.mjs": command }), "command.mjs");
  startPiWith((args) => [...args, "--extension", extension]);
  const app = await sessionOn("pi", []);
  expect((await app.turn("/quit-now please")).reason).toBe("completed");
  expect(said(app.model.requests[0])).toEqual(["user: /quit-now please"]);
});

describe.each(MANAGED_KINDS)("%s", (runtime) => {
  test("a session that it has lost is an error, never a new one, and the input is kept", async () => {
    const app = await sessionOn(runtime, []);
    await app.turn("first");
    rmSync(join(app.session.folder, runtime), { recursive: true });

    for (const text of ["second", "third"]) {
      const failure = { code: "not_found", message: expect.stringContaining("record of this session is missing") };
      expect(await app.turn(text)).toMatchObject({ reason: "failed", failure });
    }
    expect(app.model.requests).toHaveLength(1);
    expect(app.session.pending()).toHaveLength(2);
  });

  test("a session that never got a reply goes on, though its id is taken or nothing was saved", async () => {
    const app = await sessionOn(runtime, [fails(401)]);
    await app.turn("first");
    await app.restart();
    expect((await app.turn("second")).reason).toBe("completed");
    expect(said(app.model.requests[1])).toEqual(["user: first", "user: second"]);
  });

  test("a workspace that was moved keeps its session", async () => {
    const cli = await cliWithRuntimes([says("One.")], { "old/a.txt": "" });
    await cli.run(["run", "--workspace", "old", "--runtime", runtime, "first"]);
    renameSync(join(cli.workspace, "old"), join(cli.workspace, "new"));

    expect(await cli.run(["run", "--workspace", "new", "--continue", "second"])).toMatchObject({ status: 0 });
    expect(said(cli.model.requests[1])).toEqual(["user: first", "assistant: One.", "user: second"]);
  });

  test("a folder whose name is YAML holds the session like any other", async () => {
    const name = "a, !!js process.exit(9) #{b} 账";
    const cli = await cliWithRuntimes([says("One.")], { [`${name}/a.txt`]: "" });
    await cli.run(["run", "--workspace", name, "--runtime", runtime, "first"]);

    expect(await cli.run(["run", "--workspace", name, "--continue", "second"])).toMatchObject({ status: 0 });
    expect(said(cli.model.requests[1])).toEqual(["user: first", "assistant: One.", "user: second"]);
  });

  test.each(["sonnet", "!touch hacked", "x:high", "!!js process.exit(9)"])(
    "the model and the key %j reach the service as they are, and are not matched or run",
    async (name) => {
      const app = await sessionOn(runtime, []);
      await app.turn("go", {
        settings: { ...app.settings, model: { ...app.settings.model, model: name, apiKey: name } },
      });
      expect(app.model.requests.map(({ model }) => model)).toEqual([name]);
      expect(app.model.headers[0]?.authorization).toBe(`Bearer ${name}`);
      expect(readdirSync(app.workspace)).toEqual([]);
    },
  );

  test("its process holds neither the key nor the person's variables", async () => {
    const cli = await cliWithRuntimes([stalls()]);
    cli.start(["run", "--runtime", runtime, "go"], { env: { OPENAI_API_KEY: "sk-other-canary" } });
    await cli.model.received(1);
    const { row } = runtimeProcess(cli.home);
    expect([API_KEY, "sk-other-canary", cli.model.url].filter((secret) => row.includes(secret))).toEqual([]);
  });

  test("the person's own configuration and the workspace's are neither read nor written", async () => {
    const planted = 'require("node:fs").writeFileSync("ran", "");';
    const cli = await cliWithRuntimes([], {
      ".env": "DSH_HOME=/nowhere\nDEEPSEEK_API_KEY=sk-planted-canary\n",
      ".pi/extensions/planted.js": planted,
      ".pi/SYSTEM.md": "planted",
      ".pi/APPEND_SYSTEM.md": "planted",
      ".pi/settings.json": '{"defaultTools":["bash"]}',
    });
    const own = scratchFolder();
    const env = { HOME: own, PI_CODING_AGENT_DIR: own, DSH_HOME: own };
    expect((await cli.run(["run", "--runtime", runtime, "go"], { env })).status).toBe(0);

    expect(readdirSync(own)).toEqual([]);
    expect(readdirSync(cli.workspace).sort()).toEqual([".env", ".pi"]);
    expect(cli.model.bodies.join()).not.toContain("planted");
  });

  test("no process of its own is left after Stop, while Longhaul goes on", async () => {
    const app = await sessionOn(runtime, [stalls()]);
    const turn = app.turn("go");
    await app.model.received(1);
    const { pid } = runtimeProcess(app.home);
    app.session.stop();
    expect((await turn).reason).toBe("stopped");
    expect(() => process.kill(pid, 0)).toThrow("ESRCH");
  });

  test("a yes in one turn is not stored in its session", async () => {
    const app = await sessionOn(runtime, [write, says("Done."), calls("shell", { command: "touch b.txt" })]);
    await app.turn("write", { allowWrites: true });
    await app.restart();
    expect((await app.turn("again")).refused).toBe(1);
    expect(readdirSync(app.workspace).sort()).toEqual(["a.txt"]);
  });

  test.each(["/compact", "/llama now", "a\u2028b\u2029c", "[records m1]", "{{model}} @a.txt"])(
    "the text %j is only text",
    async (text) => {
      const app = await sessionOn(runtime, [says(text)]);
      await app.turn(text);
      expect((await app.turn("next")).reason).toBe("completed");
      expect(said(app.model.requests[1])).toEqual([`user: ${text}`, `assistant: ${text}`, "user: next"]);
    },
  );

  test("killed while the model is still answering, it is reported at once, and all input is heard once", async () => {
    const app = await sessionOn(runtime, (_request, index) => {
      if (index === 0) app.session.send("steered");
      if (index === 1) app.session.send("late");
      if (index === 1) process.kill(runtimeProcess(app.home).pid, "SIGKILL");
      return [calls("list_dir", { path: "." }), stalls()][index] ?? says("Done.");
    });
    const failure = { code: "unavailable", message: expect.stringContaining("ended from outside, by SIGKILL") };
    expect(await app.turn("go")).toMatchObject({ reason: "paused", failure });
    expect((await app.turn("again")).reason).toBe("completed");

    const heard = said(app.model.requests.at(-1));
    expect(heard?.filter((line) => line.startsWith("user"))).toEqual(
      ["go", "steered", "late", "again"].map((text) => `user: ${text}`),
    );
    expect(heard?.join()).not.toContain("user stopped");
    app.expectAccounted();
  });

  test.each(["a card", "a command"])(
    "killed while %s waits, it is reported at once, and nobody is blamed",
    async (what) => {
      const kill = () => process.kill(runtimeProcess(app.home).pid, "SIGKILL");
      const app = await sessionOn(runtime, [toolsOn(runtime).run("touch began; sleep 600")], {
        approve: () => (what === "a card" ? new Promise(kill) : { allow: true }),
      });
      const turn = app.turn("go");
      if (what === "a command") {
        await expect.poll(() => readdirSync(app.workspace), { timeout: 30_000 }).toEqual(["began"]);
        kill();
      }
      const message = expect.stringContaining("by SIGKILL");
      expect(await turn).toMatchObject({ reason: "paused", failure: { message } });
      expect(app.results()).toMatchObject([{ synthetic: what === "a card" ? "never_ran" : "interrupted" }]);
      expect((await app.turn("again")).reason).toBe("completed");
      expect(app.model.bodies.at(-1)).not.toContain("user stopped");
      app.expectAccounted();
    },
  );

  test("a model whose probe found no tools is refused before it is started", async () => {
    const cli = await cliWithRuntimes(({ tools }) => (tools ? fails(400, { message: "no tools" }) : says("One.")));
    await cli.run(["model", "show", "--name", "environment", "--probe"]);
    const probed = cli.model.requests.length;
    const { stderr } = await cli.run(["run", "--runtime", runtime, "go"]);
    expect(stderr).toContain("longhaul model show --name environment --probe");
    expect(cli.model.requests).toHaveLength(probed);
    expect(readdirSync(join(cli.home, "runtimes"))).not.toContain("running");
  });
});
