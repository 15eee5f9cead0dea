import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { writeFiles } from "../support/folder.ts";

test("policy check judges by the configured shell, as the gate would", async () => {
  const cli = await startCli();
  writeFiles(cli.home, { "config.json": '{"shell": "powershell"}' });
  const classOf = async (...args) => JSON.parse((await cli.run(["policy", "check", ...args])).stdout).class;

  expect(await classOf("Get-Content notes.txt")).toBe("read");
  expect(await classOf("--shell", "bash", "Get-Content notes.txt")).toBe("write");
});

test("--version after a command belongs to its text", async () => {
  const cli = await startCli();

  const check = await cli.run(["policy", "check", "--shell", "bash", "node", "--version"]);
  expect(JSON.parse(check.stdout).class).toBe("read");
  const run = await cli.run(["run", "explain", "node", "--version"]);
  expect([run.status, run.stderr]).toEqual([2, expect.stringContaining("Put -- before")]);
  expect((await cli.run(["--version"])).stdout).toMatch(/^\d+\.\d+\.\d+/);
});
