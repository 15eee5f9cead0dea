import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, claims, lastOrder, obeys, oneStep, runs, setGoal, solves, todoIn } from "../goals/support.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { type ModelRequest, startModel } from "../support/model.ts";
import { picture } from "../undo/support.ts";

const LINES = "one\ntwo\nthree\nfour\nfive\n";
const EDITS = {
  text: "printf 'ONE\\ntwo\\nthree\\nfour\\nfive\\n' > list; touch new",
  check: "grep -q ONE list && ! grep -q bad list",
};
const INIT =
  "git init -qb main && git config user.name A && git config user.email a@b.c && git add . && git commit -qm first";

/** The person runs `meanwhile` in their folder while the agent works. */
async function whileEditing(meanwhile: string, draft = {}) {
  function script(request: ModelRequest, index: number) {
    if (index === 0) bash(app.workspace, meanwhile);
    return obeys(request);
  }
  const app = await setGoal({ todos: [EDITS], ...draft }, { files: { list: LINES }, script });
  bash(app.workspace, INIT);
  const choose = async (choice: string) => {
    await app.api["gate/choose"]({ gate: (await app.status()).gates[0].id, choice });
    return app.rest();
  };
  return Object.assign(app, { choose, first: await app.run() });
}

test("the person's edits are merged in, and an undo takes back only the goal's", async () => {
  const app = await whileEditing("echo six >> list; touch mine");
  const { goal, api } = app;
  expect([app.first.state, app.read("list")]).toEqual(["finished", "ONE\ntwo\nthree\nfour\nfive\nsix\n"]);
  expect(await api["goal/file"]({ goal, path: "list" })).toMatchObject({ added: 1, removed: 1 });

  bash(app.workspace, "echo seven >> list");
  await api["goal/undo"]({ goal });
  expect([app.read("list"), bash(app.workspace, "ls")]).toEqual([`${LINES}six\nseven\n`, "list\nmine\n"]);
  expect(await app.status()).toMatchObject({ state: "stopped", delivery: { state: "undone" }, undelivered: true });

  await api["goal/apply"]({ goal });
  expect(await app.status()).toMatchObject({ state: "finished", delivery: { state: "applied" }, attempts: 1 });
  expect(app.read("list")).toBe("ONE\ntwo\nthree\nfour\nfive\nsix\nseven\n");
});

test("a conflict with the person's edit is a gate, and applying never overwrites theirs", async () => {
  const app = await whileEditing("echo mine > list");
  expect(app.first.gates).toMatchObject([{ kind: "delivery", text: expect.stringContaining("your edits to list") }]);
  expect(bash(app.workspace, "ls")).toBe("list\n");

  expect((await app.choose("apply")).state).toBe("finished");
  expect(["list", `list.${app.goal}`, "new"].map(app.read)).toEqual(["mine\n", LINES.replace("one", "ONE"), ""]);
  await app.api["goal/undo"]({ goal: app.goal });
  expect([bash(app.workspace, "ls"), app.read("list")]).toEqual(["list\n", "mine\n"]);
});

test("if only the merged result fails no agent repairs it, and waiting lets the person", async () => {
  const app = await whileEditing("echo bad >> list");
  const [{ id: gate, text }] = app.first.gates;
  expect(text).toContain("not together with your later edits");
  await expect(app.api["gate/resolve"]({ gate, approve: true, text: "later" })).rejects.toThrow(
    "apply, keep apart, wait",
  );
  expect(await app.choose("wait")).toMatchObject({ state: "stopped", gates: [] });

  writeFiles(app.workspace, { list: `${LINES}good\n` });
  expect(await app.run()).toMatchObject({ state: "finished", attempts: 1 });
  expect(app.read("list")).toMatch(/^ONE.*good/s);
});

test("a change of branch is a gate, and work that is kept apart becomes a branch", async () => {
  const app = await whileEditing("git checkout -qb other");
  expect(app.first.gates[0].text).toContain("began on main, and the folder is now on other");
  const { state, delivery } = await app.choose("keep_apart");
  expect([state, delivery.state, bash(app.workspace, "git status --short")]).toEqual(["finished", "apart", ""]);
  expect(bash(app.workspace, `git diff --name-only main ${delivery.branch}`)).toBe("list\nnew\n");
});

test("review asks before it writes, and a yes does not cover a conflict that comes later", async () => {
  const app = await whileEditing("true", { deliver: "review" });
  expect([app.first.gates[0].kind, app.read("list")]).toEqual(["delivery", LINES]);
  writeFiles(app.workspace, { list: "mine\n" });
  expect((await app.choose("apply")).gates[0].text).toMatch(/^The work conflicts/);
  writeFiles(app.workspace, { list: LINES });
  expect((await app.choose("apply")).state).toBe("finished");
  expect(bash(app.workspace, "git status --short")).toBe(" M list\n?? new\n");
});

test("branch writes a commit for each todo, and leaves the folder, HEAD and index alone", async () => {
  const todos = [EDITS, { text: "touch second", check: "test -e second" }];
  const app = await setGoal({ todos }, { files: { list: LINES }, script: obeys });
  const { api, goal, workspace } = app;
  await expect(api["goal/grant"]({ goal, deliver: "branch" })).rejects.toThrow("needs a git repository");
  bash(workspace, `${INIT}; touch staged; git add staged`);
  await api["goal/grant"]({ goal, deliver: "branch" });

  const { delivery } = await app.run();
  expect(bash(workspace, "git status --short --branch")).toBe("## main\nA  staged\n");
  const log = bash(workspace, `git log --format=%s --name-only main..${delivery.branch}`);
  expect(log.split(/\n+/)).toEqual(["touch second", "second", EDITS.text, "list", "new", ""]);
});

test("an agent's commit in a nested repository comes as a branch there", async () => {
  const todos = [{ text: "cd lib && touch b && git add b && git commit -qm inner", check: "test -e lib/b" }];
  const app = await setGoal({ todos }, { files: { "lib/a": "" }, script: obeys });
  bash(app.workspace, `cd lib && ${INIT}`);
  await app.run();
  const log = `cd lib && git log -1 --format=%s && git log -1 --format=%s longhaul/${app.goal}-commits`;
  expect(bash(app.workspace, log)).toBe("first\ninner\n");
});

test.each([
  ["with commits", INIT],
  ["with none", "git init -qb main && git config user.name A && git config user.email a@b.c"],
])("in a subfolder of a repository %s, each agent's commits reach the check and come as a branch", async (_, init) => {
  const todos = ["a", "b"].map((name) => ({
    text: `touch ${name} && git add ${name} && git commit -qm made-${name}`,
    check: `git log | grep made-${name}`,
  }));
  const app = await setGoal({}, { files: { "part/file": "", other: "" }, script: obeys });
  bash(app.workspace, init);
  const heads = () => bash(app.workspace, "git branch --list main -v; git ls-files");
  const before = heads();
  const { id: goal } = await app.api["goal/create"]({
    objective: "Commit",
    workspace: join(app.workspace, "part"),
    todos,
    parallel: 2,
  });
  await app.api["goal/grant"]({ goal });
  await app.api["goal/start"]({ goal });
  const ended = await app.client.next(
    "goal",
    (event) => event.goal.id === goal && ["finished", "needs_you"].includes(event.goal.state),
  );

  const { gates } = await app.api["goal/status"]({ goal });
  expect([ended.goal.state, gates[0] && (await app.api["gate/detail"]({ gate: gates[0].id }))]).toEqual([
    "finished",
    undefined,
  ]);
  expect([heads(), bash(app.workspace, "ls part")]).toEqual([before, "a\nb\nfile\n"]);
  expect(bash(app.workspace, `git ls-tree -r --name-only ${ended.goal.delivery.branch}`)).toContain("part/a\npart/b\n");
});

test("a goal follows its folder when that is renamed before the delivery, and can be deleted once it is gone", async () => {
  const parent = scratchFolder({ "old/list": LINES });
  const app = await setGoal({ todos: [EDITS], deliver: "review", workspace: join(parent, "old") }, { script: obeys });
  await app.run();
  await app.reopen(async () => void bash(parent, "mv old new"));
  expect((await app.resolve(true)).state).toBe("finished");
  expect(bash(parent, "ls new; rm -r new")).toBe("list\nnew\n");
  await app.api["goal/delete"]({ goal: app.goal });
  expect(await app.api["goal/list"]({})).toEqual([]);
});

test("todos that no check proves hold nothing up, and share one review", async () => {
  const todos = [
    { id: "a", text: "echo 1 > report" },
    { id: "b", text: "echo 2 >> report", depends_on: ["a"] },
  ];
  const script = oneStep((order) => runs(order.includes("Add a third") ? "echo 3 >> report" : todoIn(order)));
  const app = await setGoal({ todos, deliver: "review" }, { script });
  expect((await app.run()).gates).toMatchObject([{ kind: "review", todos: ["a", "b"] }]);
  expect((await app.resolve(false, "Add a third")).gates).toMatchObject([{ todos: ["a", "b", "t3"] }]);
  expect(readdirSync(app.workspace)).toEqual([]);

  const { state, todos: done } = await app.resolve(true);
  expect([state, ...done.map(({ done_by }) => done_by)]).toEqual(["finished", "reviewed", "reviewed", "reviewed"]);
  expect(app.read("report")).toBe("1\n2\n3\n");
});

test("what the last check made is offered, and not written unasked", async () => {
  const app = await setGoal({ check: "cp answer.txt built" }, { script: [solves] });
  await app.run();
  expect([readdirSync(app.workspace), (await app.evidence()).at(-1).summary]).toEqual([
    ["answer.txt"],
    expect.stringContaining("made built"),
  ]);
  await app.api["goal/apply"]({ goal: app.goal });
  expect(app.read("built")).toBe("right\n");
  await app.api["goal/undo"]({ goal: app.goal });
  expect(readdirSync(app.workspace)).toEqual([]);
});

test("what is accepted so far can be applied, and the goal goes on from there", async () => {
  const todos = ["echo 1 > log", "echo 2 >> log"].map((text) => ({ text, check: "test -e log" }));
  const app = await setGoal({ todos, budget: { attempts: 1 } }, { script: obeys });
  const { api, goal } = app;
  await app.run();
  const monitor = { goal, text: "Watch", check: "true", every_minutes: 5 };
  await expect(api["todo/add"](monitor)).rejects.toThrow(`longhaul goal apply ${goal}`);
  await api["goal/apply"]({ goal });
  expect([app.read("log"), (await app.resolve(true)).state, app.read("log")]).toEqual(["1\n", "finished", "1\n2\n"]);

  await api["goal/stop"]({ goal });
  writeFiles(app.workspace, { log: "mine\n" });
  await api["todo/add"]({ goal, text: "echo 3 >> log", check: "grep -q 3 log" });
  await api["goal/budget"]({ goal, attempts: 9 });
  await app.run();
  expect(app.read("log")).toBe("mine\n3\n");
});

test("large files that are no code are sorted, and come back with an undo", async () => {
  const app = await setGoal(
    { todos: [{ text: "mkdir films; mv *.mp4 films", check: "test -e films/a.mp4" }] },
    { script: obeys },
  );
  bash(app.workspace, "head -c 120000000 /dev/zero > a.mp4; echo x > b.mp4");
  expect((await app.run()).state).toBe("finished");
  expect(bash(app.workspace, "ls; wc -c < films/a.mp4").split(/\s+/)).toEqual(["films", "120000000", ""]);
  await app.api["goal/undo"]({ goal: app.goal });
  expect(bash(app.workspace, "ls; wc -c < a.mp4").split(/\s+/)).toEqual(["a.mp4", "b.mp4", "120000000", ""]);
});

test.each([
  [{ isolate: false }, '"isolate": false'],
  [{ todos: [{ text: "Watch", check: "true", every_minutes: 5 }] }, "a monitor"],
])("the grant says why %j works in place, where it cannot promise a review", async (draft, why) => {
  const { api, goal } = await setGoal(draft);
  expect((await api["goal/terms"]({ goal })).in_place.message).toContain(why);
  await expect(api["goal/grant"]({ goal, deliver: "review" })).rejects.toThrow(why);
});

test.each([true, false])(
  "diff and undo cover the work of two agents from the command line (isolate: %s)",
  async (isolate) => {
    const todos = [EDITS, { text: "printf '\\0\\377' > bytes; printf 'caf\\351\\n' > latin", check: "test -e bytes" }];
    const cli = await startCli(obeys, { list: LINES });
    const file = join(scratchFolder(), "goal.json");
    writeFiles(join(file, ".."), {
      "goal.json": JSON.stringify({ objective: "Both", workspace: cli.workspace, agents: ["a", "b"], todos, isolate }),
    });
    const before = picture(cli.workspace);
    const id = (await cli.run(["goal", "create", "--file", file])).stdout.trim();
    const { status, stderr } = await cli.run(["goal", "run", id, "--yes"]);
    expect([status, stderr]).toEqual([0, expect.stringMatching(isolate ? /in lanes.*MCP servers/s : /works in place/)]);

    const copy = scratchFolder({ list: LINES });
    await cli.run(["goal", "diff", id], {
      through: ["bash", "-c", `"$@" | git -C ${JSON.stringify(copy)} apply`, "-"],
    });
    expect(picture(copy)).toEqual(picture(cli.workspace));

    expect(await cli.run(["goal", "undo", id])).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("deleted  bytes"),
    });
    await cli.run(["goal", "undo", id, "--yes"]);
    expect(picture(cli.workspace)).toEqual(before);
    expect((await cli.run(["goal", "status", id])).stdout).toMatch(/^\S+ +undone .*It was undone/s);
  },
);

test("with no sandbox, a check that names the folder's own path makes the goal work in place", async () => {
  const cli = await startCli([solves]);
  const check = `grep -q right ${JSON.stringify(join(cli.workspace, "answer.txt"))}`;
  const ended = await cli.run(["goal", "start", "Answer", "--check", check, "--yes"], {
    env: { LONGHAUL_SANDBOX: "off" },
  });
  expect(ended).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/works in place.*names the folder's own path/),
  });
});

test("goal start needs no file, and refuses a bad number of agents", async () => {
  const cli = await startCli([solves]);
  const start = (...more: string[]) =>
    cli.run(["goal", "start", "Answer", "--check", "grep -q right answer.txt", ...more]);
  expect(await start("--parallel", "0")).toMatchObject({ status: 2, stderr: expect.stringContaining("parallel") });
  expect(await start()).toMatchObject({ status: 3, stderr: expect.stringContaining("--yes") });
  expect(await start("--parallel", "3", "--yes")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^goal-\w+\n$/),
  });
  expect(cli.read("answer.txt")).toBe("right\n");
});

test("a run that ends leaves another terminal's command running, and that goal has its own terminal's model", async () => {
  const signs = scratchFolder();
  const until = (name: string) => `until test -e ${JSON.stringify(join(signs, name))}; do sleep 0.02; done`;
  const cli = await startCli([runs(`${until("begun")}; touch first`), claims]);
  const own = await startModel([
    runs(`touch ${JSON.stringify(join(signs, "begun"))}; ${until("go")}; echo right > answer.txt`),
  ]);
  const start = (check: string, env = {}) =>
    cli.start(["goal", "start", "Work", "--check", check, "--yes"], { env: { LONGHAUL_SANDBOX: "off", ...env } });
  expect((await cli.run(["policy", "allow", signs])).status).toBe(0);

  const first = start("test -e first");
  await cli.model.received(1);
  const second = start("grep -q right answer.txt", { LONGHAUL_BASE_URL: own.url, LONGHAUL_MODEL: "second" });
  first.child.stderr.on(
    "data",
    (chunk) => `${chunk}`.includes("Waiting for a command") && writeFiles(signs, { go: "" }),
  );
  expect([(await first.ended).status, await second.ended]).toMatchObject([
    0,
    { status: 0, stderr: expect.stringContaining("1 of 20 attempts") },
  ]);
  await own.close();
  expect([cli.model.requests.length, own.requests[0].model]).toEqual([2, "second"]);
  expect(own.bodies.join()).not.toContain("user stopped");
  expect(lastOrder(own.requests.at(-1))).toContain("Work");
});
