import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { installedCommand } from "../../bench/support/install.ts";
import { BIN, startCli } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls, says } from "../support/model.ts";

test("acpx completes a task, and resumes it in a new process", async () => {
  const [node, script] = installedCommand("acpx", "0.19.1", "acpx");
  const cli = await startCli([
    calls("write_file", { path: "a.txt", content: "one\n" }),
    says("Written."),
    calls("shell", { command: "echo two >> a.txt" }),
    says("Extended."),
  ]);
  const env = { ...cli.environment, HOME: scratchFolder(), NO_UPDATE_NOTIFIER: "1", DO_NOT_TRACK: "1" };
  async function acpx(...args) {
    const options = ["--agent", `"${node}" "${BIN}" acp`, "--approve-all", "--ttl", "1"];
    const running = promisify(execFile)(node, [script, ...options, ...args], { cwd: cli.workspace, env });
    running.child.stdin.end();
    return (await running).stdout;
  }

  await acpx("sessions", "new");
  expect(await acpx("prompt", "Write a.txt")).toContain("Written.");
  const [{ id }] = JSON.parse((await cli.run(["sessions", "--json"])).stdout);
  await acpx("sessions", "close");

  await acpx("sessions", "new", "--resume-session", id);
  expect(await acpx("prompt", "Extend it")).toContain("Extended.");
  await acpx("sessions", "close");

  expect(cli.read("a.txt")).toBe("one\ntwo\n");
  expect(cli.model.bodies.at(-1)).toContain("Write a.txt");
  expect((await cli.run(["audit", "verify", "--session", id])).stdout).toContain("4 requests rebuilt");
});
