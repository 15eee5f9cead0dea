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
