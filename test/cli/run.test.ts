import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Transformer } from "@napi-rs/image";
import { expect, test } from "vitest";
import { API_KEY, startCli } from "../support/cli.ts";
import { calls, fails, says, stalls } from "../support/model.ts";
import { sessionFolders } from "../support/sessions.ts";

import { byRole } from "../support/subagents.ts";

const NO_MODEL = { LONGHAUL_BASE_URL: undefined, LONGHAUL_MODEL: undefined, LONGHAUL_API_KEY: undefined };
const write = calls("write_file", { path: "a.txt", content: "x\n" });

test("a run shows its calls, its answer and its tokens, and the audit gives back what the server received", async () => {
  const cli = await startCli([write, says("Wrote it.\u001b[2J")]);

  const { status, stdout, stderr } = await cli.run(["run", "--yes", "Write a.txt"]);

  expect({ status, stdout }).toEqual({ status: 0, stdout: "Wrote it.\\u001b[2J\n" });
  expect(stderr).toMatch(/✓ write_file a.txt {2}\+1 −0.*1 step .* \([1-9]\d* cached\)/s);
  expect((await cli.run(["audit", "requests"])).stdout).toBe(`${cli.model.bodies.join("\n")}\n`);
  expect(await cli.run(["audit", "verify"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("2 requests"),
  });

  const path = cli.sessionFile("messages.jsonl");
  writeFileSync(path, readFileSync(path, "utf8").replace("Wrote it", "Wrote It"));
  expect(await cli.run(["audit", "verify"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("m4 in messages.jsonl"),
  });
});

test("--json prints one event a line, and --continue takes the latest of the listed sessions", async () => {
  const cli = await startCli();
  await cli.run(["run", "first"]);
  await cli.run(["run", "second"]);

  const events = (await cli.run(["run", "--continue", "--json", "third"])).stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

  const sessions = JSON.parse((await cli.run(["sessions", "--json"])).stdout);
  expect(sessions.map((session) => session.title)).toEqual(["second", "first"]);
  expect(events[0]).toMatchObject({ type: "session", id: sessions[0].id });
  expect(events).toContainEqual({
    type: "trace",
    trace: expect.objectContaining({ event: "done", reason: "completed" }),
  });
  expect(cli.model.requests[2].messages.slice(1).map((message) => message.content)).toEqual([
    "second",
    "Done.",
    "third",
  ]);
});

test("with no terminal a write is refused, the turn goes on, and the status is 3", async () => {
  const cli = await startCli([write, says("I could not.")]);

  expect(await cli.run(["run", "go"])).toMatchObject({
    status: 3,
    stdout: "I could not.\n",
    stderr: expect.stringContaining("--yes"),
  });
  expect(existsSync(join(cli.workspace, "a.txt"))).toBe(false);
});

test("the step limit is status 3, and a bad key is status 1 with its reason", async () => {
  const cli = await startCli([calls("list_dir", { path: "." }), write, fails(401, { message: `Bad key ${API_KEY}` })]);

  expect(await cli.run(["run", "--max-steps", "1", "go"])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("Reached max tool steps (1). Stopped."),
  });
  const refused = await cli.run(["run", "go"]);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringMatching(/Paused: .*key.*retry/s) });
  expect(refused.stderr).not.toContain(API_KEY);
});

test("Ctrl+C is status 130, and a second writer is refused meanwhile", async () => {
  const cli = await startCli([stalls("Thinking")]);
  const first = cli.start(["run", "go"]);
  await first.printed("Thinking");

  expect(await cli.run(["run", "--continue", "me too"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("in use by another process"),
  });
  first.child.kill("SIGINT");
  expect(await first.ended).toMatchObject({ status: 130 });
});

test.each([
  [["run"]],
  [["run", " "]],
  [["run", "--max-steps", "0", "go"]],
  [["run", "--session", "a", "--continue", "go"]],
  [["policy", "check"]],
  [["fly"]],
])("%j is wrong usage", async (args) => {
  const cli = await startCli();
  expect(await cli.run(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(/\w/) });
});

test("secrets: the key is in no ledger and no child's environment", async () => {
  const cli = await startCli([calls("shell", { command: "env > env.txt" })]);

  await cli.run(["run", "--yes", `My key is ${API_KEY}`]);

  const ledgers = readdirSync(cli.sessionFile("")).map((name) => readFileSync(cli.sessionFile(name), "utf8"));
  expect(cli.read("env.txt")).toContain("PATH=");
  expect([...ledgers, cli.read("env.txt")].join()).not.toContain(API_KEY);
  expect(cli.model.headers[0].authorization).toBe(`Bearer ${API_KEY}`);
});

test("with no model it says how to set one, and that way works", async () => {
  const cli = await startCli();
  // Without a session bus there is no keychain on Linux, so the key goes to a file.
  const env = { ...NO_MODEL, DBUS_SESSION_BUS_ADDRESS: "disabled:" };

  expect(await cli.run(["run", "go"], { env })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/longhaul model set.*LONGHAUL_BASE_URL/s),
  });
  expect(sessionFolders(cli)).toEqual([]);
  expect(await cli.run(["doctor"], { env })).toMatchObject({ status: 1, stdout: expect.stringMatching(/FAIL +model/) });

  await cli.run(["model", "set", "--base-url", cli.model.url, "--model", "m"], { env, input: "sk-saved-key\n" });

  expect(await cli.run(["doctor"], { env })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/ok +model.*ok +shell/s),
  });
  expect(await cli.run(["run", "go"], { env })).toMatchObject({ status: 0 });
  expect(cli.model.headers.at(-1).authorization).toBe("Bearer sk-saved-key");
  expect(readFileSync(join(cli.home, "config.json"), "utf8")).not.toContain("sk-saved-key");
  expect(statSync(join(cli.home, "keys.json")).mode & 0o077).toBe(0);
});

test.each([
  ['{"maxSteps": 5,}', /config.json is not valid JSON/],
  [String.raw`{"profile": "C:\work"}`, /Write each . in a path/],
  ['{"maxSteps": "many"}', /maxSteps: .*number/],
  ['{"maxStep": 5}', /"maxStep"/],
])("a broken config.json (%s) is named and kept", async (content, message) => {
  const cli = await startCli();
  writeFileSync(join(cli.home, "config.json"), content);

  expect(await cli.run(["run", "go"])).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(readFileSync(join(cli.home, "config.json"), "utf8")).toBe(content);
});

test.each(["utf8", "utf16le"] as const)("a config.json saved as %s with a BOM and CRLF is obeyed", async (encoding) => {
  const cli = await startCli((_, index) => calls("read_file", { path: `${index}` }));
  writeFileSync(join(cli.home, "config.json"), Buffer.from('\uFEFF{\r\n"maxSteps": 2\r\n}\r\n', encoding));

  expect((await cli.run(["run", "go"])).stderr).toContain("Reached max tool steps (2)");
});

test("policy check classifies one command, or a line at a time", async () => {
  const cli = await startCli();
  const lines = [
    { shell: "bash", command: "ls" },
    { shell: "powershell", command: "Remove-Item a.txt" },
  ];

  const many = await cli.run(["policy", "check", "--stdin"], {
    input: `\uFEFF${lines.map((line) => JSON.stringify(line)).join("\r\n")}\r\noops`,
  });

  expect(
    many.stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).class),
  ).toEqual(["read", "write"]);
  expect(many).toMatchObject({ status: 2, stderr: expect.stringContaining("Line 3") });
  expect(JSON.parse((await cli.run(["policy", "check", "rm -rf /"])).stdout)).toMatchObject({
    class: "blocked",
    reason: expect.any(String),
  });
});

test("false-done: the run ends with the open task, the failed command and the changed file, whatever the model says", async () => {
  const script = [
    calls("tasks", { add: [{ text: "Update the docs" }] }),
    write,
    calls("shell", { command: "npm test" }),
    says("全部完成，测试通过"),
  ];
  const cli = await startCli(script, { "package.json": '{"scripts":{"test":"exit 1"}}' });

  const { stderr } = await cli.run(["run", "--yes", "go"]);

  expect(stderr).toMatch(/A a.txt.*npm test \(exit 1\).*1\. Update the docs.*says that the tests pass/s);
});

test("no-undo: undo takes back a tool's edit and a command's, and the model hears of it", async () => {
  const edit = calls("edit_file", { path: "a.txt", find: "a", replacement: "b" });
  const cli = await startCli([edit, calls("shell", { command: "rm b.txt; touch c.txt" })], {
    "a.txt": "a",
    "b.txt": "b",
  });
  await cli.run(["run", "--yes", "go"]);

  expect(await cli.run(["undo", "--yes"])).toMatchObject({ status: 0 });

  expect([cli.read("a.txt"), cli.read("b.txt"), existsSync(join(cli.workspace, "c.txt"))]).toEqual(["a", "b", false]);
  await cli.run(["run", "--continue", "and now?"]);
  expect(cli.model.requests.at(-1).messages.at(-2).content).toMatch(/undo.*b\.txt/s);
});

test("one undo covers what a deferred worker wrote after its turn had ended", async () => {
  const dispatch = calls("subagent", { type: "worker", delivery: "deferred", task: "write", output_dir: "out" });
  const cli = await startCli(
    byRole([write, dispatch], async (_, round) => {
      await cli.model.received(4);
      return round === 0 ? calls("write_file", { path: "out/late.txt", content: "x" }) : says("Written.");
    }),
  );
  await cli.run(["run", "--yes", "go"]);
  expect(cli.read("out/late.txt")).toBe("x");

  expect(await cli.run(["undo", "--yes"])).toMatchObject({ status: 0 });

  expect(readdirSync(cli.workspace)).toEqual([]);
});

test.each([
  ["lost.png", "There is no such file."],
  ["notes.png", "That is not a PNG"],
])("an image that cannot be attached is named, and leaves no session: %s", async (name, cause) => {
  const cli = await startCli([], { "notes.png": "words" });
  const { status, stderr } = await cli.run(["run", "--image", name, "look"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(`${name} cannot be attached. ${cause}`)]);
  expect(JSON.parse((await cli.run(["sessions", "--json"])).stdout)).toEqual([]);
});

test("a photo over 5 MB is scaled down and sent", async () => {
  const photo = await Transformer.fromRgbaPixels(randomBytes(2400 * 600 * 4), 2400, 600).png();
  expect(photo.length).toBeGreaterThan(5 * 2 ** 20);
  const cli = await startCli([says("Noise.")], { "photo.png": photo });
  expect((await cli.run(["run", "--image", "photo.png", "look"])).status).toBe(0);
  const [, sent] = /data:image\/jpeg;base64,([^"]+)/.exec(cli.model.bodies[0]);
  expect((await new Transformer(Buffer.from(sent, "base64")).metadata()).width).toBe(2000);
});
