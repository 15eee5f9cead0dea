// The conformance suite, as far as it can hold for an agent that makes its own requests and has its own tools.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { CHECK_SCRIPT, claims, meeting, oneStep, runs, setGoal } from "../goals/support.ts";
import { scriptedAgent } from "../support/acp-agent.ts";
import { API_KEY, startCli } from "../support/cli.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { fails, type Script, says, stalls, thinking } from "../support/model.ts";
import { startSession } from "../support/session.ts";
import { sessionFolders } from "../support/sessions.ts";
import { AGENTS, type AgentName, realAgent } from "./acp-support.ts";
import { processesWith } from "./support.ts";

describe.each(Object.keys(AGENTS) as AgentName[])("%s", (name) => {
  const runtime = `acp:${name}` as const;
  const { shell, write, report } = AGENTS[name];

  async function sessionOn(script: Script, { config = {}, ...setup }: Parameters<typeof startSession>[1] = {}) {
    const agent = await realAgent(name, script);
    const { acpAgents } = agent;
    const managed = { runtime, home: scratchFolder({ "config.json": JSON.stringify({ acpAgents }) }) };
    const app = await startSession([], { ...setup, config: { acpAgents, ...config }, managed });
    return Object.assign(app, { agent, sent: (index: number) => JSON.stringify(agent.requests[index].messages) });
  }

  async function cliOn(script: Script) {
    const [agent, cli] = [await realAgent(name, script), await startCli()];
    writeFiles(cli.home, { "config.json": JSON.stringify({ acpAgents: agent.acpAgents }) });
    return { ...cli, agent };
  }

  async function goalOn(script: Script, draft: object = {}) {
    const agent = await realAgent(name, script);
    const config = { profile: undefined, profiles: {}, acpAgents: agent.acpAgents };
    const todos = [{ text: "Write the answer", check: "sh check.sh" }];
    const app = await setGoal({ runtime, todos, ...draft }, { config, files: { "check.sh": CHECK_SCRIPT } });
    return Object.assign(app, { agent });
  }

  test("three messages and a restart stay one session of its own", async () => {
    const app = await sessionOn([thinking("Hmm.", says("One.")), says("Two."), says("Three.")]);
    await app.turn("msg-first");
    await app.turn("msg-second");
    await app.restart();
    const done = await app.turn("msg-third");

    expect(app.sent(2)).toMatch(/msg-first.*One\..*msg-second.*Two\..*msg-third/);
    expect(app.warnings()).toEqual([expect.stringContaining("not in Longhaul's audit")]);
    expect(app.messages().map(({ content }) => content)).toEqual(
      "msg-first One. msg-second Two. msg-third Three.".split(" "),
    );
    expect(app.events).toContainEqual({ type: "delta", kind: "reasoning", text: "Hmm." });
    expect(done.usage.input).toBeGreaterThan(0);
    app.expectAccounted();
  });

  test("a write waits for the card, a denied one does not run, and a blocked one is never asked", async () => {
    const paths = ["yes.txt", "no.txt", ".agent/x"];
    const app = await sessionOn(
      (_, index) => (paths[index] ? write(join(app.workspace, paths[index])) : says("Done.")),
      { approve: ({ preview }) => (preview.path === "yes.txt" ? { allow: true, once: true } : { allow: false }) },
    );
    expect((await app.turn("write")).reason).toBe("completed");

    expect(app.results().map(({ synthetic }) => synthetic)).toEqual([undefined, "denied", "blocked"]);
    expect(app.approvals.map(({ preview }) => preview.kind)).toEqual(["diff", "diff"]);
    expect(readdirSync(app.workspace)).toEqual(["yes.txt"]);
    app.expectAccounted();
  });

  test("secrets are masked in the ledgers, and what is steered is heard in the same turn", async () => {
    const files = { ".env": "API_SECRET=s3cr3t-value-91\n", "log.txt": "used s3cr3t-value-91\n" };
    const app = await sessionOn(
      (_, index) => (index === 0 ? app.session.send("steered") && shell("cat log.txt") : says("s3cr3t-value-91")),
      { files },
    );
    await app.turn("look");

    expect(app.results()[0].content).toContain("used ");
    expect(readFileSync(app.ledger("messages"), "utf8") + JSON.stringify(app.events)).not.toContain("s3cr3t-value");
    expect(app.sent(2)).toContain("steered");
  });

  test("Stop cuts a reply, and the session goes on", async () => {
    const app = await sessionOn([stalls("Half of it is here\nand the rest is not")]);
    void app.next((event) => event.type === "delta").then(app.session.stop);
    expect((await app.turn("long")).reason).toBe("stopped");
    expect(app.messages().at(-1)).toMatchObject({ unfinished: true });
    expect(processesWith(app.agent.home)).toEqual([]);
    expect((await app.turn("short")).reason).toBe("completed");
  });

  test("the step limit ends the turn, and a 401 says how to log in", async () => {
    const script = ["a", "b", "c"].map((file) => shell(`touch ${file}`));
    let isLoggedOut = false;
    const app = await sessionOn((_, index) => (isLoggedOut ? fails(401) : script[index]), { config: { maxSteps: 2 } });
    expect(await app.turn("go", { allowWrites: true })).toMatchObject({ reason: "max_steps", steps: 2 });
    expect(readdirSync(app.workspace)).toEqual(["a", "b"]);

    isLoggedOut = true;
    expect((await app.turn("more")).failure.message).toMatch(new RegExp(`not logged in.*go on: ${name}`, "s"));
  });

  test("from the command line: commands do not see our key, and the turn is undone", async () => {
    const cli = await cliOn([shell("env > env.txt")]);
    expect((await cli.run(["run", "--runtime", runtime, "--yes", "go"])).status).toBe(0);
    expect(cli.read("env.txt")).toContain("PATH=");
    expect(cli.read("env.txt")).not.toContain(API_KEY);
    expect(cli.model.requests).toEqual([]);

    const audit = await cli.run(["audit", "verify"]);
    expect(audit).toMatchObject({ status: 0, stderr: expect.stringContaining("not in the audit") });
    expect((await cli.run(["undo", "--yes"])).status).toBe(0);
    expect(existsSync(join(cli.workspace, "env.txt"))).toBe(false);
  });

  test.each(["SIGINT", "SIGKILL"] as const)(
    "a second executor is refused, no child outlives %s, and the same session resumes",
    async (signal) => {
      const cli = await cliOn([shell("touch began; tail -f began")]);
      const first = cli.start(["run", "--runtime", runtime, "--yes", "msg-go"]);
      await expect.poll(() => existsSync(join(cli.workspace, "began")), { timeout: 60_000 }).toBe(true);
      expect((await cli.run(["run", "--continue", "too"])).stderr).toContain("in use by another process");
      expect(processesWith(cli.agent.home).length).toBeGreaterThan(1);

      first.child.kill(signal);
      await first.ended;
      await expect.poll(() => processesWith(cli.agent.home), { timeout: 20_000 }).toEqual([]);
      expect((await cli.run(["run", "--continue", "msg-again"])).status).toBe(0);
      expect(JSON.stringify(cli.agent.requests.at(-1))).toMatch(/msg-go.*msg-again/);
      expect(readFileSync(cli.sessionFile("messages.jsonl"), "utf8")).toContain("may have had effects");
    },
  );

  test("in a goal: its question is a gate, a false claim fails, and a push waits for the person", async () => {
    const question = report({ status: "question", text: "Which answer?" });
    const [wrong, right] = ["wrong", "right"].map((word) => shell(`echo ${word} > answer.txt`));
    const app = await goalOn([question, claims, wrong, claims, right, shell("git push"), claims]);
    expect(await app.run()).toMatchObject({ state: "needs_you", gates: [{ text: "Which answer?" }] });
    const [ledger] = sessionFolders(app).map((folder) => readFileSync(join(folder, "trace.jsonl"), "utf8"));
    expect(ledger.match(/"event":"tool_call".*?"name":"[^"]*"/g)).toEqual([expect.stringMatching(/"report"$/)]);

    await app.reopen();
    expect(await app.resolve(true, "The right one.")).toMatchObject({ gates: [{ kind: "approval" }] });
    expect(JSON.stringify(app.agent.requests[4])).toMatch(/Noted\. End your turn.*the answer is wrong/);
    expect((await app.resolve(false)).state).toBe("finished");
    expect(app.read("answer.txt")).toBe("right\n");
  });

  test("a goal that is killed in mid-call goes on in the same lane, and leaves the folder alone until its end", async () => {
    const steps = [shell("echo kept > a.txt; tail -f a.txt")];
    const cli = await cliOn(() => steps.shift() ?? claims);
    const todos = [{ text: "Copy", check: "test -e b.txt" }];
    writeFiles(cli.home, {
      "goal.json": JSON.stringify({ objective: "Go", workspace: cli.workspace, runtime, todos }),
    });
    const id = (await cli.run(["goal", "create", "--file", join(cli.home, "goal.json")])).stdout.trim();
    const first = cli.start(["goal", "run", id, "--yes"]);
    const tails = () => processesWith(cli.agent.home).filter(({ row }) => /^\s*\d+ tail /.test(row));
    await expect.poll(tails, { timeout: 60_000 }).toHaveLength(1);
    first.child.kill("SIGKILL");
    await expect.poll(() => processesWith(cli.agent.home), { timeout: 20_000 }).toEqual([]);
    expect(readdirSync(cli.workspace)).toEqual([]);

    // Not before, since an agent may get one more request out as it is ended.
    steps.push(shell("cp a.txt b.txt"));
    expect((await cli.run(["goal", "run", id])).status).toBe(0);
    expect(cli.read("b.txt")).toBe("kept\n");
  });

  test("the token budget ends the work", async () => {
    const app = await goalOn([], { budget: { tokens: 1000 } });
    expect(await app.run()).toMatchObject({ state: "needs_you", attempts: 1, slots_spent: 0 });
  });
});

test("a built-in agent and opencode work side by side, each in its own lane, and the folder gets both todos", async () => {
  const meet = meeting(2);
  const agent = await realAgent("opencode", (_, index) =>
    index === 0 ? meet().then(() => AGENTS.opencode.shell("ls > theirs")) : claims,
  );
  const todos = [
    { text: "List the files", check: "test -e ours", agent: "main" },
    { text: "List them too", check: "test -e theirs", agent: "guest" },
  ];
  const app = await setGoal(
    { agents: ["main", { id: "guest", runtime: "acp:opencode" }], todos },
    { script: oneStep(() => meet().then(() => runs("ls > ours"))), config: { acpAgents: agent.acpAgents } },
  );
  const agents = [{ runtime: "builtin" }, { runtime: "acp:opencode" }];
  expect(await app.run()).toMatchObject({ state: "finished", attempts: 2, agents });
  expect(["ours", "theirs"].map(app.read)).toEqual(["ours\n", "theirs\n"]);
});

test("an agent that goes silent is ended, but not while it waits for the person", async () => {
  const silenceMs = 3000;
  const { entry, state } = scriptedAgent([[{ run: "touch a", asks: true }, { hang: true }]]);
  const acpAgents = { mine: { ...entry, silenceMs } };
  const app = await startSession([], {
    config: { acpAgents },
    managed: { runtime: "acp:mine", home: scratchFolder({ "config.json": JSON.stringify({ acpAgents }) }) },
    approve: () => sleep(silenceMs + 500, { allow: true }),
  });
  expect((await app.turn("go")).failure.message).toMatch(/silent for 3 seconds.*silenceMs/);
  expect(app.read("a")).toBe("");
  expect(processesWith(state)).toEqual([]);
});
