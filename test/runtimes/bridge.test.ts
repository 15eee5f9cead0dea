import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { CHECK_SCRIPT } from "../goals/support.ts";
import { startCli } from "../support/cli.ts";
import { connectClient, startServe } from "../support/engine.ts";
import { writeFiles } from "../support/folder.ts";

/** A goal and a worker, made from the command line, and a host that has only the printed settings and prompt. */
async function setHost() {
  const cli = await startCli([], { "check.sh": CHECK_SCRIPT });
  const draft = {
    objective: "Find the answer",
    workspace: cli.workspace,
    check: "sh check.sh",
    todos: [{ text: "Write it" }],
  };
  writeFiles(cli.home, { "goal.json": JSON.stringify(draft) });
  const json = async (...args: string[]) => JSON.parse((await cli.run([...args, "--json"])).stdout);
  const { id: goal } = await json("goal", "create", "--file", join(cli.home, "goal.json"));
  await json("attach", "worker", goal, "editor", "s-1");
  const { prompt, setup } = await json("attach", "prompt", goal);

  const host = new Client({ name: "host", version: "1" });
  await host.connect(new StdioClientTransport(JSON.parse(setup).mcpServers.longhaul));
  onTestFinished(() => host.close());
  const identity = JSON.parse(/\{.*\}/.exec(prompt)[0]);
  async function call(name: string, args = {}) {
    const request = { name, arguments: { ...identity, ...args } };
    return (await host.callTool(request, undefined, { timeout: 1_900_000 })).content[0].text;
  }
  return { cli, goal, host, call, json, identity };
}

test("a host on longhaul mcp answers messages and finishes the goal, across a crash of Longhaul", async () => {
  const { cli, goal, host, call } = await setHost();
  const names = (await host.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual([
    "goal_status",
    "next_todo",
    "submit_work",
    "report",
    "list_capabilities",
    "use_capability",
    "answer_lark",
    "bind",
    "claim",
    "complete",
  ]);
  expect(await call("next_todo")).toContain("The goal is not running");
  expect(await call("claim", { claim_id: "a" })).toContain("Longhaul is not running");
  const serve = await startServe(cli.home);
  const client = connectClient(serve.address);

  await call("bind", { surface: "editor", endpoint: "e" });
  const sending = cli.run(["attach", "send", goal, "How is it going?"]);
  const { turn_id, text } = JSON.parse(await call("claim", { claim_id: "a", wait_seconds: 1800 }));
  await call("complete", { turn_id, claim_id: "a", completion_id: "c", response: `You asked: ${text}` });
  expect(await sending).toMatchObject({ status: 0, stdout: "You asked: How is it going?\n" });

  await client.api["goal/grant"]({ goal });
  await client.api["goal/start"]({ goal });
  const [, attempt] = /attempt: (\w+)/.exec(await call("next_todo"));
  await serve.stop("SIGKILL");
  writeFiles(cli.workspace, { "answer.txt": "right" });
  const { api } = connectClient((await startServe(cli.home)).address);

  expect(await call("submit_work", { attempt, summary: "Written." })).toMatch(/^verified/);
  expect(await call("goal_status")).toContain("Done: 1 of 1");
  expect(await api["goal/status"]({ goal })).toMatchObject({ attempts: 1, slots_spent: 1 });
  expect(cli.model.requests).toEqual([]);
});

test("goal run stays to serve an attached agent, and ends when the goal does", async () => {
  const { cli, goal, call } = await setHost();
  const running = cli.run(["goal", "run", goal, "--yes"]);

  while (!existsSync(join(cli.home, "engine", "endpoint.json"))) await sleep(20);
  let order = "";
  while (!order.startsWith("attempt")) order = await call("next_todo");
  writeFiles(cli.workspace, { "answer.txt": "right" });

  expect(await call("submit_work", { attempt: /attempt: (\w+)/.exec(order)[1], summary: "Written." })).toMatch(
    /^verified/,
  );
  expect(await running).toMatchObject({ status: 0 });
  expect((await cli.run(["attach", "detach", goal])).stdout).toBe("Detached.\n");
});

test("a lost message is listed, requeued and dead-lettered from the command line", async () => {
  const { cli, goal, json, identity } = await setHost();
  const { api } = connectClient((await startServe(cli.home)).address);
  const sending = cli.run(["attach", "send", goal, "Are you\nthere?"]);
  await api["bridge/bind"]({ ...identity, surface: "editor", endpoint: "e" });
  const claim = { ...identity, claim_id: "a", wait_seconds: 1800, lease_seconds: 0.01 };
  const { turn_id: id } = await api["bridge/claim"](claim);
  expect(await sending).toMatchObject({ status: 1, stdout: "No reply: lost.\n" });

  expect((await cli.run(["attach", "messages", goal])).stdout).toBe(
    `Stale: The worker did not complete its claim in time.\n${id}  lost  web  Are you there?\n`,
  );
  expect((await cli.run(["goal", "status", goal])).stdout).toContain("The host of main is lost.");
  await json("attach", "requeue", goal, id);
  expect((await json("attach", "messages", goal)).messages).toMatchObject([{ id, state: "queued" }]);
  await json("attach", "dead-letter", goal, id);
  expect((await json("attach", "messages", goal)).messages).toEqual([]);
});

test("attach send still prints the reply if the Longhaul that took its message ends", async () => {
  const { cli, goal, call, identity } = await setHost();
  const serve = await startServe(cli.home);
  const { api } = connectClient(serve.address);
  await api["bridge/bind"]({ ...identity, surface: "editor", endpoint: "e" });
  const sending = cli.run(["attach", "send", goal, "Still there?"]);
  const { turn_id } = await api["bridge/claim"]({ ...identity, claim_id: "a", wait_seconds: 1800 });

  await serve.stop("SIGKILL");
  await call("complete", { turn_id, claim_id: "a", completion_id: "c", response: "Yes." });

  expect(await sending).toMatchObject({ status: 0, stdout: "Yes.\n" });
});
