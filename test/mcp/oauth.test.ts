import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createMcp } from "../../src/session/mcp/mcp.ts";
import { startCli } from "../support/cli.ts";
import { writeFiles } from "../support/folder.ts";
import { calls, says } from "../support/model.ts";
import { startGuardedServer } from "./serve.ts";
import { mcpBench } from "./support.ts";

async function bench(entry = {}, options = {}) {
  const server = await startGuardedServer(options);
  const { context, mcp, ...rest } = mcpBench({ shop: { url: server.url, ...entry } });
  const begin = () => mcp.signIn(context.config, "shop", context.signal);
  async function signIn() {
    const { url, done } = await begin();
    await Promise.all([fetch(url), done]);
  }
  const isSignedIn = async () => (await mcp.status(context.config)).servers[0].signed_in;
  return { ...rest, server, context, mcp, begin, signIn, isSignedIn, whoami: () => rest.text("mcp__shop__whoami", {}) };
}

test("a server is signed in to, used with its token masked, and signed out of", async () => {
  const { load, signIn, isSignedIn, whoami, server, mcp, context } = await bench({ headers: { "X-Team": "ours" } });
  expect((await load()).problems).toEqual([expect.stringContaining("longhaul mcp-servers login shop")]);
  expect(server.headers).toEqual([]);

  await signIn();
  expect(await load()).toMatchObject({ names: ["mcp__shop__whoami"], problems: [] });
  expect(await whoami()).toBe("You hold [masked secret: API_KEY].");
  expect(await isSignedIn()).toBe(true);
  expect(server.headers.filter((headers) => headers["x-team"])).toEqual([]);

  await mcp.signOut(context.config, "shop");
  expect(server.refresh.size).toBe(0);
  expect(JSON.parse(readFileSync(join(context.home, "keys.json"), "utf8"))).toEqual({});
  await expect(whoami()).rejects.toThrow("you to sign in");
});

test("an expired token is renewed once, however many sessions find it so", async () => {
  const { load, signIn, whoami, server, context } = await bench();
  await signIn();
  await load();
  const other = createMcp(context);
  onTestFinished(other.close);
  for (const renewals of [1, 2]) {
    server.access.clear();
    const [first, second, served] = await Promise.all([
      whoami(),
      whoami(),
      other.tools(context.config, context.signal),
    ]);
    expect([first, second]).toEqual(Array(2).fill("You hold [masked secret: API_KEY]."));
    expect([served.problems, server.renewals]).toEqual([[], renewals]);
  }
  expect(server.called).toHaveLength(4);
});

test("an outage keeps the sign-in, and a grant that was withdrawn ends it", async () => {
  const { load, signIn, isSignedIn, whoami, server } = await bench();
  await signIn();
  await load();
  server.access.clear();
  server.isDown = true;
  await expect(whoami()).rejects.toThrow("could not be renewed");
  expect(await isSignedIn()).toBe(true);

  server.isDown = false;
  server.refresh.clear();
  await expect(whoami()).rejects.toThrow("you to sign in");
  expect(await isSignedIn()).toBe(false);
});

test("a visit without the state is ignored, and a refusal leaves the earlier sign-in", async () => {
  const { signIn, begin, isSignedIn, server } = await bench();
  await signIn();
  const { url, done } = await begin();
  const back = new URL(url).searchParams.get("redirect_uri");
  expect((await fetch(`${back}?code=other&state=other`)).status).toBe(404);
  server.denies = true;
  await expect(Promise.all([done, fetch(url)])).rejects.toThrow("not allowed: access_denied");
  expect(await isSignedIn()).toBe(true);
  await expect(fetch(back)).rejects.toThrow();
});

test("where clients cannot register, the entry names one", async () => {
  await expect((await bench({}, { registers: false })).begin()).rejects.toThrow("oauth.clientId");
  const oauth = { clientId: "known", clientSecret: "known-secret-4471" };
  const { signIn, load, server } = await bench({ oauth }, { registers: false });
  await signIn();
  server.access.clear();
  expect((await load()).problems).toEqual([]);
});

test("a sign-in page that is no web page is not opened", async () => {
  const { begin } = await bench({}, { metadata: { authorization_endpoint: "file:///sign-in" } });
  await expect(begin()).rejects.toThrow("Only https is used");
});

test("a sign-in page's address holds nothing that a shell would expand", async () => {
  const { begin } = await bench({}, { metadata: { authorization_endpoint: "https://shop.invalid/$(name)" } });
  expect((await begin()).url).toMatch(/^https:\/\/shop\.invalid\/%24\(name\)\?[^$]*$/);
});

test("the command line signs in and out, and a run that is not signed in says how", { timeout: 60_000 }, async () => {
  const server = await startGuardedServer();
  const cli = await startCli([says("Hello."), calls("mcp__shop__whoami"), says("Done.")]);
  writeFiles(cli.home, { "config.json": JSON.stringify({ mcpServers: { shop: { url: server.url } } }) });
  expect((await cli.run(["run", "Hello"])).stderr).toContain("longhaul mcp-servers login shop");

  const { child, ended } = cli.start(["mcp-servers", "login", "shop"]);
  const [printed] = await once(child.stderr, "data");
  await fetch(/http\S+/.exec(printed)[0]);
  expect(await ended).toMatchObject({ status: 0, stdout: "Signed in to shop.\n" });

  server.access.clear();
  expect(await cli.run(["run", "--yes", "Who am I?"])).toMatchObject({ status: 0 });
  expect(cli.model.bodies.at(-1)).toContain("You hold [masked secret: API_KEY].");
  expect(await cli.run(["mcp-servers", "logout", "shop"])).toMatchObject({ status: 0 });
  expect(server.refresh.size).toBe(0);
});
