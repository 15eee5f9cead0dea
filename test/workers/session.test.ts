import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listRuntimes } from "../../src/session/backends/managed/probe.ts";
import { createManagedSession } from "../../src/session/backends/managed/sessions.ts";
import { applyUndo } from "../../src/workspace/index.ts";
import { scriptedAgent } from "../support/acp-agent.ts";
import { scratchFolder } from "../support/folder.ts";
import { startSession } from "../support/session.ts";

const homeWith = (acpAgents: object) => scratchFolder({ "config.json": JSON.stringify({ acpAgents }) });

async function sessionOn(script: object[][], { env = {}, entry = {}, config = {}, ...setup } = {}) {
  const agent = scriptedAgent(script, env);
  const acpAgents = { mine: { ...agent.entry, ...entry } };
  const managed = { runtime: "acp:mine", home: homeWith(acpAgents) } as const;
  return Object.assign(await startSession([], { ...setup, config: { acpAgents, ...config }, managed }), { agent });
}

test("one session across turns, with what it did recorded, masked and undone", async () => {
  const files = { ".env": "API_SECRET=s3cr3t-value-91\n", "a.txt": "before" };
  const first = [
    { run: "cat .env; echo $MY_API_KEY" },
    { run: "echo after > a.txt", asks: true },
    { say: "It is s3cr3t-" },
    { say: "value-91." },
  ];
  const app = await sessionOn([first], { files, env: { MY_API_KEY: "k3y-of-the-agent-77" } });
  const done = await app.turn("first", { allowWrites: true });
  expect(done).toMatchObject({ reason: "completed", steps: 2, usage: { input: 100, output: 20 } });
  expect(app.warnings()).toEqual([expect.stringContaining("not in Longhaul's audit")]);
  expect(app.results()[0].content).toContain("API_SECRET=");
  const kept = JSON.stringify(app.events) + readFileSync(app.ledger("messages"), "utf8");
  expect(kept).not.toMatch(/s3cr3t-|k3y-of/);

  await applyUndo({ ...app, sessionId: app.session.id }, { turn_id: done.turn_id });
  expect(app.read("a.txt")).toBe("before");
  await app.restart();
  await app.turn("second");
  expect(app.agent.methods().filter((method) => /new|load/.test(method))).toEqual(["session/new", "session/load"]);
  expect(app.agent.prompts()).toEqual(["first", expect.stringMatching(/a\.txt.*second$/s)]);
  expect(JSON.stringify(app.messages())).not.toContain("Replayed");

  for (const name of readdirSync(app.agent.state)) if (/^s\d/.test(name)) rmSync(join(app.agent.state, name));
  await app.turn("third");
  expect(app.warnings().at(-1)).toContain("could not reopen");
  expect(app.agent.prompts()[2]).toMatch(/user: first.*user: second.*third$/s);
  app.expectAccounted();
});

test("its requests go to the policy, it hears why one was refused, and our files and terminals are not on offer", async () => {
  const script = [
    [
      { run: "ls", asks: true },
      { run: "touch yes", asks: true },
      { run: "touch no", asks: true },
    ],
    [
      { request: "fs/write_text_file", params: { path: "/x", content: "" } },
      { run: "touch blocked", edit: ".agent/x", asks: true },
    ],
  ];
  const approve = ({ preview }) =>
    preview.command === "touch yes" ? { allow: true, once: true } : { allow: false, note: "Not that one" };
  const app = await sessionOn(script, { approve });
  expect(await app.turn("go")).toMatchObject({ reason: "completed", refused: 1 });

  expect(app.approvals.map(({ preview }) => preview.command)).toEqual(["touch yes", "touch no"]);
  expect(app.results().map(({ synthetic }) => synthetic)).toEqual([undefined, undefined, "denied", "blocked"]);
  expect(readdirSync(app.workspace)).toEqual(["yes"]);
  expect(app.agent.prompts()[1]).toContain("Not that one");
  expect(app.messages().map(({ content }) => content)).toContain("-32601");
  app.expectAccounted();
});

test("Stop releases a waiting card, and what was sent meanwhile is heard once", async () => {
  const app = await sessionOn([[{ run: "touch a", asks: true }]], {
    approve() {
      app.session.send("meanwhile");
      setImmediate(app.session.stop);
      return new Promise(() => {});
    },
  });
  expect((await app.turn("go")).reason).toBe("stopped");
  await app.session.run({ settings: app.settings });

  expect(app.results()).toMatchObject([{ synthetic: "never_ran" }]);
  expect(app.agent.methods()).toContain("session/cancel");
  expect(app.agent.prompts()).toEqual(["go", "meanwhile"]);
  expect(existsSync(join(app.workspace, "a"))).toBe(false);
});

test("the step limit ends the turn", async () => {
  const script = [["a", "b", "c"].map((name) => ({ run: `touch ${name}`, asks: true }))];
  const app = await sessionOn(script, { config: { maxSteps: 2 } });
  expect(await app.turn("go", { allowWrites: true })).toMatchObject({ reason: "max_steps", steps: 2 });
  expect(readdirSync(app.workspace)).toEqual(["a", "b"]);
});

test.each([
  ["logged_out", /not logged in.*Log in with its own command/],
  ["mute", /did not answer in 1 seconds.*ACP mode/],
  ["newer", /version 7 of ACP/],
])("one that is %s gets the remedy, and the message stays queued", async (fault, remedy) => {
  const app = await sessionOn([], { env: { AGENT_FAULT: fault }, entry: fault === "mute" ? { silenceMs: 300 } : {} });
  expect(await app.turn("go")).toMatchObject({ failure: { message: expect.stringMatching(remedy) } });
  expect(app.session.pending()).toMatchObject([{ text: "go" }]);
  expect(app.model.requests).toEqual([]);
});

test("a crash and a refused key name their cause, and the session goes on", async () => {
  const error = { code: -32603, message: "Internal error", data: { details: "401 bad key" } };
  const app = await sessionOn([[{ say: "Half" }, { crash: "Out of memory" }], [{ error }]]);
  expect((await app.turn("go")).failure.message).toMatch(/\(exit 3\)\. Out of memory.*runs in a terminal/);
  expect(app.messages().at(-1)).toMatchObject({ content: "Half", unfinished: true });
  expect((await app.turn("again")).failure.message).toMatch(/not logged in.*401 bad key/);
  expect((await app.session.run({ settings: app.settings })).reason).toBe("completed");
  expect(app.agent.prompts()).toEqual(["go", "again", "again"]);
});

test("one that is missing or unknown makes no session, and presets that were never run say so", async () => {
  const home = homeWith({ mine: { command: "no-such-agent" }, gemini: { env: { PATH: scratchFolder() } } });
  const create = (kind) => createManagedSession(scratchFolder(), home, kind);
  await expect(create("acp:mine")).rejects.toThrow(/no-such-agent was not found.*full path/);
  await expect(create("acp:gemini")).rejects.toThrow("npm install -g @google/gemini-cli");
  await expect(create("acp:constructor")).rejects.toThrow(/No ACP agent named constructor.*acp:opencode/);
  const untested = (await listRuntimes(home)).filter((view) => view.untested).map(({ kind }) => kind);
  expect(untested.sort()).toEqual(["acp:claude", "acp:codex", "acp:gemini"]);
});

test("the command to try after a crash can be pasted into a shell", async () => {
  const app = await sessionOn([], { entry: { args: ["-e", "process.exit(7); 0"] } });
  expect((await app.turn("go")).failure.message).toContain(" -e 'process.exit(7); 0'");
});
