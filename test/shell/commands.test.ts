import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { afterEach, describe, expect, test, vi } from "vitest";
import { mostSevere } from "../../src/policy/effects.ts";
import { alwaysAsks } from "../../src/protocol/policy.ts";
import { checkShell, describeShell } from "../../src/session/shell/shell.ts";
import { checkSandbox } from "../../src/system/sandbox-support.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { CHINESE, openShell } from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

describe.each(["on", "off"])("with LONGHAUL_SANDBOX=%s", (setting) => {
  function open(options = {}) {
    vi.stubEnv("LONGHAUL_SANDBOX", setting);
    return openShell(options);
  }

  test("output and errors come in order, and a failure says its code", async () => {
    const { run } = open();
    expect(await run("echo a; echo b >&2; echo c > /dev/stderr; printf d")).toEqual({
      text: "a\nb\nc\nd",
      failed: false,
      detail: { kind: "command", exit_code: 0 },
    });
    expect(await run("printf no; exit 3")).toMatchObject({ text: "no\n[Exit code 3.]", failed: true });
  });

  test("each command starts in the workspace with fresh state", async () => {
    const { run, workspace } = open();
    await run("cd /; export A=1; f() { :; }; set -eu; umask 777; trap 'echo bye' EXIT");
    const { text } = await run('pwd; echo "[$A$1$REPLY$code]"; declare -F; touch x; ls -l x | cut -c1-3');
    expect(text).toBe(`${workspace}\n[]\n-rw\n`);
  });

  test("no way of ending a shell harms the next command", async () => {
    const { run } = open();
    const endings = [
      ["exec sh -c 'exit 7'", 7],
      ["kill $$; echo survived", 143],
      ["kill -9 $$", 137],
      ["kill 0; echo survived", 143],
      ["kill -INT 0; echo survived", 130],
      ["if then", 2],
      ["echo 'unclosed", 2],
      ["exec >&- 2>&-; exit 4", 4],
      ["true & wait", 0],
      ["no-such-program", 127],
    ];
    for (const [command, code] of endings) {
      const { text, detail } = await run(command);
      expect([command, detail.exit_code]).toEqual([command, code]);
      expect(text).not.toContain("survived");
      expect((await run("echo next")).text).toBe("next\n");
    }
  });

  test("an error names the line of the command", async () => {
    expect((await open().run("true\nno-such-program")).text).toMatch(/line 2: no-such-program/);
  });

  test("parallel calls keep their outputs apart", async () => {
    const { run } = open();
    const results = await Promise.all([1, 2, 3].map((n) => run(`echo ${n}; sleep 0.02; echo ${n}`)));
    expect(results.map(({ text }) => text)).toEqual(["1\n1\n", "2\n2\n", "3\n3\n"]);
  });

  test("hung-command: what waits for input returns with a hint", async () => {
    const { run } = open();
    await run("git init -q; touch a; git add a");
    const commit = "git -c user.name=A -c user.email=a@example.com commit";
    for (const command of ["cat", "echo Name:; read name", "head -1 /dev/tty", commit]) {
      expect((await run(command)).text).toContain("No input is available");
    }
    expect((await run("mkdir -p out && touch out/a")).text).toBe("[No output. Exit code 0.]");
  });

  test("a workspace that was replaced is entered afresh, and one that is gone is named", async () => {
    const { run, workspace } = open();
    await run("true");
    rmSync(workspace, { recursive: true });
    writeFiles(workspace, { "new.txt": "" });
    expect((await run("ls")).text).toBe("new.txt\n");
    rmSync(workspace, { recursive: true });
    await expect(run("ls")).rejects.toThrow(`${workspace} no longer exists`);
  });
});

test("a huge command runs, NUL is refused in a command and harmless in output", async () => {
  const { run } = openShell();
  expect((await run(`wc -c <<'END'\n${"中".repeat(70_000)}$$\nEND`)).text.trim()).toBe("210003");
  await expect(run("echo a\0echo b")).rejects.toMatchObject({ code: "bad_input" });
  expect((await run(String.raw`printf 'a\0b\033[31mc'`)).text).toBe("a\0bc");
});

test("binary output does not fail the call", async () => {
  const { run } = openShell({ files: { blob: Uint8Array.from({ length: 4096 }, (_, index) => index * 7) } });
  expect((await run("cat blob; echo; echo end")).text).toMatch(/end\n$/);
});

test("secrets: the API key is in no child's environment", async () => {
  vi.stubEnv("LONGHAUL_API_KEY", "canary-key");
  vi.stubEnv("OTHER", "passed-on");
  const { text } = await openShell().run("env; cat /proc/$PPID/environ");
  expect(text).toContain("passed-on");
  expect(text).not.toContain("canary-key");
});

test.each([{ legacyEncoding: "gbk" }, {}])(
  "windows-shell: GBK and split UTF-8 read as typed with %o",
  async (settings) => {
    const workspace = join(scratchFolder(), "项目 (新)");
    mkdirSync(workspace);
    writeFiles(workspace, { gbk: iconv.encode(`${CHINESE}\r\n`, "gbk"), utf8: `${CHINESE}\n` });
    const { run } = openShell({ workspace, settings });
    const { text } = await run("cat gbk; head -c 4 utf8; sleep 0.05; tail -c +5 utf8; pwd");
    expect(text).toBe(`${CHINESE}\r\n${CHINESE}\n${workspace}\n`);
  },
);

test("long output is cut between characters", async () => {
  const { text, dropped } = await openShell({ files: { long: "中".repeat(1_000_000) } }).run("cat long");
  expect(text.replaceAll("中", "")).toBe(`\n[${dropped} bytes of output were dropped here]\n`);
});

test("leaving the sandbox always asks, and unblocks nothing", async () => {
  const { tool, context } = openShell();
  expect(mostSevere(await tool.effect({ command: "ls" }, context))).toEqual({ class: "read" });
  const verdict = mostSevere(await tool.effect({ command: "ls", leave_sandbox: true }, context));
  expect(verdict).toEqual({ class: "write", reason: { code: "leaves_sandbox" } });
  expect(alwaysAsks(verdict.reason)).toBe(true);
  expect(mostSevere(await tool.effect({ command: "rm -rf /", leave_sandbox: true }, context))).toMatchObject({
    class: "blocked",
  });
  expect(await tool.preview({ command: "ls", leave_sandbox: true }, context)).toMatchObject({ sandboxed: false });
});

test("the checks say what works and how to mend what does not", async () => {
  const { config } = openShell().context;
  expect(describeShell(config)).toBe("bash");
  expect(await checkShell(config)).toEqual({ ok: true, message: "Commands run in bash." });
  vi.stubEnv("LONGHAUL_SANDBOX", "off");
  expect(await checkSandbox()).toEqual({ ok: false, message: expect.stringContaining("Unset it") });
  vi.stubEnv("PATH", scratchFolder());
  const missing = await checkShell({ ...config, shell: "powershell" });
  expect(missing).toEqual({ ok: false, message: expect.stringContaining("Install PowerShell") });
});
