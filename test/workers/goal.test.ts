import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECK_SCRIPT, setGoal } from "../goals/support.ts";
import { scriptedAgent } from "../support/acp-agent.ts";
import { startCli } from "../support/cli.ts";

const solves = { run: "echo right > answer.txt" };

/** No model is set up. */
async function goalOn(script: object[][], draft = {}, env = {}) {
  const agent = scriptedAgent(script, env);
  const acpAgents = { mine: agent.entry, other: scriptedAgent([[solves]]).entry };
  const todos = [{ text: "Write the answer", check: "sh check.sh" }];
  const scene = { files: { "check.sh": CHECK_SCRIPT }, config: { profile: undefined, profiles: {}, acpAgents } };
  return Object.assign(await setGoal({ runtime: "acp:mine", todos, ...draft }, scene), { agent });
}

test("it asks through report, a false claim fails the check, and what passes lands and can be undone", async () => {
  const question = { tool: "report", input: { status: "question", text: "Which answer?" } };
  const app = await goalOn([[question], [{ run: "echo wrong > answer.txt" }], [solves]]);
  const { goal, api } = app;
  expect((await api["goal/terms"]({ goal })).unaudited[0].message).toContain("not in Longhaul's audit");
  expect(await app.run()).toMatchObject({ state: "needs_you", gates: [{ text: "Which answer?" }] });

  expect(await app.resolve(true, "The right one.")).toMatchObject({
    state: "finished",
    attempts: 3,
    used: { tokens: 360 },
  });
  expect(app.agent.prompts().slice(1)).toEqual(
    ["The right one.", "the answer is wrong"].map((text) => expect.stringContaining(text)),
  );
  expect(app.read("answer.txt")).toBe("right\n");
  await api["goal/undo"]({ goal });
  expect(existsSync(join(app.workspace, "answer.txt"))).toBe(false);
});

test("one that is logged out waits for the person, who can move the agent to another", async () => {
  const app = await goalOn([], {}, { AGENT_FAULT: "logged_out" });
  const { state, gates } = await app.run();
  expect(state).toBe("needs_you");
  expect(await app.api["gate/detail"]({ gate: gates[0].id })).toContain("Log in with its own command");

  await app.api["goal/rebind"]({ goal: app.goal, runtime: "acp:other" });
  expect(await app.run()).toMatchObject({ state: "finished", agents: [{ runtime: "acp:other" }] });
  expect(app.model.requests).toEqual([]);
});

test("goal start names a runtime that is not there before it makes a goal", async () => {
  const cli = await startCli([], { "a.txt": "" });
  const result = await cli.run(["goal", "start", "Go", "--check", "false", "--runtime", "acp:nope", "--yes"]);
  expect(result).toEqual({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/^longhaul: No ACP agent named nope/),
  });
  expect((await cli.run(["goal", "list", "--json"])).stdout.trim()).toBe("[]");
});
