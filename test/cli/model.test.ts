import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { fails } from "../support/model.ts";

/** The command line with saved models only. */
async function startWithout(profiles?: object, script = []) {
  const cli = await startCli(script);
  const path = join(cli.home, "config.json");
  if (profiles) writeFileSync(path, JSON.stringify({ profiles }));
  const env = { LONGHAUL_BASE_URL: "", LONGHAUL_MODEL: "", LONGHAUL_API_KEY: "" };
  const run = (line: string, input = "") => cli.run(line.split(" "), { env, input });
  return { ...cli, path, run, url: cli.model.url, config: () => JSON.parse(readFileSync(path, "utf8")) };
}

test("a second model costs the first neither its place nor its key, and can be left and removed", async () => {
  const { run, url, model, config, home } = await startWithout();
  await run(`model set --base-url ${url} --model first`, "key-of-the-first");
  await run(`model set --base-url ${url}/other --model second`, "key-of-the-second");
  expect((await run("model")).stdout).toBe(`  default: first at ${url}\n* second: second at ${url}/other\n`);
  expect((await run("model remove second")).stderr).toContain("Choose another model first");

  await run("model use default");
  await run("model remove second");
  await run("run go");
  expect(model.headers.map(({ authorization }) => authorization)).toEqual(["Bearer key-of-the-first"]);
  expect(Object.keys(config().profiles)).toEqual(["default"]);
  expect(readFileSync(join(home, "keys.json"), "utf8")).not.toContain("second");
});

test("a profile from the file keeps its settings when given a key, and takes none to another service", async () => {
  const mine = { baseUrl: "http://127.0.0.1:9/a", model: "m", options: { thinking: true }, contextCharLimit: 9000 };
  const { run, config } = await startWithout({ mine });
  expect((await run(`model set --base-url ${mine.baseUrl} --model m`, "a-key")).stdout).toContain(
    '"mine", with its key',
  );
  expect(config().profiles).toEqual({ mine });

  const baseUrl = "http://127.0.0.1:9/b";
  expect((await run(`model set --name mine --base-url ${baseUrl} --model m`)).stdout).toContain("with no key");
  expect(config().profiles).toEqual({ mine: { baseUrl, model: "m" } });
});

test.for([
  ["model set --base-url localhost:8080 --model m", "starts with http://"],
  ["model set --preset ollama --model m --name environment", 'cannot be named "environment"'],
  ["model show --name constructor", 'No profile is named "constructor"'],
  ["model use nobody", 'No profile is named "nobody"'],
])("%s is refused, and saves nothing", async ([line, message]) => {
  const { run, path } = await startWithout();
  expect((await run(line)).stderr).toContain(message);
  expect(existsSync(path)).toBe(false);
});

test("doctor finds the file that Notepad misnamed, and says when no key was sent", async () => {
  const { run, path, url } = await startWithout(undefined, [fails(401)]);
  writeFileSync(`${path}.txt`, "{}");
  expect((await run("doctor")).stdout).toMatch(/FAIL +config.*Rename it/);
  await run(`model set --base-url ${url} --model m`);
  expect((await run("doctor")).stdout).toMatch(/ok +config.*FAIL +model +No key is set/s);
});

test("another spelling of an address updates its profile, which keeps its key and its settings", async () => {
  const mine = { baseUrl: "http://localhost:9/v1", model: "m", contextCharLimit: 9000 };
  const { run, config } = await startWithout({ mine });
  await run(`model set --base-url ${mine.baseUrl} --model m`, "a-key");
  for (const spelling of ["http://localhost:9/v1/", "HTTP://LocalHost:9/v1 --name mine"]) {
    expect((await run(`model set --model m --base-url ${spelling}`)).stdout).toContain('"mine", with its key');
  }
  expect(config().profiles).toEqual({ mine });
});

test("of two profiles whose addresses differ only in spelling, the one that is spelled out gets the key", async () => {
  const [work, own] = ["http://localhost:9/v1", "http://localhost:9/v1/"].map((baseUrl) => ({ baseUrl, model: "m" }));
  const { run } = await startWithout({ work, own });
  expect((await run(`model set --base-url ${own.baseUrl} --model m`, "a-key")).stdout).toContain('"own", with its key');
});
