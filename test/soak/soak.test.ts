import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { runningEndpoint } from "../../src/server/endpoint.ts";
import { lastOrder, runs } from "../goals/support.ts";
import { eventually, pair, TEAM } from "../lark/support.ts";
import { BIN } from "../support/cli.ts";
import { connectClient, environmentFor, setScene, startServe } from "../support/engine.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { startLark } from "../support/lark.ts";
import { calls, cuts, fails, type ModelRequest, raw, says } from "../support/model.ts";
import { isSubagent } from "../support/subagents.ts";

const LIVES = 3;
const WARMING_ROUNDS = 3;
const ROUNDS = 6;
/** Compiled code and the server's last 1,000 answers still grow after the warm-up, by about 2 MB. */
const SLACK = { megabytes: 5, files: 6, handles: 6 };

const FAULTS = [fails(500), cuts("Half a"), fails(429), raw("data: {broken\n\n")];
const CHORES = {
  read: () => calls("read_file", { path: "long.txt" }),
  search: () => calls("search", { pattern: "line 7" }),
  write: (name) => calls("write_file", { path: `${name}.txt`, content: name }),
  shell: (name) => runs(`echo ${name} > ${name}.txt`),
  delegate: () => calls("subagent", { type: "explore", delivery: "joined", task: "Look" }),
};

function reply(request: ModelRequest, index: number) {
  if (index % 11 === 10) return FAULTS[index % FAULTS.length];
  if (isSubagent(request) || request.messages.at(-1)?.role === "tool") return says("Done.");
  const [, chore, name] = /(?:^|now: )Please (\w+) (\w+)/.exec(lastOrder(request)) ?? [];
  return CHORES[chore]?.(name) ?? says("Heard.");
}

function expectNear(held, before) {
  for (const [what, slack] of Object.entries(SLACK)) expect(held[what], what).toBeLessThan(before[what] + slack);
  return held;
}

/** A real `longhaul serve`, with a person who allows everything. */
async function startLife(home: string) {
  const probe = join(scratchFolder(), "held.json");
  vi.stubEnv("PROBE", probe);
  vi.stubEnv("NODE_OPTIONS", `--expose-gc --require "${resolve("test/soak/probe.cjs")}"`);
  const serve = await startServe(home).finally(vi.unstubAllEnvs);
  const client = connectClient(serve.address);
  const { pid } = await runningEndpoint(home);
  void (async () => {
    for (;;) {
      const { need } = await client.next("need", ({ need }) => need.kind === "approval");
      client.api["need/approve"]({ need: need.id, allow: true }).catch(() => "The engine was killed.");
    }
  })();

  async function measure() {
    rmSync(probe, { force: true });
    process.kill(pid, "SIGUSR2");
    return vi.waitFor(() => JSON.parse(readFileSync(probe, "utf8")), 30_000);
  }

  /** What it holds at rest. A finished goal takes a moment to end its shell. */
  async function held() {
    return vi.waitUntil(() => measure().then(({ children, ...rest }) => children === 0 && rest), 60_000);
  }

  async function finish(goal: string, ...names: string[]) {
    for (const name of names)
      await client.api["todo/add"]({ goal, text: `Please shell ${name}`, check: `test -e ${name}.txt` });
    await client.api["goal/start"]({ goal }).catch((error) => expect(error.code).toBe("session_busy"));
    while ((await client.api["goal/status"]({ goal })).state !== "finished")
      await client.next("goal", (event) => event.goal.id === goal);
  }

  /** Warms it up, and then sees that more rounds make it hold no more. */
  async function wear(round: () => Promise<unknown>, warming: number, rounds: number) {
    for (let n = 0; n < warming; n++) await round();
    const warm = await held();
    for (let n = 0; n < rounds; n++) await round();
    // Idle sockets close in time, and a leak does not.
    const worn = await vi.waitFor(async () => expectNear(await held(), warm), 30_000);
    console.log(`${JSON.stringify(warm)} became ${JSON.stringify(worn)}`);
  }
  return { ...client, ...serve, finish, wear };
}

function verifyLedgers(home: string, sessions: { workspace: string; name: string }[]) {
  for (const { workspace: cwd, name } of sessions)
    execFileSync(process.execPath, [BIN, "audit", "verify", "--session", name], { cwd, env: environmentFor(home) });
}

test("five sessions, two goals and Lark outlast faults and kills, and leak nothing", async () => {
  const lark = await startLark();
  onTestFinished(lark.close);
  const files = { "long.txt": Array.from({ length: 2000 }, (_, n) => `line ${n}\n`).join("") };
  const { home, workspace, model } = await setScene({ script: reply, files });
  let life = await startLife(home);

  const chats = [];
  for (const chore of Object.keys(CHORES)) chats.push({ chore, ...(await life.api["session/create"]({ workspace })) });
  const goals: string[] = [];
  for (const folder of [scratchFolder(), scratchFolder()]) {
    const draft = {
      objective: "Endure",
      workspace: folder,
      todos: [{ text: "Please shell begun", check: "test -e begun.txt" }],
    };
    const { id: goal } = await life.api["goal/create"]({ ...draft, budget: { attempts: 9999 } });
    await life.api["goal/grant"]({ goal });
    await life.api["goal/session"]({ goal });
    goals.push(goal);
  }
  await pair(lark, life);
  const { id: connection } = await life.api["connector/attach"]({ goal: goals[0], source: TEAM, progress: false });
  let rounds = 0;

  async function answered(count: number) {
    const receipts = await life.api["connector/receipts"]({ connection, limit: 10_000 });
    return receipts.filter(({ stage }) => stage === "acked").length === count;
  }

  function round() {
    const name = `r${++rounds}`;
    return Promise.all([
      ...chats.map(({ id, chore }) => life.turn(id, `Please ${chore} ${chore}${name}`)),
      ...goals.map((goal) => life.finish(goal, name)),
      lark.say(`Hello ${name}`).then(() => eventually(life, () => answered(rounds))),
    ]);
  }

  for (let lives = 1; ; lives++) {
    await eventually(life, async () => (await life.api["connector/list"]({}))[0].state === "listening");
    await life.wear(round, WARMING_ROUNDS, ROUNDS);
    if (lives === LIVES) break;

    const struck = model.received(model.requests.length + 4 * lives);
    round().catch(() => "The engine was killed.");
    await struck;
    await life.stop("SIGKILL");
    life.close();
    life = await startLife(home);
  }

  const sessions = await life.api["session/list"]({});
  for (const goal of goals) expect((await life.api["goal/status"]({ goal })).state).toBe("finished");
  expect(await life.stop()).toBe(0);
  expect([sessions.length, model.refusals]).toEqual([7, []]);
  // After a kill, one turn may take two messages, which then share its reply.
  const shared = rounds - lark.posts().slice(1).length;
  expect(shared).toBeGreaterThanOrEqual(0);
  expect(shared).toBeLessThan(LIVES);
  expect(readFileSync(join(workspace, `writer${rounds}.txt`), "utf8")).toBe(`writer${rounds}`);
  verifyLedgers(home, sessions);
  console.log(`${rounds} rounds, ${model.requests.length} requests, ${sessions.length} sessions verified.`);
});

const WIRES = ["chat", "anthropic", "responses"];
const AGENTS = ["a", "b", "c"];

test("a goal of three agents on each wire outlasts faults and a kill, and leaks nothing", async () => {
  // The first requests get no answer until every agent has sent one, which only agents that work at once can.
  const { home, model } = await setScene({
    script: (request, index) => model.received(WIRES.length * AGENTS.length).then(() => reply(request, index)),
  });
  const profiles = Object.fromEntries(WIRES.map((api) => [api, { baseUrl: model.url, model: api, api }]));
  writeFiles(home, { "config.json": JSON.stringify({ profile: "chat", profiles }) });
  let life = await startLife(home);

  const goals = [];
  for (const profile of WIRES) {
    const workspace = scratchFolder();
    const draft = { objective: "Endure", workspace, agents: AGENTS, budget: { attempts: 9999 } };
    const { id: goal } = await life.api["goal/create"](draft);
    for (const agent of AGENTS) await life.api["goal/rebind"]({ goal, agent, profile });
    await life.api["goal/grant"]({ goal });
    goals.push({ goal, workspace });
  }
  const names: string[] = [];

  function round() {
    const added = AGENTS.map((_, n) => `n${names.length + n}`);
    names.push(...added);
    return Promise.all(goals.map(({ goal }) => life.finish(goal, ...added)));
  }

  await life.wear(round, 3, 2);
  // By then every goal has its todos, and some are landing while others wait for the model.
  const struck = model.received(model.requests.length + 16);
  round().catch(() => "The engine was killed.");
  await struck;
  await life.stop("SIGKILL");
  life.close();
  life = await startLife(home);
  await round();

  for (const { goal, workspace } of goals) {
    const { todos } = await life.api["goal/status"]({ goal });
    expect(todos.map(({ done_by }) => done_by)).toEqual(names.map(() => "verified"));
    const files = readdirSync(workspace).map((file) => `${file} ${readFileSync(join(workspace, file), "utf8")}`);
    expect(files.sort()).toEqual(names.map((name) => `${name}.txt ${name}\n`).sort());
  }
  const sessions = await life.api["session/list"]({});
  expect([await life.stop(), sessions.length, model.refusals]).toEqual([0, 9, []]);
  const wireOf = (sent) => (sent.input ? "responses" : sent.system ? "anthropic" : "chat");
  const sent = model.bodies.map((body) => JSON.parse(body)).map((body) => `${body.model} on ${wireOf(body)}`);
  expect(new Set(sent)).toEqual(new Set(WIRES.map((wire) => `${wire} on ${wire}`)));
  verifyLedgers(home, sessions);
});
