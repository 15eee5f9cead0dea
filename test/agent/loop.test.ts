import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { openSession } from "../../src/session/session.ts";
import { defineTool } from "../../src/session/tools/tool.ts";
import { scratchFolder } from "../support/folder.ts";
import { batch, calls, cuts, fails, says, stalls } from "../support/model.ts";
import { startSession } from "../support/session.ts";

const read = (path: string) => calls("read_file", { path });
const write = (path: string): [string, object] => ["write_file", { path, content: "x" }];
const testTool = (name: string, run) =>
  defineTool({ name, description: name, input: z.object({}), effect: () => ({ class: "read" }), run });

test("a turn reads, edits and answers, and counts its steps and tokens", async () => {
  const edit = calls("edit_file", { path: "a.md", find: "old", replacement: "new" });
  const app = await startSession([read("a.md"), edit, says("Updated.")], { files: { "a.md": "old" } });

  const done = await app.turn("Update a.md", { allowWrites: true });

  expect(done).toMatchObject({ reason: "completed", steps: 2, refused: 0 });
  expect(done.usage.cached).toBeGreaterThan(0);
  expect(app.read("a.md")).toBe("new");
  expect(app.session.meta()).toMatchObject({ title: "Update a.md", usage: done.usage });
  app.expectAccounted();
});

test("the batch past maxSteps does not run, and the session goes on", async () => {
  const app = await startSession([batch(write("1")), batch(write("2")), batch(write("3"), write("4"))], {
    config: { maxSteps: 2 },
  });

  expect(await app.turn("go", { allowWrites: true })).toMatchObject({ reason: "max_steps", limit: 2, steps: 2 });
  expect(existsSync(join(app.workspace, "3"))).toBe(false);
  expect(app.results().map((result) => result.synthetic)).toEqual([undefined, undefined, "never_ran", "never_ran"]);

  expect(await app.session.run({ settings: app.settings })).toMatchObject({ reason: "completed" });
  expect(app.model.requests.at(-1).messages.at(-1).content).toContain("continue");
  app.expectAccounted();
});

test("adjacent reads run together, and a write waits for them", async () => {
  const app = await startSession([batch(["first", {}], ["second", {}], write("a"), ["read_file", { path: "a" }])]);
  let release: () => void;
  const secondStarted = new Promise<void>((resolve) => (release = resolve));
  const first = testTool("first", () =>
    secondStarted.then(() => ({ text: `a exists: ${existsSync(join(app.workspace, "a"))}` })),
  );
  const second = testTool("second", () => {
    setImmediate(release);
    return { text: "second" };
  });

  await app.turn("go", { allowWrites: true, tools: [first, second] });

  expect(app.results().map((result) => result.content)).toEqual(["a exists: false", "second", expect.any(String), "x"]);
});

test("loop: a repeated call is pointed out at the third and pauses the turn at the sixth", async () => {
  const app = await startSession(() => read("missing.txt"));

  expect(await app.turn("go")).toMatchObject({ reason: "loop", tools: ["read_file"], steps: 6 });
  expect(app.model.bodies.map((body) => body.includes("repeated the same calls"))).toEqual([
    false,
    false,
    false,
    true,
    true,
    true,
  ]);
  app.expectAccounted();
});

test("loop: a cycle of calls pauses at its sixth round", async () => {
  const app = await startSession((_, index) => read(`missing-${index % 3}`));
  expect(await app.turn("go")).toMatchObject({ reason: "loop", steps: 18 });
});

test("a poll whose result changes is not a loop", async () => {
  let polls = 0;
  const app = await startSession((_, index) => (index < 12 ? calls("poll") : says("Ready.")));

  expect(await app.turn("go", { tools: [testTool("poll", () => ({ text: `${polls++}%` }))] })).toMatchObject({
    reason: "completed",
  });
  expect(app.model.bodies.join()).not.toContain("repeated the same calls");
});

test("ask_user waits for the answer and skips the calls after it", async () => {
  const ask = ["ask_user", { question: "Which?", options: ["A", "B"] }];
  const app = await startSession([batch(ask, write("a"))], { answer: ({ options }) => options[1] });

  await app.turn("go", { allowWrites: true });

  expect(app.results()).toMatchObject([{ content: "B" }, { synthetic: "skipped" }]);
  expect(existsSync(join(app.workspace, "a"))).toBe(false);
  app.expectAccounted();
});

test("cut-off-call: half a call writes nothing, and the model is told", async () => {
  const half = calls("write_file", '{"path":"a.txt","content":"line 1\\nli');
  const app = await startSession(
    [
      { ...half, finish: "stop" },
      { ...half, finish: "length" },
    ],
    { files: { "a.txt": "kept" } },
  );

  expect(await app.turn("go", { allowWrites: true })).toMatchObject({ reason: "completed" });
  expect(app.read("a.txt")).toBe("kept");
  for (const request of app.model.requests.slice(1)) expect(request.messages.at(-1).content).toContain("cut off");
  app.expectAccounted();
});

test("a model that is cut off for ever fails the turn and names the setting", async () => {
  const app = await startSession(() => says("and", { finish: "length" }));
  expect(await app.turn("go")).toMatchObject({
    reason: "failed",
    failure: { message: expect.stringContaining("max_tokens") },
  });
  app.expectAccounted();
});

test("unknown tools and wrong arguments are named, and the rest of the batch runs", async () => {
  const bad = batch(
    ["fly", {}],
    ["read_file", { path: 7 }],
    ["read_file", "[1]"],
    ["read_file", { path: "a", offset: "1", limit: null }],
  );
  const app = await startSession([bad], { files: { a: "text" } });

  await app.turn("go");

  expect(app.results().map((result) => result.content)).toEqual([
    expect.stringMatching(/Unknown tool "fly".*read_file/),
    expect.stringMatching(/Invalid arguments for read_file: path/),
    expect.stringContaining("JSON object"),
    "text",
  ]);
  app.expectAccounted();
});

test("a call id is replayed unless it is missing, repeated or too long", async () => {
  const withIds = (...ids: string[]) =>
    says("", { calls: ids.map((id, index) => ({ id, name: "read_file", args: { path: `${index}` } })) });
  const app = await startSession([withIds("functions.read:0", "", "x".repeat(41)), withIds("functions.read:0")]);

  await app.turn("go");

  const ids = app.results().map((result) => result.tool_call_id);
  expect(ids[0]).toBe("functions.read:0");
  expect(new Set(ids).size).toBe(4);
  app.expectAccounted();
});

test("network: a dropped reply is retried with no doubled text or call", async () => {
  const app = await startSession([
    cuts({ ...batch(write("a")), text: "Writing" }),
    batch(write("a")),
    says("Written."),
  ]);

  expect(await app.turn("go", { allowWrites: true })).toMatchObject({ reason: "completed", steps: 1 });
  expect(app.events).toContainEqual({ type: "waiting", wait: expect.objectContaining({ code: "network" }) });
  expect(app.model.bodies[1]).toBe(app.model.bodies[0]);
  app.expectAccounted();
});

test.each([
  ["bad_key", fails(401)],
  ["quota", fails(429, { code: "insufficient_quota" })],
  [expect.any(String), fails(429, { headers: { "retry-after": "86400" } })],
])("rate-limit: the turn pauses at once (%#), and a retry sends the same request", async (code, refusal) => {
  const app = await startSession([refusal]);

  expect(await app.turn("go")).toMatchObject({ reason: "paused", failure: { code } });
  expect(await app.session.run({ settings: app.settings })).toMatchObject({ reason: "completed" });
  expect(app.model.bodies).toEqual([app.model.bodies[0], app.model.bodies[0]]);
  app.expectAccounted();
});

test("a request that never connected is not counted as sent", async () => {
  const app = await startSession([]);
  await app.model.close();
  const waiting = app.next((event) => event.type === "waiting");

  const done = app.turn("go");
  await waiting;
  app.session.stop();

  expect(await done).toMatchObject({ reason: "stopped" });
  app.expectAccounted();
});

test("stop: the running call is interrupted, the rest never run, and nothing restarts", async () => {
  const app = await startSession([batch(["shell", { command: "touch started; sleep 60" }], write("a"))]);
  const started = app.next((event) => event.type === "trace" && event.trace.event === "tool_call");

  const done = app.turn("go", { allowWrites: true });
  await started;
  app.session.stop();

  expect(await done).toMatchObject({ reason: "stopped" });
  expect(app.results().map((result) => result.synthetic)).toEqual(["interrupted", "never_ran"]);
  expect(app.model.requests).toHaveLength(1);
  await app.turn("something else");
  app.expectAccounted();
});

test("a request that is stopped while it goes to disk is not counted as sent", async () => {
  const app = await startSession([says("Done.")]);
  app.next((event) => event.type === "trace" && event.trace.event === "llm_request").then(app.session.stop);

  expect(await app.turn("go")).toMatchObject({ reason: "stopped" });
  expect(app.model.requests).toEqual([]);
  app.expectAccounted();
});

test("a reply that is stopped keeps its words, and its request does not read as new", async () => {
  const app = await startSession([stalls("First, I will")]);
  const streaming = app.next((event) => event.type === "delta");

  const done = app.turn("go");
  await streaming;
  app.session.stop();
  await done;
  await app.turn("something else");

  expect(app.model.requests[1].messages[2]).toEqual({
    role: "assistant",
    content: expect.stringMatching(/^First.*stopped/s),
  });
  app.expectAccounted();
});

test("lost-input: what is typed during a batch survives a restart and arrives once, after the results", async () => {
  const app = await startSession([calls("work")]);
  const work = testTool("work", () => {
    app.session.send("改用 pnpm");
    app.session.send("then tidy up", { delivery: "queue" });
    app.session.stop();
    return { text: "worked" };
  });

  await app.turn("go", { tools: [work] });
  await app.restart();
  expect(app.session.pending().map((input) => input.text)).toEqual(["改用 pnpm", "then tidy up"]);
  await app.session.run({ settings: app.settings });
  await app.session.run({ settings: app.settings });

  const sent = app.model.requests.at(-1).messages.slice(1);
  expect(sent.map((message) => message.content)).toEqual(["go", "", "worked", "改用 pnpm", "Done.", "then tidy up"]);
  app.expectAccounted();
});

test("input that arrives with the last reply is answered in the same turn", async () => {
  const app = await startSession((_, index) => {
    if (index === 0) app.session.send("one more thing");
    return says(`answer ${index}`);
  });

  await app.turn("go");

  expect(app.messages().map((message) => message.content)).toEqual(["go", "answer 0", "one more thing", "answer 1"]);
});

test("the prompt names the system and shell, and holds both AGENTS.md files however they were saved", async () => {
  const app = await startSession([], { files: { "agents.md": Buffer.from("\uFEFF只用 pnpm\r\nNo tabs", "utf16le") } });
  writeFileSync(join(app.home, "AGENTS.md"), "\uFEFFBe brief");

  await app.turn("go");

  expect(app.model.requests[0].messages[0].content).toMatch(
    /OS: \w+\nShell: bash.*:\nBe brief.*:\n只用 pnpm\nNo tabs$/s,
  );
});

test("an AGENTS.md or .agent that links out of the workspace is refused", async () => {
  const outside = scratchFolder({ "notes.md": "private-canary" });
  const app = await startSession([]);
  symlinkSync(join(outside, "notes.md"), join(app.workspace, "AGENTS.md"));

  await app.turn("go");

  expect(app.model.bodies.join()).not.toContain("private-canary");
  expect(app.warnings()).toEqual([expect.stringMatching(/AGENTS.md is refused.*outside the workspace/)]);

  const workspace = scratchFolder();
  mkdirSync(join(outside, "elsewhere"));
  symlinkSync(join(outside, "elsewhere"), join(workspace, ".agent"));
  await (await openSession({ workspace, home: app.home })).close();
  expect(readdirSync(join(outside, "elsewhere"))).toEqual([]);
  writeFileSync(join(app.home, "config.json"), '{"ledgers":"workspace"}');
  await expect(openSession({ workspace, home: app.home })).rejects.toThrow("links out of the workspace");
});

test("a page of a file fits the profile's own context limit", async () => {
  const app = await startSession([read("a.txt")], { files: { "a.txt": "a line\n".repeat(5000) } });
  await app.turn("go", { settings: { ...app.settings, model: { ...app.settings.model, contextCharLimit: 12_000 } } });
  expect(app.results()[0].content.length).toBeLessThanOrEqual(6000);
});
