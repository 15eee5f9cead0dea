import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { advanceLive } from "../../src/protocol/live.ts";
import { auditSession } from "../../src/session/ledger/audit.ts";
import { BIN } from "../support/cli.ts";
import { connectClient, environmentFor, setScene, startApp, startServe } from "../support/engine.ts";
import { scratchFolder } from "../support/folder.ts";
import { drips, stalls } from "../support/model.ts";
import { endWithTest } from "../support/process.ts";

async function statusOf(url: string | URL, headers = {}) {
  const [response] = await once(get(url, { headers }), "response");
  return response.resume().statusCode;
}

test("the page and the socket need the token, our own host name and our own origin", async () => {
  const { address } = await startApp();
  const { origin, search, port } = new URL(address);
  expect(await statusOf(origin)).toBe(401);
  expect(await statusOf(`${origin}/?token=guess`)).toBe(401);
  expect(await statusOf(address, { host: `other.test:${port}` })).toBe(403);
  expect(await statusOf(address, { origin: "http://other.test" })).toBe(403);
  expect(await statusOf(`${origin}/assets/..%2f..%2fcli.cjs`)).toBe(404);

  const refusalOf = async (query: string, headers = {}) =>
    String(await once(new WebSocket(`ws://127.0.0.1:${port}/socket${query}`, { headers }), "error"));
  expect(await refusalOf("")).toContain("401");
  expect(await refusalOf(search, { origin: "http://other.test" })).toContain("403");
  expect(await refusalOf(search, { host: `other.test:${port}` })).toContain("403");

  const ticket = origin + (await (await fetch(`${origin}/ticket${search}`, { method: "POST" })).text());
  expect([await statusOf(ticket), await statusOf(ticket)]).toEqual([302, 401]);
});

test("bad calls are refused by name, and the engine goes on", async () => {
  const { api, address, session } = await startApp();
  const socket = new WebSocket(address.replace("http", "ws").replace("/?", "/socket?"));
  await once(socket, "open");
  socket.send(JSON.stringify({ id: "1", method: "constructor" }));
  expect(String((await once(socket, "message"))[0])).toContain("no method");
  socket.send("not JSON");
  expect((await once(socket, "close"))[0]).toBe(1007);

  await expect(api["turn/send"]({ session, text: " \n", key: "k" })).rejects.toThrow(/text: It is empty/);
  await expect(api["turn/continue"]({ session })).rejects.toThrow(/nothing to continue/);
  await expect(api["history/page"]({ session, thread: "../.." })).rejects.toThrow(/thread/);
  await expect(api["history/open"]({ session: "../x" })).rejects.toMatchObject({ code: "not_found" });
});

test("a dropped connection runs no call twice, and catches up with nothing missing or doubled", async () => {
  const text = Array.from({ length: 150 }, (_, index) => `w${index}`).join(" ");
  const { address, workspace, session } = await startApp({ script: [stalls(drips(text, 2))] });
  let losesAnswer = false;
  class Flaky extends WebSocket {
    send(frame: string) {
      super.send(frame);
      if (losesAnswer) this.removeAllListeners("message").close();
      losesAnswer = false;
    }
  }
  const { api, send, next, events } = connectClient(address, Flaky);
  await send(session, "Count");
  await next("delta");
  losesAnswer = true;
  await api["session/create"]({ workspace });
  await next("connection", ({ state }) => state === "restored");
  expect(await api["session/list"]({})).toHaveLength(2);

  const { live, seq } = await api["history/open"]({ session });
  const news = () => events.filter((event) => ["live", "delta"].includes(event.type) && event.seq > seq);
  await expect.poll(() => news().reduce(advanceLive, live).reply?.text, { timeout: 20_000 }).toBe(text);
  expect(events.filter(({ type }) => type === "delta").length).toBeLessThan(150);
});

test("a session that the command line is running shows as busy, until that is killed", async () => {
  const { api, reaches, next, session, workspace, home, model } = await startApp({ script: [stalls("…")] });
  const run = spawn(process.execPath, [BIN, "run", "--continue", "Go"], { cwd: workspace, env: environmentFor(home) });
  run.stdin.end();
  endWithTest(run);
  await model.received(1);
  expect(await reaches(session, "busy")).toMatchObject({ title: "Go" });
  await next("outdated");
  expect(await api["history/open"]({ session })).toMatchObject({ messages: [{ content: "Go" }], marks: [] });

  await once(run.kill("SIGKILL") && run, "close");
  await reaches(session, "idle");
  expect((await api["history/open"]({ session })).marks).toMatchObject([{ reason: "crashed" }]);
});

test("a second `serve` for the same home adds its workspace to the first, and gives that one's address", async () => {
  const { api, home, address } = await startApp();
  const path = scratchFolder();
  expect((await startServe(home, "--workspace", path)).address).toBe(address);
  expect(await api["workspace/list"]({})).toMatchObject([{}, { path }]);
});

test("the demo does real work, stops when denied, and leaves the model settings alone", async () => {
  const { home } = await setScene({ firstRun: true });
  const { address, stop } = await startServe(home, "--demo");
  const { api, next, send, reaches } = connectClient(address);
  const [{ id: session, workspace, demo }] = await api["session/list"]({});
  onTestFinished(() => rmSync(workspace, { recursive: true }));
  const lastWords = async () => (await api["history/open"]({ session })).messages.at(-1)?.content;
  async function decide(allow: boolean) {
    await reaches(session, "needs_you");
    await api["need/approve"]({ need: (await api["need/list"]({}))[0].id, allow });
    await next("trace", ({ trace }) => trace.event === "done");
  }

  await decide(false);
  expect(await lastWords()).toContain("I have stopped");
  await send(session, "Go on");
  await decide(true);
  expect(await lastWords()).toContain("all 3 checks pass");
  expect(readFileSync(join(workspace, "split.mjs"), "utf8")).toContain("leftOver");
  expect(auditSession((await api["ledger/meta"]({ session })).folder).faults).toEqual([]);
  expect([demo, existsSync(join(home, "config.json"))]).toEqual([true, false]);

  const endpoint = join(home, "engine/endpoint.json");
  expect(JSON.parse(readFileSync(endpoint, "utf8")).address).toBe(address);
  expect(statSync(endpoint).mode & 0o077).toBe(0);
  expect([await stop(), existsSync(endpoint)]).toEqual([0, false]);
});

test("a message too large for the socket is refused, and the connection holds", async () => {
  const { api, send, session, events } = await startApp();
  await expect(send(session, "长".repeat(3_000_000))).rejects.toMatchObject({ code: "too_large" });
  expect(await api["session/list"]({})).toHaveLength(1);
  expect(events.filter(({ type }) => type === "connection")).toEqual([]);
});
