import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { isInScope } from "../../src/goals/checks/survey.ts";
import { createGoal } from "../../src/goals/kernel/edits.ts";
import { goalOf, openGoalStore } from "../../src/goals/kernel/store.ts";
import { createMeter } from "../../src/goals/meter.ts";
import { usualCheck } from "../../src/goals/usual-check.ts";
import { goalDraft } from "../../src/protocol/goal-drafts.ts";
import { lastResult, setTracker } from "../capabilities/support.ts";
import { claims, lastOrder, latch, obeys, oneStep, runs, setGoal, solves, todoIn } from "../goals/support.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls, says } from "../support/model.ts";

const check = "grep -qs right answer.txt";
const plans = (...steps: object[]) => calls("report", { status: "plan", text: "In steps.", steps });
const STEPS = [
  { text: "touch a", check: "test -e a" },
  { text: "touch b", check: "false" },
];
const planner = oneStep((order) => (order.includes("no plan yet") ? plans(...STEPS) : runs(todoIn(order))));

test("a plan waits to be read and edited, and a yes accepts the checks that were not declined", async () => {
  const app = await setGoal({ check: "test -e c" }, { script: planner });
  const { goal } = app;
  await app.api["goal/start"]({ goal, review_plan: true });
  expect(await app.rest()).toMatchObject({ attempts: 1, gates: [{ kind: "plan", steps: ["t2", "t3"] }] });

  await app.api["todo/decline_check"]({ goal, todo: "t3" });
  await app.api["todo/edit"]({ goal, todo: "t3", text: "touch c" });
  await app.reopen();
  const [{ question }] = await app.api["need/list"]({});
  expect(question.question).toMatch(/t2: touch a\n +proposed check: test -e a\nt3: touch c\n +after: t2$/);

  const { state, attempts, todos } = await app.resolve(true, "Be brief");
  expect(lastOrder(app.model.requests.at(-1))).toContain("Be brief");
  expect([state, attempts, ...todos.map((todo) => todo.check)]).toEqual(["finished", 3, "test -e a", undefined]);
  expect(existsSync(join(app.workspace, "b"))).toBe(false);
});

test("a plan that is sent back is made again, with the person's words", async () => {
  const app = await setGoal({ check }, { script: [plans(...STEPS), claims, plans({ text: "One" })] });
  await app.api["goal/start"]({ goal: app.goal, review_plan: true });
  await app.rest();
  expect(await app.resolve(false, "Fewer steps")).toMatchObject({
    todos: [{ text: "One" }],
    gates: [{ kind: "plan" }],
  });
  expect(lastOrder(app.model.requests[2])).toMatch(/no plan yet.*- touch b\nThe user says: Fewer steps/s);
});

test("goal run shows the plan and waits, unless it is given --yes, which accepts no proposed check", async () => {
  const cli = await startCli(planner, { Makefile: "test:\n\ttest -e b\n" });
  const started = await cli.run(["goal", "start", "Make b"]);
  const id = started.stdout.trim();
  expect(started.stderr).toContain("tests run with: make test");
  await cli.run(["goal", "check", id, "test -e b"]);
  // The grant alone, as a yes at the prompt gives it.
  const store = await openGoalStore(cli.home);
  store.goals.put({ ...goalOf(store, id), grant: { write_scopes: { main: ["."] }, sandbox: false, network: "open" } });
  store.close();

  expect(await cli.run(["goal", "run", id])).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/t3: touch b.*proposed check: false.*goal gate approve/s),
  });
  expect(await cli.run(["goal", "run", id, "--yes"])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("Proposed for t3 but not accepted, so it has not run: false"),
  });
});

test.each([
  [{ "package.json": '\uFEFF{"scripts": {"test": "tape"}}' }, "npm test"],
  [{ "package.json": '{"scripts": {"test": "vitest"}}', "pnpm-lock.yaml": "" }, "pnpm test"],
  [{ "package.json": '{"scripts": {"test": "echo no test specified && exit 1"}}' }, undefined],
  [{ "package.json": "{", "Cargo.toml": "" }, "cargo test"],
  [{ Makefile: "all:\r\ntest: all\r\n", "go.mod": "" }, "make test"],
  [{ Makefile: "test := 1\n", "go.mod": "" }, "go test ./..."],
  [{ "pyproject.toml": "[tool.pytest.ini_options]", "uv.lock": "" }, "uv run pytest"],
  [{ "notes.txt": "" }, undefined],
])("the check proposed for %j is %s", async (files, line) => {
  expect(await usualCheck(scratchFolder(files))).toBe(line);
});

test("an attempt is told its own todo first, then the board and what was learned, and can read a whole log", async () => {
  const noisy = `${check} || { for n in $(seq 1 104); do echo "FAIL $n: ${"x".repeat(200)}"; done; exit 1; }`;
  const todos = [
    { text: "Prepare", check: "test -e ready" },
    { text: "Answer", check: noisy },
    { text: "Tidy", check: "test -e tidy" },
  ];
  const script = [
    ...[runs("touch ready"), says("The parser lives in lib."), claims],
    ...[calls("check_log", {}), calls("check_log", { page: 2 }), solves, claims, runs("touch tidy")],
  ];
  const app = await setGoal({ todos }, { script });
  expect((await app.run()).state).toBe("finished");

  const order = lastOrder(app.model.requests[3]);
  expect(order).toMatch(
    /now: Answer.*exit with 0: grep.*t1 \(done\) Prepare\n- t3 \(to do\) Tidy.*parser lives in lib/s,
  );
  expect(order).toMatch(/output:\nFAIL 1: x.*x\n\[\d+ characters are left out here]\nFAIL \d+: .*FAIL 104.*check_log/s);
  const pages = [4, 5].map((index) => lastResult(app.model.requests[index])).join("\n");
  expect(pages.match(/^FAIL \d+: x{200}$/gm)).toHaveLength(104);
});

test("a budget in money ends the turn and holds the goal, and needs a price", async () => {
  const usage = { prompt_tokens: 100_000, completion_tokens: 0 };
  const cli = await startCli(() => ({ ...calls("list_dir", { path: "." }), usage }));
  const args = ["goal", "start", "Look", "--check", "false", "--max-cost", "0.4", "--yes"];
  const unpriced = await cli.run(args);
  expect([unpriced.stderr, cli.model.requests]).toEqual([expect.stringContaining("No price is known for m"), []]);

  const env = { LONGHAUL_MODEL: "gpt-4o" };
  const { status, stdout, stderr } = await cli.run(args, { env });
  expect([status, cli.model.requests.length, stderr]).toEqual([3, 2, expect.stringContaining("$0.50 of $0.40")]);
  const lifted = await cli.run(["goal", "budget", stdout.trim(), "--cost", "none", "--json"]);
  expect(JSON.parse(lifted.stdout)).toMatchObject({ gates: [], next: { run: true } });
});

test("a deleted session is known to be a goal's beforehand, and the fault names the remedy", async () => {
  const app = await setGoal({ check }, { script: [solves] });
  const session = await app.api["goal/session"]({ goal: app.goal });
  expect(await app.api["goal/of_session"](session)).toMatchObject({ id: app.goal });
  await app.api["session/delete"](session);
  const [{ id: gate }] = (await app.run()).gates;
  expect(await app.api["gate/detail"]({ gate })).toContain(`goal rebind ${app.goal} --agent "main" --new-session`);
});

test.each([
  ["todo/add", { text: "touch late", check: "test -e late" }],
  ["goal/set_check", { check: "test -e late" }],
])("a finished goal that gets more by %s does not run at the next launch", async (method, more) => {
  const app = await setGoal({ todos: [{ text: "touch a", check: "test -e a" }] }, { script: obeys });
  await app.run();
  await app.reopen();
  await app.api[method]({ goal: app.goal, ...more });
  await app.reopen();
  expect(await app.status()).toMatchObject({ state: "ready", attempts: 1 });
});

test("time is charged while a command runs, so a kill loses only the last seconds", async () => {
  const store = await openGoalStore(scratchFolder());
  const goal = createGoal(store, goalDraft.parse({ objective: "O", workspace: "/w" }), 1);
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  onTestFinished(store.close);
  const command = latch();
  const timed = createMeter({ store, announce() {} }, goal).time(() => command.opened);
  vi.advanceTimersByTime(102_000);
  expect(goalOf(store, goal).used.minutes * 60).toBeCloseTo(100);
  command.open();
  await timed;
});

test("removing a todo from the middle of a chain keeps the order of the rest", async () => {
  const todos = [
    { id: "c", text: "C", depends_on: ["b"] },
    { id: "b", text: "B", depends_on: ["a"] },
    { id: "a", text: "A" },
  ];
  const app = await setGoal({ todos });
  await app.api["todo/remove"]({ goal: app.goal, todo: "b" });
  expect(await app.status()).toMatchObject({ next: { todo: "a" }, todos: [{ depends_on: ["a"] }, {}] });
});

test("a write scope admits another letter case only where the disk does", () => {
  const folder = scratchFolder({ "src/a.js": "" });
  const ignoresCase = existsSync(join(folder, "SRC"));
  const paths = ["src/x.js", "SRC/x.js", "srcs/x.js"];
  expect(paths.map((path) => isInScope(folder, ["src"], path))).toEqual([true, ignoresCase, false]);
});

test("binding adds to what is bound, says what it takes away, and the grant lists the writes", async () => {
  const { api, goal } = await setGoal({});
  await setTracker().enable(api);
  const bind = (operation: string, only = false) =>
    api["capability/bind"]({ goal, capability: "tickets", operations: [operation], only });
  await bind("create");
  expect((await bind("list")).operations).toEqual(["list", "create"]);
  expect((await api["goal/terms"]({ goal })).writes).toEqual(["tickets/create"]);
  expect(await bind("list", true)).toMatchObject({ operations: ["list"], dropped: ["create"] });
});

test("failures of a check that has been replaced bring no new plan nearer", async () => {
  const app = await setGoal({ check: "false", todos: [{ text: "Answer" }], budget: { attempts: 1 } });
  expect((await app.run()).todos).toMatchObject([{ failures: 1 }]);
  await app.api["goal/set_check"]({ goal: app.goal, check });
  expect((await app.status()).todos).toMatchObject([{ failures: 0 }]);
});
