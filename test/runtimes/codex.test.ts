import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { auditSession } from "../../src/session/ledger/audit.ts";
import { listSessions } from "../../src/session/ledger/sessions.ts";
import { eventually, pair, TEAM } from "../lark/support.ts";
import { startLark } from "../support/lark.ts";
import { calls, drips, says } from "../support/model.ts";
import { sessionFolders } from "../support/sessions.ts";
import { hangs, setAttached, setStage } from "./codex-support.ts";

const hello = says("Hello.");

function rollouts(home: string) {
  return readdirSync(join(home, "sessions"), { recursive: true }).filter((path) => `${path}`.endsWith(".jsonl"));
}

/** Longhaul's own model was never asked, and no session exists but the host's, which passes the audit. */
function expectNothingManaged({ model, workspace, home }) {
  expect(model.requests).toEqual([]);
  expect(listSessions(workspace, home).map(({ runtime }) => runtime)).toEqual(["attached"]);
  expect(sessionFolders({ workspace, home }).map(auditSession)).toMatchObject([{ requests: 0, faults: [] }]);
}

describe("attached mode", () => {
  test("attaching to a running session starts no second agent process", async () => {
    const { codex, app, attach, discover } = await setStage();
    const owner = await codex.shared();
    const thread = await owner.thread(app.workspace);
    const spawned = [];
    const note = ({ process }) => spawned.push(process);
    subscribe("child_process", note);
    onTestFinished(() => void unsubscribe("child_process", note));

    const [descriptor] = await discover();
    const view = await attach();

    expect(spawned.map(({ spawnfile }) => spawnfile)).toEqual([]);
    expect(await owner.loaded()).toEqual([thread]);
    expect(rollouts(codex.home)).toHaveLength(1);
    expect(descriptor).toMatchObject({ route: "live", title: "Hello from the terminal", running: false });
    expect(view).toMatchObject({ lifecycle: "ready", policy: { sandbox: "dangerFullAccess", approvals: "never" } });
    const status = await app.status();
    expect(status.agents).toMatchObject([{ mode: "attached_app_session", host: "codex" }]);
    for (const secret of [thread, app.workspace])
      expect(JSON.stringify([descriptor, view, status])).not.toContain(secret);
    expectNothingManaged(app);
  });

  test("three messages in a row use the same upstream session, and spend nothing", async () => {
    const { app, owner, thread, send, becomes, transcript } = await setAttached([
      hello,
      drips("One by one."),
      says("2"),
      says("3"),
    ]);
    const before = await app.status();

    const sent = [await send("first"), await send("second", { origin: "lark" }), await send("third")];
    const done = await Promise.all(sent.map((message) => becomes(message, "completed")));

    expect(done.map(({ reply }) => reply)).toEqual(["One by one.", "2", "3"]);
    expect(await owner.turns(thread)).toEqual([["Hello from the terminal"], ["first"], ["second"], ["third"]]);
    expect(await owner.loaded()).toEqual([thread]);
    const deltas = app.client.events.filter(({ type }) => type === "delta");
    expect(deltas.map(({ text }) => text)).toEqual(["One ", "by ", "one."]);
    const said = (await transcript()).filter(({ role }) => role === "user");
    expect(said.map(({ origin }) => origin)).toEqual(["host", "web", "lark", "web"]);
    expect(await app.status()).toEqual(before);
  });

  test("interrupt and resume keep the session's identity, also across a restart of Longhaul", async () => {
    const stage = await setAttached([hello, hangs("Thinking hard"), says("Back."), says("Still here.")]);
    const { app, owner, thread, attachment } = stage;
    const long = await stage.send("long");
    await stage.streams("hard");
    const later = await stage.send("later");

    await app.api["attach/interrupt"]({ attachment });
    await stage.becomes(long, "interrupted");
    expect(await stage.view()).toMatchObject({ held: true, pending: 1 });
    await app.api["attach/resume"]({ attachment });
    expect(await stage.becomes(later, "completed")).toMatchObject({ reply: "Back." });
    await app.reopen();

    expect(await stage.ask("again")).toMatchObject({ reply: "Still here." });
    expect(await owner.turns(thread)).toEqual([["Hello from the terminal"], ["long"], ["later"], ["again"]]);
    expect(await stage.view()).toMatchObject({ id: attachment, lifecycle: "ready" });
    expect((await stage.transcript()).map(({ content }) => content)).toEqual([
      ...["Hello from the terminal", "Hello.", "long", "Thinking hard"],
      ...["later", "Back.", "again", "Still here."],
    ]);
  });

  test("work driven by the automation prompt is checked, settled and shown, with no managed attempt", async () => {
    let identity = {};
    const tool = (name: string, args = {}) => calls(`mcp__longhaul.${name}`, { ...identity, ...args });
    const submits = (request) => {
      const [, attempt] = [...JSON.stringify(request.input).matchAll(/attempt: (\w{32})/g)].at(-1);
      return tool("submit_work", { attempt, summary: "It is written." });
    };
    const next = () => tool("next_todo");
    const solves = () => calls("exec_command", { cmd: "echo right > answer.txt" });
    const steps = [() => hello, next, submits, next, solves, submits];
    const { codex, app, attach, ask } = await setStage((request, index) => steps[index]?.(request) ?? says("Over."));
    const owner = await codex.shared();
    const threadId = await owner.thread(app.workspace);
    const { prompt, setup } = await app.api["attach/automation"]({ attachment: (await attach()).id });
    identity = JSON.parse(/\{.*\}/.exec(prompt)[0]);
    codex.configure(setup);
    await owner.loadTools(threadId);
    expect(await app.run()).toMatchObject({ state: "waiting", next: { hold: "attached" }, attempts: 0 });

    await ask(prompt);

    expect(await app.reaches("finished")).toMatchObject({
      ...{ state: "finished", attempts: 2, slots_spent: 1 },
      todos: [{ status: "done", done_by: "verified", agent: "main" }],
    });
    expect(await app.outcomes()).toEqual(["check_failed", "verified", "verified"]);
    expect((await app.status()).used.tokens).toBeGreaterThan(0);
    expect(codex.model.bodies[3]).toContain("the answer is wrong");
    expect(app.client.events.filter(({ type }) => type === "evidence")).toHaveLength(3);
    expect(await owner.loaded()).toEqual([threadId]);
    expectNothingManaged(app);

    steps.push(undefined, next);
    const { thread: other } = await owner.call("thread/start", { cwd: app.workspace });
    await owner.loadTools(other.id);
    await owner.say(other.id, prompt);
    expect(codex.model.bodies.at(-1)).toContain("This session is not attached");
  });

  test("detaching leaves the session and the goal as they were", async () => {
    const stage = await setAttached([hello, hangs("Working on"), says("Carrying on.")]);
    const { app, owner, thread, attachment } = stage;
    const { agents, ...before } = await app.run();
    await owner.begin(thread, "the owner's own work");
    await stage.streams("on");

    await app.api["attach/detach"]({ attachment });

    const { agents: after, ...rest } = await app.status();
    expect(rest).toEqual(before);
    expect(after).toMatchObject([{ mode: "attached_app_session", lifecycle: "unbound" }]);
    expect(await app.api["attach/list"]({})).toEqual([]);
    expect((await owner.call("thread/read", { threadId: thread })).thread.status.type).toBe("active");
    expect(await owner.say(thread, "go on")).toMatchObject({ status: "completed" });
    expectNothingManaged(app);
  });

  test("a lost host is stale, and nothing managed starts in its place", async () => {
    const stage = await setAttached();
    const { app, owner } = stage;
    await app.run();

    await owner.kill();
    await stage.goesStale();
    await expect(stage.send("now", { delivery: "steer" })).rejects.toMatchObject({ code: "unavailable" });
    await expect(app.api["goal/rebind"]({ goal: app.goal })).rejects.toThrow("Detach it first");
    await app.reopen();
    await expect(app.api["attach/resume"]({ attachment: stage.attachment })).rejects.toThrow("No running Codex");

    expect(await app.rest()).toMatchObject({
      ...{ attempts: 0, next: { hold: "attached" } },
      agents: [{ mode: "attached_app_session", lifecycle: "stale" }],
    });
    expect(await stage.send("later")).toMatchObject({ state: "queued" });
    expectNothingManaged(app);
  });
});

test("stopping the goal interrupts the attached agent's attempt in Codex too", async () => {
  const { app, owner, thread, streams } = await setAttached([hello, hangs("Working on")]);
  await app.run();
  await app.api["work/next"]({ goal: app.goal, agent: "main", session: thread });
  const turn = owner.say(thread, "work");
  await streams("on");

  await app.api["goal/stop"]({ goal: app.goal });

  expect(await turn).toMatchObject({ status: "interrupted" });
  expect(await app.outcomes()).toEqual(["interrupted"]);
});

test("Lark steers and queues into the same thread as the window, and gets its replies", async () => {
  const { app, owner, thread, streams } = await setAttached([
    hello,
    hangs("Working on"),
    says("Steered."),
    says("Queued."),
  ]);
  const lark = await startLark();
  onTestFinished(lark.close);
  await pair(lark, app.client);
  const { id: connection } = await app.api["connector/attach"]({
    goal: app.goal,
    source: TEAM,
    progress: false,
    ingress: "live_steering",
  });
  await eventually(app.client, async () => (await app.api["connector/list"]({}))[0].state === "listening");
  await owner.begin(thread, "work");
  await streams("on");

  await lark.say("turn left");
  await lark.until(() => lark.posts().length === 2);
  await app.api["connector/configure"]({ connection, ingress: "session_queue" });
  await lark.say("and then");
  await lark.until(() => lark.posts().length === 3);

  expect(lark.posts().slice(1)).toMatchObject([{ text: "Steered." }, { text: "Queued." }]);
  expect((await owner.turns(thread)).slice(1)).toEqual([["work", "turn left"], ["and then"]]);
  expectNothingManaged(app);
});

test("a thread in another folder, or one that is attached, is listed but refused", async () => {
  const { codex, app, discover } = await setStage([], { agents: ["one", "two"] });
  const owner = await codex.shared();
  await owner.thread(codex.home, {}, "elsewhere");
  await owner.thread(app.workspace, {}, "here");
  const [here, elsewhere] = await discover();
  const attach = (ref: string, agent?: string) => app.api["attach/codex"]({ goal: app.goal, ref, agent });

  await expect(attach(elsewhere.ref, "one")).rejects.toThrow("another folder");
  await expect(attach(here.ref)).rejects.toThrow("Name the agent");
  await expect(attach("0123", "one")).rejects.toMatchObject({ code: "not_found" });
  await attach(here.ref, "one");
  await expect(attach(here.ref, "two")).rejects.toThrow("already attached");

  expect((await app.status()).agents.map(({ mode }) => mode)).toEqual([
    "attached_app_session",
    "managed_agent_runtime",
  ]);
});

test("with no Codex running, discovery says how to start one", async () => {
  const { discover } = await setStage();

  await expect(discover()).rejects.toThrow("codex app-server --listen unix://");
});
