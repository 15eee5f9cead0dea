import assert from "node:assert/strict";
import { startCli } from "../support/cli.ts";
import { calls, says } from "../support/model.ts";
import { picture } from "../undo/support.ts";
import { slowTest } from "./support.ts";

async function succeed(cli, ...args) {
  const { status, stdout, stderr } = await cli.run(args);
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

slowTest("a whole turn writes a file and runs a command, passes the audit, and is undone", async () => {
  const script = [
    calls("write_file", { path: "src\\新.txt", content: "你好" }),
    calls("shell", { command: "Copy-Item src\\新.txt a.txt; Get-Content -Encoding utf8 a.txt" }),
    says("完成"),
  ];
  const cli = await startCli(script, { "a.txt": "old" });
  const before = picture(cli.workspace);
  assert.match(await succeed(cli, "run", "--yes", "Go"), /完成/);
  assert.match(cli.model.requests[2].messages.at(-1).content, /^你好\r\n/);
  assert.equal(cli.read("a.txt"), "你好");

  assert.match(await succeed(cli, "audit", "verify"), /is intact: 3 requests/);
  await succeed(cli, "undo", "--yes");
  assert.deepEqual(picture(cli.workspace), before);
});

slowTest("the demo goal fails its check once, and then passes", async () => {
  const cli = await startCli();
  const { status, stdout, stderr } = await cli.run(["goal", "demo"]);
  assert.match(stdout + stderr, /Attempt 1 .*failed.*Attempt 2 .*accepted/s);
  assert.equal(status, 0);
});
