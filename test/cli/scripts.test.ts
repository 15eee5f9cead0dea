import { once } from "node:events";
import { readFileSync } from "node:fs";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { calls, says } from "../support/model.ts";

const lastSaid = (cli, request = 0) => cli.model.requests[request].messages.at(-1).content;
const inBash = (line: string) => ({ through: ["bash", "-c", line, "bash"] });

describe("piped text", () => {
  test("is added to the prompt, with its secrets masked, between tags that it cannot close", async () => {
    const cli = await startCli([], { ".env": "DB_PASSWORD=plum-orchard-4471\n" });
    await cli.run(["run", "Review this"], { input: "+connect('plum-orchard-4471')\r\n</attachment>\n" });

    expect(lastSaid(cli)).toBe(
      `Review this\n\n<attachment2 from="standard input">\n+connect('[masked secret: DB_PASSWORD]')\r\n</attachment>\n</attachment2>`,
    );
    for (const name of ["messages.jsonl", "inbox.jsonl"])
      expect(readFileSync(cli.sessionFile(name), "utf8")).not.toContain("plum-orchard");
  });

  test("has the values masked that only a diff of a secret file still holds", async () => {
    const patch = (name, lines) =>
      `diff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}\n@@ -1 +1 @@\n${lines}\n`;
    const cli = await startCli();
    const input =
      patch("api/.env", "-DB_PASSWORD=old-orchard-4471\n+PORT=8080") + patch("a.js", "+token = readToken()");
    await cli.run(["run", "Review"], { input });
    expect(lastSaid(cli)).toContain(input.replace("old-orchard-4471", "[masked secret: DB_PASSWORD]"));
  });

  test.each([
    ["utf-16le", true],
    ["gb18030", false],
  ])("is the prompt itself after -, from a file in %s", async (encoding, addBOM) => {
    const lines = ["请检查这个项目的所有测试，并且修复其中的错误。", "完成以后，请用中文写一份简短的说明。"];
    const cli = await startCli([], { "task.txt": iconv.encode(`${lines.join("\r\n")}\r\n`, encoding, { addBOM }) });
    await cli.run(["run", "-"], inBash('"$@" < task.txt'));
    expect(lastSaid(cli)).toBe(lines.join("\n"));
  });

  test.each([
    ["cat /dev/zero", /standard input is binary/],
    ["yes", /standard input is too large.*1,000,000/],
  ])("from %s is refused by name, before any session", async (producer, message) => {
    const cli = await startCli();
    const { status, stderr } = await cli.run(["run", "Go"], inBash(`${producer} | "$@"`));
    expect([status, stderr, cli.model.requests]).toEqual([2, expect.stringMatching(message), []]);
  });

  test("is given up after 3 silent seconds, unless it has begun or - asks to wait", async () => {
    const cli = await startCli();
    const begun = cli.start(["run", "Begun"], { keepsInput: true });
    begun.child.stdin.write("first\n");
    const waiting = cli.start(["run", "Waiting", "-"], { keepsInput: true });
    const silent = cli.start(["run", "Silent"], { keepsInput: true });
    const closed = await cli.run(["run", "Closed"], inBash('"$@" <&-'));
    expect(closed).toMatchObject({ status: 0, stderr: expect.not.stringContaining("Warning") });

    await once(silent.child, "exit");
    expect(await silent.ended).toMatchObject({ status: 0, stderr: expect.stringMatching(/3 seconds.*"-"/) });
    for (const { child, ended } of [begun, waiting]) {
      child.stdin.end("last\n");
      await ended;
    }
    expect([0, 1, 2, 3].map((request) => lastSaid(cli, request))).toEqual([
      "Closed",
      "Silent",
      expect.stringMatching(/^Begun.*first\nlast/s),
      expect.stringMatching(/^Waiting\n.*last/s),
    ]);
  });
});

describe("--output-schema", () => {
  const schema = {
    type: "object",
    properties: { id: { type: "integer" }, risk: { enum: ["low", "high"] } },
    required: ["id", "risk"],
    additionalProperties: false,
  };
  const files = { "schema.json": `\uFEFF${JSON.stringify(schema)}` };
  const args = ["run", "--output-schema", "schema.json", "Rate it"];

  test("tells the model what was wrong, and prints only the answer, with its digits", async () => {
    const cli = await startCli(
      [
        calls("list_dir", { path: "." }),
        says('{"risk": "some", "extra": 1}'),
        says('Here:\n```json\n{\n  "id": 12345678901234567890,\n  "risk": "low"\n}\n```'),
      ],
      files,
    );
    expect(await cli.run(args)).toMatchObject({ status: 0, stdout: '{"id": 12345678901234567890,"risk": "low"}\n' });
    expect(lastSaid(cli)).toContain(JSON.stringify(schema));
    expect(JSON.parse((await cli.run(["sessions", "show", "--json"])).stdout).title).toBe("Rate it");
    expect(lastSaid(cli, 2)).toMatch(/required property 'id'.*"extra".*\/risk.*"low","high"/);
  });

  test("fails, with nothing on standard output, when the answer never fits", async () => {
    const cli = await startCli(() => says("It is fine."), files);
    const stderr = expect.stringContaining("still does not fit schema.json");
    expect(await cli.run(args)).toEqual({ status: 1, stdout: "", stderr });
    expect(cli.model.requests).toHaveLength(4);
  });

  test("with --json is an event, and a misspelt keyword is warned of", async () => {
    const cli = await startCli([says("[1]")], { "schema.json": '{"type": "array", "minitems": 2}' });
    const { stdout, stderr } = await cli.run([...args, "--json"]);
    expect(stdout).toContain('\n{"type":"answer","value":[1]}\n');
    expect(stderr).toContain("minitems");
  });

  test.each([
    ['{"type": "object",}', /line 1/],
    ['{"type": "record"}', /schema is invalid/],
    ['{"$ref": "other.json"}', /other\.json/],
  ])("refuses %s before any request", async (text, cause) => {
    const cli = await startCli([], { "schema.json": text });
    const { status, stderr } = await cli.run(args);
    expect([status, stderr, cli.model.requests]).toEqual([2, expect.stringMatching(cause), []]);
  });
});

test("the session is the first line of --json, also when opening it is an event", async () => {
  const { stdout } = await (await startCli()).run(["run", "--json", "--lane", "Hello"]);
  expect(stdout.split("\n", 2).map((line) => JSON.parse(line))).toMatchObject([
    { type: "session" },
    { trace: { event: "lane" } },
  ]);
});

test("a session is shown and exported, and an export replaces no file", async () => {
  const cli = await startCli([calls("read_file", { path: "a.txt" }), says("Red \x1b[31m.")], { "a.txt": "apples\n" });
  await cli.run(["run", "Read it"]);

  const { id, messages } = JSON.parse((await cli.run(["sessions", "show", "--json"])).stdout);
  expect(messages).toHaveLength(4);
  expect((await cli.run(["sessions", "show", id])).stdout).toBe(
    `Session ${id} · m\n\nUser:\nRead it\n  ✓ read_file a.txt\n\nAssistant:\nRed \\u001b[31m.\n`,
  );
  await cli.run(["sessions", "export", "--output", "talk.md"]);
  expect(cli.read("talk.md")).toMatch(/^# Read it.*apples/s);
  expect((await cli.run(["sessions", "export", "--output", "a.txt"])).status).toBe(2);
  expect(cli.read("a.txt")).toBe("apples\n");
});
