import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BIN, startCli } from "../support/cli.ts";
import { calls, fails, says } from "../support/model.ts";
import { endWithTest } from "../support/process.ts";

/** `longhaul run` on a real pseudo-terminal, which `script` provides. */
function runInTerminal(cli, before = "") {
  const line = `${before}"${process.execPath}" "${BIN}" run go`;
  const command = process.platform === "linux" ? ["-qec", line, "/dev/null"] : ["-q", "/dev/null", "sh", "-c", line];
  const child = spawn("script", command, { cwd: cli.workspace, env: { ...cli.environment, NO_COLOR: "1" } });
  endWithTest(child);
  let screen = "";
  child.stdout.setEncoding("utf8").on("data", (text) => (screen += text));
  return {
    type: (line: string) => child.stdin.write(`${line}\r`),
    status: once(child, "close").then(([status]) => status),
    async shows(text: string) {
      while (!screen.includes(text)) await once(child.stdout, "data");
      return screen;
    },
  };
}

test("an approval shows the whole command, and what was typed before it does not answer it", async () => {
  const cli = await startCli(async (_, index) => {
    if (index > 0) return says("Understood.");
    terminal.type("y");
    await terminal.shows("y");
    return calls("shell", { command: "echo one\necho two > made.txt" });
  });
  const terminal = runInTerminal(cli);

  expect(await terminal.shows("[s] Stop")).toMatch(/echo one\r\necho two > made.txt/);
  terminal.type("n not that file");

  expect(await terminal.status).toBe(3);
  expect(existsSync(join(cli.workspace, "made.txt"))).toBe(false);
  expect(cli.model.requests[1].messages.at(-1).content).toContain("not that file");
});

test("a yes to a diff writes the file, and a question takes a number", async () => {
  const cli = await startCli([
    calls("write_file", { path: "a.txt", content: "hello\n" }),
    calls("ask_user", { question: "Which?", options: ["red", "blue"] }),
  ]);
  const terminal = runInTerminal(cli);

  expect(await terminal.shows("[s] Stop")).toContain("+hello");
  terminal.type("y");
  await terminal.shows("your own answer");
  terminal.type("2");

  expect(await terminal.status).toBe(0);
  expect(cli.read("a.txt")).toBe("hello\n");
  expect(cli.model.requests[2].messages.at(-1).content).toBe("blue");
});

test("a refused model is replaced by name, and the turn goes on", async () => {
  const cli = await startCli([fails(404, { code: "model_not_found", message: "No such model." }), says("Hello.")]);
  const terminal = runInTerminal(cli);

  await terminal.shows("Go on with another model?");
  terminal.type("other");

  expect(await terminal.status).toBe(0);
  expect(cli.model.requests.map(({ model }) => model)).toEqual(["m", "other"]);
});

test("with text piped in, an approval is still asked on the terminal", async () => {
  const cli = await startCli([calls("write_file", { path: "a.txt", content: "hello\n" })]);
  const terminal = runInTerminal(cli, "echo piped words | ");

  await terminal.shows("[s] Stop");
  terminal.type("y");

  expect(await terminal.status).toBe(0);
  expect(cli.read("a.txt")).toBe("hello\n");
  expect(cli.model.requests[0].messages.at(-1).content).toContain("piped words");
});
