import { expect, test } from "vitest";
import { oneStep, runs, todoIn } from "../goals/support.ts";
import { BIN, startCli } from "../support/cli.ts";
import { calls } from "../support/model.ts";
import { openTerminal } from "../support/terminal.ts";

test("at a terminal, goal start asks about the project's check, the grant, each proposed check and the plan", async () => {
  const steps = [
    { text: "touch a", check: "test -e a" },
    { text: "touch b", check: "false" },
  ];
  const plan = calls("report", { status: "plan", text: "So.", steps });
  const script = oneStep((order) => (order.includes("no plan yet") ? plan : runs(todoIn(order))));
  const cli = await startCli(script, { "package.json": '{"scripts": {"test": "test -e b"}}' });
  await using terminal = openTerminal([process.execPath, BIN, "goal", "start", "Make b"], {
    cwd: cli.workspace,
    env: cli.environment,
  });
  const answers = [
    [/npm test.*as the check\? \[Y\/n]/s, ""],
    ["Give this grant? [y/N]", "y"],
    ["t2, test -e a ? [Y/n]", ""],
    ["t3, false ? [Y/n]", "n"],
    ["edit it. [y/N]", "y"],
  ];
  for (const [question, answer] of answers) {
    await terminal.shows(question);
    terminal.type(`${answer}\r`);
  }

  expect(await terminal.status).toBe(0);
  const [{ id }] = JSON.parse((await cli.run(["goal", "list", "--json"])).stdout);
  const { check, todos } = JSON.parse((await cli.run(["goal", "status", id, "--json"])).stdout);
  expect([check, ...todos.map((todo) => todo.check)]).toEqual(["npm test", "test -e a", undefined]);
});

test("a signal ends goal start while it asks about the plan, which still waits", async () => {
  const plan = calls("report", { status: "plan", text: "So.", steps: [{ text: "touch a" }, { text: "touch b" }] });
  const cli = await startCli(oneStep(() => plan));
  await using terminal = openTerminal([process.execPath, BIN, "goal", "start", "Make b", "--no-check"], {
    cwd: cli.workspace,
    env: cli.environment,
  });
  await terminal.shows("Give this grant? [y/N]");
  terminal.type("y\r");
  await terminal.shows("edit it. [y/N]");
  terminal.child.kill("SIGTERM");

  expect(await terminal.status).toBe(130);
  const [{ id }] = JSON.parse((await cli.run(["goal", "list", "--json"])).stdout);
  const { gates } = JSON.parse((await cli.run(["goal", "status", id, "--json"])).stdout);
  expect(gates).toMatchObject([{ kind: "plan" }]);
});
