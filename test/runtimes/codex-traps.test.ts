import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../support/folder.ts";
import { calls, fails, says } from "../support/model.ts";
import { ASKS_FIRST, escalates, hangs, setAttached, setStage } from "./codex-support.ts";

const hello = says("Hello.");
const APPROVAL = "item/commandExecution/requestApproval";

test("an approval goes to both clients, and the first answer wins", async () => {
  const script = [hello, escalates("touch ours"), escalates("touch theirs"), says("Both.")];
  const { app, owner, send, becomes } = await setAttached(script, ASKS_FIRST);
  const message = await send("touch them");

  const { need } = await app.client.next("need");
  expect(need.request).toMatchObject({
    preview: { command: expect.stringContaining("touch ours") },
    covers_turn: false,
  });
  expect(await owner.next(APPROVAL)).toMatchObject({ id: 0 });
  await app.api["need/approve"]({ need: need.id, allow: true });
  const second = (await app.client.next("need")).need;
  owner.answer((await owner.next(APPROVAL)).id, { decision: "decline" });
  await becomes(message, "completed");

  expect(await app.api["need/approve"]({ need: second.id, allow: true })).toBe(false);
  expect(["ours", "theirs"].map((name) => existsSync(join(app.workspace, name)))).toEqual([true, false]);
});

test("a late subscriber is asked too, and leaving refuses nothing for the owner", async () => {
  const stage = await setStage([hello, escalates("touch made"), says("Made.")]);
  const { app } = stage;
  const owner = await stage.codex.shared();
  const turn = owner.say(await owner.thread(app.workspace, ASKS_FIRST), "make it");
  const asked = await owner.next(APPROVAL);

  expect(await stage.attach()).toMatchObject({ lifecycle: "running" });
  await app.client.next("need");
  await app.api["attach/detach"]({ attachment: stage.attachment });
  expect(await app.api["need/list"]({})).toEqual([]);
  owner.answer(asked.id, { decision: "accept" });

  expect(await turn).toMatchObject({ status: "completed" });
  expect(app.read("made")).toBe("");
});

test("a change is shown whole, and a refusal's reason reaches the model", async () => {
  const patch = "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: new.txt\n+a new line\n*** End Patch\nEOF";
  const { app, codex, send } = await setAttached([hello, calls("exec_command", { cmd: patch })], ASKS_FIRST);
  await send("add it");

  const { need } = await app.client.next("need");
  expect(need.request.preview.text).toBe(`add ${join(app.workspace, "new.txt")}\na new line\n`);
  await app.api["need/approve"]({ need: need.id, allow: false, note: "Not that name" });
  await app.client.next("attached_message", ({ message }) => message.text === "Not that name" && message.reply);

  expect(existsSync(join(app.workspace, "new.txt"))).toBe(false);
  expect(codex.model.bodies.at(-1)).toContain("Not that name");
});

test("a tool of an MCP server that Codex asks about is approved from here", async () => {
  let goal = "";
  const status = () => calls("mcp__longhaul.goal_status", { goal, agent: "main" });
  const { app, codex, owner, thread, attachment, send, becomes } = await setAttached(
    (_, index) => (index === 1 ? status() : hello),
    ASKS_FIRST,
  );
  goal = app.goal;
  const { setup } = await app.api["attach/automation"]({ attachment });
  codex.configure(setup.replace('"approve"', '"prompt"'));
  await owner.loadTools(thread);
  const message = await send("look");

  const { need } = await app.client.next("need");
  expect(need.request.preview.text).toMatch(new RegExp(`goal_status.*${goal}`, "s"));
  await app.api["need/approve"]({ need: need.id, allow: true });
  await becomes(message, "completed");

  expect(codex.model.bodies.at(-1)).toContain("Write the answer");
});

test("a front end's words reach Codex only as a message, never as a call or a setting", async () => {
  const { app, owner, thread, send, ask } = await setAttached();
  const frame = JSON.stringify({ id: 9, method: "thread/start", params: { cwd: app.workspace } });

  await expect(send("hi", { model: "another" })).rejects.toMatchObject({ code: "bad_input" });
  await ask(frame);

  expect((await owner.turns(thread)).at(-1)).toEqual([frame]);
  expect(await owner.loaded()).toEqual([thread]);
});

test("a dead host's thread is never revived, and its message is not sent twice", async () => {
  const stage = await setAttached([hello, hangs("Half way"), says("Whole.")]);
  const { app, codex, thread, attachment } = stage;
  const message = await stage.send("once");
  await stage.streams("way");
  await stage.owner.kill();
  await stage.becomes(message, "lost");
  await expect(app.api["attach/resume"]({ attachment })).rejects.toThrow("ECONNREFUSED");

  const owner = await codex.shared();
  await expect(app.api["attach/resume"]({ attachment })).rejects.toThrow("not open in Codex");
  expect(await owner.loaded()).toEqual([]);
  await owner.call("thread/resume", { threadId: thread });
  await app.api["attach/resume"]({ attachment });
  expect(await stage.view()).toMatchObject({ lifecycle: "ready", pending: 0, undecided: 1 });
  expect(codex.model.requests).toHaveLength(2);

  await app.api["attach/decide"]({ attachment, message: message.id, decision: "requeue" });
  expect(await stage.becomes(message, "completed")).toMatchObject({ reply: "Whole." });
});

test("a turn that spans a restart of Longhaul is recorded once, with its commands", async () => {
  const stage = await setAttached([
    hello,
    calls("exec_command", { cmd: "echo one" }),
    hangs("Half way"),
    says("Whole."),
  ]);
  const { app, attachment: session } = stage;
  const { input_id: id } = await app.api["turn/send"]({ session, text: "go", key: "1" });
  await stage.streams("way");

  await app.reopen();
  await app.api["turn/send"]({ session, text: "finish", key: "2" });
  await stage.becomes({ id }, "completed");

  const contents = (await stage.transcript()).slice(2).map(({ content }) => content);
  expect(contents).toEqual(["go", "", "one\n", "Half way", "finish", "Whole."]);
});

test("a reply that came while Longhaul was closed is read back, and a resend is not doubled", async () => {
  let finish: (reply: object) => void;
  const held = new Promise((resolve) => {
    finish = resolve;
  });
  const stage = await setAttached((_, index) => (index === 1 ? held : hello));
  const { app, owner, thread, codex } = stage;
  await stage.send("once", { key: "k" });
  await codex.model.received(2);

  await app.reopen(async () => {
    finish(says("Unheard."));
    await owner.next("turn/completed");
  });
  await app.api["attach/resume"]({ attachment: stage.attachment });

  expect(await stage.send("once", { key: "k" })).toMatchObject({ state: "completed", reply: "Unheard." });
  expect((await stage.transcript()).slice(2).map(({ content }) => content)).toEqual(["once", "Unheard."]);
  await expect(stage.send("other", { key: "k" })).rejects.toMatchObject({ code: "bad_input" });
  expect(await owner.turns(thread)).toEqual([["Hello from the terminal"], ["once"]]);
});

test("no override sticks to the owner's thread", async () => {
  const { owner, thread, codex, ask } = await setAttached([], { ...ASKS_FIRST, model: "their-choice" });
  const settings = async () => {
    const { model, cwd, sandbox, approvalPolicy } = await owner.call("thread/resume", { threadId: thread });
    return { model, cwd, sandbox, approvalPolicy };
  };
  const before = await settings();

  await ask("from Longhaul");
  await owner.say(thread, "from the owner");

  expect(await settings()).toEqual(before);
  expect(codex.model.requests.map(({ model }) => model)).toEqual(Array(3).fill("their-choice"));
});

test("a queued message waits out the turn, a steer joins it, and the answer that it cut is closed", async () => {
  const stage = await setAttached([hello, hangs("Going left"), says("Turned right."), says("Next.")]);
  const { owner, thread } = stage;
  await owner.begin(thread, "go");
  await stage.streams("left");

  const queued = await stage.send("afterwards");
  expect(await stage.ask("turn right", { delivery: "steer" })).toMatchObject({ reply: "Turned right." });
  await stage.becomes(queued, "completed");

  expect((await owner.turns(thread)).slice(1)).toEqual([["go", "turn right"], ["afterwards"]]);
  expect(await stage.transcript()).toContainEqual(expect.objectContaining({ content: "Going left", unfinished: true }));
});

test("ephemeral threads are hidden, and one with no turn cannot be picked", async () => {
  const { codex, app, discover, attach } = await setStage();
  const owner = await codex.shared();
  await owner.thread(app.workspace, { ephemeral: true });
  await owner.call("thread/start", { cwd: app.workspace });

  expect(await discover()).toMatchObject([{ obstacle: "no_turn" }]);
  await expect(attach()).rejects.toThrow("no turn yet");
});

test("the thread outlives its owner's window, and goes stale when Codex closes it", async () => {
  const { owner, thread, ask, goesStale } = await setAttached([hello, says("Alone.")]);

  await owner.call("thread/unsubscribe", { threadId: thread });
  expect(await ask("anyone?")).toMatchObject({ reply: "Alone." });
  await owner.call("thread/archive", { threadId: thread });

  expect((await goesStale()).view.lifecycle).toBe("stale");
});

test("a thread that its owner moved to another folder is sent nothing", async () => {
  const { owner, thread, codex, send, open, goesStale } = await setAttached();
  await owner.call("turn/start", { threadId: thread, cwd: codex.home, input: [{ type: "text", text: "move" }] });
  await owner.next("turn/completed");

  await send("here?");
  await goesStale();

  expect(await open()).toMatchObject({
    problem: expect.stringContaining("workspace"),
    messages: [{ state: "queued" }],
  });
});

test("a provider's failure fails the message, and the thread takes the next", async () => {
  let isDown = false;
  const { send, becomes, ask } = await setAttached(() => (isDown ? fails(400, { message: "No such model" }) : hello));

  isDown = true;
  expect((await becomes(await send("one"), "failed")).reply).toContain("No such model");
  isDown = false;

  expect(await ask("two")).toMatchObject({ reply: "Hello." });
});

test("a Codex on a port needs its token", async () => {
  const stage = await setStage();
  const tokens = scratchFolder({ right: "a-long-enough-token-0123456789\n", wrong: "no" });
  const { url, thread } = await stage.codex.onPort(join(tokens, "right"), "a-long-enough-token-0123456789");
  await thread(stage.app.workspace);

  await expect(stage.discover({ url, token_file: join(tokens, "wrong") })).rejects.toThrow("401");
  await expect(stage.discover({ url: "not an address", token_file: "x" })).rejects.toMatchObject({ code: "bad_input" });
  await stage.attach({ url, token_file: join(tokens, "right") });

  expect(await stage.ask("over TCP")).toMatchObject({ reply: "Done." });
});

test("a private server is reached by its queue alone, and is stale once its owner is gone", async () => {
  const stage = await setStage([hello, says("From the queue.")]);
  const { codex, app } = stage;
  const shared = await codex.shared();
  const owner = await codex.private();
  const thread = await owner.thread(app.workspace);

  const { id: attachment, capabilities } = await stage.attach();
  expect(Object.keys(capabilities).filter((name) => capabilities[name])).toEqual(["session_queue", "reply_readback"]);
  await expect(stage.send("now", { delivery: "steer" })).rejects.toThrow("only a queue");
  await expect(app.api["attach/interrupt"]({ attachment })).rejects.toThrow("only a queue");
  expect(await stage.ask("when you can")).toMatchObject({ reply: "From the queue." });
  expect(await owner.turns(thread)).toEqual([["Hello from the terminal"], ["when you can"]]);

  owner.child.stdin.end();
  await owner.ended;
  await stage.send("too late");
  await stage.goesStale();
  expect((await shared.call("thread/queue/list", { threadId: thread })).data).toEqual([]);
  expect(await shared.loaded()).toEqual([]);
  expect(await stage.discover()).toEqual([]);
});

test("a message that is dead-lettered by detaching does not stay in a private server's queue", async () => {
  const stage = await setStage([hello, hangs("Busy")]);
  const { codex, app } = stage;
  const shared = await codex.shared();
  const owner = await codex.private();
  const threadId = await owner.thread(app.workspace);
  const inCodex = async () => (await shared.call("thread/queue/list", { threadId })).data;
  await owner.begin(threadId, "long work");
  await codex.model.received(2);
  const { id: attachment } = await stage.attach();
  await stage.send("never mind");
  await expect.poll(inCodex, { timeout: 200_000 }).toHaveLength(1);

  await expect(app.api["attach/detach"]({ attachment })).rejects.toThrow("never answered");
  await app.api["attach/detach"]({ attachment, dead_letter: true });

  expect(await inCodex()).toEqual([]);
});

test("a socket that is another user's is refused", async () => {
  const { codex, discover } = await setStage();
  await codex.shared();
  const getuid = vi.spyOn(process, "getuid").mockReturnValue(statSync(codex.socket).uid + 1);
  onTestFinished(() => getuid.mockRestore());

  await expect(discover()).rejects.toThrow("belongs to another user");
});
