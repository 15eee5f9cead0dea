import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { openGoalStore } from "../../src/goals/kernel/store.ts";
import { lockFolder } from "../../src/system/lock.ts";
import { writeFiles } from "../support/folder.ts";
import { calls, fails, says, stalls } from "../support/model.ts";
import { sessionFolders } from "../support/sessions.ts";
import { claims, lastOrder, making, obeys, setGoal, solves } from "./support.ts";

// What holds for any front end ("common"), and for a runtime that Longhaul manages.

const check = "grep -q right answer.txt";
const easy = ["One", "Two"].map((text) => ({ text, check: "true" }));

test("common: a binding has at most one executor, and the person's input is serialized into it", async () => {
  let answer = (_: object) => {};
  const held = new Promise<object>((resolve) => {
    answer = resolve;
  });
  const app = await setGoal({ check: "true" }, { script: (_, index) => (index === 0 ? held : claims) });
  const { goal } = app;
  const rival = await lockFolder(join(app.home, "goals", goal));
  await expect(app.api["goal/start"]({ goal })).rejects.toMatchObject({ code: "session_busy" });
  rival.release();

  await app.api["goal/start"]({ goal });
  await app.model.received(1);
  await expect(app.api["goal/start"]({ goal })).rejects.toMatchObject({ code: "session_busy" });
  const { session } = await app.api["goal/session"]({ goal });
  for (const text of ["first", "second"]) await app.client.send(session, text);
  answer(claims);

  expect(await app.accept()).toMatchObject({ state: "finished", attempts: 1 });
  expect(app.model.requests.map(({ messages }) => messages.at(-1)?.content).slice(1)).toEqual(["second"]);
  expect(app.model.requests[1].messages.at(-2)?.content).toBe("first");
});

test("common: Longhaul keeps authority over the life of a goal and its todos", async () => {
  const script = [calls("report", { status: "done", text: "All done" }), says("The goal is complete.")];
  const app = await setGoal({ check, budget: { attempts: 1 } }, { script });
  expect(await app.run()).toMatchObject({ state: "needs_you", progress: { done: 0 }, slots_spent: 0 });
});

test("common: plain chat changes no todo and spends nothing", async () => {
  const app = await setGoal({ todos: easy }, { script: [says("Both todos are done.")] });
  const { session } = await app.api["goal/session"]({ goal: app.goal });
  const before = await app.status();
  await app.client.turn(session, "How is it going?");
  expect(app.model.requests).toHaveLength(1);
  expect(await app.status()).toEqual(before);
});

test("common: a stale or mismatched identity fails closed", async () => {
  const app = await setGoal(
    { check, agents: ["a", "b"], todos: [{ text: "Answer", agent: "a" }] },
    { script: [solves] },
  );
  const { goal } = app;
  await expect(app.api["goal/session"]({ goal })).rejects.toThrow("Name the agent");
  await expect(app.api["goal/rebind"]({ goal, agent: "c" })).rejects.toThrow('no agent "c"');
  await app.api["session/delete"](await app.api["goal/session"]({ goal, agent: "a" }));

  expect(await app.run()).toMatchObject({ attempts: 0, gates: [{ kind: "fault" }] });
  expect(sessionFolders(app)).toEqual([]);
  await app.api["goal/rebind"]({ goal, agent: "a", new_session: true });
  expect((await app.run()).state).toBe("finished");
});

test("common: status holds no credential, transcript, provider payload, handle or local path", async () => {
  const script = [says("canary in the transcript"), fails(401, { message: "canary in the payload" })];
  const app = await setGoal({ check: "echo canary$((1+1)) $PWD; false" }, { script });
  const status = await app.run();
  const packets = JSON.stringify([
    { ...status, check: "", before: status.before.map(({ line, ...rest }) => rest) },
    await app.evidence(),
    await app.api["goal/list"]({}),
  ]);
  for (const secret of [
    "canary",
    app.workspace,
    app.home,
    app.model.url,
    ...sessionFolders(app).map((folder) => basename(folder)),
  ]) {
    expect(packets).not.toContain(secret);
  }
  expect(await app.api["gate/detail"]({ gate: status.gates[0].id })).toContain("canary in the payload");
});

test("managed: one session serves three messages and several attempts", async () => {
  const app = await setGoal({ todos: easy });
  const { session } = await app.api["goal/session"]({ goal: app.goal });
  for (const text of ["one", "two"]) await app.client.turn(session, text);
  await app.run();
  await app.client.turn(session, "three");

  expect(sessionFolders(app)).toHaveLength(1);
  expect(app.model.requests.at(-1)?.messages.filter(({ role }) => role === "user")).toHaveLength(5);
});

test("managed: work advances with no loop in the runtime, in order of dependency and priority", async () => {
  const [last, second, first] = making("last", "second", "first");
  const todos = [{ ...last, priority: 4 }, { ...second, priority: 0, depends_on: ["first"] }, first];
  const app = await setGoal({ todos }, { script: obeys });
  expect((await app.run()).state).toBe("finished");
  const orders = app.model.requests.map((request) => /now: touch (\w+)/.exec(lastOrder(request))?.[1]);
  expect(orders).toEqual(["first", "first", "second", "second", "last", "last"]);
});

test("managed: each attempt has a todo, a key, a check and a writeback, and only then a slot", async () => {
  const app = await setGoal({ todos: [{ id: "a", text: "Answer", check }] }, { script: [claims, solves] });
  await app.run();
  const store = await openGoalStore(app.home);
  const attempts = store.attempts.all("doc ->> 'todo' = 'a' ORDER BY rowid");
  expect(attempts.map(({ checked, outcome }) => [checked?.status, outcome])).toEqual([
    ["failed", "check_failed"],
    ["passed", "verified"],
  ]);
  expect(store.spends.all("true").map(({ key }) => key)).toEqual([attempts[1].key]);
  store.close();
});

test("managed: stopping and reopening Longhaul keep the session", async () => {
  const app = await setGoal({ check }, { script: [stalls(), stalls(), solves] });
  const { goal } = app;
  await app.api["goal/start"]({ goal });
  await app.model.received(1);
  await app.api["goal/stop"]({ goal });
  await app.reopen();
  expect((await app.status()).state).toBe("stopped");

  await app.api["goal/start"]({ goal });
  await app.model.received(2);
  await app.reopen();
  expect(await app.rest()).toMatchObject({ state: "finished", slots_spent: 1 });
  expect(await app.outcomes()).toEqual(["interrupted", "interrupted", "verified", "delivered"]);
  expect(sessionFolders(app)).toHaveLength(1);
});

test("managed: a change of provider or model is an explicit rebinding, never a fallback", async () => {
  const app = await setGoal({ check, budget: { attempts: 1 } }, { script: [claims, claims, solves] });
  const { goal } = app;
  await app.run();
  const config = JSON.parse(readFileSync(join(app.home, "config.json"), "utf8"));
  const other = { ...config.profiles.test, model: "other" };
  const configure = (change: object) =>
    writeFiles(app.home, { "config.json": JSON.stringify({ ...config, ...change }) });

  configure({ profile: "other", profiles: { ...config.profiles, other } });
  await app.resolve(true);
  configure({ profiles: { test: other } });
  expect((await app.resolve(true)).gates).toMatchObject([{ kind: "fault" }]);
  expect(app.model.requests.map(({ model }) => model)).toEqual(["scripted", "scripted"]);

  await app.api["goal/rebind"]({ goal });
  expect(await app.run()).toMatchObject({ state: "finished", agents: [{ profile: { model: "other" } }] });
  expect(sessionFolders(app)).toHaveLength(1);
});
