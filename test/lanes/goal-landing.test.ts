import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  bash,
  claims,
  lastOrder,
  latch,
  making,
  meeting,
  obeys,
  oneStep,
  runs,
  setGoal,
  todoIn,
} from "../goals/support.ts";
import { writeFiles } from "../support/folder.ts";
import { batch, calls, fails, type ModelRequest, says, stalls } from "../support/model.ts";
import { picture } from "../undo/support.ts";

const isRetry = (order: string) => order.includes("Since the last attempt");

/** The first `count` agents all start from the same tip. */
function together(count: number, step = (order: string) => runs(todoIn(order))) {
  const meet = meeting(count);
  return oneStep((order) => meet().then(() => step(order)));
}

test("agents that are missing are added, work at once, and wait for what they depend on", async () => {
  const last = { text: "cat a b c > all", check: "test -e all", depends_on: ["a", "b", "c"] };
  const app = await setGoal({ parallel: 3, todos: [last, ...making("a", "b", "c", "d")] }, { script: together(3) });

  const status = await app.run();
  expect(status).toMatchObject({ state: "finished", attempts: 5, slots_spent: 5, delivery: { state: "applied" } });
  expect(Object.keys(status.grant.write_scopes)).toEqual(["main", "agent-2", "agent-3"]);
  expect(readdirSync(app.workspace).sort()).toEqual(["a", "all", "b", "c", "d"]);

  const timeline = await app.api["goal/timeline"]({ goal: app.goal });
  expect(timeline.map(({ landed }) => landed)).toEqual([true, true, true, true, true, false]);
  const landings = timeline.toSorted((a, b) => a.evidence - b.evidence);
  for (const [index, { landing_at }] of landings.slice(1).entries()) {
    expect(landing_at).toBeGreaterThanOrEqual(landings[index].ended_at);
  }
  // The last todo's check has already passed on the tip.
  expect(timeline.map(({ checks }) => checks.length)).toEqual([1, 1, 1, 1, 1, 4]);
});

test("the planner is told to split the work, and its steps wait only for those that they name", async () => {
  const steps = [
    { text: "touch a" },
    { text: "touch b", after: [] },
    { text: "touch c", after: [1, 2] },
    { text: "touch d" },
  ];
  const script = oneStep((order) =>
    order.includes("no plan yet") ? calls("report", { status: "plan", text: "So.", steps }) : runs(todoIn(order)),
  );
  const app = await setGoal({ parallel: 2, check: "test -e d" }, { script });
  const { todos, state } = await app.run();
  expect(lastOrder(app.model.requests[0])).toContain("Up to 2 agents will work at once");
  expect([state, ...todos.map(({ depends_on }) => depends_on)]).toEqual(["finished", [], [], ["t2", "t3"], ["t4"]]);
});

test("a conflict goes back to its agent with both sides and the other todo, and markers do not land", async () => {
  const todos = ["red", "blue"].map((colour) => ({ text: `echo ${colour} > colour` }));
  let retries = 0;
  const step = (order: string) =>
    isRetry(order) ? runs(retries++ ? "echo red blue > colour" : "cat colour") : runs(todoIn(order));
  const app = await setGoal(
    { parallel: 2, todos, check: "grep red colour | grep blue" },
    { files: { colour: "none\n" }, script: together(2, step) },
  );

  expect((await app.run()).state).toBe("finished");
  expect(await app.outcomes()).toEqual(["reported", "conflict", "conflict", "verified", "delivered"]);
  const [first] = await app.evidence();
  const told = app.model.requests.map(lastOrder).find(isRetry);
  expect(told).toContain(`this todo: ${todos[first.todo === "t1" ? 0 : 1].text}`);
  expect(told).toMatch(/<<<<<<< already landed\n(red|blue)\n.*(red|blue)\n>>>>>>> your work/s);
  expect(app.read("colour")).toBe("red blue\n");
});

test("in a binary conflict the agent gets both files, and cannot land until it has chosen", async () => {
  const todos = ["1", "2"].map((byte) => ({ text: `printf '\\0x${byte}' > logo` }));
  let retries = 0;
  const step = (order: string) =>
    isRetry(order) ? runs(retries++ ? "cat logo.mine >> logo; rm logo.mine" : "true") : runs(todoIn(order));
  const app = await setGoal(
    { parallel: 2, todos, check: "grep -a x1 logo && grep -a x2 logo" },
    { files: { logo: "\0" }, script: together(2, step) },
  );

  await app.run();
  expect(await app.outcomes()).toEqual(["reported", "conflict", "conflict", "verified", "delivered"]);
  expect(app.model.requests.map(lastOrder).find(isRetry)).toContain("logo: it is binary");
  expect([readdirSync(app.workspace), app.read("logo").split("\0").sort()]).toEqual([["logo"], ["", "x1", "x2"]]);
});

test("two agents that each add a dependency resolve the manifest, and a deleted file is explained", async () => {
  const manifest = (dependencies: object) => JSON.stringify({ scripts: { test: "true" }, dependencies }, null, 1);
  const writes = (dependencies: object) =>
    `echo '${manifest(dependencies).replaceAll("\n", "\\n")}' | sed 's/\\\\n/\\n/g' > package.json`;
  const todos = [`${writes({ a: "1" })}; rm old`, `${writes({ b: "1" })}; echo more >> old`].map((text) => ({
    text,
    check: `npm test && grep -q '"[ab]"' package.json`,
  }));
  const step = (order: string) => runs(isRetry(order) ? `${writes({ a: "1", b: "1" })}; rm -f old` : todoIn(order));
  const app = await setGoal(
    { parallel: 2, todos, setup: "true" },
    { files: { "package.json": manifest({}), old: "old\n" }, script: together(2, step) },
  );

  await app.run();
  expect(await app.outcomes()).toEqual(["verified", "conflict", "verified", "delivered"]);
  expect(app.model.requests.map(lastOrder).find(isRetry)).toMatch(/- old: the other work (deleted|changed) it/);
  expect(JSON.parse(app.read("package.json")).dependencies).toEqual({ a: "1", b: "1" });
});

test("work that passes alone but fails with what has landed does not move the tip", async () => {
  const check = "test $(ls | wc -l) = 1";
  const todos = ["a", "b"].map((name) => ({ text: `touch ${name}`, check }));
  const app = await setGoal({ parallel: 2, todos, budget: { attempts: 2 } }, { script: together(2) });

  expect(await app.run()).toMatchObject({ gates: [{ kind: "budget" }], undelivered: true });
  expect(await app.outcomes()).toEqual(["verified", "check_failed"]);
  expect(await app.api["goal/changes"]({ goal: app.goal })).toHaveLength(1);
  expect(readdirSync(app.workspace)).toEqual([]);
});

test("an unfinished todo's files wait for it, and do not land with its agent's next todo", async () => {
  const asks = batch(["shell", { command: "touch half" }], ["ask_user", { question: "Go on?" }]);
  const step = (order: string) =>
    todoIn(order) !== "Ask" ? runs(todoIn(order)) : isRetry(order) ? runs("cp supplied whole") : asks;
  const todos = [{ text: "Ask", check: "test -e half -a -e whole" }, ...making("other")];
  const app = await setGoal({ todos }, { script: oneStep(step), files: { mine: "old" } });

  await app.run();
  expect(await app.api["goal/changes"]({ goal: app.goal })).toMatchObject([{ path: "other" }]);
  writeFiles(app.workspace, { supplied: "data", mine: "new" });
  expect((await app.resolve(true, "Yes")).state).toBe("finished");
  expect(["half", "whole", "mine"].map(app.read)).toEqual(["", "data", "new"]);
  const changes = await app.api["goal/changes"]({ goal: app.goal });
  expect(changes.map(({ path }) => path)).toEqual(["half", "other", "whole"]);
});

test("a check that the person mends in their folder is the one that runs next", async () => {
  const app = await setGoal(
    { check: "sh check.sh" },
    { files: { "check.sh": "no-such-program" }, script: [runs("touch made")] },
  );
  expect((await app.run()).gates).toMatchObject([{ kind: "check" }]);
  writeFiles(app.workspace, { "check.sh": "test -e made" });
  expect((await app.resolve(true)).state).toBe("finished");
});

test("a todo with no check lands unless it breaks the goal's check", async () => {
  const todos = [{ text: "rm needed" }, { text: "touch more" }];
  const script = oneStep((order) => runs(isRetry(order) ? "touch needed" : todoIn(order)));
  const app = await setGoal({ todos, check: "test -e needed" }, { files: { needed: "" }, script });
  await app.run();
  expect(await app.outcomes()).toEqual(["check_failed", "reported", "reported", "review"]);
  expect((await app.evidence())[0].summary).toContain("it passed before this work");
});

test.each([true, false])(
  "a later todo that breaks an earlier one's check reopens it (isolate: %s)",
  async (isolate) => {
    const todos = [...making("a"), { text: "rm a; touch b", check: "test -e b" }];
    const app = await setGoal({ todos, isolate }, { script: obeys });
    expect(await app.run()).toMatchObject({ state: "finished", attempts: 3, progress: { done: 2, total: 2 } });
    expect((await app.outcomes()).slice(0, 4)).toEqual(["verified", "verified", "check_failed", "verified"]);
    expect(readdirSync(app.workspace).sort()).toEqual(["a", "b"]);
  },
);

test("the check runs in a clean lane, where setup installs what a changed manifest names", async () => {
  const files = { "package.json": "{}", "node_modules/old": "" };
  const setup = "mkdir -p node_modules; cp package.json node_modules/installed";
  const script = [
    runs("echo left > node_modules/installed"),
    claims,
    runs(`echo '{"dependencies":{"left":"1"}}' > package.json`),
  ];
  const app = await setGoal({ setup, check: "grep -q left node_modules/installed" }, { files, script });
  await app.run();
  expect(await app.outcomes()).toEqual(["check_failed", "verified", "delivered"]);
  expect(app.read("node_modules/installed")).toContain("dependencies");
});

test("a check that failed beside another agent's server runs again without it", async () => {
  const port = 20_000 + (process.pid % 10_000);
  const listens = (then: string) =>
    `node -e 'require("net").createServer().listen(${port}, "127.0.0.1", () => ${then})'`;
  const [serving, failed] = [latch(), latch()];
  async function script(request: ModelRequest) {
    if (todoIn(lastOrder(request)) === "Check")
      return serving.opened.then(() => oneStep(() => runs("touch work"))(request));
    if (request.messages.at(-1)?.role !== "tool")
      return runs(`mkfifo up; (${listens(`require("fs").writeFileSync("up", "")`)} >/dev/null 2>&1 &); cat up; rm up`);
    serving.open();
    return failed.opened.then(() => claims);
  }
  const todos = [
    { text: "Check", check: listens("process.exit(0)") },
    { text: "Serve", check: "true" },
  ];
  const app = await setGoal({ parallel: 2, todos }, { script });
  await app.api["goal/start"]({ goal: app.goal });
  const runsOfCheck = async () =>
    (await app.api["goal/timeline"]({ goal: app.goal }))[0]?.checks.map(({ status }) => status) ?? [];
  await expect.poll(runsOfCheck, { timeout: 20_000 }).toContain("failed");
  failed.open();
  expect(await app.accept()).toMatchObject({ state: "finished", attempts: 2 });
  expect(await runsOfCheck()).toEqual(["failed", "passed"]);
});

test("a lane that is deleted during a turn costs that turn, and nothing that had landed", async () => {
  let hasDeleted = false;
  function script(request: ModelRequest) {
    if (request.messages.at(-1)?.role === "tool" && todoIn(lastOrder(request)) === "touch b" && !hasDeleted) {
      hasDeleted = true;
      rmSync(join(app.home, "lanes"), { recursive: true });
    }
    return obeys(request);
  }
  const app = await setGoal({ todos: making("a", "b") }, { files: { mine: "kept" }, script });
  await app.run();
  expect(await app.outcomes()).toEqual(["verified", "unfinished", "verified", "delivered"]);
  expect((await app.evidence())[1].summary).toContain("was deleted during its turn");
  expect(readdirSync(app.workspace).sort()).toEqual(["a", "b", "mine"]);
});

test.each([
  [{ budget: { attempts: 2 } }, "budget"],
  [{ quota: { slots: 2 } }, "throttled"],
])("%j holds across agents", async (limit, hold) => {
  const app = await setGoal({ parallel: 4, todos: making("a", "b", "c", "d"), ...limit }, { script: together(2) });
  const status = await app.run();
  expect(status).toMatchObject({ attempts: 2, slots_spent: 2 });
  expect(status.gates[0]?.kind ?? status.next.hold).toBe(hold);
});

test("tokens that one agent spends end the others' turns, and their minutes add up", async () => {
  const costly = calls("list_dir", { path: "." });
  const step = (order: string) => (todoIn(order) === "touch a" ? costly : stalls());
  const app = await setGoal(
    { parallel: 3, todos: making("a", "b", "c"), budget: { tokens: 1 } },
    { script: together(3, step) },
  );
  expect(await app.run()).toMatchObject({ attempts: 3, gates: [{ kind: "budget" }] });
  expect(app.model.requests).toHaveLength(3);

  const timed = await setGoal(
    { parallel: 3, todos: making("a", "b", "c"), budget: { minutes: 0.05 } },
    { script: () => stalls() },
  );
  const { used } = await timed.run();
  expect(used.minutes).toBeGreaterThanOrEqual(0.05);
  expect(used.minutes).toBeLessThan(0.1);
});

test("a rate limit that one agent meets holds back the others", async () => {
  const [meet, limited] = [meeting(2), latch()];
  const times: number[] = [];
  async function script(request: ModelRequest, index: number) {
    times.push(Date.now());
    if (index < 2) await meet();
    if (index === 0) return fails(429, { message: "Rate limit", headers: { "retry-after": "2" } });
    if (index === 1) await limited.opened;
    return obeys(request);
  }
  const app = await setGoal({ parallel: 2, todos: making("a", "b") }, { script });
  await app.api["goal/start"]({ goal: app.goal });
  await app.client.next("live", ({ change }) => change.wait);
  limited.open();
  expect((await app.rest()).state).toBe("finished");
  expect(times[2] - times[1]).toBeGreaterThanOrEqual(1900);
});

test("one refused key is one gate, and Stop in one session stops every agent and keeps their work", async () => {
  const refused = await setGoal(
    { parallel: 2, todos: making("a", "b") },
    { script: together(2, () => fails(401, { message: "No" })) },
  );
  expect((await refused.run()).gates).toMatchObject([{ kind: "fault" }]);

  const script = (request: ModelRequest, index: number) =>
    index >= 4 ? claims : request.messages.at(-1)?.role === "tool" ? stalls() : obeys(request);
  const app = await setGoal({ parallel: 2, todos: making("a", "b") }, { script });
  await app.api["goal/start"]({ goal: app.goal });
  await app.model.received(4);
  await app.api["turn/stop"](await app.api["goal/session"]({ goal: app.goal, agent: "main" }));
  await expect.poll(app.outcomes, { timeout: 20_000 }).toEqual(["interrupted", "interrupted"]);
  expect(await app.run()).toMatchObject({ state: "finished", attempts: 4 });
});

test("goals on one folder work at once, and neither commits nor wipes the other's or the person's files", async () => {
  const wrecks = (name: string) => [
    { text: `git checkout -q . && touch ${name} && git add -A && git commit -qm ${name}`, check: `test -e ${name}` },
  ];
  const app = await setGoal({ todos: wrecks("a") }, { files: { mine: "committed" }, script: together(2) });
  bash(
    app.workspace,
    "git init -qb main && git config user.name A && git config user.email a@b.c && git add . && git commit -qm first",
  );
  const { id: other } = await app.api["goal/create"]({
    objective: "Beside",
    workspace: app.workspace,
    todos: wrecks("b"),
  });
  await app.api["goal/grant"]({ goal: other });

  await Promise.all([app.run(), app.api["goal/start"]({ goal: other })]);
  await app.client.next("goal", ({ goal }) => goal.id === other && goal.state === "finished");
  expect(bash(app.workspace, "git status --short; git log --format=%s")).toBe("?? a\n?? b\nfirst\n");
  const { branch } = (await app.status()).delivery;
  expect(bash(app.workspace, `git diff --name-only main ${branch}`)).toBe("a\n");
});

test("an agent that discards its changes with git does not discard the person's, or what has landed", async () => {
  const todos = [
    { text: "echo landed > theirs; touch new", check: "test -e new" },
    { text: "git reset -q --hard && git clean -qfdx && echo work > own && rm old", check: "test ! -e old" },
  ];
  const files = { mine: "committed", theirs: "committed", own: "", old: "", ".gitignore": "local" };
  const app = await setGoal({ todos }, { files, script: obeys });
  bash(app.workspace, "git init -q && git add . && git -c user.name=A -c user.email=a@b.c commit -qm first");
  writeFiles(app.workspace, { mine: "uncommitted", "notes/draft": "untracked", local: "ignored" });

  expect((await app.run()).state).toBe("finished");
  expect(["mine", "notes/draft", "local", "theirs", "new", "own"].map(app.read)).toEqual([
    "uncommitted",
    "untracked",
    "ignored",
    "landed\n",
    "",
    "work\n",
  ]);
  expect(existsSync(join(app.workspace, "old"))).toBe(false);
  expect((await app.evidence())[1].summary).toContain("in local, mine, new, notes/draft, theirs, which is put back");
});

test("chat with an agent works in its lane until the delivery, and then in the folder", async () => {
  const script = [runs("touch made"), claims, runs("cp made chatted"), says("Copied."), runs("touch later")];
  const app = await setGoal({}, { script });
  const before = picture(app.workspace);
  expect((await app.run()).gates).toMatchObject([{ kind: "review" }]);
  const { session } = await app.api["goal/session"]({ goal: app.goal });
  await app.api["session/mode"]({ session, mode: "auto" });
  await app.client.turn(session, "Copy it");
  expect(picture(app.workspace)).toEqual(before);

  expect((await app.resolve(true)).state).toBe("finished");
  await app.client.turn(session, "One more");
  expect(["made", "chatted", "later"].filter((name) => !existsSync(join(app.workspace, name)))).toEqual([]);
});
