// What can be tested without Pi and dsh. test/runtimes/ has the rest.

import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { MANAGED_KINDS } from "../../src/protocol/runtimes.ts";
import { MODEL } from "../../src/session/backends/managed/bridge.ts";
import { type ProxyEvent, startProxy } from "../../src/session/backends/managed/proxy.ts";
import { startCli } from "../support/cli.ts";
import { sessionFolders } from "../support/sessions.ts";

test.each(MANAGED_KINDS)("the lockfile of %s names no registry, and has a hash for every package", (kind) => {
  const text = readFileSync(`src/session/backends/managed/pinned/${kind}/package-lock.json`, "utf8");
  const [, ...packages] = Object.values<{ integrity?: string }>(JSON.parse(text).packages);
  expect(text).not.toContain('"resolved"');
  expect(packages.filter(({ integrity }) => !integrity)).toEqual([]);
});

test("a runtime that is not ready says how to mend it, and nothing runs in its place", async () => {
  const cli = await startCli();
  const { status, stderr } = await cli.run(["run", "--runtime", "pi", "go"]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/Run: longhaul runtime install pi|needs Node 22.19 or newer/);
  expect(cli.model.requests).toEqual([]);
  expect(sessionFolders(cli)).toEqual([]);
  expect((await cli.run(["runtime", "install", "vim"])).status).toBe(2);
  expect(readdirSync(cli.home)).toEqual([]);
});

test("the proxy serves only its token's holder, its two routes and its one model", async () => {
  const heard: ProxyEvent[] = [];
  const proxy = await startProxy((event) => {
    heard.push(event);
    if (event.type === "request") event.answer({ error: "heard" });
  });
  onTestFinished(proxy.close);
  async function statusOf(token: string, route: string, model: string) {
    const body = JSON.stringify({ model, messages: [] });
    return (await fetch(proxy.url + route, { method: "POST", headers: { authorization: `Bearer ${token}` }, body }))
      .status;
  }

  expect(await statusOf("wrong", "/chat/completions", MODEL)).toBe(401);
  expect(await statusOf(proxy.token, "/embeddings", MODEL)).toBe(400);
  expect(await statusOf(proxy.token, "/chat/completions", "another")).toBe(400);
  expect(heard).toEqual([]);
  expect(await statusOf(proxy.token, "/chat/completions", MODEL)).toBe(200);
});
