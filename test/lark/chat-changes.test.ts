import { expect, test } from "vitest";
import { latch, oneStep, runs, todoIn } from "../goals/support.ts";
import { connectClient, startServe } from "../support/engine.ts";
import { writeFiles } from "../support/folder.ts";
import { says, stalls } from "../support/model.ts";
import { setLark } from "./support.ts";

// What a chat turn changes in a goal's files is evidence, and is checked before the goal can finish.

const result = { id: "result", text: "echo good > result.txt", check: "grep good result.txt" };
const monitor = { id: "keeper", text: "Watch", check: "true", every_minutes: 60 };
const SPOIL = "echo bad > result.txt";
const obeys = oneStep((order) => runs(todoIn(order) || order));
const hasSpoiled = ({ messages }) => messages.at(-1).role === "tool" && JSON.stringify(messages.at(-2)).includes(SPOIL);

async function askAndApprove(app, command: string) {
  await app.lark.say(command);
  const { message_id, card } = await app.lark.until(() =>
    app.lark.cards().find((one) => JSON.stringify(one).includes(command)),
  );
  await app.lark.press(message_id, card.body.elements[1].behaviors[0].value);
}

async function expectRepaired(app) {
  expect(await app.reaches("finished")).toMatchObject({ todos: [{ id: "result", done_by: "verified" }] });
  const evidence = await app.evidence();
  const chat = evidence.findIndex(({ outcome }) => outcome === "chat");
  expect(evidence[chat]).toMatchObject({
    agent: "main",
    standing: "reported",
    changed: { files: [{ path: "result.txt", change: "edited" }] },
  });
  expect(evidence.slice(chat).map(({ outcome }) => outcome)).toContain("check_failed");
  expect(app.read("result.txt")).toBe("good\n");
}

test("in place, a chat that spoils a verified todo's file reopens the todo", async () => {
  const app = await setLark({ todos: [result, monitor] }, { script: obeys });
  const connection = await app.attach();
  await app.run();
  await askAndApprove(app, SPOIL);
  await app.receiptsWhen(connection, 1);
  await app.client.next("evidence", ({ evidence }) => evidence.outcome === "chat");
  await app.api["todo/remove"]({ goal: app.goal, todo: "keeper" });
  await expectRepaired(app);
});

test("in place, the person's own change since a check passed is checked too", async () => {
  const app = await setLark({ todos: [result, monitor] }, { script: obeys });
  await app.run();
  writeFiles(app.workspace, { "result.txt": "bad\n" });
  await app.api["todo/remove"]({ goal: app.goal, todo: "keeper" });
  await app.reaches("finished");
  expect([app.read("result.txt"), await app.outcomes()]).toEqual(["good\n", expect.arrayContaining(["check_failed"])]);
});

test("in place, the checks also run again while that chat is still open", async () => {
  const [spoiled, checked] = [latch(), latch()];
  const script = (request) => {
    if (!hasSpoiled(request)) return obeys(request);
    spoiled.open();
    return checked.opened.then(() => says("Done."));
  };
  const app = await setLark({ todos: [result, monitor] }, { script });
  await app.attach();
  await app.run();
  await askAndApprove(app, SPOIL);
  await spoiled.opened;
  await app.api["todo/remove"]({ goal: app.goal, todo: "keeper" });
  await app.client.next("evidence", ({ evidence }) => evidence.outcome === "check_failed");
  checked.open();
  await app.reaches("finished");
  expect([app.read("result.txt"), await app.outcomes()]).toEqual(["good\n", expect.arrayContaining(["chat"])]);
});

test("in place, a test that a chat weakens is not taken for the person's", async () => {
  const files = { "tests/check.sh": "grep good result.txt\n" };
  const app = await setLark({ todos: [{ ...result, check: "sh tests/check.sh" }, monitor] }, { script: obeys, files });
  await app.attach();
  await app.run();
  await askAndApprove(app, `${SPOIL}; echo true > tests/check.sh`);
  await app.client.next("evidence", ({ evidence }) => evidence.outcome === "chat");
  await app.api["todo/remove"]({ goal: app.goal, todo: "keeper" });
  expect(await app.reaches("needs_you", "finished")).toMatchObject({ gates: [{ kind: "review" }] });
});

test("in lanes, a chat that spoils a verified todo's file reopens the todo, and its diff can be read", async () => {
  const app = await setLark({ todos: [result], deliver: "review" }, { script: obeys });
  await app.attach();
  expect(await app.run()).toMatchObject({ gates: [{ kind: "delivery" }] });
  await askAndApprove(app, SPOIL);
  const { evidence } = await app.client.next("evidence", ({ evidence }) => evidence.outcome === "chat");
  expect(await app.api["goal/file"]({ goal: app.goal, evidence: evidence.id, path: "result.txt" })).toMatchObject({
    added: 1,
    removed: 1,
  });
  await app.reaches("needs_you");
  await app.resolve(true);
  await expectRepaired(app);
});

test("in place, what a chat changed before Longhaul was killed is on record when it is back", async () => {
  const spoiled = latch();
  const script = (request) => {
    if (!hasSpoiled(request)) return obeys(request);
    spoiled.open();
    return stalls();
  };
  const app = await setLark({ todos: [result, monitor] }, { script });
  await app.run();
  await app.reopen(async () => {
    const serve = await startServe(app.home);
    const client = connectClient(serve.address);
    await client.send(app.session, SPOIL);
    const { need } = await client.next("need");
    await client.api["need/approve"]({ need: need.id, allow: true });
    await spoiled.opened;
    await serve.stop("SIGKILL");
    client.close();
  });
  await app.api["todo/remove"]({ goal: app.goal, todo: "keeper" });
  await expectRepaired(app);
});

test("a chat that changes nothing leaves no evidence", async () => {
  const app = await setLark({ todos: [result, monitor] }, { script: obeys });
  const connection = await app.attach();
  await app.run();
  await app.lark.say("cat result.txt");
  await app.receiptsWhen(connection, 1);
  await app.api["todo/remove"]({ goal: app.goal, todo: "keeper" });
  await app.reaches("finished");
  expect(await app.outcomes()).not.toContain("chat");
});
