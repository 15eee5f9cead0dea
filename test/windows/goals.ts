import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scriptsOf } from "../../src/goals/checks/scripts.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { calls, says, stalls } from "../support/model.ts";
import { slowTest } from "./support.ts";

const CHECK = "\uFEFFif (Test-Path src\\answer.txt) { exit 0 }\r\n'答案不对'\r\nexit 3\r\n";

test("the scripts that a PowerShell or batch check runs are tests", async () => {
  const workspace = join(scratchFolder(), "my project");
  writeFiles(workspace, {
    "qa/all.ps1": "param([string]$Name)\r\nif ($Name) { & $PSScriptRoot\\one.ps1 }\r\nnode test.js\r\n",
    "qa/one.ps1": "",
    "all.cmd": "@echo off\r\ncall one.cmd\r\n@node %~dp0test.js\r\n",
    "one.cmd": "",
    "test.js": "",
  });
  const expected = {
    "& '.\\qa\\one.ps1'": ["qa/one.ps1"],
    "Set-Location qa; .\\one.ps1": ["qa/one.ps1"],
    "Set-Location qa; .\\one": ["qa/one.ps1"],
    "powershell -executionpolicy bypass -file qa\\all.ps1": ["qa/all.ps1", "qa/one.ps1", "test.js"],
    "cmd /c all.cmd": ["all.cmd", "one.cmd", "test.js"],
  };
  for (const [check, paths] of Object.entries(expected)) {
    const files = paths.map((path) => ({ kind: "script", path }));
    assert.deepEqual(await scriptsOf(check, workspace), files, check);
  }
});

slowTest("a killed goal restores what it names in another letter case, and goes on to pass", async () => {
  const goal = {
    objective: "找到答案",
    workspace: ".",
    check: "& .\\QA\\CHECK.ps1",
    protect: ["Data\\*.CSV", "QA"],
    agents: [{ id: "main", write_scope: ["SRC"] }],
    todos: [{ text: "Answer" }],
  };
  const script = [
    calls("shell", { command: "Set-Content qa\\check.ps1, data\\表.csv 'exit 0'" }),
    stalls(),
    says("Done."),
    calls("write_file", { path: "src\\answer.txt", content: "right" }),
    says("Done."),
  ];
  const cli = await startCli(script, { "goal.json": JSON.stringify(goal), "qa/check.ps1": CHECK, "data/表.csv": "a" });
  const id = (await cli.run(["goal", "create", "--file", "goal.json"])).stdout.trim();
  const first = cli.start(["goal", "run", id, "--yes"]);
  await cli.model.received(2);
  first.child.kill("SIGKILL");
  await first.ended;

  const { status, stderr } = await cli.run(["goal", "run", id]);
  assert.match(stderr, /restored: data\/表\.csv, qa\/check\.ps1\..*exit code 3.*verified/s);
  assert.equal(status, 0);
  assert.deepEqual([readdirSync(join(cli.workspace, "qa")), cli.read("qa/check.ps1")], [["check.ps1"], CHECK]);
});
