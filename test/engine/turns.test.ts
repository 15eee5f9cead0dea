import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { auditSession } from "../../src/session/ledger/audit.ts";
import { openSession } from "../../src/session/session.ts";
import { holderOf } from "../../src/system/lock.ts";
import { connectClient, hostEngine, setScene, startApp, startServe } from "../support/engine.ts";
import { calls, type ModelRequest, says, stalls } from "../support/model.ts";

const WRITE = calls("write_file", { path: "a.txt", content: "one\n" });

function userTexts(request?: ModelRequest) {
  return request?.messages.filter(({ role }) => role === "user").map(({ content }) => content);
}

test("unseen-wait: a write waits on the list, marks its session, and runs once allowed", async () => {
  const { api, send, next, reaches, session, workspace } = await startApp({ script: [WRITE, says("Written.")] });
  await send(session, "Write a.txt");
  const { need } = await next("need");
  await reaches(session, "needs_you");
  expect(await api["need/list"]({})).toMatchObject([{ session, request: { preview: { kind: "diff" } } }]);
  expect(existsSync(join(workspace, "a.txt"))).toBe(false);

  expect(await api["need/approve"]({ need: need.id, allow: true })).toBe(true);
  expect(await api["need/approve"]({ need: need.id, allow: false })).toBe(false);
  await reaches(session, "unread");
  expect(readFileSync(join(workspace, "a.txt"), "utf8")).toBe("one\n");
  const { marks } = await api["history/open"]({ session });
  expect(marks).toMatchObject([{ decision: "allowed" }, { reason: "completed", through: "m4" }]);

  await api["session/view"]({ session });
  expect(await api["session/list"]({})).toMatchObject([{ status: "idle", title: "Write a.txt" }]);
});

test("an answer and a denial's note reach the model", async () => {
  const script = [calls("ask_user", { question: "Which?", options: ["a", "b"] }), WRITE];
  const { api, send, next, reaches, session, model } = await startApp({ script });
  await send(session, "Go");
  const { need } = await next("need");
  await expect(api["need/approve"]({ need: need.id, allow: true })).rejects.toMatchObject({ code: "bad_input" });
  await api["need/answer"]({ need: need.id, text: "the third" });
  await api["need/approve"]({ need: (await next("need")).need.id, allow: false, note: "not that file" });
  await reaches(session, "unread");
  expect(model.bodies.at(-1)).toMatch(/the third.*not that file/);
});

test("steering joins the turn, queued input follows in order, and cancelled input never arrives", async () => {
  const { api, send, next, reaches, session, model } = await startApp({ script: [WRITE] });
  await send(session, "first");
  const { need } = await next("need");
  const [, taken] = await Promise.all([
    send(session, "second", "queue"),
    send(session, "never", "queue"),
    send(session, "third", "queue"),
    send(session, "steer"),
  ]);
  expect(await api["turn/cancel"]({ session, input_id: taken.input_id })).toBe(true);
  await api["need/approve"]({ need: need.id, allow: true });
  await reaches(session, "unread");
  expect(model.requests.map((request) => userTexts(request)?.at(-1))).toEqual(["first", "steer", "second", "third"]);
});

test("Stop withdraws the approval and holds queued input until the person continues", async () => {
  const { api, send, next, reaches, session, model } = await startApp({ script: [WRITE] });
  await send(session, "first");
  await next("need");
  await send(session, "later", "queue");
  await api["turn/stop"]({ session });
  expect(await api["need/list"]({})).toEqual([]);
  expect(await api["session/list"]({})).toMatchObject([{ status: "idle" }]);
  expect(await api["history/open"]({ session })).toMatchObject({ live: { turn: null, queued: [{ text: "later" }] } });

  await api["turn/continue"]({ session });
  await reaches(session, "unread");
  const lastWords = model.requests.map((request) => userTexts(request)?.at(-1));
  expect(lastWords).toEqual(["first", expect.stringMatching(/continue/), "later"]);
});

test("lost-input: after a kill the turn shows as crashed, and input arrives once however often it is sent", async () => {
  const { home, workspace, model } = await setScene({ script: [WRITE] });
  const killed = await startServe(home);
  const before = connectClient(killed.address);
  const { id: session } = await before.api["session/create"]({ workspace });
  await before.send(session, "first");
  await before.next("need");
  const input = { session, text: "改用 pnpm", key: "k1" };
  const receipt = await before.api["turn/send"](input);
  await killed.stop("SIGKILL");

  const { api, reaches } = connectClient((await hostEngine(home)).address);
  expect(await api["turn/send"](input)).toEqual(receipt);
  const { marks, live } = await api["history/open"]({ session });
  expect(marks).toMatchObject([{ reason: "crashed" }]);
  expect(live.queued).toMatchObject([{ text: "改用 pnpm" }]);

  await api["turn/continue"]({ session });
  await reaches(session, "unread");
  expect(model.requests.map(userTexts)).toEqual([["first"], ["first", "改用 pnpm"]]);
  expect(auditSession((await api["ledger/meta"]({ session })).folder).faults).toEqual([]);
});

test("five sessions run at once, and the others wait their turn in sight", async () => {
  const { api, send, reaches, workspace, model } = await startApp({ script: () => stalls("…") });
  const ids: string[] = [];
  for (let count = 0; count < 7; count++) {
    const { id } = await api["session/create"]({ workspace });
    ids.push(id);
    await send(id, `task ${count}`);
  }
  const [first = "", , , , , sixth = "", seventh = ""] = ids;
  await model.received(5);
  await reaches(sixth, "waiting");
  expect((await api["history/open"]({ session: seventh })).live.behind).toBe(6);

  await api["turn/stop"]({ session: first });
  await model.received(6);
  expect(userTexts(model.requests[5])).toEqual(["task 5"]);
  await api["turn/stop"]({ session: seventh });
  expect((await api["history/open"]({ session: seventh })).live).toMatchObject({ behind: null, queued: [{}] });
  expect(model.requests).toHaveLength(6);
});

test("an idle session is free for another writer, and refuses input while that one has it", async () => {
  const { api, turn, send, session, workspace, home } = await startApp();
  await turn(session, "first");
  const [{ name }] = await api["session/list"]({});
  const other = await openSession({ workspace, home, id: name });
  await expect(send(session, "second")).rejects.toMatchObject({ code: "session_busy" });
  await expect(api["session/delete"]({ session })).rejects.toMatchObject({ code: "session_busy" });
  await other.close();
  await turn(session, "second");
});

test("a running turn keeps its configuration, and the next one has the new", async () => {
  const script = [WRITE, calls("list_dir", { path: "." }), says("One."), calls("glob", { pattern: "*" }), WRITE];
  const { api, send, turn, next, reaches, session } = await startApp({ script });
  await send(session, "first");
  const { need } = await next("need");
  await api["settings/update"]({ maxSteps: 1 });
  await api["need/approve"]({ need: need.id, allow: true });
  await reaches(session, "unread");
  await turn(session, "second");
  const ends = (await api["history/open"]({ session })).marks.filter(({ event }) => event === "done");
  expect(ends).toMatchObject([{ reason: "completed", steps: 2 }, { reason: "max_steps" }]);
});

test("with no model the person is told why, and their input is kept", async () => {
  const { api, send, next, session } = await startApp();
  await api["model/delete"]({ name: "test" });
  await send(session, "hello");
  expect((await next("failure")).failure.code).toBe("no_model");
  expect((await api["history/open"]({ session })).live.queued).toMatchObject([{ text: "hello" }]);
});

test("dev-server: a background command outlives its turn, and holds the session only until it ends", async () => {
  const command = `node -e "console.log('ready'); setInterval(() => {}, 1000)" &`;
  const { api, send, turn, next, reaches, session, model, folder } = await startApp({
    script: (request, index) => {
      if (index === 0) return calls("shell", { command });
      const id = /background command (\w+)/.exec(
        request.messages.find(({ role }) => role === "tool")?.content ?? "",
      )?.[1];
      return index % 2 === 0 ? calls("shell_job", { id, stop: index === 4 }) : says("Done.");
    },
  });
  await send(session, "Serve");
  await api["need/approve"]({ need: (await next("need")).need.id, allow: true });
  await reaches(session, "unread");
  await turn(session, "Is it up?");
  expect(model.requests.at(-1)?.messages.at(-1)?.content).toMatch(/running/i);
  expect(await holderOf(folder)).toBe(process.pid);
  await turn(session, "Stop it");
  await expect.poll(() => holderOf(folder)).toBeUndefined();
});
