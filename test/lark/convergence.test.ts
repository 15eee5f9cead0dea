import { expect, test } from "vitest";
import { openSession } from "../../src/session/session.ts";
import { lastOrder } from "../goals/support.ts";
import { decides, echo, latch, setLark, TEAM } from "./support.ts";

// One test for each criterion of Web and Lark convergence.

const isDead = ({ dead }: { dead?: string }) => dead;

/** Another process takes the agent's session, as `longhaul run` would. */
async function occupy({ api, workspace, home }: Awaited<ReturnType<typeof setLark>>) {
  const [{ name }] = await api["session/list"]({});
  return openSession({ workspace, home, id: name });
}

test("two agents of one goal have their own connections, and each message reaches only its own", async () => {
  const app = await setLark({ agents: ["a", "b"] });
  const { session: other } = await app.api["goal/session"]({ goal: app.goal, agent: "b" });
  const [one, two] = [app.lark.write("A", { mention: false }), app.lark.write("B", { mention: false })];
  const a = await app.attach({ agent: "a", source: { ...TEAM, topic: one } });
  const b = await app.attach({ agent: "b", source: { ...TEAM, topic: two } });
  await app.lark.say("for b", { parent: two });
  await app.lark.say("for a", { parent: one });
  await app.lark.say("for nobody");
  await app.receiptsWhen(a, 1);
  await app.receiptsWhen(b, 1);
  expect([await app.heard(), await app.heard(other)]).toEqual([["lark: for a"], ["lark: for b"]]);
  expect((await app.view(a)).rejected.topic_mismatch).toBeGreaterThan(0);
  expect(app.lark.clients()).toBe(1);
});

test("capture, ingress and reply are set independently, and one event gives exactly one receipt", async () => {
  const app = await setLark();
  const connection = await app.attach();
  const ignored = await app.lark.say("chatter", { mention: false });
  const first = await app.lark.say("one");
  await app.receiptsWhen(connection, 1);
  await app.api["connector/configure"]({ connection, capture: "configured_chat_all", reply: "topic_reply" });
  const second = await app.lark.say("two", { mention: false });
  await app.receiptsWhen(connection, 2);
  await app.api["connector/configure"]({
    connection,
    ingress: "session_queue",
    reply: "configured_mirror",
    mirror: "oc_2",
  });
  const third = await app.lark.say("three");
  for (const id of [ignored, first, second, third]) await app.lark.announce(id);

  const receipts = await app.receiptsWhen(connection, 3);
  expect(receipts.map(({ mode }) => mode)).toEqual(["live_steering", "live_steering", "session_queue"]);
  expect(app.posts().map((post) => [post.chat_id, post.parent_id, Boolean(post.thread_id)])).toEqual([
    ["oc_team", first, false],
    ["oc_team", second, true],
    ["oc_2", undefined, false],
  ]);
  expect(await app.view(connection)).toMatchObject({
    capture: "configured_chat_all",
    rejected: { not_addressed: 1, duplicate: 4 },
  });
});

test.each([
  ["live_steering", "steer"],
  ["session_queue", "queue"],
] as const)(
  "three interleaved Web and Lark messages keep one order and their origins: %s",
  async (ingress, delivery) => {
    const busy = latch();
    const app = await setLark({}, { script: (request) => busy.opened.then(() => echo(request)) });
    const id = await app.attach({ ingress });
    await app.client.send(app.session, "zero");
    await app.model.received(1);
    await app.lark.say("one");
    await app.client.next("live", ({ change }) => change.queued?.length === 1);
    await app.client.send(app.session, "two", delivery);
    await app.lark.say("three");
    await app.client.next("live", ({ change }) => change.queued?.length === 3);
    busy.open();
    await app.receiptsWhen(id, 2);
    expect(await app.heard()).toEqual(["web: zero", "lark: one", "web: two", "lark: three"]);
    expect(app.texts()).toEqual(delivery === "steer" ? ["re: three"] : ["re: one", "re: three"]);
  },
);

test("Web and Lark resume the same session after a restart, and chat spends no attempt or quota", async () => {
  const app = await setLark();
  const id = await app.attach();
  await app.client.turn(app.session, "one");
  await app.reopen();
  await app.lark.say("two");
  await app.receiptsWhen(id, 1);
  await app.client.turn(app.session, "three");
  expect(await app.heard()).toEqual(["web: one", "lark: two", "web: three"]);
  expect(await app.api["session/list"]({})).toHaveLength(1);
  expect(await app.status()).toMatchObject({ attempts: 0, slots_spent: 0, todos: [] });
});

test("steering an unavailable session fails closed unless a fallback is set, which delivers once", async () => {
  const app = await setLark();
  const connection = await app.attach();
  const other = await occupy(app);
  await app.lark.say("refused");
  await app.receiptsWhen(connection, 1, isDead);
  await app.lark.until(() => app.posts().length);
  for (const fallback of ["session_queue", "async_inbox"] as const) {
    await app.api["connector/configure"]({ connection, fallback });
    await app.lark.announce(await app.lark.say(fallback));
    await app.receiptsWhen(connection, 1, ({ mode }) => mode === fallback);
  }
  await other.close();
  expect(await app.receiptsWhen(connection, 1)).toMatchObject([
    { mode: "live_steering", fell_back: false, dead: "session_unavailable" },
    { mode: "session_queue", fell_back: true, stage: "acked" },
    { mode: "async_inbox", fell_back: true, stage: "captured" },
  ]);
  expect(await app.heard()).toEqual(["lark: session_queue"]);
  expect(app.texts()).toEqual([expect.stringContaining("got no answer from the agent"), "re: session_queue"]);
});

test("the queue is ordered, bounded, cancellable and restart-safe, and never becomes a todo", async () => {
  const app = await setLark();
  const connection = await app.attach({ ingress: "session_queue", queue_limit: 3 });
  const other = await occupy(app);
  for (const text of ["one", "two", "three", "four"]) await app.lark.say(text);
  const [, two, , four] = await app.receipts(connection);
  expect([four.dead, await app.api["connector/cancel"]({ event: two.event })]).toEqual(["queue_full", true]);
  await app.reopen();
  await other.close();
  await app.receiptsWhen(connection, 2);
  await app.api["connector/resolve"]({ event: four.event, action: "retry" });
  await app.receiptsWhen(connection, 3);
  expect(await app.heard()).toEqual(["lark: one", "lark: three", "lark: four"]);
  expect(await app.api["connector/letters"]({ connection, which: "dead" })).toMatchObject([
    { text: "two", dead: "cancelled" },
  ]);
  expect((await app.status()).todos).toEqual([]);
});

test("a queued message that the busy agent has not seen expires", async () => {
  const busy = latch();
  const app = await setLark({}, { script: (request) => busy.opened.then(() => echo(request)) });
  const id = await app.attach({ ingress: "session_queue", queue_minutes: 0.005 });
  await app.client.send(app.session, "work");
  await app.model.received(1);
  await app.lark.say("too late");
  expect(await app.receiptsWhen(id, 1, isDead)).toMatchObject([{ dead: "expired" }]);
  busy.open();
  await app.client.reaches(app.session, "idle", "unread");
  expect(await app.heard()).toEqual(["web: work"]);
});

test.each(["keep", "dead_letter"] as const)(
  "the queue stays with its session until it is rebound: %s",
  async (queued) => {
    const app = await setLark();
    const connection = await app.attach({ ingress: "session_queue" });
    await app.api["goal/rebind"]({ goal: app.goal, new_session: true });
    const { session } = await app.api["goal/session"]({ goal: app.goal });
    await app.lark.say("old");
    await app.viewWhen(connection, ({ state, session_replaced }) => state === "stale" && session_replaced);
    expect(await app.receipts(connection)).toMatchObject([{ stage: "captured" }]);
    await app.api["connector/rebind"]({ connection, queued });
    await app.lark.say("new");
    await app.receiptsWhen(connection, 2, ({ stage, dead }) => dead || stage === "acked");
    expect(await app.heard(session)).toEqual(queued === "keep" ? ["lark: old", "lark: new"] : ["lark: new"]);
    expect(await app.heard()).toEqual([]);
  },
);

test("an inbox question makes a reply due, takes the next turn, and is acked only after effect and readback", async () => {
  const [working, readback] = [latch(), latch()];
  const todos = ["first", "second"].map((text) => ({ text, check: "true" }));
  const app = await setLark(
    { todos },
    {
      script: (request) => working.opened.then(() => decides(request, "none", "Only a question.", "Halfway.")),
    },
  );
  const connection = await app.attach({ ingress: "async_inbox", capture: "configured_chat_all" });
  await app.api["goal/start"]({ goal: app.goal });
  await app.model.received(1);
  await app.lark.say("chatter", { mention: false });
  expect((await app.view(connection)).urgency).toMatchObject({
    pending_count: 1,
    reply_due: false,
    thread_complete: true,
  });
  const asked = await app.lark.say("how far?");
  expect((await app.view(connection)).urgency).toMatchObject({
    direct_question_count: 1,
    direct_mention_count: 0,
    reply_due: true,
  });
  const read = () => app.api["connector/letters"]({ connection, which: "pending" });
  expect(await read()).toEqual(await read());

  app.lark.intercept(({ name }) => (name === "get" ? readback.opened.then(() => undefined) : undefined));
  working.open();
  expect(await app.accept()).toMatchObject({ state: "finished", attempts: 2, slots_spent: 2 });
  expect([...new Set(app.model.requests.map(lastOrder))]).toEqual(
    [/now: first/, /"chatter"\nIt says: "how far\?"/, /now: second/].map((pattern) => expect.stringMatching(pattern)),
  );
  expect((await app.receiptsWhen(connection, 1, ({ stage }) => stage === "replied"))[1]).toMatchObject({
    effect: "no_follow_up",
  });
  expect((await app.view(connection)).urgency.reply_due).toBe(true);

  readback.open();
  await app.lark.announce(asked);
  expect(await app.receiptsWhen(connection, 2)).toMatchObject([{ response: "no_reply" }, { response: "verified" }]);
  expect(app.posts()).toMatchObject([{ parent_id: asked, text: "Halfway.\n\nNo work was added: Only a question." }]);
  expect((await app.view(connection)).urgency).toMatchObject({ pending_count: 0, reply_due: false });
});

test("the header is told of the connection's freshness, and reconnect mends it", async () => {
  const app = await setLark();
  const connection = await app.attach();
  const before = (await app.view(connection)).caught_up_at as number;
  app.lark.fail("endpoint", { code: 403, status: 200 });
  app.lark.drop();
  const { connection: told } = await app.client.next(
    "connector",
    (event) => event.connection.problem?.code === "refused",
  );
  expect(told).toMatchObject({ id: connection, agent: "main", state: "disconnected" });
  await app.lark.say("while away");
  await app.api["connector/reconnect"]({ connection });
  await app.receiptsWhen(connection, 1);
  expect((await app.viewWhen(connection, ({ state }) => state === "listening")).caught_up_at).toBeGreaterThan(before);
});

test("a route that names only the goal, or that overlaps, and a replayed callback all fail closed", async () => {
  const app = await setLark({ agents: ["a", "b"] });
  await expect(app.attach()).rejects.toThrow("Name the agent: a, b.");
  const id = await app.attach({ agent: "a" });
  await expect(app.attach({ agent: "b" })).rejects.toThrow("already listens there");
  await expect(app.attach({ agent: "a", source: { kind: "chat", chat: "oc_2" } })).rejects.toThrow(
    "already has a chat",
  );
  const message = await app.lark.say("once");
  await app.receiptsWhen(id, 1);
  await app.lark.announce(app.lark.write("forged", { chat: "oc_2" }), { app: "cli_other" });
  await app.api["connector/detach"]({ connection: id });
  const again = await app.attach({ agent: "a" });
  await app.lark.announce(message);
  expect([await app.receipts(again), await app.heard()]).toEqual([[], ["lark: once"]]);
  expect((await app.api["lark/apps"]({}))[0].rejected).toEqual({ wrong_app: 1 });
});

test("attaching and detaching change neither the agent's mode, its session nor the goal", async () => {
  const app = await setLark({ agents: ["a", "b"], todos: [{ text: "one", check: "true" }] });
  const snapshot = async () => [await app.status(), (await app.api["session/list"]({})).map(({ id }) => id)];
  const before = await snapshot();
  const connection = await app.attach({ agent: "b" });
  expect(await snapshot()).toEqual(before);
  await app.lark.say("to an agent with no session");
  await app.receiptsWhen(connection, 1, isDead);
  await expect(app.api["connector/detach"]({ connection })).rejects.toThrow("1 event(s)");
  await app.api["connector/detach"]({ connection, discard: true });
  expect([await snapshot(), app.model.requests]).toEqual([before, []]);
});
