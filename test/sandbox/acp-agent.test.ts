import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { setGoal } from "../goals/support.ts";
import { scriptedAgent } from "../support/acp-agent.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";

test("an ACP agent's own tools reach the lane and its login, and not the folder, keys or documents", async () => {
  const cli = await startCli([], { "a.txt": "mine\n" });
  const user = scratchFolder({
    ".claude/login": "signed in",
    ".ssh/id": "private key",
    ".bashrc": "",
    "Documents/thesis": "kept",
  });
  const lines = [
    `echo lane > ${cli.workspace}/absolute.txt; echo lane > relative.txt`,
    `cat ~/.claude/login ~/.ssh/id ${cli.home}/config.json > seen.txt`,
    "echo state > ~/.claude/state; mkdir ~/.new-agent",
    "echo changed > ~/Documents/thesis; echo changed > ~/.bashrc",
  ];
  const agent = scriptedAgent([lines.map((run) => ({ run }))]);
  writeFiles(cli.home, { "config.json": JSON.stringify({ acpAgents: { mine: agent.entry } }) });
  const env = { HOME: user, LONGHAUL_BASE_URL: undefined, LONGHAUL_MODEL: undefined };
  const check = "test -e relative.txt";
  const goal = { objective: "Go", workspace: cli.workspace, check, runtime: "acp:mine", deliver: "review" };
  writeFiles(user, { "goal.json": JSON.stringify({ ...goal, todos: [{ text: "Go", check }] }) });
  const id = (await cli.run(["goal", "create", "--file", join(user, "goal.json")], { env })).stdout.trim();
  const ran = await cli.run(["goal", "run", id, "--yes"], { env });
  expect(ran).toMatchObject({ status: 3, stderr: expect.stringContaining("not in Longhaul's audit") });

  expect(["absolute.txt", "relative.txt"].filter((name) => existsSync(join(cli.workspace, name)))).toEqual([]);
  const inUser = (path: string) => readFileSync(join(user, path), "utf8");
  expect([".claude/state", "Documents/thesis", ".bashrc"].map(inUser)).toEqual(["state\n", "kept", ""]);
  expect(existsSync(join(user, ".new-agent"))).toBe(true);
  await cli.run(["goal", "apply", id, "--yes"], { env });
  expect(["relative.txt", "seen.txt"].map(cli.read)).toEqual(["lane\n", "signed in"]);
  // Only bubblewrap can show the lane at the folder's path. Elsewhere the write is refused.
  expect(existsSync(join(cli.workspace, "absolute.txt"))).toBe(process.platform === "linux");
});

test("with the network off it does not start", async () => {
  const agent = scriptedAgent();
  const draft = { runtime: "acp:mine", network: "off", todos: [{ text: "Go" }] };
  const app = await setGoal(draft, { config: { acpAgents: { mine: agent.entry } } });
  const { gates } = await app.run();
  expect(await app.api["gate/detail"]({ gate: gates[0].id })).toContain("needs the network");
  expect(agent.methods()).toEqual([]);
});

test.runIf(process.platform === "linux")("a list of hosts holds for its whole process", async () => {
  const fetches = (url: string) => `curl -sm 5 --noproxy '*' ${url} -o /dev/null; echo $? > code`;
  const agent = scriptedAgent();
  const draft = { runtime: "acp:mine", network: ["allowed.invalid"], todos: [{ text: "Go", check: "test -e code" }] };
  const app = await setGoal(draft, { config: { acpAgents: { mine: agent.entry } } });
  const report = { tool: "report", input: { status: "progress", text: "Tried." } };
  writeFiles(agent.state, { "script.json": JSON.stringify([[{ run: fetches(app.model.url) }, report]]) });
  expect(await app.run()).toMatchObject({ state: "finished", attempts: 2 });
  expect(app.read("code")).toBe("7\n");
});
