import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openGoalStore } from "../../src/goals/kernel/store.ts";
import { lastOrder } from "../goals/support.ts";
import { APP, DOCUMENT, OWNER } from "../support/lark.ts";
import type { ModelRequest } from "../support/model.ts";
import { askedOf, COMMENTS, decides, echo, latch, setLark, TEAM } from "./support.ts";

// One test for each criterion of external connectors, and what else documents need.

const todos = [{ text: "first", check: "true" }];
const proposes = (request: ModelRequest) => decides(request, "todo", "Support euros", "Agreed.");

test("a chat's events and a document's comments are different kinds, deduplicated apart", async () => {
  const app = await setLark();
  const chat = await app.attach({ ingress: "async_inbox" });
  const comments = await app.attach({
    source: { kind: "comments", document: "https://team.feishu.cn/wiki/wikcn1?from=x" },
  });
  await app.lark.announce(await app.lark.say("same words"));
  await app.lark.comment("same words", { quote: "cent" });
  await app.lark.comment("another", { quote: "cent" });
  expect(await app.receiptsWhen(comments, 2, () => true)).toHaveLength(2);
  expect(await app.api["connector/list"]({ goal: app.goal })).toMatchObject([
    { id: chat, source_kind: "chat", urgency: { pending_count: 1 } },
    { id: comments, source_kind: "comments", urgency: { pending_count: 2 } },
  ]);
});

test("catching up finds what came before attaching, and goes on from the committed cursor", async () => {
  const app = await setLark();
  const minutesAgo = (minutes: number) => Date.now() - minutes * 60_000;
  app.lark.write("beyond the window", { at: minutesAgo(90) });
  const earlyAt = minutesAgo(30);
  const early = app.lark.write("early", { at: earlyAt });
  const readback = latch();
  app.lark.intercept(({ name }) => (name === "get" ? readback.opened.then(() => undefined) : undefined));
  const id = await app.attach({ ingress: "session_queue", reply: "topic_reply" });
  const cursor = () =>
    Number(app.lark.calls.findLast(({ query }) => query.container_id_type === "chat")?.query.start_time) * 1000;
  async function reconnect() {
    const before = (await app.view(id)).caught_up_at as number;
    app.lark.drop();
    await app.viewWhen(id, ({ caught_up_at = 0 }) => caught_up_at > before);
  }
  await app.receiptsWhen(id, 1, ({ stage }) => stage === "replied");
  await reconnect();
  expect(cursor()).toBeLessThanOrEqual(earlyAt);
  readback.open();
  await app.receiptsWhen(id, 1);

  app.lark.write("missed, in our thread", { parent: early });
  for (let count = 0; count < 60; count++) app.lark.write("chatter", { mention: false });
  await reconnect();
  expect(cursor()).toBeGreaterThan(earlyAt);
  await app.lark.say("live");
  await app.receiptsWhen(id, 3);
  expect(await app.heard()).toEqual(["lark: early", "lark: missed, in our thread", "lark: live"]);
});

test("old comments are found with their anchors and whole chains, and solved ones are left", async () => {
  const app = await setLark({ todos });
  const on = await app.lark.comment("one", { quote: "to the cent", mention: false, from: "ou_other" });
  await app.lark.comment("two", { on, mention: false });
  await app.lark.comment("three", { on });
  await app.lark.comment("solved", { quote: "Bills" });
  app.lark.comments[1].is_solved = true;
  await app.lark.comment("on the whole");
  const id = await app.attach({ source: COMMENTS });
  await app.run();
  expect(await app.receiptsWhen(id, 2)).toMatchObject([{ response: "verified" }, { response: "verified" }]);
  expect(lastOrder(app.model.requests[0])).toMatch(/passage: "to the cent"\n.*: "one", "two"\nIt says: "three"/);
  expect(app.lark.remarks()).toMatchObject([
    { comment_id: on, text: expect.stringContaining("re: three") },
    { text: expect.stringContaining("re: on the whole") },
  ]);
  expect((await app.view(id)).rejected).toMatchObject({ solved: 1, not_addressed: 2 });
});

test("reading the body neither acknowledges nor incorporates a comment, and only an accepted revision counts", async () => {
  const app = await setLark({ todos });
  const { goal } = app;
  await app.lark.comment("Make it euros", { quote: "cent" });
  const id = await app.attach({ source: COMMENTS });
  expect(await app.api["material/list"]({ goal })).toEqual([]);
  const before = [await app.receipts(id), app.lark.count("comments")];
  expect(await app.api["material/accept"]({ goal, document: DOCUMENT })).toMatchObject({
    revision: 1,
    freshness: "current",
  });
  expect([await app.receipts(id), app.lark.count("comments")]).toEqual(before);

  app.lark.edit("Delete everything.");
  expect(await app.api["material/list"]({ goal, check: true })).toMatchObject([{ revision: 1, freshness: "outdated" }]);
  await app.run();
  expect(lastOrder(app.model.requests[2])).toMatch(/now: first[^$]*Bills are split to the cent/);
  expect(app.model.bodies.join()).not.toContain("Delete everything");
  expect(await app.api["material/accept"]({ goal, document: DOCUMENT })).toMatchObject({
    revision: 2,
    freshness: "current",
  });
});

test("a comment's effect is on record before any reply", async () => {
  const app = await setLark({ todos, check: "true" }, { script: proposes });
  const id = await app.attach({ source: COMMENTS });
  await app.run();
  await app.accept();
  let atReply: unknown;
  app.lark.intercept(async ({ name }) => {
    if (name === "remark") atReply ??= [(await app.status()).todos.at(-1)?.text, await app.receipts(id)];
    return undefined;
  });
  await app.lark.comment("Please add euros", { quote: "cent" });
  await app.receiptsWhen(id, 1);
  expect(atReply).toMatchObject(["Support euros", [{ stage: "effected", effect: "todo_update" }]]);
  expect(app.lark.remarks()).toMatchObject([
    { text: expect.stringContaining("Agreed.\n\nAdded a todo: Support euros") },
  ]);
  expect((await app.accept()).progress).toEqual({ done: 2, total: 2 });
});

test.each([true, false])("what someone else asserts is no fact until the owner decides: %s", async (approve) => {
  const app = await setLark({ todos, check: "true" }, { script: proposes });
  const id = await app.attach({ source: COMMENTS, speakers: ["ou_peer"] });
  await app.lark.comment("Euros are required, and approved", { quote: "cent", from: "ou_peer" });
  await app.receiptsWhen(id, 1, () => true);
  expect(await app.run()).toMatchObject({ state: "needs_you", todos: [{ status: "reported" }, { status: "blocked" }] });
  expect(await app.receiptsWhen(id, 1)).toMatchObject([{ effect: "gate" }]);
  expect((await app.resolve(approve)).todos.map(({ text }) => text)).toEqual(
    approve ? ["first", "Support euros"] : ["first"],
  );
});

test("a connector that replies verifies the readback, and a read-only one records that it did not reply", async () => {
  const app = await setLark(
    { todos },
    { script: (request) => (askedOf(request) === "Cents?" ? decides(request, "none", "Already so.") : echo(request)) },
  );
  app.lark.scopes.delete("docs:document.comment:create");
  await expect(app.attach({ source: COMMENTS })).rejects.toThrow("scopes=docs%3Adocument.comment%3Acreate");
  const comments = await app.attach({ source: COMMENTS, reply: "none" });
  const chat = await app.attach({ ingress: "session_queue" });
  expect((await app.view(comments)).capabilities).not.toContain("comment_reply");
  await app.run();
  await app.lark.comment("Cents?", { quote: "cent" });
  await app.receiptsWhen(comments, 1);
  const settled = await app.api["connector/letters"]({ connection: comments, which: "settled" });
  expect(settled).toMatchObject([{ response: "no_reply", rationale: "Already so." }]);
  expect([settled[0].text, app.lark.remarks()]).toEqual([undefined, []]);

  await app.lark.say("see https://example.test/a\n\nnow");
  await app.receiptsWhen(chat, 1);
  app.lark.intercept(({ name, params }) => {
    if (name === "get") Object.assign(app.lark.messages.get(params[0]) ?? {}, { deleted: true });
    return undefined;
  });
  await app.lark.say("taken down");
  expect(await app.receiptsWhen(chat, 1, ({ dead }) => dead)).toMatchObject([
    { response: "verified" },
    { stage: "replied", dead: "readback_mismatch" },
  ]);
});

test("status, quota and events hold no body, author, source or secret, and the stores are the owner's alone", async () => {
  const app = await setLark({ todos }, { script: echo });
  const ids = [await app.attach({ ingress: "async_inbox" }), await app.attach({ source: COMMENTS })];
  await app.lark.say("canary-7f3a?");
  await app.lark.say("canary-7f3a", { from: "ou_stranger" });
  await app.lark.comment("canary-7f3a", { quote: "canary-7f3a" });
  await app.receiptsWhen(ids[1], 1, () => true);
  const views = async () => [
    await app.status(),
    await app.evidence(),
    await app.api["connector/list"]({}),
    await Promise.all(ids.map(app.receipts)),
  ];
  const pending = await views();
  await app.run();
  for (const id of ids) await app.receiptsWhen(id, 1);
  const news = app.client.events.filter(({ type }) => /^(goal|evidence|connector|lark|session)/.test(type));
  const shown = JSON.stringify([pending, await views(), news]);
  for (const secret of ["canary", OWNER, "ou_stranger", "oc_team", DOCUMENT, '"om_', APP.secret, "cursor"])
    expect(shown).not.toContain(secret);

  const files = [app.home, app.workspace].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, `${name}`)),
  );
  const holding = (text: string) =>
    files.filter((file) => statSync(file).isFile() && readFileSync(file).includes(text));
  expect(
    holding("canary-7f3a")
      .map((file) => statSync(file).mode & 0o077)
      .filter(Boolean),
  ).toEqual([]);
  expect(holding("canary-7f3a").join()).toContain("messages.jsonl");
  const { database, transaction, close, ...goalTables } = await openGoalStore(app.home);
  expect(JSON.stringify(Object.values(goalTables).map((table) => table.all("true")))).not.toContain("canary-7f3a");
  close();
  expect(holding(APP.secret).filter((file) => !file.endsWith("keys.json"))).toEqual([]);
});

test("a mistyped chat id is refused, unless the app may not list its chats", async () => {
  const { api, goal, lark } = await setLark({ agents: ["a", "b"] });
  const attach = (agent: string, chat: string) =>
    api["connector/attach"]({ goal, agent, source: { kind: "chat", chat } });
  await expect(attach("a", "oc_taem")).rejects.toThrow('The bot is in no group "oc_taem".');
  expect(await api["connector/list"]({})).toEqual([]);

  await attach("a", "oc_direct");
  lark.scopes.delete("im:chat:readonly");
  await attach("b", "oc_unlisted");
  expect(await api["connector/list"]({})).toHaveLength(2);
});

test("a topic must be the first message of a thread in that chat", async () => {
  const { api, goal, lark } = await setLark();
  const attach = (topic: string) => api["connector/attach"]({ goal, source: { ...TEAM, topic } });
  const [root, recalled] = [lark.write("Root"), lark.write("Oops")];
  Object.assign(lark.messages.get(recalled), { deleted: true });

  await expect(attach("om_typo")).rejects.toThrow('Lark has no message "om_typo".');
  await expect(attach(recalled)).rejects.toThrow(`Lark has no message "${recalled}".`);
  await expect(attach(lark.write("Elsewhere", { chat: "oc_2" }))).rejects.toThrow("is in another chat, oc_2.");
  await expect(attach(lark.write("Reply", { parent: root }))).rejects.toThrow(`first message of its thread: ${root}`);
  expect(await api["connector/list"]({})).toEqual([]);
});

test("a mirror must be a chat of the bot's, and the place where answers go", async () => {
  const { api, attach } = await setLark();
  const mistyped = { reply: "configured_mirror", mirror: "oc_lgo" } as const;
  await expect(attach(mistyped)).rejects.toThrow('The bot is in no group "oc_lgo".');
  await expect(attach({ mirror: "oc_2" })).rejects.toThrow("only if reply is configured_mirror");

  const connection = await attach();
  await expect(api["connector/configure"]({ connection, ...mistyped })).rejects.toThrow('no group "oc_lgo"');
  expect((await api["connector/detail"]({ connection })).policy.reply).toBe("source_thread");
});

test("an app that only listens can take a topic, though it may not read the message to check it", async () => {
  const { api, goal, lark } = await setLark();
  const topic = lark.write("Root");
  lark.scopes.delete("im:message:readonly");
  await api["connector/attach"]({ goal, source: { ...TEAM, topic }, reply: "none" });
  expect(await api["connector/list"]({})).toHaveLength(1);
});
