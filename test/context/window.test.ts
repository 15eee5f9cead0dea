import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { nextBudget } from "../../src/engine/sessions/meter.ts";
import { configSchema } from "../../src/protocol/config.ts";
import { contextBudget } from "../../src/session/loop/budget.ts";
import { loadConfig, saveConfig } from "../../src/system/config.ts";
import { calls, says } from "../support/model.ts";
import { startSession } from "../support/session.ts";

const modelWith = (fields) => ({ name: "p", baseUrl: "http://127.0.0.1:9/v1", model: "unheard-of", ...fields });
const charsFor = (fields, config = {}) => contextBudget(configSchema.parse(config), modelWith(fields)).chars;
const settingsWith = (app, fields) => ({ ...app.settings, model: { ...app.settings.model, ...fields } });
const readsOf = (count) => Array.from({ length: count }, (_, n) => calls("read_file", { path: `${n}.txt` }));
const filesOf = (count, text) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.txt`, text]));

test("the budget is the person's, else the window's, else 100,000", () => {
  expect(charsFor({})).toBe(100_000);
  expect(charsFor({ model: "claude-sonnet-4-5" })).toBeGreaterThan(200_000);
  expect(charsFor({ window: 1_000_000 })).toBeGreaterThan(1_000_000);
  expect(charsFor({ window: 32_000 })).toBeLessThan(64_000);
  expect(charsFor({ window: 1_000_000 }, { contextCharLimit: 100_000 })).toBe(100_000);
  expect(charsFor({ window: 8000, contextCharLimit: 300_000 }, { contextCharLimit: 5000 })).toBe(300_000);
});

test("the default that 0.1.0 saved is not a choice, but the same number is once the person sets it", async () => {
  const { home } = await startSession([]);
  mkdirSync(home, { recursive: true });
  const released = JSON.parse(readFileSync("test/formats/releases/0.1.0/config.json", "utf8"));
  const defaults = {
    maxSteps: 50,
    maxToolOutputChars: 20_000,
    maxReadChars: 50_000,
    maxSearchResults: 50,
    bashTimeoutMs: 60_000,
  };
  const load = (contextCharLimit) => {
    writeFileSync(join(home, "config.json"), JSON.stringify({ ...defaults, ...released, contextCharLimit }));
    return loadConfig(home);
  };

  expect((await load(14_000)).contextCharLimit).toBe(14_000);
  const config = await load(100_000);
  expect(config.contextCharLimit).toBeUndefined();
  saveConfig(home, { ...config, contextCharLimit: 100_000 });
  expect((await loadConfig(home)).contextCharLimit).toBe(100_000);
});

test("a large window holds twelve reads of 17 KB with no cut", async () => {
  const app = await startSession(readsOf(12), { files: filesOf(12, "some words\n".repeat(1550)) });
  await app.turn("go", { settings: settingsWith(app, { window: 200_000 }) });
  expect(app.model.bodies.at(-1)).not.toMatch(/left out; recall (finds|\\"m)/);
});

test("Chinese text stays within the window, and the meter shows the lower budget", async () => {
  const app = await startSession(readsOf(16), {
    files: filesOf(16, "这是一行很普通的中文内容，用来占位。\n".repeat(300)),
  });
  const settings = settingsWith(app, { window: 32_000 });

  expect(await app.turn("go", { settings })).toMatchObject({ reason: "completed" });

  const tokens = app.model.bodies.map((body) => Buffer.byteLength(body) / 3);
  expect(Math.max(...tokens)).toBeLessThan(24_500);
  expect(Math.max(...tokens)).toBeGreaterThan(17_000);
  expect(nextBudget(app.session.folder, settings.config, settings.model)).toBeLessThan(25_000);
  app.expectAccounted();
});

test.each([
  ["the work outgrows it", "go", {}, 1],
  ["the task alone does", "long task ".repeat(2000), {}, 0],
  ["the task does, whatever the person's limit", "long task ".repeat(2000), { contextCharLimit: 50_000 }, 0],
])("a window of 4,096 tokens is refused once %s", async (_, task, fields, requests) => {
  const app = await startSession(readsOf(4), { files: filesOf(4, "some words\n".repeat(300)) });

  const done = await app.turn(task, { settings: settingsWith(app, { window: 4096, ...fields }) });

  expect(done).toMatchObject({
    reason: "failed",
    failure: { message: expect.stringMatching(/4,?096 tokens.*OLLAMA_CONTEXT_LENGTH/) },
  });
  expect(app.model.requests).toHaveLength(requests);
});

test("a server that does not tell its window is found out after two reads", async () => {
  const usage = { prompt_tokens: 2600, completion_tokens: 1 };
  const script = [...readsOf(2), says("Done.")].map((reply) => ({ ...reply, usage }));
  const app = await startSession(script, { files: filesOf(2, "some words\n".repeat(450)) });
  await app.turn("go");
  expect(app.warnings()).toEqual([expect.stringContaining("context window")]);
});
