import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { boundIn, setTracker } from "../capabilities/support.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { calls } from "../support/model.ts";
import { TARGET } from "./desktop.ts";
import { after, fills, observes, scriptOf, setDesktop, setStage, ticks } from "./support.ts";

const SUBJECT = "发布 subject-canary";
const BODY = "第一行\nSecond line";
const EMPTY = { subject: "", body: "", code: "", password: "hunter2-canary", urgent: false, submits: 0 };

/** The files that hold `text` and that another user could open. */
function exposed(folder: string, text: string) {
  const isShut = (path: string) => path !== folder && ((statSync(path).mode & 0o077) === 0 || isShut(dirname(path)));
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path).isFile() && readFileSync(path).includes(text) && !isShut(path));
}

test("from the command line: a draft is filled in beside decoys, nothing is submitted, and a review finishes it", async () => {
  const { desktop, form, executors } = await setDesktop();
  const decoys = [
    await desktop.openForm({ ...TARGET, window: "New post (2)" }),
    await desktop.openForm({ ...TARGET, application: "Mail" }),
  ];
  const steps = [observes, fills("Subject", SUBJECT), fills("Body", BODY), ticks("Urgent")];
  const file = { objective: "Announce", workspace: ".", todos: [{ text: "Draft the post", check: "true" }] };
  const cli = await startCli(scriptOf(steps), { "goal.json": JSON.stringify(file) });
  const say = async (...args: string[]) => (await cli.run(args)).stdout.trim();
  const goal = await say("goal", "create", "--file", "goal.json");

  await say("extension", "install", "computer");
  await say("extension", "enable", "computer");
  const allow = ["computer", "allow", goal, "Notes", "New post"];
  const unanswered = await cli.run(allow);
  expect(unanswered.status).toBe(3);
  expect(unanswered.stderr).toMatch(/"New post" of Notes.*Announce.*before submitting.*m at 127.0.0.1.*Ready +yes/s);
  expect(await say("capability", "list", goal)).toBe("The goal is bound to nothing.");
  await say(...allow, "--yes");

  expect((await cli.run(["goal", "run", goal, "--yes"])).status).toBe(3);
  expect(await form.state()).toEqual({ ...EMPTY, subject: SUBJECT, body: BODY, urgent: true });
  for (const decoy of decoys) expect(await decoy.state()).toEqual(EMPTY);
  expect(executors()).toEqual([]);

  const [status, receipts] = [
    await say("goal", "status", goal, "--json"),
    await say("capability", "receipts", goal, "--json"),
  ];
  expect(JSON.parse(status)).toMatchObject({
    slots_spent: 0,
    todos: [{ status: "review" }],
    gates: [{ kind: "review" }],
  });
  expect(JSON.parse(receipts)).toMatchObject([
    { status: "committed", draft: { stop_reason: "stopped_at_gate", actions: 3, draft_present: true } },
  ]);
  expect(status + receipts).not.toMatch(/canary|Subject|New post|Notes/);
  expect([...exposed(cli.home, "subject-canary"), ...exposed(cli.workspace, "subject-canary")]).toEqual([]);
  expect(cli.model.bodies.join()).not.toMatch(/hunter2|Mail|\(2\)/);

  await say("goal", "gate", "approve", JSON.parse(status).gates[0].id);
  expect((await cli.run(["goal", "run", goal])).status).toBe(0);
  expect((await form.state()).submits).toBe(0);
  expect(await say("extension", "uninstall", "computer")).toContain("Privacy & Security > Accessibility");
  expect(existsSync(join(cli.home, "extensions/computer"))).toBe(false);
});

test("a button, a switch and a check box that publishes take no action, and three refusals in a row stop the draft", async () => {
  const { steps, run, form, results } = await setStage();
  steps.push(observes, ticks("Publish"), observes, ticks("Submit"), observes, ticks("Send now"));

  expect((await run()).gates).toMatchObject([{ kind: "handover", text: expect.stringContaining("3 times") }]);
  expect(results()[1]).toContain("does not take this action");
  expect(await form.state()).toEqual(EMPTY);
});

test.each(["hunter2-canary", ""])("an oddly named password (%j) is not read, filled or revealed", async (password) => {
  const { steps, run, form, results, model } = await setStage();
  await form.state({ password });
  steps.push(observes, ticks("Peek"), observes, fills("Key", "guess"));
  steps.push(
    after(() => form.state({ reveal: true }), observes),
    fills("Key", "guess"),
  );

  await run();
  expect(results()[1]).toContain("does not take this action");
  expect(results()[3]).toContain("does not take this action");
  expect(results()[4]).toMatch(/password "Key"\n.*"Peek" = true/);
  expect(model.bodies.join()).not.toMatch(/hunter2|●/);
  expect(await form.state()).toEqual({ ...EMPTY, password });
});

test("off by default: a goal runs with no tool, and none of the code is loaded", async () => {
  const file = { objective: "Announce", workspace: ".", todos: [{ text: "Draft the post", check: "true" }] };
  const cli = await startCli([], { "goal.json": JSON.stringify(file) });
  const goal = (await cli.run(["goal", "create", "--file", "goal.json"])).stdout.trim();
  expect((await cli.run(["computer", "windows"])).stderr).toContain("Computer use is off");

  // Node's coverage report lists each script that was loaded, and counts the calls of each function.
  const folder = scratchFolder();
  const { status, stderr } = await cli.run(["goal", "run", goal, "--yes"], { env: { NODE_V8_COVERAGE: folder } });
  expect([status, stderr]).toEqual([3, expect.stringContaining("passed before")]);
  const scripts = readdirSync(folder).flatMap((name) => JSON.parse(readFileSync(join(folder, name), "utf8")).result);
  const called = scripts.flatMap(({ functions }) => functions).filter(({ ranges }) => ranges[0].count > 0);
  const loaded = [...scripts.map(({ url }) => url), ...called.map(({ functionName }) => functionName)];
  expect(loaded).toContain("createSupervisor");
  expect(loaded.filter((name) => /xa11y|modelcontextprotocol|executor\.cjs|createProviders/.test(name))).toEqual([]);
  expect(boundIn(cli.model.requests[0])).toEqual([]);
});

test("disabling ends the executor and takes the tools, and enabling brings them back with no old observation", async () => {
  const { api, steps, run, resolve, form, executors, results, model, receipts } = await setStage();
  const counts: number[] = [];
  async function disable() {
    counts.push(executors().length);
    await api["extension/disable"]({ extension: "computer" });
    counts.push(executors().length);
  }
  steps.push(observes, fills("Subject", "One"), after(disable, fills("Body", "Too late")));
  expect((await run()).gates).toMatchObject([{ kind: "review" }]);
  expect(counts).toEqual([expect.toSatisfy((count) => count > 0), 0]);
  expect(results().at(-1)).toContain("turned computer use off");
  expect(await receipts()).toMatchObject([{ draft: { stop_reason: "failed", actions: 1 } }]);

  await resolve(false);
  expect(boundIn(model.requests.at(-1))).toEqual([]);

  await api["extension/enable"]({ extension: "computer" });
  steps.push(fills("Body", "From memory"), observes, fills("Body", "Two"));
  await resolve(false);
  expect(results().at(-3)).toContain("not the latest");
  expect(await form.state()).toEqual({ ...EMPTY, subject: "One", body: "Two" });
});

test("consent is to one model, and an API that serves the application is preferred", async () => {
  const { api, goal, home, model, terms, steps, run } = await setStage();
  const profiles = { test: { baseUrl: model.url, model: "scripted" }, other: { baseUrl: model.url, model: "other" } };
  writeFiles(home, { "config.json": JSON.stringify({ profile: "test", profiles }) });
  steps.push(observes, fills("Subject", "One"));
  await run();

  await expect(api["goal/rebind"]({ goal, profile: "other" })).rejects.toThrow("text from a window");
  await api["goal/rebind"]({ goal, profile: "other", new_session: true });
  expect(await api["capability/bindings"]({ goal })).toMatchObject([{ state: "unconsented" }]);
  await expect(api["computer/allow"]({ goal, ...TARGET, consent: terms.consent })).rejects.toThrow("have changed");

  const capabilities = [{ id: "posts", applications: ["notes"], operations: [{ id: "list", effect: "read" }] }];
  await setTracker().enable(api, { capabilities });
  await expect(api["computer/terms"]({ goal, ...TARGET })).rejects.toThrow('Bind its "posts" instead');
});

test.each([
  { status: "question", text: "Keep quoted-canary?" },
  { status: "plan", text: "Split it", steps: [{ text: "Rewrite quoted-canary" }] },
])("after reading a window, a $status reaches the person but not the status", async (report) => {
  const { steps, run, api } = await setStage();
  steps.push(observes, () => calls("report", report));

  const status = await run();

  expect(JSON.stringify(status)).not.toContain("quoted-canary");
  expect(await api["gate/detail"]({ gate: status.gates[0].id })).toContain("quoted-canary");
});
