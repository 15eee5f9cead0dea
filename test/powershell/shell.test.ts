import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { DIALECTS } from "../../src/session/shell/dialects.ts";
import { checkShell, describeShell } from "../../src/session/shell/shell.ts";
import { WINDOWS_KEEPER } from "../../src/system/process-windows-keeper.ts";
import { CHINESE, listens, openShell, portOf, SERVER, startHost, witness } from "../shell/support.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";

const open = (options = {}) => openShell({ ...options, settings: { shell: "powershell", legacyEncoding: "gbk" } });

afterEach(() => vi.unstubAllEnvs());

test("the model and the doctor are told the version", async () => {
  const { config } = open().context;
  expect(describeShell(config)).toBe("PowerShell 7");
  expect(await checkShell(config)).toEqual({ ok: true, message: "Commands run in PowerShell 7." });
});

test.each([
  ["'a'; Write-Host b # comment", 0, /^a\nb\n$/],
  ["[pscustomobject]@{ Name = 'row' }; exit 4", 4, /Name\s+-+\s+row/],
  ["node -e 'process.exit(3)'", 3, /Exit code 3/],
  ["node -e 'process.exit(3)'; 'went on'", 0, /^went on\n$/],
  ["Get-Item missing.txt", 1, /Cannot find path/],
  ["node -e 'process.exit(3)'; '中'; exit 0", 0, /^中\n$/],
  // The error that Windows PowerShell records for a program's standard error under 2>&1.
  ["node -e 0; Write-Error progress -ErrorId NativeCommandError -ErrorAction SilentlyContinue", 0, /Exit code 0/],
  ["node -e 0; Write-Error fault -ErrorAction SilentlyContinue", 1, /Exit code 1/],
  ["Set-StrictMode -Version Latest; $ErrorActionPreference = 'Stop'; 'a'; exit 0", 0, /^a\n$/],
  ["Get-Item missing.txt; exit 0", 0, /Cannot find path/],
  ["Get-Item missing.txt; return", 1, /Cannot find path/],
  ["param($a = 'missing.txt'); trap { }; Get-Item $a; if (-not $?) { return }; exit 0", 1, /Cannot find path/],
  ["node -e 'process.exitCode = 3'; if ($LASTEXITCODE) { Write-Host failed; return }; 'passed'", 3, /^failed\n/],
  ["node -e 'process.exitCode = 3'; function f { return 'went on' }; f", 0, /^went on\n$/],
  ["node -e 0; 'done'; return", 0, /^done\n$/],
  ["foreach ($name in 'missing.txt') { break }; Get-Item $name", 1, /Cannot find path/],
  ["try { return } finally { exit 4 }", 4, /Exit code 4/],
  ["Get-Item missing.txt; break", 1, /Cannot find path/],
  ["throw 'boom'", 1, /boom/],
  ["if (", 1, /Missing|missing/],
  ["No-SuchCommand", 1, /not recognized/],
])("%s ends with %i", async (command, code, pattern) => {
  const { text, detail } = await open().run(command);
  expect(text).toMatch(pattern);
  expect(text).not.toContain("Longhaul");
  expect(detail.exit_code).toBe(code);
});

test("a command that PowerShell refuses to start has failed", async () => {
  const { text } = await open().run("#requires -Version 99\nexit 0");
  expect(text).toMatch(/cannot be run.*Exit code 1/s);
});

test("Constrained Language Mode fails a command, and is named as the cause", () => {
  const args = DIALECTS.powershell.args({ marker: "", alone: false });
  const constrained = `$ExecutionContext.SessionState.LanguageMode = 'ConstrainedLanguage'; iex $env:LAUNCHER`;
  const env = { ...process.env, LAUNCHER: args.pop(), POWERSHELL_TELEMETRY_OPTOUT: "1" };
  const { status, stdout } = spawnSync("pwsh", [...args, constrained], { env, encoding: "utf8" });
  expect([status, stdout]).toEqual([126, expect.stringMatching(/^No command can run: .*Constrained Language Mode/)]);
});

test("each command starts in the workspace with fresh state", async () => {
  const { run, workspace } = open();
  await run("cd /; $global:a = 1; $env:B = 2");
  const { text } = await run('"[$a$env:B]"; $PWD.Path; [IO.Path]::GetFullPath(".")');
  expect(text).toBe(`[]\n${workspace}\n${workspace}\n`);
});

test("hung-command: Read-Host and a program that reads its input return with a hint", async () => {
  const { run } = open();
  for (const command of ["Read-Host Name", "node -e 'process.stdin.resume()'"]) {
    expect((await run(command)).text).toContain("No input is available");
  }
});

test("windows-shell: GBK, split UTF-8 and PowerShell's own Chinese read as typed", async () => {
  const workspace = join(scratchFolder(), "项目 (新) [1]");
  mkdirSync(workspace);
  writeFiles(workspace, {
    gbk: iconv.encode(`${CHINESE}\n`, "gbk"),
    utf8: `${CHINESE}\n`,
    "print.cjs": `const bytes = require("fs").readFileSync(process.argv[2]);
      process.stdout.write(bytes.subarray(0, 4));
      setTimeout(() => process.stdout.write(bytes.subarray(4)), 50);`,
  });
  const { text } = await open({ workspace }).run(`node print.cjs gbk; node print.cjs utf8; '${CHINESE}'`);
  expect(text).toBe(`${CHINESE}\n`.repeat(3));
});

test("the keeper for Windows compiles", async () => {
  const { run } = open({ files: { "keeper.cs": WINDOWS_KEEPER } });
  const { text } = await run(
    "(Add-Type (Get-Content -Raw keeper.cs) -CompilerOptions /langversion:5 -PassThru)[0].Name",
  );
  expect(text).toBe("Keeper\n");
});

describe.each(["on", "off"])("with LONGHAUL_SANDBOX=%s", (setting) => {
  beforeEach(() => void vi.stubEnv("LONGHAUL_SANDBOX", setting));

  test("stop: ends the tree and returns the output so far", async () => {
    const { run, stop } = open();
    const { command, started, ended } = await witness();
    const call = run(`'so far'; & ${command}`);
    await started;
    stop.abort();
    expect((await call).text).toMatch(/^so far\n\[Stopped/);
    await ended();
  });

  test("SIGKILL of the host ends the tree", async () => {
    const { command, started, ended, alive } = await witness();
    const host = await startHost(`& ${command}`, "powershell");
    await started;
    host.kill("SIGKILL");
    await ended();
    expect(alive()).toBe(0);
  });

  test("dev-server: a server from Start-Process is listed and ends on close", async () => {
    const { run, job, shell } = open({ files: { "server.cjs": SERVER } });
    const port = await portOf(await run("Start-Process node server.cjs -NoNewWindow"), job);
    expect(shell.background()).toMatchObject([{ id: "bg1" }]);
    expect(await listens(port)).toBe(true);
    await shell.close();
    expect(await listens(port)).toBe(false);
  });
});
