import { lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { configPath, loadConfig, saveConfig } from "../../src/system/config.ts";
import { environmentModel } from "../../src/system/settings.ts";
import { scratchFolder } from "../support/folder.ts";

const load = (content) => loadConfig(scratchFolder({ "config.json": content }));
const withProfile = (fields) => JSON.stringify({ profiles: { p: { baseUrl: "http://a/v1", model: "m", ...fields } } });
const price = { currency: "USD", input: 1, cached: 1, output: 1 };

test.for([
  ['{\r\n  // mine\r\n  "maxSteps": 5\r\n}', "line 2, column 3. JSON has no comments"],
  ['{\n  "maxSteps": 5,\n}', "line 3, column 1. Take out the comma"],
  ['{\n  "maxSteps": 5\n  "shell": "bash"\n}', "line 3, column 3. A comma is missing"],
  ["{\n  “maxSteps”： 5\n}", "line 2, column 3. JSON has no such word or sign"],
  [String.raw`{"profile": "C:\users"}`, "Write each \\ in a path"],
  ['{"maxSteps": 5', "A closing } is missing"],
  ['{"token": sk-canary-1}', "line 1, column 11"],
  [withProfile({ apiKey: "sk-canary-1" }), "give it to `longhaul model set`"],
  [withProfile({ options: { model: "another" } }), "profiles.p.options: model, messages and tools"],
  [withProfile({ price: { ...price, currency: "人民币" } }), "price.currency: expected three letters"],
  [withProfile({ price: { ...price, input: -1 } }), "price.input"],
])("%j is refused with its place and cause, and no key is quoted", async ([content, message]) => {
  const failure = await load(content).catch((error) => error);
  expect(failure).toMatchObject({ code: "bad_config", message: expect.stringContaining(message) });
  expect(failure.message).not.toContain("canary");
});

test("letter case and stray spaces make no difference", async () => {
  expect(await load('{"shell": "PowerShell "}')).toMatchObject({ shell: "powershell" });
  const { profiles } = await load(withProfile({ model: " m ", price: { ...price, currency: "usd" } }));
  expect(profiles.p).toMatchObject({ model: "m", price });

  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("LONGHAUL_BASE_URL", "http://a/v1 ").stubEnv("LONGHAUL_MODEL", "m ").stubEnv("LONGHAUL_API_KEY", " ");
  expect(environmentModel()).toEqual({ name: "environment", baseUrl: "http://a/v1", model: "m" });
});

test("a config.json that links to another file stays a link when it is saved", async () => {
  const home = scratchFolder({ "dotfiles/longhaul.json": "{}" });
  const target = join(home, "dotfiles/longhaul.json");
  symlinkSync(target, configPath(home));
  saveConfig(home, { ...(await loadConfig(home)), maxSteps: 7 });
  expect(lstatSync(configPath(home)).isSymbolicLink()).toBe(true);
  expect(JSON.parse(readFileSync(target, "utf8")).maxSteps).toBe(7);
});
