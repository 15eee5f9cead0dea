import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { claims, lastOrder, setGoal } from "../goals/support.ts";
import { connectClient, setScene, startServe } from "../support/engine.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls } from "../support/model.ts";
import { boundIn, lastResult, setTracker } from "./support.ts";

const todos = [{ text: "File the ticket", check: "true" }];
const creates = calls("tickets__create", { title: "Leak", body: "body-canary" });

test("a write is read back, leaves a receipt that the evidence cites, and is not sent twice", async () => {
  const tracker = setTracker();
  const again = calls("tickets__create", { body: "body-canary", title: "Leak" });
  const script = [calls("tickets__purge"), creates, again, claims];
  const app = await setGoal({ todos }, { script });
  const { api, goal, model } = app;
  const { revision } = await tracker.bind(api, goal);

  await app.run();
  expect(await app.accept()).toMatchObject({ state: "finished", slots_spent: 1 });
  expect(boundIn(model.requests[0])).toEqual(["tickets__list", "tickets__create"]);
  expect(model.requests.slice(1).map(lastResult)).toEqual([
    expect.stringContaining("Unknown tool"),
    expect.stringContaining("Confirmed by reading back"),
    expect.stringContaining("not sent again"),
  ]);
  expect(tracker.tickets()).toEqual(["First", "Leak"]);
  const receipts = await api["capability/receipts"]({ goal });
  expect(receipts).toMatchObject([{ operation: "create", status: "committed", revision, attempt: 1 }]);
  expect((await app.evidence())[0].receipts).toEqual([receipts[0].id]);
  expect(JSON.stringify([receipts, await app.status()])).not.toMatch(/Leak|canary/);
  expect(await api["capability/receipt_detail"]({ goal, receipt: receipts[0].id })).toContain("body-canary");
});

test("a committed write is not sent again just because it no longer reads back", async () => {
  const tracker = setTracker();
  function script(_request, index: number) {
    if (index === 1) tracker.clear();
    return [creates, creates][index] ?? claims;
  }
  const app = await setGoal({ todos }, { script });
  await tracker.bind(app.api, app.goal);

  await app.run();
  expect(lastResult(app.model.requests[2])).toContain("not sent again");
  expect(tracker.tickets()).toEqual([]);
});

test("with the official filesystem server, a file can be put back to a shorter text, or emptied again", async () => {
  const notes = scratchFolder();
  const path = join(notes, "a.txt");
  const contents = ["", "milk", "milk and eggs", "milk", ""];
  const held: string[] = [];
  function script(_request, index: number) {
    if (index > 0) held.push(readFileSync(path, "utf8"));
    return index < contents.length ? calls("notes__save", { path, content: contents[index] }) : claims;
  }
  const { api, goal, run, accept } = await setGoal({ todos }, { script });
  const server = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-filesystem/dist/index.js");
  const readback = { tool: "read_text_file", arguments: { path: "path" }, contains: "content", exact: true };
  await setTracker().enable(api, {
    server: { command: process.execPath, args: [server, notes] },
    capabilities: [{ id: "notes", operations: [{ id: "save", tool: "write_file", effect: "write", readback }] }],
  });
  await api["capability/bind"]({ goal, capability: "notes", operations: ["save"] });

  await run();
  expect(await accept()).toMatchObject({ state: "finished" });
  expect(held).toEqual(contents);
});

test("a write that the server turns away has failed, but one that breaks inside it is asked about", async () => {
  const tracker = setTracker();
  const app = await setGoal({ todos }, { script: [calls("tickets__create", { title: "Bad" }), creates, claims] });
  await tracker.bind(app.api, app.goal);
  tracker.becomes("broken");

  expect((await app.run()).gates).toMatchObject([{ kind: "outcome" }]);
  const receipts = await app.api["capability/receipts"]({ goal: app.goal });
  expect(receipts).toMatchObject([{ status: "failed" }, { status: "unknown" }]);
});

test("outside an attempt a read works and spends nothing, and a write is refused", async () => {
  const tracker = setTracker();
  const app = await setGoal({ todos }, { script: [calls("tickets__list"), creates, claims] });
  const { api, goal, model } = app;
  await tracker.bind(api, goal);

  await app.client.turn((await api["goal/session"]({ goal })).session, "What is open? And file one.");
  expect(model.requests.slice(1).map(lastResult)).toEqual([
    "First\n",
    expect.stringContaining("only while you work on a todo"),
  ]);
  const call = api["capability/call"]({ goal, tool: "tickets__create", arguments: { title: "Leak" } });
  await expect(call).rejects.toThrow("only while you work on a todo");
  expect(tracker.tickets()).toEqual(["First"]);
  expect(await app.status()).toMatchObject({ attempts: 0, slots_spent: 0, todos: [{ status: "open" }] });
});

test("a provider that says the goal is finished changes nothing, and a withdrawn binding refuses at once", async () => {
  const tracker = setTracker();
  async function script(_request, index: number) {
    if (index === 1) await app.api["capability/unbind"]({ goal: app.goal, capability: "tickets" });
    return [creates, calls("tickets__create", { title: "Second" })][index] ?? claims;
  }
  const app = await setGoal({ todos: [{ text: "File it", check: "false" }], budget: { attempts: 1 } }, { script });
  await tracker.bind(app.api, app.goal);

  expect(await app.run()).toMatchObject({ state: "needs_you", slots_spent: 0, todos: [{ status: "open" }] });
  expect(lastResult(app.model.requests[2])).toContain("withdrawn");
  expect(tracker.tickets()).toEqual(["First", "Leak"]);
});

test("a write that does not read back is asked about though the check would pass, and a no lets it be sent", async () => {
  const tracker = setTracker();
  const app = await setGoal({ todos }, { script: [creates, creates, claims, creates, claims] });
  const { api, goal } = app;
  await tracker.bind(api, goal);
  tracker.becomes("forgetful");

  const { gates, slots_spent } = await app.run();
  expect({ gates, slots_spent }).toMatchObject({ gates: [{ kind: "outcome" }], slots_spent: 0 });
  expect(lastResult(app.model.requests[2])).toContain("The user must decide something first");
  await expect(api["need/answer"]({ need: gates[0].id, text: "Perhaps" })).rejects.toThrow("Yes or No");

  tracker.recovers("forgetful");
  await app.resolve(false);
  expect(await app.accept()).toMatchObject({ state: "finished" });
  expect(tracker.tickets()).toEqual(["First", "Leak"]);
  expect(await api["capability/receipts"]({ goal })).toMatchObject([
    { status: "failed", reconciled: true },
    { status: "committed" },
  ]);
});

test("killed during a write, Longhaul asks before any model call, and never sends it again", async () => {
  const tracker = setTracker();
  const { home, workspace, model } = await setScene({ script: [creates, creates, claims] });
  const serve = await startServe(home);
  const before = connectClient(serve.address).api;
  const { id: goal } = await before["goal/create"]({ objective: "File it", workspace, todos });
  await before["goal/grant"]({ goal });
  await tracker.bind(before, goal);
  tracker.becomes("silent");
  await before["goal/start"]({ goal });
  await vi.waitUntil(() => tracker.tickets().includes("Leak"), 20_000);
  await serve.stop("SIGKILL");
  tracker.recovers("silent");

  const { api, next } = connectClient((await startServe(home)).address);
  const gate = await vi.waitUntil(async () => (await api["goal/status"]({ goal })).gates[0], 20_000);
  expect(gate.kind).toBe("outcome");
  expect(await api["capability/receipts"]({ goal })).toMatchObject([{ status: "unknown" }]);
  expect(model.requests).toHaveLength(1);

  await api["gate/resolve"]({ gate: gate.id, approve: true });
  const review = await vi.waitUntil(async () => (await api["goal/status"]({ goal })).gates[0], 20_000);
  await api["gate/resolve"]({ gate: review.id, approve: true });
  await next("goal", (event) => event.goal.state === "finished");
  expect(lastOrder(model.requests[1])).toContain("took effect. Do not make it again");
  expect(lastResult(model.requests[2])).toContain("not sent again");
  expect(tracker.tickets()).toEqual(["First", "Leak"]);
});
