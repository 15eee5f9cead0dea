import { expect, test, vi } from "vitest";
import { connectClient, hostEngine, startApp } from "../support/engine.ts";
import { calls, fails, type Reply, says, stalls } from "../support/model.ts";
import { byRole, isSubagent, receiptsIn } from "../support/subagents.ts";

const DEFER = calls("subagent", { type: "explore", delivery: "deferred", task: "Look around" });

/** The subagent reports only once `report` is called. */
async function startDeferred(afterDispatch: Reply) {
  let report = () => {};
  const held = new Promise<Reply>((resolve) => {
    report = () => resolve(says("Found it."));
  });
  const app = await startApp({ script: byRole([DEFER, afterDispatch], () => held) });
  await app.send(app.session, "Go");
  await app.model.received(3);
  return { ...app, report, mainRequests: () => app.model.requests.filter((request) => !isSubagent(request)) };
}

const ends = (state: string) => (event) => event.change.subagents?.[0].state === state;

test("a receipt wakes an idle session, and tokens and cost include the subagent", async () => {
  const { api, session, reaches, next, report, model, mainRequests } = await startDeferred(says("Waiting."));
  expect(await reaches(session, "unread")).toMatchObject({ background: 1 });
  report();
  expect(await next("thread", ({ message }) => message.content === "Found it.")).toMatchObject({ session });
  await model.received(4);
  expect(await reaches(session, "unread")).toMatchObject({ background: 0 });
  expect(mainRequests().map((request) => receiptsIn(request).length)).toEqual([0, 0, 1]);

  const { live } = await api["history/open"]({ session });
  const { records } = await api["ledger/page"]({ session, ledger: "trace" });
  const own = records.filter(({ event }) => event === "llm_response").map(({ usage }) => usage.input);
  const { input, cached, output } = live.usage;
  expect(input).toBeGreaterThan(own.reduce((sum, tokens) => sum + tokens));
  const whole = ((input - cached) * 3 + cached * 0.3 + output * 15) / 1e6;
  await next("live", ({ change }) => change.cost && Math.abs(change.cost.amount - whole) < 1e-9);
});

test.each([
  ["Stop", stalls()],
  ["a failure", fails(401)],
])("after %s a receipt waits for the person", async (cause, reply) => {
  const { api, session, reaches, next, report, model, mainRequests } = await startDeferred(reply);
  if (cause === "Stop") await api["turn/stop"]({ session });
  await reaches(session, "idle", "unread");
  report();
  await next("live", ends("completed"));
  await reaches(session, "idle", "unread");
  expect((await api["history/open"]({ session })).live.queued).toMatchObject([{ author: "subagent" }]);
  expect(mainRequests()).toHaveLength(2);

  await api["turn/continue"]({ session });
  await model.received(4);
  expect(receiptsIn(model.requests[3])).toHaveLength(1);
});

test("a subagent that the person stops wakes nothing", async () => {
  const { api, session, reaches, next, mainRequests } = await startDeferred(says("Waiting."));
  await reaches(session, "unread");
  const [{ id }] = (await api["history/open"]({ session })).live.subagents;
  await api["subagent/stop"]({ session, id });
  await next("live", ends("stopped"));
  expect(await reaches(session, "unread")).toMatchObject({ background: 0 });
  expect(mainRequests()).toHaveLength(2);
});

test("a subagent that quitting cut short resumes with the engine, and its receipt arrives once", async () => {
  const { session, home, reaches, stop, report, model } = await startDeferred(says("Waiting."));
  await reaches(session, "unread");
  await stop();
  report();
  const client = connectClient((await hostEngine(home)).address);
  await model.received(5);
  await client.reaches(session, "unread");
  expect(receiptsIn(model.requests[4])).toEqual([expect.stringContaining("Found it.")]);
});

test("deleting a session ends its subagent and removes its draft", async () => {
  const { api, session } = await startDeferred(says("Waiting."));
  await api["draft/set"]({ key: session, text: "Unsent" });
  await api["session/delete"]({ session });
  expect([await api["session/list"]({}), await api["draft/list"]({})]).toEqual([[], {}]);
});

test("a goal agent's session neither resumes its subagent nor wakes for the receipt by itself", async () => {
  let report = () => {};
  const held = new Promise<Reply>((resolve) => {
    report = () => resolve(says("Found it."));
  });
  const app = await startApp({
    script(request) {
      if (isSubagent(request)) return held;
      return request.messages.at(-1).content === "Look again" ? DEFER : says("Done.");
    },
  });
  const { api, workspace, home, model } = app;
  const { id: goal } = await api["goal/create"]({ objective: "Ship it", workspace, check: "true" });
  await api["goal/grant"]({ goal });
  await api["goal/start"]({ goal });
  const review = await vi.waitUntil(async () => (await api["goal/status"]({ goal })).gates[0], 20_000);
  await api["gate/resolve"]({ gate: review.id, approve: true });
  await expect.poll(async () => (await api["goal/status"]({ goal })).state, { timeout: 20_000 }).toBe("finished");
  const { id: session } = (await api["session/list"]({})).find(({ id }) => id !== app.session);
  await app.turn(session, "Look again");
  await model.received(4);
  await app.stop();

  const client = connectClient((await hostEngine(home)).address);
  const { live } = await client.api["history/open"]({ session });
  expect(live.subagents).toMatchObject([{ state: "suspended" }]);

  await client.turn(session, "Go on");
  await model.received(6);
  report();
  await client.next("live", ends("completed"));
  await client.reaches(session, "idle", "unread");
  expect((await client.api["history/open"]({ session })).live.queued).toMatchObject([{ author: "subagent" }]);
  expect(model.requests).toHaveLength(6);
});
