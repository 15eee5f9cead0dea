import { expect, onTestFinished, test, vi } from "vitest";
import { setLark } from "./support.ts";

/** The goal's first agent is a worker on the bridge, and the test is that worker. */
async function setWorker(draft = {}) {
  const app = await setLark({ agents: ["main"], ...draft });
  const me = { goal: app.goal, agent: "main", session: "s-1" };
  const { id: attachment } = await app.api["attach/worker"]({ ...me, surface: "editor" });
  await app.api["bridge/bind"]({ ...me, surface: "editor", endpoint: "e" });
  let claims = 0;

  async function answer(response: string) {
    const claim_id = `claim-${++claims}`;
    const claim = await app.api["bridge/claim"]({ ...me, claim_id, wait_seconds: 1800 });
    if (!claim.claimed) throw new Error("Nothing came.");
    await app.api["bridge/complete"]({ ...me, claim_id, turn_id: claim.turn_id, completion_id: claim_id, response });
    return `${claim.origin}: ${claim.text}`;
  }
  return Object.assign(app, { attachment, answer });
}

test("a host with only a queue is never steered, and shares that queue with the window across a restart", async () => {
  const app = await setWorker();
  const connection = await app.attach();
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
  expect(await app.answer("Yes.\nEFFECT: todo Support euros")).toContain('It says: "add euros"');
  expect(await app.receiptsWhen(connection, 1)).toMatchObject([{ effect: "todo_update", response: "verified" }]);
  expect(await app.status()).toMatchObject({ attempts: 0, todos: [{ text: "first" }, { text: "Support euros" }] });
  expect(app.model.requests).toEqual([]);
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
  await app.reaches("finished");
  expect(await app.view(connection)).toMatchObject({ session_replaced: true, urgency: { reply_due: true } });
});

test("a key that is pasted in Lark does not reach the host", async () => {
  vi.stubEnv("LONGHAUL_API_KEY", "sk-canary-from-lark");
  onTestFinished(() => void vi.unstubAllEnvs());
  const app = await setWorker();
  await app.attach({ ingress: "session_queue" });

  await app.lark.say("use sk-canary-from-lark");

  expect(await app.answer("No.")).toBe("lark: use [masked secret: API_KEY]");
});
