import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { calls, fails, says } from "../support/model.ts";
import { startService } from "../support/service.ts";
import { sessionFolders } from "../support/sessions.ts";
import { byRole } from "../support/subagents.ts";

/** A million for each million tokens in, so that a cost can be read off the tokens. */
const price = { currency: "USD", input: 1e6, cached: 1e6, output: 0 };

async function startWith(script, profilesAt) {
  const cli = await startCli(script);
  const path = join(cli.home, "config.json");
  writeFileSync(path, JSON.stringify({ profiles: await profilesAt(cli.model.url) }));
  const run = (line: string, env = {}) => cli.run(line.split(" "), { env });
  return { ...cli, run, config: () => JSON.parse(readFileSync(path, "utf8")) };
}

test("a profile and an effort last for their session alone, and a known model's cost needs no price", async () => {
  const { run, model } = await startWith([], (baseUrl) => ({ big: { baseUrl, model: "gpt-5.2" } }));
  expect((await run("run --profile big --effort HIGH go")).stderr).toMatch(/about \$0\.00\d+ · session/);
  const { stdout } = await run("run --continue --json more");
  expect(JSON.parse(stdout.trim().split("\n").at(-1)).summary.cost).toMatchObject({ currency: "USD" });
  await run("run new");
  const asked = model.requests.map((request) => `${request.model} ${request.reasoning_effort}`);
  expect(asked).toEqual(["gpt-5.2 high", "gpt-5.2 high", "m undefined"]);
});

test.for([
  ["--profile big --effort max", "It takes: none, low, medium, high, xhigh"],
  ["--profile nobody", "The saved ones are: big"],
  ["--max-cost 1", "No price is known for m"],
  ["--max-cost 1,50", "an amount above 0"],
])("run %s is wrong usage, and starts nothing", async ([options, message]) => {
  const cli = await startWith([], (baseUrl) => ({ big: { baseUrl, model: "gpt-5.2" } }));
  expect(await cli.run(`run ${options} go`)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect([cli.model.requests, sessionFolders(cli)]).toEqual([[], []]);
});

test("a cost limit stops a subagent and its parent, and holds until it is raised", async () => {
  const script = byRole([calls("subagent", { type: "explore", task: "Look" })], (_, round) =>
    calls("list_dir", { path: `.${"/".repeat(round)}` }),
  );
  const { run, model } = await startWith(script, (baseUrl) => ({ dear: { baseUrl, model: "dear", price } }));
  const spent = (count: number) =>
    model.exchanges.slice(0, count).reduce((sum, { prompt }) => sum + Math.ceil(prompt.total / 4), 0);

  const { status, stderr } = await run("run --profile dear --max-cost 8000 go");
  const count = model.requests.length;
  expect([status, count > 2, spent(count - 1) < 8000, spent(count) >= 8000]).toEqual([3, true, true, true]);
  expect(stderr).toContain(`has cost $${spent(count)}.00, which reaches its limit of $8000.00`);
  expect(stderr).toContain(`$${spent(count)}.00 · session`);
  expect([(await run("run --continue more")).status, model.requests.length]).toEqual([3, count]);
  expect((await run("run --continue --max-cost none more")).status).toBe(0);
});

test("a refused model names the service's others, and the command that it gives keeps the key", async () => {
  const refusal = fails(404, { code: "model_not_found", message: "The model `old` does not exist." });
  const { run, start, model } = await startWith([refusal, says("Hello.")], () => ({}));
  const { url } = await startService({ "/v1/models": () => ({ data: [{ id: "embed-1" }, { id: "new" }] }) }, model.url);
  const env = { LONGHAUL_BASE_URL: "", LONGHAUL_MODEL: "" };
  await start(`model set --base-url ${url} --model old`.split(" "), { input: "the-key" }).ended;

  const { stderr } = await run("run go", env);
  expect(stderr).toContain("The service offers: new\n");
  await run(/longhaul (model set.*)/.exec(stderr)[1].replace("MODEL", "new"));
  expect((await run("run --continue again", env)).status).toBe(0);
  expect([model.requests[1].model, model.headers[1].authorization]).toEqual(["new", "Bearer the-key"]);
});

test("a preset needs only its key, Azure its address too, and a field can be set afterwards", async () => {
  const { run, config } = await startWith([], () => ({}));
  expect((await run("model set --preset azure")).stderr).toContain("Give your own address");
  await run("model set --preset azure --base-url https://mine.openai.azure.com/ --name azure");
  await run("model set --preset anthropic --name claude");
  await run("model set --effort high --window 300000");
  expect(config().profiles).toMatchObject({
    azure: { baseUrl: "https://mine.openai.azure.com/openai/v1", api: "responses" },
    claude: { api: "anthropic", effort: "high", window: 300_000 },
  });
  expect((await run("model show --name claude")).stdout).toMatch(/Anthropic Messages.*300000 tokens.*price +\d/s);
});

test.for(["anthropic", "responses"])("a probe of the environment's model lists and asks by %s", async (api) => {
  const { run, model } = await startWith([says("One two."), calls("ping"), says("Green.")], () => ({}));
  const { url } = await startService({ "/v1/models": () => ({ data: [{ id: "m" }] }) }, model.url);
  const { stdout } = await run("model show --probe --json", { LONGHAUL_BASE_URL: url, LONGHAUL_API: api });
  const probe = { capabilities: { tools: true, images: true }, models: ["m"] };
  expect(JSON.parse(stdout)).toMatchObject({ api, probe });
});
