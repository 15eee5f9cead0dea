import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { calls, drips, fails, type ModelRequest, says, stalls } from "../support/model.ts";
import { sessionFolders } from "../support/sessions.ts";
import { CHECK_SCRIPT, claims, lastOrder, making, obeys, oneStep, runs, setGoal, solves, todoIn } from "./support.ts";

const check = "grep -q right answer.txt";
const plans = (...steps: object[]) => calls("report", { status: "plan", text: "In steps.", steps });

test("a false claim completes nothing, and the check's output goes to the next attempt", async () => {
  const app = await setGoal(
    { todos: [{ text: "Answer", check: "sh check.sh" }] },
    { files: { "check.sh": CHECK_SCRIPT }, script: [claims, solves] },
  );

  expect(await app.run()).toMatchObject({
    state: "finished",
    attempts: 2,
    slots_spent: 1,
    todos: [{ done_by: "verified" }],
  });
  expect(lastOrder(app.model.requests[1])).toContain("the answer is wrong");
  const { session } = await app.api["goal/session"]({ goal: app.goal });
  expect(await app.api["goal/evidence_detail"]({ goal: app.goal, evidence: 1 })).toMatchObject({
    ...{ report: "Done.", session, turn_id: expect.stringMatching(/^t_/) },
    check: { line: "sh check.sh", output: "the answer is wrong\n" },
  });
});

test("a goal with no todos plans, and its steps stay reported until its own check passes", async () => {
  const script = [plans({ text: "Think", check: "true" }, { text: "Write" }), claims, claims, claims, solves];
  const app = await setGoal({ check, budget: { attempts: 3 } }, { script });

  expect(await app.run()).toMatchObject({
    slots_spent: 1,
    todos: [{ status: "reported", proposed_check: "true" }, { status: "open" }],
  });
  expect(await app.resolve(true)).toMatchObject({ state: "finished", slots_spent: 3, progress: { done: 2, total: 2 } });
  expect(lastOrder(app.model.requests[2])).toContain(`the goal's check must pass: ${check}`);
  expect(lastOrder(app.model.requests[3])).toContain("mend whatever else fails the goal's check: Write");
});

test.each([true, false])(
  "a proposed check counts only once accepted, and work without one is reviewed (isolate: %s)",
  async (isolate) => {
    const app = await setGoal(
      { isolate },
      {
        script: (request, index) =>
          index === 0
            ? plans({ text: "One", check }, { text: "Two" })
            : lastOrder(request).includes(`exit with 0: ${check}`)
              ? oneStep(() => solves)(request)
              : claims,
      },
    );
    const { goal } = app;
    const [one] = (await app.run()).todos;
    expect(one).toMatchObject({ status: isolate ? "reported" : "review", proposed_check: check });

    await app.api["todo/accept_check"]({ goal, todo: one.id, check });
    expect((await app.rest()).todos).toMatchObject([{ done_by: "verified" }, { status: "review" }]);
    await app.resolve(false, "Use a table");
    expect(lastOrder(app.model.requests.at(-1))).toContain("Use a table");
    expect(await app.resolve(true)).toMatchObject({
      state: "finished",
      todos: [{}, { done_by: "reviewed" }],
      slots_spent: 3,
    });
  },
);

test("a failing check of the goal itself becomes a todo", async () => {
  const app = await setGoal({ check, todos: making("easy") }, { script: [runs("touch easy"), claims, solves] });
  expect(await app.run()).toMatchObject({ state: "finished", progress: { total: 2 } });
  expect(await app.outcomes()).toEqual(["verified", "check_failed", "verified", "delivered"]);
});

test("repeated failure leads to replanning and then a gate, and no plan drops the check", async () => {
  const script = [claims, claims, claims, plans({ text: "Another way" })];
  const app = await setGoal({ todos: [{ id: "a", text: "Hard", check: "false" }] }, { script });

  const status = await app.run();
  expect(lastOrder(app.model.requests[3])).toContain("This keeps failing");
  expect(status).toMatchObject({ attempts: 9, slots_spent: 1, gates: [{ kind: "stuck", todo: "a" }] });
  expect(status.todos).toMatchObject([
    { status: "blocked", check: "false" },
    { status: "reported", parent: "a" },
  ]);
});

test("progress is accepted only with a change, and never completes the todo", async () => {
  const progress = calls("report", { status: "progress", text: "Half" });
  const script = [progress, claims, solves, progress];
  const app = await setGoal({ check, budget: { attempts: 2 } }, { script });
  expect(await app.run()).toMatchObject({ slots_spent: 1, todos: [{ status: "open" }] });
  expect(await app.outcomes()).toEqual(["unfinished", "progress"]);
});

test("a question holds up only its todo, joins the Needs you list, and outlasts a restart", async () => {
  const step = (order: string) =>
    todoIn(order) === "Ask" && !order.includes("blue")
      ? calls("ask_user", { question: "Colour?", options: ["blue"] })
      : runs(`touch ${order.includes("blue") ? "Ask" : "Other"}`);
  const todos = ["Ask", "Other"].map((text) => ({ text, check: `test -e ${text}` }));
  const app = await setGoal({ todos }, { script: oneStep(step) });
  expect((await app.run()).todos).toMatchObject([{ status: "blocked" }, { status: "done" }]);
  const { need } = await app.client.next("need");

  await app.reopen();
  expect(await app.api["need/list"]({})).toEqual([need]);
  await app.api["need/answer"]({ need: need.id, text: "blue" });
  expect((await app.rest()).state).toBe("finished");
  expect(await app.api["need/answer"]({ need: need.id, text: "red" })).toBe(false);
});

test("a call beyond the grant becomes a gate, and a yes allows that call once", async () => {
  const outside = join(scratchFolder({ "note.txt": "far away" }), "note.txt");
  const read = calls("read_file", { path: outside });
  const app = await setGoal({ check }, { script: [read, claims, read, read, solves] });

  const status = await app.run();
  expect(status.gates).toMatchObject([{ kind: "approval" }]);
  expect(JSON.stringify(status)).not.toContain(outside);
  expect(app.model.bodies.join()).not.toContain("far away");
  expect(await app.resolve(true)).toMatchObject({ state: "finished", gates: [] });
  const [first, second] = [3, 4].map((index) => app.model.requests[index].messages.at(-1)?.content);
  expect([first, second]).toEqual([
    expect.stringContaining("far away"),
    expect.stringContaining("beyond the goal's grant"),
  ]);
  expect(app.model.bodies.join()).not.toMatch(/user denied|They said/);
});

test("a push that the grant does not cover is put to the person even though the check passes", async () => {
  const app = await setGoal({ check }, { script: [calls("shell", { command: "git push origin main" }), solves] });
  expect(await app.run()).toMatchObject({ state: "needs_you", gates: [{ kind: "approval" }] });
  expect(await app.resolve(false)).toMatchObject({ state: "finished", gates: [] });
});

test.each([
  ["tokens", { tokens: 10 }, () => calls("list_dir", { path: "." })],
  ["minutes", { minutes: 0.002 }, () => stalls()],
])("the budget of %s ends a turn midway", async (limit, budget, script) => {
  const app = await setGoal({ check, budget }, { script });
  expect(await app.run()).toMatchObject({
    attempts: 1,
    slots_spent: 0,
    gates: [{ text: expect.stringContaining(limit) }],
  });
  expect(app.model.requests.length).toBeLessThanOrEqual(1);
});

test("a spent provider quota pauses until its reset, with no call meanwhile", async () => {
  const message = "You have exceeded the usage quota. It will reset at 2099-01-01 08:00:00 +0800 CST.";
  const app = await setGoal({ check }, { script: [fails(429, { code: "AccountQuotaExceeded", message })] });
  const { next, gates } = await app.run();
  expect({ next, gates }).toEqual({
    next: { run: false, hold: "provider_pause", wake_at: expect.closeTo(Date.UTC(2099, 0), -3) },
    gates: [],
  });
  await app.reopen();
  expect((await app.rest()).state).toBe("waiting");
  expect(app.model.requests).toHaveLength(1);
});

test("a throttled goal goes on by itself when a slot comes free", async () => {
  const app = await setGoal(
    { todos: making("one", "two"), quota: { slots: 1, window_hours: 0.0001 } },
    { script: obeys },
  );
  await app.run();
  await app.reaches("finished");
  const [first, second] = await app.evidence();
  expect(second.at - first.at).toBeGreaterThanOrEqual(360);
});

test("a monitor calls no model while its check passes, and a failure becomes a todo", async () => {
  const monitor = { id: "m", text: "Keep the answer", check, every_minutes: 0.001 };
  const app = await setGoal({ todos: [monitor] }, { files: { "answer.txt": "right" }, script: [solves] });
  expect(await app.run()).toMatchObject({ attempts: 0, next: { hold: "monitor" } });

  rmSync(join(app.workspace, "answer.txt"));
  await app.client.next("evidence", ({ evidence }) => evidence.outcome === "verified");
  expect(await app.reaches("waiting")).toMatchObject({
    attempts: 1,
    todos: [{ status: "scheduled" }, { status: "done" }],
  });
});

test("in place, agents and goals take turns, each in its own session", async () => {
  const todos = ["One", "Two"].map((text) => ({ text, check: `test -e ${text}` }));
  const script = oneStep((order) =>
    runs(`echo in >> log; sleep 0.05; echo out >> log; touch ${todoIn(order) || "Beside"}`),
  );
  const app = await setGoal({ todos, agents: ["a", "b"], isolate: false }, { script });
  const other = await app.api["goal/create"]({
    objective: "Beside",
    workspace: app.workspace,
    check: "test -e Beside",
    isolate: false,
  });
  await app.api["goal/grant"]({ goal: other.id });

  await Promise.all([app.run(), app.api["goal/start"]({ goal: other.id })]);
  await app.client.next("goal", ({ goal }) => goal.id === other.id && goal.state === "finished");
  expect(app.read("log")).toBe("in\nout\n".repeat(3));
  expect((await app.status()).todos.map(({ agent }) => agent)).toEqual(["a", "b"]);
  expect(sessionFolders(app)).toHaveLength(3);
});

test("the plan can be edited, and a bad edit changes nothing", async () => {
  const todos = [
    { id: "a", text: "A" },
    { id: "b", text: "B", depends_on: ["a"] },
  ];
  const { api, goal, status } = await setGoal({ todos });
  await expect(api["todo/edit"]({ goal, todo: "a", text: "X", depends_on: ["b"] })).rejects.toThrow("a -> b -> a");
  expect((await status()).todos).toMatchObject([{ text: "A", depends_on: [] }, {}]);

  const { id } = await api["todo/add"]({ goal, text: "Urgent", priority: 0, depends_on: ["a"] });
  await api["todo/remove"]({ goal, todo: "a" });
  expect(await status()).toMatchObject({ next: { todo: id }, progress: { total: 2 } });
  await api["goal/delete"]({ goal });
  expect(await api["goal/list"]({})).toEqual([]);
});

test("a session's open tasks become a goal's todos", async () => {
  const app = await setGoal(
    {},
    { script: [calls("tasks", { add: [{ text: "First" }, { text: "Second", blocked_by: [1] }] }), says("Listed.")] },
  );
  const { id: session } = await app.api["session/create"]({ workspace: app.workspace });
  await app.client.turn(session, "Make a list");
  const { id } = await app.api["goal/from_session"]({ session, objective: "Do them" });
  const { todos } = await app.api["goal/status"]({ goal: id });
  expect(todos).toMatchObject([{ text: "First" }, { text: "Second", depends_on: [todos[0].id] }]);
});

test("an attempt waits for its deferred subagent, whose tokens are charged", async () => {
  const sends = calls("subagent", { type: "explore", delivery: "deferred", task: "Look around" });
  const script = (request: ModelRequest, index: number) => {
    if (index === 0) return sends;
    if (!request.tools?.some((tool) => tool.function.name === "report")) {
      return drips(says("It is in the attic.", { usage: { prompt_tokens: 500_000, completion_tokens: 1 } }));
    }
    return request.messages.at(-1)?.content.includes("attic") ? solves : claims;
  };
  const { state, attempts, used } = await (await setGoal({ check }, { script })).run();
  expect([state, attempts, used.tokens > 500_000]).toEqual(["finished", 1, true]);
});

test("Stop in the agent's session stops the goal", async () => {
  const app = await setGoal({ check }, { script: [stalls()] });
  writeFiles(app.workspace, { "answer.txt": "right" });
  await app.api["goal/start"]({ goal: app.goal });
  await app.model.received(1);
  await app.api["turn/stop"](await app.api["goal/session"]({ goal: app.goal }));
  expect(await app.rest()).toMatchObject({ state: "stopped", slots_spent: 0 });
});
