import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { savedRules, saveRules } from "../../src/policy/rules.ts";
import { loadConfig } from "../../src/system/config.ts";
import { saveProfile } from "../../src/system/profiles.ts";
import { modelNamed } from "../../src/system/settings.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls, says, stalls } from "../support/model.ts";

test("models, keys and rules that are saved at the same moment are all kept", async () => {
  const scope = { home: scratchFolder(), workspace: scratchFolder() };
  const names = ["a", "b", "c"];
  await Promise.all(
    names.flatMap((name) => [
      saveProfile(scope.home, name, { baseUrl: `http://127.0.0.1:9/${name}`, model: "m" }, `key-of-${name}`),
      saveRules(scope, [{ kind: "command", words: [name] }]),
    ]),
  );

  const config = await loadConfig(scope.home);
  for (const name of names) expect((await modelNamed(scope.home, config, name))?.apiKey).toBe(`key-of-${name}`);
  expect(await savedRules(scope)).toHaveLength(3);
});

test("a run goes on undisturbed by another run, its undo and a new model, and is undone by itself", async () => {
  let resume = () => {};
  const resumed = new Promise<void>((resolve) => (resume = resolve));
  const cli = await startCli(async ({ messages }) => {
    const name = messages.find(({ role }) => role === "user")?.content;
    const steps = messages.filter(({ role }) => role === "tool").length;
    if (name === "slow" && steps === 1) await resumed;
    return steps < 2 ? calls("shell", { command: `echo ${steps} > ${name}${steps}` }) : says("Done.");
  });
  const present = () => ["slow0", "slow1", "quick0", "quick1"].filter((name) => existsSync(join(cli.workspace, name)));
  const slow = cli.run(["run", "--yes", "slow"]);
  await cli.model.received(2);

  expect(await cli.run(["run", "--continue", "Hello"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("in use"),
  });
  expect((await cli.run(["undo", "--yes"])).status).not.toBe(0);
  expect((await cli.run(["run", "--yes", "quick"])).status).toBe(0);
  expect((await cli.run(["model", "set", "--base-url", "http://127.0.0.1:9/v1", "--model", "other"])).status).toBe(0);
  expect((await cli.run(["undo", "--yes", "--file", "quick1"])).status).toBe(0);
  resume();

  expect((await slow).status).toBe(0);
  expect(present()).toEqual(["slow0", "slow1", "quick0"]);
  await cli.run(["undo", "--yes"]);
  expect(present()).toEqual(["quick0"]);
});

test("--continue goes on with the person's session while a goal's agent works", async () => {
  const cli = await startCli([says("Hello."), stalls()]);
  await cli.run(["run", "Mine"]);
  const goal = cli.start(["goal", "start", "Make a.txt", "--check", "test -f a.txt", "--yes"]);
  await cli.model.received(2);

  expect((await cli.run(["run", "--continue", "More"])).status).toBe(0);
  expect(cli.model.bodies.at(-1)).toContain("Mine");
  goal.child.kill();
  await goal.ended;
});
