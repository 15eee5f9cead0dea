import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openConnectorStore } from "../../src/connectors/store.ts";
import { openHomeDatabase } from "../../src/goals/kernel/database.ts";
import { lastOrder } from "../goals/support.ts";
import { calls, fails, type ModelRequest, says, stalls } from "../support/model.ts";
import { askedOf, COMMENTS, decides, echo, eventIn, latch, setLark } from "./support.ts";

// Each event ends as a recorded effect with one reply, or in plain sight.

const isDead = ({ dead }: { dead?: string }) => dead;
const todos = [{ text: "first", check: "true" }];

/** A goal that waits for its review, and so takes comments at once. */
async function setComments(onComment: (request: ModelRequest) => unknown, settings = {}) {
  const script = (request) => (eventIn(lastOrder(request)) ? onComment(request) : says("Done."));
  const app = await setLark({ todos }, { script });
  await app.run();
  const connection = await app.attach({ source: COMMENTS, ...settings });
  const letters = (which) => app.api["connector/letters"]({ connection, which });
  const work = async () => (await app.status()).todos.slice(1).map(({ text }) => text);
  return Object.assign(app, { connection, letters, work });
}

test("a comment whose turns fail stays pending with its cause, is then set aside, and can be retried", async () => {
  let isKeyGood = false;
  const app = await setComments((request) => (isKeyGood ? decides(request, "todo", "CSV export") : fails(401)));
  const { connection } = app;
  await app.lark.comment("Please add CSV export", { quote: "cent" });
  expect(await app.viewWhen(connection, ({ problem }) => problem)).toMatchObject({
    state: "stale",
    problem: { code: "bad_key" },
    urgency: { pending_count: 1 },
  });

  await app.receiptsWhen(connection, 1, isDead);
  const [letter] = await app.letters("dead");
  expect(letter).toMatchObject({
    dead: "turn_failed",
    tries: 3,
    text: "Please add CSV export",
    cause: { code: "bad_key" },
  });
  expect([app.lark.remarks(), await app.work()]).toEqual([[], []]);

  isKeyGood = true;
  await app.api["connector/resolve"]({ event: letter.event, action: "retry" });
  expect(await app.receiptsWhen(connection, 1)).toMatchObject([{ effect: "todo_update", response: "verified" }]);
  expect([app.lark.remarks().length, await app.work()]).toEqual([1, ["CSV export"]]);
});

test.each(["Sure, I will add CSV export next.", "EFFECT: todo add CSV export\nThat is all.", "Yes.\nEFFECT: todo CSV"])(
  "a promise in words alone is not sent, and the agent is asked again: %j",
  async (words) => {
    let turns = 0;
    const app = await setComments((request) =>
      turns++ ? decides(request, "todo", "CSV export", "Sure.") : says(words),
    );
    await app.lark.comment("Please add CSV export", { quote: "cent" });
    expect(await app.receiptsWhen(app.connection, 1)).toMatchObject([{ effect: "todo_update", tries: 1 }]);
    expect(app.lark.remarks()).toMatchObject([{ text: expect.stringMatching(/^Sure.\n\nAdded a todo: CSV export\n/) }]);
    expect(await app.work()).toEqual(["CSV export"]);
  },
);

test("an agent that never decides has promised nothing, and the comment is set aside", async () => {
  const app = await setComments(() => says("Will do."));
  await app.lark.comment("Please add CSV export", { quote: "cent" });
  expect(await app.receiptsWhen(app.connection, 1, isDead)).toMatchObject([{ dead: "undecided", tries: 3 }]);
  expect([app.lark.remarks(), await app.work()]).toEqual([[], []]);
});

test("a reply says what is on record, however long it is and whatever it promises", async () => {
  const app = await setComments((request) => decides(request, "none", "Out of scope.", "I will do it. ".repeat(200)));
  await app.lark.comment("Please add CSV export", { quote: "cent" });
  await app.receiptsWhen(app.connection, 1);
  expect(app.lark.remarks()[0].text).toMatch(/The rest is in Longhaul.\n\nNo work was added: Out of scope./);
});

test("a comment that steers an attempt is decided in that attempt", async () => {
  const working = latch();
  const script = (request, index) =>
    index === 0 ? working.opened.then(() => calls("list_dir", { path: "." })) : decides(request, "gate", "Euros");
  const app = await setLark({ todos }, { script });
  const connection = await app.attach({ source: COMMENTS, ingress: "live_steering" });
  await app.api["goal/start"]({ goal: app.goal });
  await app.model.received(1);
  await app.lark.comment("Euros?", { quote: "cent" });
  await app.client.next("live", ({ change }) => change.queued?.some(({ origin }) => origin === "lark"));
  working.open();
  const [{ effect, tries }] = await app.receiptsWhen(connection, 1);
  expect([effect, tries]).toEqual(["gate", undefined]);
});

test("a chat message whose turn fails is replayed, and so is the one that waited behind it, in order", async () => {
  const queued = latch();
  const app = await setLark(
    {},
    { script: (request, index) => (index ? echo(request) : queued.opened.then(() => fails(401))) },
  );
  const connection = await app.attach({ ingress: "session_queue" });
  await app.lark.say("one");
  await app.model.received(1);
  await app.lark.say("two");
  await app.client.next("live", ({ change }) => change.queued?.some(({ text }) => text === "two"));
  queued.open();
  await app.receiptsWhen(connection, 2);
  expect(app.texts()).toEqual(["re: one", "re: two"]);
});

test("a turn that waits for the service and is tried again at once has its answer relayed, with no replay", async () => {
  const busy = fails(503, { headers: { "retry-after": "30" } });
  const app = await setLark({}, { script: (_request, index) => (index ? says(`Answer ${index}`) : busy) });
  const connection = await app.attach();
  await app.lark.say("hello");
  await app.client.next("live", ({ change }) => change.wait);
  await app.api["turn/retry"]({ session: app.session });
  await app.receiptsWhen(connection, 1);
  expect([app.texts(), await app.heard()]).toEqual([["Answer 1"], ["lark: hello"]]);
});

test("a turn that cannot even begin is reported with its cause, and not left to expire", async () => {
  const app = await setLark();
  const connection = await app.attach();
  writeFileSync(join(app.home, "config.json"), "{ broken");
  await app.lark.say("hello");
  await app.receiptsWhen(connection, 1, isDead);
  expect(await app.api["connector/letters"]({ connection, which: "dead" })).toMatchObject([
    { dead: "turn_failed", cause: { message: expect.stringContaining("config.json") } },
  ]);
  expect(await app.lark.until(() => app.texts()[0])).toMatch(/^1 message.* The agent's turn failed\. /);
  expect(app.texts()[0]).not.toContain("config.json");
});

test("a turn that the person stops is not replayed, but one that quitting stops is", async () => {
  const app = await setLark({}, { script: (request, index) => (index < 2 ? stalls() : echo(request)) });
  const connection = await app.attach();
  await app.lark.say("one");
  await app.model.received(1);
  await app.api["turn/stop"]({ session: app.session });
  expect(await app.receiptsWhen(connection, 1, isDead)).toMatchObject([{ dead: "turn_stopped" }]);
  await app.lark.until(() => app.posts().length);

  await app.lark.say("two");
  await app.model.received(2);
  await app.reopen();
  await app.receiptsWhen(connection, 1);
  expect([app.model.requests.map(askedOf), app.texts().slice(1)]).toEqual([["one", "two", "two"], ["re: two"]]);
});

test("comments that a filter passed over are shown, and each comes in once when it is widened", async () => {
  const app = await setComments(echo);
  const { connection } = app;
  await app.lark.comment("unaddressed", { quote: "cent", mention: false });
  await app.lark.comment("soon solved", { quote: "cent", mention: false });
  await app.lark.comment("a colleague's", { quote: "cent", from: "ou_peer" });
  await app.viewWhen(connection, ({ passed_over }) => passed_over === 3);
  expect(await app.letters("passed_over")).toMatchObject([
    { text: "unaddressed", passed_over: "not_addressed" },
    { text: "soon solved" },
    { text: "a colleague's", author: "ou_peer", passed_over: "author_not_listed" },
  ]);
  expect(await app.receipts(connection)).toEqual([]);

  app.lark.comments[1].is_solved = true;
  await app.api["connector/configure"]({ connection, capture: "configured_chat_all" });
  await app.receiptsWhen(connection, 1);
  expect(await app.letters("passed_over")).toMatchObject([{ text: "a colleague's" }]);
  await app.api["connector/configure"]({ connection, speakers: ["ou_peer"] });
  await app.receiptsWhen(connection, 2);

  await app.api["connector/detach"]({ connection });
  const narrow = await app.attach({ source: COMMENTS });
  expect([(await app.view(narrow)).passed_over, await app.receipts(narrow)]).toEqual([0, []]);
  expect(app.lark.remarks().map(({ text }) => text.split("\n")[0])).toEqual(["re: unaddressed", "re: a colleague's"]);
});

test("a comment that 0.1.0 rejected for good is shown too, and one that it answered is not taken again", async () => {
  const app = await setComments(echo);
  const { connection } = app;
  await app.lark.comment("unaddressed", { quote: "cent", mention: false });
  await app.lark.comment("answered", { quote: "cent" });
  await app.receiptsWhen(connection, 1);
  await app.reopen(async () => {
    const database = await openHomeDatabase(app.home);
    const { events, seen } = openConnectorStore(database);
    seen.remove("true");
    for (const { key } of events.all("true")) seen.put({ key });
    events.remove("status = 'passed_over'");
    database.close();
  });
  await app.viewWhen(connection, ({ passed_over }) => passed_over === 1);
  await app.api["connector/configure"]({ connection, capture: "configured_chat_all" });
  await app.receiptsWhen(connection, 2);
  expect(app.lark.remarks().map(({ text }) => text.split("\n")[0])).toEqual(["re: unaddressed", "re: answered"]);
});

test.each([{ language: "zh" }, { locale: "zh-CN" }])(
  "notes, cards and notices follow the person's language: %j",
  async (preference) => {
    const app = await setLark({ todos }, { script: (request) => decides(request, "gate", "支持欧元", "好的。") });
    await app.api["preferences/set"](preference);
    await app.reopen();
    const connection = await app.attach({ ingress: "async_inbox", progress: true });
    await app.lark.say("加上欧元");
    await app.run();
    await app.receiptsWhen(connection, 1);
    expect(app.texts()).toEqual(["好的。\n\n已提交所有者决定：支持欧元"]);

    const { message_id, card } = await app.lark.until(() => app.lark.cards()[0]);
    const [body, , no] = card.body.elements;
    expect([card.header.title.content, no.text.content]).toEqual(["目标需要你决定", "否"]);
    expect(body.text.content).not.toMatch(/[a-z]{3} [a-z]/);
    expect(JSON.stringify(await app.lark.press(message_id, no.behaviors[0].value))).toContain("已决定：否");
    await app.accept();
    await app.lark.until(() => app.texts().some((text) => text.includes("目标已完成。")));
    await app.api["connector/configure"]({ connection, ingress: "live_steering" });
    await app.lark.say("还在吗");
    await app.lark.until(() =>
      app.texts().some((text) => text.includes("有 1 条消息没有得到智能体的回答。目标已完成。")),
    );
  },
);

test("an approval card gives its reason in the person's language, and the whole command", async () => {
  const app = await setLark({}, { script: [calls("shell", { command: "git push origin" })] });
  await app.api["preferences/set"]({ language: "zh" });
  await app.attach();
  await app.lark.say("推送");
  const { card } = await app.lark.until(() => app.lark.cards()[0]);
  expect(card.header.title.content).toBe("智能体需要审批");
  expect(card.body.elements[0].text.content).toMatch(/它会推送到远程仓库.*\ngit push origin$/s);
});

test("a reply that Lark refuses keeps Lark's reason", async () => {
  const app = await setLark();
  const connection = await app.attach();
  app.lark.fail("reply", { code: 230018 });
  await app.lark.say("hello");
  await app.receiptsWhen(connection, 1, isDead);
  const [{ cause }] = await app.api["connector/letters"]({ connection, which: "dead" });
  expect(cause?.message).toMatch(/muted.*230018/);
});

test("a Lark that hangs is reported as silent, and the reply goes out once when it is back", async () => {
  const app = await setLark();
  const connection = await app.attach();
  const back = latch();
  app.lark.intercept(({ name }) => (name === "reply" ? back.opened.then(() => undefined) : undefined));
  await app.lark.say("hello");
  const { problem } = await app.viewWhen(connection, ({ problem }) => problem);
  expect(problem?.message).toBe("Lark did not answer within 10 seconds.");
  back.open();
  await app.receiptsWhen(connection, 1);
  expect(app.texts()).toEqual(["re: hello"]);
});
