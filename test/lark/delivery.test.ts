import { expect, onTestFinished, test } from "vitest";
import { createApi } from "../../src/connectors/lark/api.ts";
import { chatConnector } from "../../src/connectors/lark/chat.ts";
import { lastOrder } from "../goals/support.ts";
import { APP, startLark } from "../support/lark.ts";
import { calls, says } from "../support/model.ts";
import { echo, latch, setLark, TEAM } from "./support.ts";

test("a burst of 1,000 events with duplicates is all on disk, once each and in order", async () => {
  const app = await setLark();
  const connection = await app.attach({ ingress: "async_inbox" });
  const texts = Array.from({ length: 1000 }, (_, number) => `${number}`);
  const ids = texts.map((text) => app.lark.write(text));
  await Promise.all(
    ids.flatMap((id, index) => [id, ...(index % 4 ? [] : [ids[index >> 1]])]).map((id) => app.lark.announce(id)),
  );
  await app.reopen();
  const letters = await app.api["connector/letters"]({ connection, which: "pending", limit: 10_000 });
  expect(letters.map(({ text }) => text)).toEqual(texts);
});

test("an event is named by the start of its id, unless another's starts the same way", async () => {
  const app = await setLark();
  const connection = await app.attach({ ingress: "async_inbox" });
  // Of seventeen ids, two begin with the same hex digit.
  for (let number = 0; number < 17; number++) await app.lark.announce(app.lark.write(`${number}`));
  const listed = async (which) => (await app.api["connector/letters"]({ connection, which })).map(({ event }) => event);
  const ids = await listed("pending");
  const id = ids.find((one) => ids.some((other) => other !== one && other[0] === one[0]));
  const retry = (event: string) => app.api["connector/resolve"]({ event, action: "retry" });

  await app.api["connector/cancel"]({ event: id.slice(0, 8) });
  await expect(retry(id[0])).rejects.toThrow("Several events");
  for (const wrong of ["%", id.slice(1)]) await expect(retry(wrong)).rejects.toThrow("There is no event");
  expect(await listed("dead")).toEqual([id]);
  await retry(id.slice(0, 8));
  expect(await listed("pending")).toEqual(ids);
});

test("steering joins a running attempt, and fails closed once the goal is finished", async () => {
  const working = latch();
  const app = await setLark(
    { todos: [{ text: "work", check: "true" }] },
    {
      script: (request, index) =>
        index === 0 ? working.opened.then(() => calls("shell", { command: "ls" })) : says(`re: ${lastOrder(request)}`),
    },
  );
  const id = await app.attach();
  await app.api["goal/start"]({ goal: app.goal });
  await app.model.received(1);
  await app.lark.say("use tabs");
  await app.client.next("live", ({ change }) => change.queued?.some(({ origin }) => origin === "lark"));
  working.open();
  await app.receiptsWhen(id, 1);
  expect([app.texts(), (await app.accept()).attempts]).toEqual([["re: use tabs"], 1]);
  await app.lark.say("more");
  expect((await app.receiptsWhen(id, 1, ({ dead }) => dead))[1].dead).toBe("goal_finished");
});

test("a reply that Lark refuses is a dead letter, and its retry does not ask the agent again", async () => {
  const app = await setLark();
  const id = await app.attach();
  app.lark.fail("reply", { code: 230018 });
  await app.lark.say("muted");
  const [{ event, dead }] = await app.receiptsWhen(id, 1, ({ dead }) => dead);
  await app.api["connector/resolve"]({ event, action: "retry" });
  await app.receiptsWhen(id, 1);
  expect([dead, app.texts(), app.model.requests.length]).toEqual(["reply_failed", ["re: muted"], 1]);
});

test.each(["source_thread", "topic_reply", "configured_mirror"])(
  "after the uuid's hour, an unknown result is looked for: %s",
  async (reply) => {
    const lark = await startLark();
    onTestFinished(lark.close);
    const api = createApi(
      { id: APP.id, domain: lark.url, secret: async () => APP.secret },
      new AbortController().signal,
    );
    const { replies } = chatConnector(api, { ...APP, scopes: [...lark.scopes], direct_chats: [] } as never, TEAM);
    const policy = { reply, mirror: "oc_log" } as never;
    const [sent, unsent] = ["a", "b"].map((key) => ({ key, text: "Yes.", target: { id: lark.write("well?") } }));
    const first = await replies?.send(sent, policy);
    lark.forgetUuids();
    const tried_at = Date.now() - 2 * 3_600_000;
    expect(await replies?.send({ ...sent, tried_at }, policy)).toEqual(first);
    await replies?.send({ ...unsent, tried_at }, policy);
    expect(lark.posts()).toHaveLength(2);
  },
);

test("detaching takes back what still waits in the agent's session", async () => {
  const busy = latch();
  const app = await setLark({}, { script: (request) => busy.opened.then(() => echo(request)) });
  const connection = await app.attach({ ingress: "session_queue" });
  await app.client.send(app.session, "work");
  await app.model.received(1);
  await app.lark.say("discarded");
  await app.client.next("live", ({ change }) => change.queued?.some(({ origin }) => origin === "lark"));
  await app.api["connector/detach"]({ connection, discard: true });
  busy.open();
  await app.client.reaches(app.session, "idle", "unread");
  expect(await app.heard()).toEqual(["web: work"]);
});
