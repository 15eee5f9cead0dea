import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import iconv from "iconv-lite";
import { stdioTransport } from "../../src/session/mcp/stdio.ts";
import { spawnTree } from "../../src/system/process.ts";
import { CHINESE, openShell } from "../shell/support.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { orphan, PATIENCE_MS, slowTest } from "./support.ts";

const NODE = `& '${process.execPath}'`;

const open = (options = {}) =>
  openShell({ ...options, settings: { legacyEncoding: "gbk", bashTimeoutMs: PATIENCE_MS } });
const linesOf = ({ text }) => text.trimEnd().split(/\r?\n/);

// First, because the server must not start before a keeper that is still compiling can hold it.
slowTest("an MCP server starts from a batch file, and what it started ends on close", async () => {
  const { argv, started, ended } = await orphan();
  const workspace = scratchFolder({ "server.cmd": `@"${argv.join('" "')}"\r\n` });
  const transport = stdioTransport({ command: join(workspace, "server.cmd"), args: [] }, workspace, () => {});
  await transport.start();
  await started;
  await transport.close();
  await ended;
});

slowTest("windows-shell: Chinese, quotes, cmd.exe and a batch file work in a folder with an awkward name", async () => {
  const workspace = join(scratchFolder(), "项目 (新) [1]");
  mkdirSync(workspace);
  writeFiles(workspace, {
    gbk: iconv.encode(`${CHINESE}\n`, "gbk"),
    "print.cjs": `process.stdout.write(require("fs").readFileSync("gbk")); console.log(process.argv[2]);`,
    "tool.cmd": "@echo off\r\necho got %~1\r\nexit /b 7\r\n",
  });
  const { run } = open({ workspace });
  const result = await run(`$PWD.Path; '"中" it''s'; ${NODE} print.cjs '文 件'; cmd /c echo hi; .\\tool.cmd 'a b'`);
  assert.deepEqual(linesOf(result), [workspace, `"中" it's`, CHINESE, "文 件", "hi", "got a b", "[Exit code 7.]"]);
});

slowTest("a command with exit runs, keeps its table and leaves no script file", async () => {
  const result = await open().run("$PSCommandPath; [pscustomobject]@{ Name = 'row' }; exit 4");
  const [script] = linesOf(result);
  assert.match(result.text, /\.ps1\s+Name\s+-+\s+row/);
  assert.deepEqual([result.detail.exit_code, existsSync(script)], [4, false]);
});

slowTest("a return after a failed cmdlet fails, also from a script file", async () => {
  const result = await open().run("$PSCommandPath; Get-Item missing.txt; if (-not $?) { return }; exit 0");
  const [script] = linesOf(result);
  assert.match(script, /\.ps1$/);
  assert.deepEqual([result.detail.exit_code, existsSync(script)], [1, false]);
});

slowTest("stop: ends an orphaned grandchild and returns the output so far", async () => {
  const { command, started, ended } = await orphan();
  const { run, stop } = open();
  const call = run(`'so far'; ${command}`);
  await started;
  stop.abort();
  assert.match((await call).text, /^so far\s.*\[Stopped/s);
  await ended;
});

slowTest("a background command runs on while another times out, until it is stopped", async () => {
  const { command, started, ended } = await orphan();
  const { run, job } = open();
  assert.match((await run(command, { background: true })).text, /background command bg1/);
  await started;
  assert.match((await run("Start-Sleep 600", { timeout_ms: 500 })).text, /Timed out/);
  assert.match((await job({ id: "bg1" })).text, /Running as/);
  assert.match((await job({ id: "bg1", stop: true })).text, /Stopped/);
  await ended;
});

slowTest("what a finished command left running is listed, and ends on close", async () => {
  const { argv, started, ended } = await orphan();
  const { run, shell } = open();
  const { text } = await run(`${NODE} '${argv[1]}' ${argv[2]} 1`);
  await started;
  assert.match(text, /Exit code 0\. What it started runs on as background command bg1/);
  await shell.close();
  await ended;
});

slowTest("killing our own process ends an orphaned grandchild", async (context) => {
  const { command, started, ended } = await orphan();
  const args = [join(import.meta.dirname, "host.cjs"), scratchFolder(), command];
  const host = spawn(process.execPath, args, { stdio: "ignore" });
  context.after(() => host.kill());
  await started;
  host.kill("SIGKILL");
  await ended;
});

slowTest("a tree that is ended before we hear that it is held still goes", async () => {
  const launch = { argv: [process.execPath, "-e", "process.stdin.resume()"], cwd: "C:\\", env: process.env };
  for (let busyMs = 0; busyMs < 60; busyMs += 2) {
    const tree = spawnTree(launch, () => {});
    await setImmediate();
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, busyMs);
    await tree.end();
    assert.notEqual(await tree.exited, 0);
  }
});
