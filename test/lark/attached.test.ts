import { expect, onTestFinished, test, vi } from "vitest";
import { eventIn, setLark } from "./support.ts";

/** The goal's first agent is a worker on the bridge, and the test is that worker. */
async function setWorker(draft = {}) {
  const app = await setLark({ agents: ["main"], ...draft });
  const me = { goal: app.goal, agent: "main", session: "s-1" };
  const { id: attachment } = await app.api["attach/worker"]({ ...me, surface: "editor" });
  await app.api["bridge/bind"]({ ...me, surface: "editor", endpoint: "e" });
  let claims = 0;

  async function answer(response: string, effect: "todo" | "none" = "none") {
    const claim_id = `claim-${++claims}`;
    const claim = await app.api["bridge/claim"]({ ...me, claim_id, wait_seconds: 1800 });
    if (!claim.claimed) throw new Error("Nothing came.");
    const event = eventIn(claim.text);
    if (event) await app.api["connector/answer"]({ ...me, event, effect, text: response, reply: "Yes." });
    await app.api["bridge/complete"]({ ...me, claim_id, turn_id: claim.turn_id, completion_id: claim_id, response });
    return `${claim.origin}: ${claim.text}`;
  }
  return Object.assign(app, { me, attachment, answer });
}

test("a host with only a queue is never steered, and shares that queue with the window across a restart", async () => {
  const app = await setWorker();
  const connection = await app.attach({ ingress: "live_steering" });
  await app.lark.say("steer");
  expect(await app.receiptsWhen(connection, 1, ({ dead }) => dead)).toMatchObject([{ dead: "cannot_steer" }]);
  await app.lark.until(() => app.posts().length);

  await app.api["connector/configure"]({ connection, fallback: "session_queue" });
  await app.api["attach/send"]({ attachment: app.attachment, text: "one", key: "1" });
  await app.lark.say("two");
  await app.client.next("attached_message", ({ message }) => message.text === "two");
  await app.api["attach/send"]({ attachment: app.attachment, text: "three", key: "3" });
  await app.reopen();
  expect([await app.answer("1"), await app.answer("2"), await app.answer("3")]).toEqual([
    "web: one",
    "lark: two",
    "web: three",
  ]);
  await app.receiptsWhen(connection, 1);
  expect([app.texts().slice(1), app.model.requests]).toEqual([["2"], []]);
});

test("an attached agent's inbox message becomes a todo, and no managed attempt starts", async () => {
  const app = await setWorker({ todos: [{ text: "first" }] });
  const connection = await app.attach({ ingress: "async_inbox" });
  await app.lark.say("add euros");
  expect(await app.answer("Support euros", "todo")).toContain('It says: "add euros"');
  expect(await app.receiptsWhen(connection, 1)).toMatchObject([{ effect: "todo_update", response: "verified" }]);
  expect(await app.status()).toMatchObject({ attempts: 0, todos: [{ text: "first" }, { text: "Support euros" }] });
  expect(app.model.requests).toEqual([]);
});

test("only the attached session can decide, and only on a message that it has been given", async () => {
  const app = await setWorker({ todos: [{ text: "first" }] });
  await app.attach({ ingress: "async_inbox" });
  await app.lark.say("add euros");
  const { message } = await app.client.next("attached_message");
  const decision = { ...app.me, event: eventIn(message.text), effect: "todo", text: "Euros", reply: "Yes." } as const;
  const answer = (change: object) => app.api["connector/answer"]({ ...decision, ...change });
  await expect(answer({ session: "s-2" })).rejects.toThrow("not attached");
  await expect(answer({ event: "00000000" })).rejects.toThrow('No event "00000000" waits');
  await expect(answer({ text: " " })).rejects.toMatchObject({ code: "bad_input" });
});

test("what a detached host held is a dead letter, and its inbox holds up no other agent", async () => {
  const app = await setWorker({ agents: ["main", "other"], todos: [{ text: "work", check: "true", agent: "other" }] });
  const connection = await app.attach({ agent: "main", ingress: "async_inbox" });
  await app.lark.say("held");
  await app.client.next("attached_message");
  await app.api["attach/detach"]({ attachment: app.attachment, dead_letter: true });
  await app.receiptsWhen(connection, 1, ({ dead }) => dead);
  await app.lark.say("waits");
  await app.api["goal/start"]({ goal: app.goal });
  await app.accept();
  expect(await app.view(connection)).toMatchObject({ session_replaced: true, urgency: { reply_due: true } });
});

test.each(["session_queue", "async_inbox"] as const)(
  "by %s a host is given only its daily limit, across a restart, until the owner raises it",
  async (ingress) => {
    const app = await setWorker();
    const connection = await app.attach({ ingress, daily_limit: 2 });
    for (const text of ["one", "two"]) {
      await app.lark.say(text);
      await app.answer(text);
    }
    await app.receiptsWhen(connection, 2);
    await app.reopen();
    await app.viewWhen(connection, ({ state }) => state === "listening");
    await app.lark.say("three");

    const [, , { event, dead }] = await app.receiptsWhen(connection, 1, ({ dead }) => dead);
    expect([dead, await app.lark.until(() => app.texts()[2])]).toEqual([
      "daily_limit",
      expect.stringContaining("24 hours"),
    ]);
    expect(await app.api["attach/list"]({})).toMatchObject([{ pending: 0 }]);

    await app.api["connector/configure"]({ connection, daily_limit: 3 });
    await app.api["connector/resolve"]({ event, action: "retry" });
    expect(await app.answer("three")).toContain("three");
  },
);

/** Moves the clock of the engine, which is in this process, and leaves its timers alone. */
function letPass(hours: number) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + hours * 3_600_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

test("by default a host with only a queue gets messages through it: 50, and more a day later", async () => {
  const app = await setWorker();
  const connection = await app.attach({ reply: "none" });
  for (let sent = 1; sent <= 50; sent++) {
    await app.lark.say(`message ${sent}`);
    await app.answer("Yes.");
  }
  await app.lark.say("too many");
  expect((await app.receiptsWhen(connection, 1, ({ dead }) => dead))[50]).toMatchObject({ dead: "daily_limit" });

  letPass(24.1);
  await app.lark.say("tomorrow");
  expect(await app.answer("Yes.")).toBe("lark: tomorrow");
});

test("a message waits for a host as long as its connection allows, also past the hour of the host's queue", async () => {
  const app = await setWorker();
  await app.attach({ ingress: "session_queue", queue_minutes: 600 });
  await app.lark.say("patient");
  await app.client.next("attached_message");
  letPass(2);
  expect(await app.api["attach/list"]({})).toMatchObject([{ pending: 1 }]);
  expect(await app.answer("Yes.")).toBe("lark: patient");
});

test("a key that is pasted in Lark does not reach the host", async () => {
  vi.stubEnv("LONGHAUL_API_KEY", "sk-canary-from-lark");
  onTestFinished(() => void vi.unstubAllEnvs());
  const app = await setWorker();
  await app.attach({ ingress: "session_queue" });

  await app.lark.say("use sk-canary-from-lark");

  expect(await app.answer("No.")).toBe("lark: use [masked secret: API_KEY]");
});
