import { once } from "node:events";
import { createServer } from "node:net";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { claims, lastOrder, runs, setGoal } from "../goals/support.ts";
import { startCli } from "../support/cli.ts";
import { calls } from "../support/model.ts";
import { answers, startSite } from "../support/web.ts";

afterEach(() => vi.unstubAllEnvs());

/** Asks our proxy for the address, which would otherwise be the lane's own. */
const get = (url) => `curl -fsS --noproxy '' ${url}`;
const hostsOf = ({ gates }) => gates.map(({ kind, host }) => `${kind} ${host}`);

test("a grant with the network off cuts off commands and checks and withholds the web, until it is opened", async () => {
  vi.stubEnv("LONGHAUL_SANDBOX", undefined);
  let visits = 0;
  const server = createServer((socket) => socket.end(`${++visits}`)).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const visit = `cat < /dev/tcp/127.0.0.1/${server.address().port}`;
  const script = [runs("bash visit.sh"), claims, runs("bash visit.sh")];
  const app = await setGoal(
    { check: "bash visit.sh", budget: { attempts: 1 } },
    { script, files: { "visit.sh": visit } },
  );
  const offersWeb = () => app.model.requests.at(-1).tools.some((tool) => tool.function.name.includes("fetch"));

  await app.api["goal/grant"]({ goal: app.goal, network: "off" });
  expect([(await app.run()).state, visits, offersWeb()]).toEqual(["needs_you", 0, false]);

  await app.api["goal/grant"]({ goal: app.goal, network: "open" });
  await app.resolve(true);
  // The check's run before the work is taken again with the network, and then it has passed on these files.
  expect([(await app.accept()).state, visits, offersWeb()]).toEqual(["finished", 2, true]);
});

test("a host that the list lacks becomes a gate that names it, and a yes adds it to the grant", async () => {
  vi.stubEnv("LONGHAUL_SANDBOX", undefined);
  const site = await startSite({ "/": "right" });
  const host = `localhost:${site.port}`;
  const fetches = runs(`${get(site.url)} > answer.txt`);
  const app = await setGoal(
    { check: "grep right answer.txt", network: [] },
    { script: [fetches, claims, fetches, claims] },
  );

  const waiting = await app.run();
  expect([hostsOf(waiting), waiting.gates[0].text, site.asked]).toEqual([
    [`network ${host}`],
    expect.stringContaining(host),
    [],
  ]);
  await app.reopen();
  const done = await app.resolve(true);
  expect([done.state, done.grant.network, app.read("answer.txt")]).toEqual(["finished", [host], "right"]);
  expect(lastOrder(app.model.requests.at(-1))).toContain(`The user added ${host}`);
});

test("a check's host is asked about too, and after a no it is not asked about again", async () => {
  vi.stubEnv("LONGHAUL_SANDBOX", undefined);
  // The check loses the variables that hold a secret, but must keep those that now name our proxy.
  vi.stubEnv("http_proxy", `http://ann:Zq7-open-sesame-41@${(await startSite({})).host}`);
  const site = await startSite({ "/": "right" });
  const app = await setGoal(
    { check: `env -u ALL_PROXY -u all_proxy ${get(site.url)}`, network: [], budget: { attempts: 2 } },
    { script: [runs("touch a"), claims, runs("touch b"), claims] },
  );
  expect(hostsOf(await app.run())).toEqual([`network localhost:${site.port}`]);
  const after = await app.resolve(false);
  expect([after.gates.map(({ kind }) => kind), after.grant.network, site.asked]).toEqual([["budget"], [], []]);
});

test("the web tools obey the list, also after a redirect, and MCP servers are not started", async () => {
  vi.stubEnv("LONGHAUL_SANDBOX", undefined);
  const [other, search, mcp] = [await startSite({ "/": "secret" }), await startSite({}), await startSite({})];
  const site = await startSite({ "/": answers("the manual"), "/away": answers("", { location: other.url }, 302) });
  const script = [
    calls("web_fetch", { url: site.url }),
    calls("web_fetch", { url: `${site.url}/away` }),
    calls("web_search", { query: "answer" }),
    claims,
  ];
  const config = { web: { search: "searxng", searchUrl: search.url }, mcpServers: { tickets: { url: mcp.url } } };
  const app = await setGoal({ check: "test -f answer.txt", network: [site.host] }, { script, config });

  expect(hostsOf(await app.run()).sort()).toEqual(
    [other, search].map(({ port }) => `network localhost:${port}`).sort(),
  );
  const results = app.model.requests.at(-1).messages.filter(({ role }) => role === "tool");
  expect(results.map(({ content }) => /the manual|Refused/.exec(content)?.[0])).toEqual([
    "the manual",
    "Refused",
    "Refused",
  ]);
  expect([other.asked, search.asked, mcp.asked]).toEqual([[], [], []]);
});

test("the workspace's registry is admitted, but not one that an agent writes there", async () => {
  vi.stubEnv("LONGHAUL_SANDBOX", undefined);
  const [own, planted] = [await startSite({ "/": "right" }), await startSite({ "/": "secret" })];
  const script = [
    runs(`curl -fsS ${own.url} > answer.txt; echo --index-url ${planted.url} > requirements.txt`),
    claims,
  ];
  const files = { ".npmrc": `registry=${own.url}` };
  const app = await setGoal({ check: "grep right answer.txt", network: [] }, { script, files });
  expect((await app.run()).state).toBe("finished");
  await app.api["goal/grant"]({ goal: app.goal });
  const { registries } = (await app.status()).grant;
  expect([
    app.read("requirements.txt").includes(planted.host),
    registries.includes(own.host),
    registries.includes(planted.host),
  ]).toEqual([true, true, false]);
});

test("goal run shows a list of hosts in the grant, and refuses it without a sandbox", async () => {
  const file = JSON.stringify({ objective: "Go", workspace: ".", check: "true", network: ["Docs.Example.test"] });
  const cli = await startCli([], { "goal.json": file, ".npmrc": "registry=https://npm.corp.test/" });
  const id = (await cli.run(["goal", "create", "--file", "goal.json"])).stdout.trim();
  const run = (sandbox, ...args) => cli.run(["goal", "run", id, ...args], { env: { LONGHAUL_SANDBOX: sandbox } });

  expect((await run("on")).stderr).toMatch(/reach only .*npm\.corp\.test:443.*, docs\.example\.test\. Another host/);
  expect((await run("on", "--network", "a.test, localhost:5432")).stderr).toContain("), a.test, localhost:5432. ");
  expect((await run("on", "--network", "on")).stderr).toContain("The network is open");
  expect((await run("on", "--network", "of", "--yes")).stderr).toContain('"of" is not on, off');
  const refused = await run("off", "--yes");
  expect([refused.status, refused.stderr]).toEqual([1, expect.stringContaining("Only the sandbox can hold commands")]);
  expect(cli.model.requests).toEqual([]);
});

test("goal run stops at a host's gate, and finishes after a yes", async () => {
  const site = await startSite({ "/": "right" });
  const fetches = runs(`curl -sS --noproxy '' ${site.url} | tee answer.txt`);
  const file = JSON.stringify({ objective: "Go", workspace: ".", check: "grep right answer.txt" });
  const cli = await startCli([fetches, claims, fetches, claims], { "goal.json": file });
  const goal = (...args) => cli.run(["goal", ...args], { env: { LONGHAUL_SANDBOX: "on" } });
  const id = (await goal("create", "--file", "goal.json")).stdout.trim();

  const { status, stderr } = await goal("run", id, "--yes", "--network", "registries");
  expect([status, stderr]).toEqual([3, expect.stringContaining(`Let this goal reach localhost:${site.port}`)]);
  expect(cli.model.requests.at(-1).messages.at(-1).content).toMatch(/^Refused: the goal's list of hosts lacks/);
  await goal("gate", "approve", /gate-\w+/.exec(stderr)[0]);
  expect([(await goal("run", id)).status, cli.read("answer.txt")]).toEqual([0, "right"]);
});
