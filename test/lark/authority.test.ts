import { existsSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { openConnectorStore } from "../../src/connectors/store.ts";
import { openHomeDatabase } from "../../src/goals/kernel/database.ts";
import { oneStep, runs } from "../goals/support.ts";
import { startApp } from "../support/engine.ts";
import { APP, type FakeLark } from "../support/lark.ts";
import { calls, says } from "../support/model.ts";
import { setLark } from "./support.ts";

async function cardOn(lark: FakeLark, index = 0) {
  const { message_id, card } = await lark.until(() => lark.cards()[index]);
  const [{ text }, ...buttons] = card.body.elements;
  const press = async (choice: number, from?: string) =>
    (await lark.press(message_id, buttons[choice].behaviors[0].value, from))?.data?.toast.type;
  return { id: message_id, text: text.content, buttons, press };
}

test("only the owner and listed speakers are heard, and a mention counts by its id", async () => {
  const app = await setLark();
  const connection = await app.attach();
  await app.lark.say("stranger", { from: "ou_peer" });
  await app.lark.say("a namesake", { mention: "ou_namesake" });
  await app.lark.push("im.message.receive_v1", { message: 7 });
  expect((await app.view(connection)).rejected).toEqual({ author_not_listed: 1, not_addressed: 1 });
  expect(await app.api["lark/apps"]({})).toMatchObject([{ unheard: ["ou_peer"], rejected: { malformed: 1 } }]);

  await app.api["connector/configure"]({ connection, speakers: ["ou_peer"] });
  await app.api["connector/reconnect"]({ connection });
  await app.lark.say("listed", { from: "ou_peer" });
  await app.receiptsWhen(connection, 1);
  await app.lark.say("a reply needs no mention", { mention: false, parent: app.posts()[0].message_id });
  await app.receiptsWhen(connection, 2);
  expect(await app.heard()).toEqual(["lark: listed", "lark: a reply needs no mention"]);
});

test("a pairing code works once, and never reaches the agent", async () => {
  const app = await setLark();
  const id = await app.attach();
  const { code } = await app.api["lark/pair"]({});
  await app.lark.say("LH-000000000000", { from: "ou_guess" });
  await app.lark.say(code.toLowerCase(), { from: "ou_heir" });
  await app.lark.say(code, { from: "ou_late" });
  for (const from of ["ou_guess", "ou_late", "ou_owner", "ou_heir"]) await app.lark.say(from, { from });
  await app.receiptsWhen(id, 1);
  expect(await app.heard()).toEqual(["lark: ou_heir"]);
});

test("an approval is a card that only an approver can press, once", async () => {
  const app = await setLark({}, { script: oneStep(() => runs("echo x >> log.txt")) });
  const id = await app.attach({ speakers: ["ou_peer"], approvers: ["ou_lead"] });
  await app.lark.say("write the log", { from: "ou_peer" });
  const card = await cardOn(app.lark);
  expect(card.text).toContain("echo x >> log.txt");
  expect(await card.press(0, "ou_peer")).toBe("warning");
  expect(await app.api["need/list"]({})).toHaveLength(1);
  expect(await Promise.all([card.press(0, "ou_lead"), card.press(1)])).toEqual(["success", "warning"]);
  await app.receiptsWhen(id, 1);
  expect([await card.press(0), app.read("log.txt")]).toEqual(["warning", "x\n"]);
});

test("a card loses its buttons when the window decides, and one that cannot show the whole call has none", async () => {
  const script = [runs("touch a"), says("Denied."), runs(`touch b # ${"x".repeat(6000)}`)];
  const app = await setLark({}, { script });
  await app.attach();
  await app.client.send(app.session, "one");
  const card = await cardOn(app.lark);
  await app.api["need/approve"]({ need: (await app.api["need/list"]({}))[0].id, allow: false });
  await app.lark.until(() => app.lark.cards()[0].card.body.elements.length === 1);
  expect(await card.press(0)).toBe("warning");

  await app.client.send(app.session, "two", "queue");
  const long = await cardOn(app.lark, 1);
  const forged = await app.lark.press(long.id, {
    card: app.lark.calls.findLast(({ name }) => name === "create")?.body.uuid,
    choice: 0,
  });
  expect([long.buttons, forged?.data?.toast.type]).toEqual([[], "warning"]);
  expect(["a", "b"].filter((name) => existsSync(join(app.workspace, name)))).toEqual([]);
});

test("a goal's question is answered in words, its review by a press after a restart, and its progress is posted", async () => {
  const script = [
    calls("report", { status: "question", text: "Which currency?" }),
    says("Asked."),
    says("Euros it is."),
  ];
  const app = await setLark({ todos: [{ text: "Price it" }] }, { script });
  const id = await app.attach({ progress: true, ingress: "async_inbox" });
  await app.run();
  const question = await cardOn(app.lark);
  // No person can reply before the engine has heard the card's id, but a test can.
  const database = await openHomeDatabase(app.home);
  const store = openConnectorStore(database);
  while (!store.cards.first("message = ?", question.id)) await setImmediate();
  database.close();
  await app.lark.say("dollars", { parent: question.id, mention: false, from: "ou_stranger" });
  await app.lark.say("euros", { parent: question.id, mention: false });
  expect(await app.receiptsWhen(id, 1)).toMatchObject([{ effect: "answer" }]);
  const review = await cardOn(app.lark, 1);
  expect(app.model.bodies[2]).toContain("The user says: euros");
  await app.reopen();
  await app.viewWhen(id, ({ state }) => state === "listening");
  expect(await review.press(0)).toBe("success");
  await app.lark.until(() => app.texts().join().includes("The goal is finished."));
  expect(app.texts()[0]).toContain("Done (reviewed): Price it");
  expect(app.lark.cards()).toHaveLength(2);
});

test("the model's text cannot mention anyone, carry markup or a secret, or outgrow a message", async () => {
  const text = `<at user_id="all"></at> <AT id=all> @_all "}]]} a<b ${APP.secret}`;
  const script = [calls("ask_user", { question: text, options: [text] }), says(text + "长".repeat(40_000))];
  const app = await setLark({}, { script });
  const id = await app.attach();
  await app.lark.say("go");
  await (await cardOn(app.lark)).press(0);
  expect(await app.receiptsWhen(id, 1)).toMatchObject([{ response: "verified" }]);
  const sent = `${app.lark.cards()[0].sent}${app.posts()[0].sent}`;
  expect(sent).not.toMatch(/<at|@_all|app-secret/i);
  expect(new Set(sent.match(/(?<="tag":")\w+/g))).toEqual(new Set(["plain_text", "div", "button", "text"]));
  expect(app.texts()[0]).toMatch(/"}]]} a<b[^$]*The rest is in Longhaul/);
});

test("with no app nothing is opened, and a bad setup stores nothing", async () => {
  const { api, home } = await startApp();
  expect([await api["connector/list"]({}), await api["lark/apps"]({})]).toEqual([[], []]);
  expect(existsSync(join(home, "longhaul.db"))).toBe(false);
  await expect(api["lark/add"]({ app: APP.id, secret: "s", domain: "http://lark.invalid" })).rejects.toThrow(
    "https://",
  );
  expect([await api["lark/apps"]({}), existsSync(join(home, "keys.json"))]).toEqual([[], false]);
});

test("a direct chat catches up without the permission for every group message, and none is asked for the whole drive", async () => {
  const app = await setLark();
  app.lark.scopes.delete("im:message.group_msg");
  const { requirements } = await app.api["lark/check"]({});
  expect(requirements.find(({ capability }) => capability === "comment_notices").granted).toBe(true);
  const connection = await app.attach({ source: { kind: "chat", chat: "oc_direct" } });
  await app.reopen(async () => void app.lark.write("while away", { chat: "oc_direct", direct: true, mention: false }));
  await app.receiptsWhen(connection, 1);
  expect(await app.heard()).toEqual([expect.stringContaining("while away")]);
});

test("a mention-only app says what it lacks, makes no call that it cannot, and hangs up with its last connection", async () => {
  const app = await setLark();
  app.lark.scopes.delete("im:message.group_msg");
  const connection = await app.attach();
  const { requirements } = await app.api["lark/check"]({});
  expect(requirements.filter(({ granted }) => !granted)).toMatchObject([
    { capability: "receive_all" },
    { capability: "history", missing: ["im:message.group_msg"], needs_publishing: true },
  ]);
  await expect(app.api["connector/configure"]({ connection, capture: "configured_chat_all" })).rejects.toThrow(
    "scope-apply",
  );
  const before = app.lark.calls.length;
  await app.lark.say("hello");
  await app.receiptsWhen(connection, 1);
  expect(app.lark.calls.slice(before).map(({ name }) => name)).toEqual(["reply", "get"]);
  expect(app.lark.count("history")).toBe(0);

  await app.reopen();
  await app.viewWhen(connection, ({ state }) => state === "listening");
  await app.api["goal/delete"]({ goal: app.goal });
  await app.client.next("connector_removed");
  await app.lark.until(() => app.lark.clients() === 0);
  await app.api["lark/remove"]({});
  expect(await app.api["lark/apps"]({})).toEqual([]);
});
