import { randomUUID } from "node:crypto";
import { renameSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { latestSession } from "../../src/session/ledger/sessions.ts";
import { CHECK_SCRIPT, setGoal } from "../goals/support.ts";
import { writeFiles } from "../support/folder.ts";

/** A goal whose agent is a worker on the bridge. The test is the worker. */
async function setWorker(draft: object = {}) {
  const todos = [{ text: "Write the answer", check: "sh check.sh" }];
  const app = await setGoal({ todos, protect: ["check.sh"], ...draft }, { files: { "check.sh": CHECK_SCRIPT } });
  const me = { goal: app.goal, agent: "main", session: "s-1" };
  const { id: attachment } = await app.api["attach/worker"]({ ...me, surface: "editor" });
  await app.api["bridge/bind"]({ ...me, surface: "editor", endpoint: "e-1" });
  return {
    ...{ app, me, attachment },
    send: (text: string, more = {}) => app.api["attach/send"]({ attachment, text, key: randomUUID(), ...more }),
    claim: (claim_id: string, more = {}) => app.api["bridge/claim"]({ ...me, claim_id, ...more }),
    complete: (turn_id: string, claim_id: string, completion_id = "c", response = "Reply") =>
      app.api["bridge/complete"]({ ...me, turn_id, claim_id, completion_id, response }),
    becomes: (state: string) => app.client.next("attached_message", ({ message }) => message.state === state),
    next: () => app.api["work/next"](me),
    submit: (attempt: string, more = {}) => app.api["work/submit"]({ ...me, attempt, ...more }),
  };
}

describe("the worker bridge", () => {
  test("only the registered session binds, and only one endpoint", async () => {
    const { app, me } = await setWorker();
    const bind = (more: object) => app.api["bridge/bind"]({ ...me, surface: "editor", endpoint: "e-1", ...more });

    expect(await bind({})).toMatchObject({
      lifecycle: "ready",
      capabilities: { claim_wait: true, live_steering: false },
    });
    await expect(bind({ session: "s-2" })).rejects.toMatchObject({ code: "refused" });
    await expect(bind({ surface: "other" })).rejects.toMatchObject({ code: "refused" });
    await expect(bind({ endpoint: "e-2" })).rejects.toMatchObject({ code: "session_busy" });
  });

  test("messages come oldest first with their origin, one at a time, across a restart", async () => {
    const { app, send, claim, complete } = await setWorker();
    const first = await send("one", { origin: "lark" });
    await send("two");

    expect(await claim("a")).toEqual({ claimed: true, turn_id: first.id, origin: "lark", text: "one" });
    await app.reopen();
    expect(await claim("b")).toEqual({ claimed: false });
    expect(await claim("a")).toMatchObject({ turn_id: first.id });
    await complete(first.id, "a");

    expect(await claim("b")).toMatchObject({ origin: "web", text: "two" });
  });

  test("a waiting claim gets a message as it comes, and one that runs out gets nothing", async () => {
    const { send, claim } = await setWorker();
    expect(await claim("a", { wait_seconds: 0.01 })).toEqual({ claimed: false });
    await expect(claim("a", { wait_seconds: 1801 })).rejects.toMatchObject({ code: "bad_input" });

    const waiting = claim("a", { wait_seconds: 1800 });
    await send("at last");

    expect(await waiting).toMatchObject({ text: "at last" });
  });

  test("of two waiting claims one gets the message, and a repeated claim never takes the next", async () => {
    const { send, claim, complete, becomes } = await setWorker();
    const claims = ["a", "b"].map(async (id) => ({ id, ...(await claim(id, { wait_seconds: 1800 })) }));
    await send("one");
    await send("two");
    const first = await Promise.race(claims);
    await complete(first.turn_id, first.id);
    const second = (await Promise.all(claims)).find(({ id }) => id !== first.id);
    expect([first.text, second.text]).toEqual(["one", "two"]);

    await send("three");
    await claim(second.id, { lease_seconds: 0.01 });
    await becomes("lost");

    await expect(claim(first.id)).rejects.toThrow("new claim_id");
    expect(await claim(second.id)).toMatchObject({ text: "two" });
  });

  test("a reply is stored once, and completes no todo", async () => {
    const { app, attachment, send, claim, complete } = await setWorker();
    const before = await app.status();
    const { id } = await send("Is it done?");
    await claim("a");

    await expect(complete(id, "someone else's")).rejects.toMatchObject({ code: "refused" });
    await complete(id, "a", "c", "All done!");
    await complete(id, "a", "c", "All done!");
    await expect(complete(id, "a", "d", "Again")).rejects.toThrow("already has its reply");

    expect((await app.api["history/page"]({ session: attachment })).messages.map(({ content }) => content)).toEqual([
      "Is it done?",
      "All done!",
    ]);
    expect(await app.status()).toEqual(before);
  });

  test("the queue holds twenty, lets them expire, and cannot steer", async () => {
    const { send, claim, becomes } = await setWorker();
    await send("stale news", { expires_seconds: 0.01 });
    await becomes("timed_out");
    for (let count = 0; count < 20; count++) await send(`${count}`);

    await expect(send("one more")).rejects.toMatchObject({ code: "too_large" });
    await expect(send("now", { delivery: "steer" })).rejects.toThrow("only a queue");
    expect(await claim("a")).toMatchObject({ text: "0" });
  });

  test("an expired claim makes the binding stale, and the owner requeues or dead-letters", async () => {
    const { app, attachment, send, claim, complete, becomes } = await setWorker();
    const { id: message } = await send("one");
    const decide = (decision) => app.api["attach/decide"]({ attachment, message, decision });
    await claim("a", { lease_seconds: 0.01 });
    await becomes("lost");
    expect((await app.status()).agents).toMatchObject([{ lifecycle: "stale" }]);
    await expect(app.api["attach/detach"]({ attachment })).rejects.toThrow("never answered");

    await decide("requeue");
    await expect(complete(message, "a")).rejects.toMatchObject({ code: "refused" });
    expect(await claim("b", { lease_seconds: 0.01 })).toMatchObject({ text: "one" });
    await becomes("lost");
    await decide("dead_letter");

    expect(await claim("c")).toEqual({ claimed: false });
    await app.api["attach/detach"]({ attachment });
    await expect(claim("d")).rejects.toThrow("not attached");
  });
});

describe("a host's session", () => {
  test("takes and takes back input like any other, and keeps its conversation once across a restart", async () => {
    const { app, attachment: session, claim, complete } = await setWorker();
    const send = (text: string) => app.api["turn/send"]({ session, text, key: text, delivery: "queue" });
    const [first, second] = [await send("one"), await send("two")];
    await claim("a");
    expect(await app.api["session/list"]({})).toMatchObject([{ id: session, runtime: "attached", status: "running" }]);

    expect(await app.api["turn/cancel"]({ session, ...first })).toBe(false);
    expect(await app.api["turn/cancel"]({ session, ...second })).toBe(true);
    await app.reopen();
    await complete(first.input_id, "a");
    await app.reopen();

    expect(await claim("b")).toEqual({ claimed: false });
    expect((await app.api["history/page"]({ session })).messages).toMatchObject([
      { content: "one" },
      { content: "Reply" },
    ]);
    expect(app.model.requests).toEqual([]);
  });

  test("follows its folder to a new name, with the message that waits", async () => {
    const { app, attachment, send, claim } = await setWorker();
    await send("one");
    const renamed = `${app.workspace}-renamed`;

    renameSync(app.workspace, renamed);
    onTestFinished(() => renameSync(renamed, app.workspace));
    await app.api["session/list"]({});
    const { view } = await app.client.next("attachment", ({ view }) => view.id !== attachment);

    expect(await claim("a")).toMatchObject({ text: "one" });
    expect(await app.api["session/list"]({})).toMatchObject([{ id: view.id, workspace: renamed }]);
  });

  test("is never the latest one that the command line goes on with", async () => {
    const { app, send } = await setWorker();
    await send("one");

    expect(() => latestSession(app)).toThrow("Start one with");
  });

  test("is not deleted or forked under its host, and once detached runs nothing", async () => {
    const { app, attachment: session, send, claim, complete } = await setWorker();
    const { id } = await send("one");
    await claim("a");
    await complete(id, "a");
    await expect(app.api["session/delete"]({ session })).rejects.toThrow("Detach it first");
    await expect(app.api["workspace/remove"]({ path: app.workspace })).rejects.toThrow("Detach it first");
    await expect(app.api["session/fork"]({ session, message_id: "m1" })).rejects.toThrow("cannot be forked");

    await app.api["attach/detach"]({ attachment: session });

    await expect(app.api["turn/send"]({ session, text: "hi", key: "k" })).rejects.toThrow("no longer attached");
    await app.api["session/delete"]({ session });
    expect([await app.api["session/list"]({}), app.model.requests]).toEqual([[], []]);
  });
});

describe("an attached agent's work", () => {
  test("counts once the check passes, and a repeat settles nothing twice", async () => {
    const { app, next, submit } = await setWorker();
    expect(await next()).toEqual({ hold: "not_running" });
    await app.run();

    const first = await next();
    expect(await next()).toEqual(first);
    expect(await submit(first.attempt)).toMatchObject({
      outcome: "check_failed",
      output: expect.stringContaining("wrong"),
    });
    const { attempt, order } = await next();
    writeFiles(app.workspace, { "answer.txt": "right" });
    const verdicts = await Promise.all([submit(attempt), submit(attempt)]);

    expect(order).toContain("the answer is wrong");
    expect([...verdicts, await submit(attempt)]).toMatchObject(Array(3).fill({ outcome: "verified" }));
    expect(await app.reaches("finished")).toMatchObject({ attempts: 2, slots_spent: 1 });
    expect(await next()).toEqual({ hold: "finished" });
    expect(app.model.requests).toEqual([]);
  });

  test("an attempt ends 45 minutes after the last sign of life, and nothing managed takes over", async () => {
    const { app, next, submit } = await setWorker();
    await app.run();
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    const pass = (minutes: number) => vi.advanceTimersByTime(minutes * 60_000);
    const first = await next();

    for (const minutes of [44, 44]) {
      pass(minutes);
      expect(await next()).toEqual(first);
    }
    pass(45);
    writeFiles(app.workspace, { "answer.txt": "right" });

    expect(await submit(first.attempt)).toMatchObject({ summary: expect.stringContaining("silent for 45 minutes") });
    expect([(await app.status()).progress.done, app.model.requests]).toEqual([0, []]);
  });

  test("a key in what the host writes is masked before it is stored", async () => {
    const key = "sk-canary-from-the-host";
    vi.stubEnv("LONGHAUL_API_KEY", key);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { app, send, claim, complete, next, submit } = await setWorker();
    await app.run();

    const { id } = await send(`Is it ${key}?`);
    await claim("a");
    await complete(id, "a", "c", `It is ${key}`);
    await submit((await next()).attempt, { summary: `I used ${key}` });
    await submit((await next()).attempt, { report: { status: "question", text: `May I use ${key}?` } });

    const shown = JSON.stringify([await app.status(), await app.evidence(), app.client.events]);
    expect(shown).toContain("May I use [masked secret");
    expect(shown).not.toContain(key);
  });

  test("a changed check fails the attempt and is restored", async () => {
    const { app, attachment, next, submit } = await setWorker();
    await app.run();
    const { attempt } = await next();
    writeFiles(app.workspace, { "check.sh": "exit 0" });

    await expect(app.api["attach/detach"]({ attachment })).rejects.toThrow("under way");
    expect(await submit(attempt)).toMatchObject({ outcome: "tampered" });
    expect(app.read("check.sh")).toBe(CHECK_SCRIPT);
  });

  test("a check changed between attempts counts only after the person's yes", async () => {
    const { app, next, submit } = await setWorker();
    await app.run();
    await submit((await next()).attempt);
    writeFiles(app.workspace, { "check.sh": "exit 0" });

    expect(await next()).toEqual({ hold: "gate" });
    expect((await app.status()).gates).toMatchObject([{ text: expect.stringContaining("check.sh") }]);
    await app.resolve(false);
    expect(await next()).toEqual({ hold: "gate" });
    await app.resolve(true);

    // The yes lets the work go on, and the changed check still proves nothing by itself.
    expect(await submit((await next()).attempt)).toMatchObject({ outcome: "review" });
    expect(await app.accept()).toMatchObject({ state: "finished" });
  });

  test("a check that the host changed is asked about after a rebinding too", async () => {
    const { app, attachment } = await setWorker();
    await app.run();
    writeFiles(app.workspace, { "check.sh": "exit 0" });

    await app.api["attach/detach"]({ attachment });
    await app.api["goal/rebind"]({ goal: app.goal, agent: "main" });

    expect((await app.reaches("finished", "needs_you")).gates).toMatchObject([
      { text: expect.stringContaining("check.sh") },
    ]);
    await app.resolve(true);
    expect(await app.accept()).toMatchObject({ state: "finished" });
  });

  test("a plan and a question go through the kernel, and a stop ends the attempt", async () => {
    const { app, next, submit } = await setWorker({ todos: [] });
    const reports = async (report: object) => (await submit((await next()).attempt, { report })).outcome;
    await app.run();

    expect(await reports({ status: "plan", text: "Two parts", steps: [{ text: "A" }, { text: "B" }] })).toBe("planned");
    expect(await reports({ status: "question", text: "Which A?" })).toBe("asked");
    await app.resolve(true, "The first");
    const { attempt, order } = await next();
    await app.api["goal/stop"]({ goal: app.goal });

    expect(order).toContain("The first");
    expect(await submit(attempt)).toMatchObject({ outcome: "interrupted", goal: "stopped" });
    await expect(submit("made up")).rejects.toMatchObject({ code: "not_found" });
  });

  test("a managed peer leaves it its own todo, and only a rebinding makes it managed again", async () => {
    const todos = ["peer", "main"].map((agent) => ({ text: agent, agent, check: "true" }));
    const { app, attachment } = await setWorker({ agents: ["main", "peer"], todos });

    await app.run();
    expect(await app.accept()).toMatchObject({ attempts: 1, next: { hold: "attached" } });
    await app.api["attach/detach"]({ attachment });
    await expect(app.api["goal/session"]({ goal: app.goal, agent: "main" })).rejects.toThrow("another program");
    await app.api["goal/rebind"]({ goal: app.goal, agent: "main" });

    expect(await app.accept()).toMatchObject({ state: "finished", attempts: 2 });
  });

  test("deleting the goal ends the attachment, and its waiting claim", async () => {
    const { app, claim } = await setWorker();
    const waiting = claim("a", { wait_seconds: 1800 });

    await app.api["goal/delete"]({ goal: app.goal });

    expect(await waiting).toEqual({ claimed: false });
    expect(await app.api["attach/list"]({})).toEqual([]);
  });
});
