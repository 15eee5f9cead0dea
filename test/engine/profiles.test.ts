import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { connectClient, setScene, startApp, startServe } from "../support/engine.ts";
import { calls, drips, fails, says, stalls, thinking } from "../support/model.ts";

const KEY = "sk-canary-77ab01";

test("capabilities stay unknown until probed, and a probe counts only for its route, model, options and key", async () => {
  const refusal = fails(400, { message: "This model takes no images." });
  const script = [drips(thinking("Easy.", says("one two three four five six seven")), 1), calls("ping"), refusal];
  const { api, model } = await startApp({ script });
  const profile = { baseUrl: model.url, model: "m" };
  await api["model/save"]({ name: "mine", profile, apiKey: KEY });
  const unknown = await api["model/report"]({});
  expect([unknown.verified, unknown.probe, unknown.credential, model.requests]).toEqual([
    false,
    undefined,
    "saved",
    [],
  ]);

  const probed = await api["model/probe"]({});
  expect(probed.probe?.capabilities).toEqual({
    streaming: true,
    reasoning: true,
    usage: true,
    tools: true,
    images: false,
  });
  expect(await api["model/report"]({ name: "mine" })).toEqual({ ...probed, verified: true });

  for (const change of [{ model: "other" }, { options: { max_tokens: 9 } }, { baseUrl: `${model.url}/other` }]) {
    await api["model/save"]({ name: "mine", profile: { ...profile, ...change }, apiKey: KEY });
    expect((await api["model/report"]({})).probe).toBeUndefined();
  }
  await api["model/save"]({ name: "mine", profile, apiKey: "another-key" });
  expect((await api["model/report"]({})).probe).toBeUndefined();
});

test("an outage, or a model that just ignores the trial, proves nothing", async () => {
  const { api } = await startApp({ script: [says("1"), fails(503), says("I see no picture.")] });
  expect((await api["model/probe"]({})).probe?.capabilities).toEqual({ usage: true });
});

test("a failed health check holds no key and none of the service's words, and tries no other profile", async () => {
  const { api, model } = await startApp({ script: [fails(401, { message: `Account 4711 has no key ${KEY}` })] });
  await api["model/save"]({ name: "mine", profile: { baseUrl: `${model.url}?key=${KEY}`, model: "m" }, apiKey: KEY });
  const report = await api["model/probe"]({});
  expect(report).toMatchObject({
    route: model.url,
    verified: false,
    probe: { health: { ok: false, code: "bad_key" } },
  });
  expect(JSON.stringify(report)).not.toMatch(/canary|Account/);
  expect(model.requests).toHaveLength(1);
  await expect(api["model/delete"]({ name: "mine" })).rejects.toThrow("Choose another model first");
});

test("Longhaul closes without waiting for a probe or a connection test, and keeps no half-made probe", async () => {
  const { home, model } = await setScene({ script: () => stalls() });
  const serve = await startServe(home);
  const { api } = connectClient(serve.address);
  const draft = { name: "new", profile: { baseUrl: model.url, model: "m" } };
  void Promise.allSettled([api["model/probe"]({}), api["model/test"](draft)]);
  await model.received(2);
  expect(await serve.stop()).toBe(0);
  expect(existsSync(join(home, "probes"))).toBe(false);
});

test("the default preset is saved on the plan's own route, with its options, limits and terms", async () => {
  const cli = await startCli();
  const env = { LONGHAUL_BASE_URL: "", LONGHAUL_MODEL: "" };
  const run = (...args: string[]) => cli.run(["model", ...args], { env, input: KEY });
  expect((await run("set", "--preset", "ark-agent-plan")).stdout).toContain("only inside AI tools");
  expect(JSON.parse(readFileSync(join(cli.home, "config.json"), "utf8")).profiles.default).toEqual({
    baseUrl: "https://ark.cn-beijing.volces.com/api/plan/v3",
    model: "doubao-seed-2.1-pro",
    options: { max_tokens: 32_000 },
  });
  expect((await run("show")).stdout).toMatch(/tools +unknown.*limits +256000 tokens/s);
  expect((await run("set", "--preset", "arc")).stderr).toContain("ark-agent-plan, anthropic");

  const standard = await run("set", "--base-url", "https://ark.cn-beijing.volces.com/api/v3", "--model", "glm-5.3");
  expect(standard.stdout).toContain("billed by the token");
  expect((await run("show")).stdout).toMatch(/no preset.*limits +1000000 /s);
});

test("the environment's profile is taken as verified, with no probe", async () => {
  const cli = await startCli();
  const report = JSON.parse((await cli.run(["model", "show", "--json"])).stdout);
  expect([report.name, report.verified, report.probe, cli.model.requests]).toEqual([
    "environment",
    true,
    undefined,
    [],
  ]);
});
