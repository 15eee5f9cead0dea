import assert from "node:assert/strict";
import { join } from "node:path";
import { docx, paragraph, pdf } from "../files/document-samples.ts";
import { reference } from "../mcp/support.ts";
import { startCli } from "../support/cli.ts";
import { writeFiles } from "../support/folder.ts";
import { batch, calls, says } from "../support/model.ts";
import { byRole } from "../support/subagents.ts";
import { picture } from "../undo/support.ts";
import { slowTest } from "./support.ts";

async function succeed(cli, ...args) {
  const { status, stdout, stderr } = await cli.run(args);
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

const resultsIn = ({ messages }) => messages.filter(({ role }) => role === "tool").map(({ content }) => content);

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

slowTest("documents are read, with the character maps that a Chinese PDF needs", async () => {
  const files = { "文 档/A.PDF": pdf(["你好"]), "文 档/a.docx": docx(paragraph("报告")) };
  const reads = batch(["read_file", { path: "文 档\\a.pdf" }], ["read_file", { path: "文 档\\a.docx" }]);
  const cli = await startCli([reads, says("完成")], files);
  await succeed(cli, "run", "Go");
  const [fromPdf, fromDocx] = resultsIn(cli.model.requests[1]);
  assert.match(fromPdf, /^\[Page 1\]\n你好\n\[Pictures and drawn lines/);
  assert.equal(fromDocx, "报告");
});

slowTest("an MCP server answers through a batch file that is named as npx is, with no extension", async () => {
  const cli = await startCli([calls("mcp__files__read_text_file", { path: "梨.txt" }), says("完成")], {
    "梨.txt": "甜",
  });
  writeFiles(cli.home, {
    "my server.cmd": `@"${process.execPath}" "${reference("filesystem").args[0]}" %*\r\n`,
    "config.json": JSON.stringify({ mcpServers: { files: { command: join(cli.home, "my server"), args: ["."] } } }),
  });
  await succeed(cli, "run", "--yes", "Go");
  assert.deepEqual(resultsIn(cli.model.requests[1]), ["甜"]);
});

slowTest("a worker writes only in its folder, however that is spelled", async () => {
  const worker = calls("subagent", { type: "worker", delivery: "joined", task: "write", output_dir: "Out\\报告" });
  const paths = ["out\\报告\\a.md", "Out\\报告\\..\\b.md", "Out\\报告2\\c.md"];
  const writes = batch(...paths.map((path) => ["write_file", { path, content: "x" }]));
  const cli = await startCli(byRole([worker], (_, round) => (round === 0 ? writes : says("完成"))));
  await succeed(cli, "run", "--yes", "Go");
  assert.match(resultsIn(cli.model.requests.at(-1))[0], /Files it changed: Out\/报告\/a\.md \(1 character\)\n/);
});

slowTest("the demo goal fails its check once, and then passes", async () => {
  const cli = await startCli();
  const { status, stdout, stderr } = await cli.run(["goal", "demo"]);
  assert.match(stdout + stderr, /\(t1\): failed.*\(t1\): verified/s);
  assert.equal(status, 0);
});

slowTest("piped text reaches the model, and the answer is checked against a schema", async () => {
  const cli = await startCli([says("[1]")], { "schema.json": '{"type": "array"}' });
  const { stdout } = await cli.run(["run", "--output-schema", "schema.json", "Go"], { input: "你好\r\n世界\r\n" });
  assert.equal(stdout, "[1]\n");
  assert.match(cli.model.requests[0].messages.at(-1).content, /你好\n世界/);
});
