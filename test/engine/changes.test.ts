import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { storeOf } from "../../src/workspace/snapshots/places.ts";
import { BIN } from "../support/cli.ts";
import { environmentFor, type Scene, startApp } from "../support/engine.ts";
import { calls, says, stalls } from "../support/model.ts";
import { byRole } from "../support/subagents.ts";

const shell = (command: string) => calls("shell", { command });

async function startWorking(scene: Scene) {
  const app = await startApp(scene);
  /** Gives the turn's `done`. */
  async function allowedTurn(text: string, session = app.session) {
    await app.send(session, text);
    await app.api["need/approve"]({ need: (await app.next("need")).need.id, allow: true });
    const { trace } = await app.next("trace", (event) => event.trace.event === "done");
    await app.reaches(session, "idle", "unread");
    return trace;
  }
  return { ...app, allowedTurn, read: (path: string) => readFileSync(join(app.workspace, path), "utf8") };
}

test("a rewind can land inside a turn, and in a fork it reaches the turns that came from the parent", async () => {
  const script = [shell("echo 1 > f"), shell("echo 2 > f"), says("One."), shell("echo 3 > f"), says("Two.")];
  const { api, session, allowedTurn, read } = await startWorking({ script, files: { f: "0\n" } });
  await allowedTurn("first");
  await allowedTurn("second");

  const { fork, draft } = await api["rewind/apply"]({ session, message_id: "m7" });
  expect([read("f"), draft]).toEqual(["2\n", "second"]);
  expect((await api["history/open"]({ session: fork.id })).messages.at(-1).content).toBe("One.");

  const inner = await api["rewind/apply"]({ session: fork.id, message_id: "m2" });
  expect([read("f"), inner.report.conflicts]).toEqual(["1\n", []]);
  const start = await api["rewind/apply"]({ session: inner.fork.id, message_id: "m1" });
  expect([read("f"), start.report.conflicts]).toEqual(["0\n", []]);
  expect((await api["history/open"]({ session: start.fork.id })).messages).toEqual([]);
});

test("after a rewind that kept a file in conflict, the new session's model is told of it, once", async () => {
  const script = [shell("echo 1 | tee f g"), says("One."), says("Two."), says("Three.")];
  const { api, session, allowedTurn, turn, workspace, model } = await startWorking({ script });
  await allowedTurn("first");
  writeFileSync(join(workspace, "f"), "mine");

  const { fork } = await api["rewind/apply"]({ session, message_id: "m1" });
  await turn(fork.id, "again");
  await turn(fork.id, "more");
  const told = model.requests.at(-1).messages.filter(({ content }) => content.includes("still holds later changes"));
  expect(told).toMatchObject([{ content: expect.stringContaining('"f"') }]);
  expect(told[0].content).not.toContain('"g"');
});

test("a subagent's change leads to its own call and request, and to the approval of its dispatch", async () => {
  const dispatch = calls("subagent", { type: "worker", delivery: "joined", task: "Write", output_dir: "out" });
  const write = calls("write_file", { path: "out/a.txt", content: "a" });
  const script = byRole([dispatch], (_, round) => (round === 0 ? write : says("Written.")));
  const { api, session, allowedTurn } = await startWorking({ script });
  const done = await allowedTurn("go");
  expect((await api["summary/turn"]({ session, done: done.id })).usage.input).toBeGreaterThan(done.usage.input);

  const [{ call, approval }] = (await api["changes/file"]({ session, path: "out/a.txt" })).origins;
  expect(call).toMatchObject({ name: "write_file", target: "out/a.txt" });
  const request = await api["ledger/request"]({ session, thread: call.thread, id: call.message_id });
  expect(request.body).toContain("You are a subagent");
  expect((await api["ledger/record"]({ session, id: approval.id })).record).toMatchObject({ decision: "allowed" });
});

test("nothing is undone or forked under a running turn, even one that has not written", async () => {
  const { api, session, allowedTurn, send, next, read } = await startWorking({
    script: [shell("echo 1 > f"), says("Done."), stalls("Hm")],
  });
  const { turn_id } = await allowedTurn("first");
  await send(session, "second");
  await next("trace", ({ trace }) => trace.event === "llm_request" && trace.turn_id !== turn_id);

  await expect(api["undo/apply"]({ session, turn_id })).rejects.toMatchObject({ code: "session_busy" });
  await expect(api["rewind/apply"]({ session, message_id: "m1" })).rejects.toMatchObject({ code: "session_busy" });
  expect([read("f"), (await api["session/list"]({})).length]).toEqual(["1\n", 1]);
});

test("the turns that nobody saw are summed up once, and each turn's own summary holds only that turn", async () => {
  const script = [shell("echo > a; exit 4"), says("One."), shell("echo > b"), says("Two.")];
  const { api, session, allowedTurn } = await startWorking({ script });
  await allowedTurn("first");
  const second = await allowedTurn("second");

  const away = await api["summary/away"]({ session });
  expect(away).toMatchObject({ turns: 2, file_count: 2, failed_commands: [{ exit_code: 4 }] });
  expect(await api["summary/away"]({ session })).toBeNull();
  const own = await api["summary/turn"]({ session, done: second.id });
  expect(own).toMatchObject({ turns: 1, files: [{ path: "b" }], failed_commands: [] });
  expect(own.cost.amount).toBeLessThan(away.cost.amount);
});

test("what the command line did meanwhile is summed up too, with a turn that crashed", async () => {
  const script = [shell("echo > a"), says("One."), shell("echo > b; exit 4"), stalls("Hm")];
  const { api, session, home, workspace } = await startApp({ script });
  const { name } = (await api["session/list"]({}))[0];
  function run() {
    const args = [BIN, "run", "--yes", "--json", "--session", name, "go"];
    const running = spawn(process.execPath, args, { cwd: workspace, env: environmentFor(home) });
    running.stdin.end();
    running.stdout.on("data", (lines) => `${lines}`.includes("Hm") && running.kill("SIGKILL"));
    return once(running, "close");
  }
  expect(await api["summary/away"]({ session })).toBeNull();
  await run();
  await run();

  expect(await api["summary/away"]({ session })).toMatchObject({
    turns: 2,
    files: [{ path: "a" }, { path: "b" }],
    failed_commands: [{ exit_code: 4 }],
    needs: [{ kind: "unfinished", end: { reason: "crashed" } }],
  });
  expect(await api["summary/away"]({ session })).toBeNull();
});

test("deleting a session removes its checkpoints and leaves another's", async () => {
  const script = [shell("rm mine"), says("Done."), shell("rm theirs"), says("Done.")];
  const app = await startWorking({ script, files: { mine: "only mine", theirs: "only theirs" } });
  const { api, session, workspace } = app;
  const objects = join(storeOf(app), "objects");
  const saved = () => readdirSync(objects).map((name) => readFileSync(join(objects, name), "utf8"));
  await app.allowedTurn("first");
  const other = (await api["session/create"]({ workspace })).id;
  const { turn_id } = await app.allowedTurn("second", other);
  expect(saved()).toContain("only mine");

  await api["session/delete"]({ session });
  expect(saved()).not.toContain("only mine");
  await api["undo/apply"]({ session: other, turn_id });
  expect([app.read("theirs"), existsSync(join(workspace, "mine"))]).toEqual(["only theirs", false]);
  await api["session/delete"]({ session: other });
  expect(saved()).toEqual([]);
});

test("a hunk is undone in the session's copy, and the person's folder is not touched", async () => {
  const numbers = Array.from({ length: 30 }, (_, at) => `${at + 1}\n`).join("");
  const script = [shell("sed -i 's/^2$/two/; s/^25$/later/' f"), says("Done.")];
  const { api, session, allowedTurn, read } = await startWorking({ script, files: { f: numbers } });
  await api["copy/use"]({ session, on: true });
  await allowedTurn("go");
  const { hunks } = await api["changes/file"]({ session, path: "f" });
  await api["undo/apply"]({ session, file: "f", hunk: hunks[0].id });
  expect((await api["copy/diff"]({ session, path: "f" })).match(/^[+-]\w+/gm)).toEqual(["-25", "+later"]);
  expect(read("f")).toBe(numbers);
  await expect(api["undo/apply"]({ session })).rejects.toMatchObject({ code: "bad_input" });
});
