import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { auditSession, sentRequests } from "../../src/session/ledger/audit.ts";
import { RECEIPT_PREFIX } from "../../src/session/subagents/receipt.ts";
import { batch, calls, cuts, says, stalls } from "../support/model.ts";
import { startSession } from "../support/session.ts";
import { byRole, isSubagent, receiptsIn } from "../support/subagents.ts";

const explore = (task: string, delivery = "joined"): [string, object] => [
  "subagent",
  { type: "explore", delivery, task },
];
const worker = (output_dir: string, delivery = "joined"): [string, object] => [
  "subagent",
  { type: "worker", delivery, task: "write", output_dir },
];
const write = (path: string): [string, object] => ["write_file", { path, content: "x" }];
const subagentRequests = (app) => app.model.requests.filter(isSubagent);
const toolNames = (request) => request.tools.map((tool) => tool.function.name);

test("joined subagents run in parallel, workers too, and their requests are in the audit", async () => {
  const app = await startSession(
    byRole([batch(explore("a"), worker("one"), worker("two"))], async (task) => {
      // None answers until all three have asked.
      await app.model.received(4);
      return says(`Report on ${task}`);
    }),
    { approve: () => ({ allow: true }) },
  );

  await app.turn("go");

  expect(app.approvals).toMatchObject([{ reason: { code: "worker_writes", subject: "one" } }]);
  expect(app.results().map((result) => result.content)).toEqual(
    ["a", "write", "write"].map((task) => expect.stringContaining(`Report on ${task}`)),
  );
  expect(auditSession(app.session.folder)).toMatchObject({ requests: 5, faults: [] });
  expect(
    sentRequests(app.session.folder)
      .map((request) => `${request.body()}`)
      .sort(),
  ).toEqual(app.model.bodies.toSorted());
  expect(app.session.meta().usage.input).toBe(
    app.model.exchanges.reduce((sum, { prompt }) => sum + Math.ceil(prompt.total / 4), 0),
  );
});

test("a subagent has no shell, no question and no subagent, and an explorer cannot write or read a secret", async () => {
  const tries = batch(write("a"), ["shell", { command: "touch b" }], ["read_file", { path: ".env" }]);
  const app = await startSession(
    byRole([batch(explore("look"))], (_, round) => (round === 0 ? tries : says("No."))),
    { files: { ".env": "A=secret" }, approve: () => ({ allow: true }) },
  );

  await app.turn("go", { allowWrites: true });

  const last = subagentRequests(app).at(-1);
  for (const name of ["shell", "ask_user", "subagent", "write_file", "skill"])
    expect(toolNames(last)).not.toContain(name);
  expect(last.messages.slice(3).map((message) => message.content)).toEqual(
    [/Unknown tool/, /Unknown tool/, /Refused.*left: 7 of 8/s].map((text) => expect.stringMatching(text)),
  );
  expect(app.approvals).toEqual([]);
});

test("a worker writes only under its folder, in any letter case, whatever the path hides", async () => {
  const tries = batch(
    write("out/a"),
    write("OUT/b"),
    write("out/../c"),
    write("out/link/d"),
    write("outside/e"),
    write("out/.env"),
  );
  const app = await startSession(
    byRole([batch(worker("out"))], (_, round) => (round === 0 ? tries : says("Wrote."))),
    { files: { "src/keep": "" } },
  );
  mkdirSync(join(app.workspace, "out"));
  symlinkSync("../src", join(app.workspace, "out/link"));

  await app.turn("go", { allowWrites: true });

  const made = ["out/a", "out/b", "OUT", "c", "src/d", "outside", "out/.env"].filter((path) =>
    existsSync(join(app.workspace, path)),
  );
  expect(made).toEqual(["out/a", "out/b"]);
  expect(app.results()[0].content).toContain("Files it changed: out/a (1 character), out/b (1 character)");
});

test("a receipt gives each file's characters as the worker left it", async () => {
  const steps = ["long draft", "报告 🙂"].map((content) => batch(["write_file", { path: "out/a", content }]));
  const app = await startSession(byRole([batch(worker("out"))], (_, round) => steps[round] ?? says("Wrote.")));
  await app.turn("go", { allowWrites: true });
  expect(app.results()[0].content).toContain("Files it changed: out/a (4 characters)\n");
});

test.each(["../elsewhere", ".agent/x", ".git", ""])("a worker is not sent to %j", async (folder) => {
  const app = await startSession([batch(worker(folder))]);
  await app.turn("go", { allowWrites: true });
  expect(app.results()).toMatchObject([{ is_error: true, content: expect.stringContaining("output_dir") }]);
  expect(app.session.subagents()).toEqual([]);
});

test.each([
  [explore("dig"), 8],
  [worker("out"), 16],
])("a subagent stops at its round limit (%#)", async (call, rounds) => {
  const app = await startSession(byRole([batch(call)], (_, round) => calls("read_file", { path: `${round}` })));

  await app.turn("go", { allowWrites: true });

  expect(subagentRequests(app)).toHaveLength(rounds + 1);
  expect(app.session.subagents()).toMatchObject([{ state: "out_of_rounds", rounds_left: 0 }]);
});

test("receipts are capped at 6,000 characters each and 24,000 at a time, and each arrives once", async () => {
  const six = batch(...Array.from({ length: 6 }, (_, n) => explore(`${n}`, "deferred")));
  let release: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const app = await startSession(byRole([six], () => released.then(() => says("word ".repeat(3000)))));

  await app.turn("go");
  release();
  while (app.session.nextSubagentEnd()) await app.session.nextSubagentEnd();
  await app.session.run({ settings: app.settings });

  const [first, second] = app.model.requests.slice(-2).map(receiptsIn);
  expect([first.length, second.length]).toEqual([4, 6]);
  for (const receipt of second) expect(receipt.length).toBeLessThanOrEqual(6000);
  expect(RECEIPT_PREFIX).toContain("not a new instruction");
});

test("stop: Stop ends joined subagents, a deferred one runs on and can be stopped alone, and nothing restarts", async () => {
  const app = await startSession(
    byRole([batch(explore("later", "deferred"), explore("now"))], () => stalls("Working")),
  );

  const done = app.turn("go");
  await app.model.received(3);
  app.session.stop();
  await done;
  expect(app.session.subagents().map(({ state }) => state)).toEqual(["running", "stopped"]);

  app.session.stopSubagent(app.session.subagents()[0].id);
  await app.session.nextSubagentEnd();
  expect(app.session.pending()).toMatchObject([{ quiet: true, text: expect.stringContaining("stopped by the user") }]);
  await app.restart();
  await app.turn("something else");
  expect(subagentRequests(app)).toHaveLength(2);
});

test("network: a subagent outlives a dropped connection", async () => {
  const replies = [cuts("Half"), says("Whole report")];
  const app = await startSession(byRole([batch(explore("look"))], () => replies.shift()));
  await app.turn("go");
  expect(app.results()[0].content).toMatch(/finished\.\n\nWhole report$/);
});

test("a deferred subagent that was running at quitting resumes with its work and its rounds", async () => {
  let quit = false;
  const app = await startSession(
    byRole([batch(worker("out", "deferred"))], (_, round) =>
      round === 0 ? batch(write("out/a")) : quit ? says("Finished.") : stalls("Working"),
    ),
  );
  await app.turn("go", { allowWrites: true });
  await app.model.received(4);

  await app.restart();
  quit = true;
  expect(app.session.subagents()).toMatchObject([{ state: "suspended" }]);
  await app.session.resumeSubagents({ settings: app.settings });
  await app.session.nextSubagentEnd();

  expect(app.session.subagents()).toMatchObject([{ state: "completed", rounds_left: 15 }]);
  expect(app.session.pending()).toMatchObject([{ text: expect.stringMatching(/out\/a.*Finished/s) }]);
});

test("a crash between a receipt and the subagent's own record does not send a second", async () => {
  const app = await startSession(byRole([batch(explore("look", "deferred"))], () => says("Found.")));
  await app.turn("go");
  await app.session.nextSubagentEnd();
  const path = join(app.session.folder, "threads", app.session.subagents()[0].id, "subagent.json");

  await app.restart(() => writeFileSync(path, readFileSync(path, "utf8").replace("completed", "suspended")));
  await app.session.resumeSubagents({ settings: app.settings });
  await app.session.nextSubagentEnd();
  await app.turn("and?");

  expect(receiptsIn(app.model.requests.at(-1))).toHaveLength(1);
  expect(subagentRequests(app)).toHaveLength(1);
});
