import { expect, test, vi } from "vitest";
import { connectClient, startServe } from "../support/engine.ts";
import { calls, stalls } from "../support/model.ts";
import { addGoal, after, aim, ends, fills, observes, setStage } from "./support.ts";

function handover(words: string) {
  return [{ kind: "handover", text: expect.stringContaining(words) }];
}

test("a used observation, and one from before the person typed, are refused; a changed value is reported", async () => {
  const { steps, run, form, desktop, results } = await setStage();
  let first = {};
  async function personTypes() {
    desktop.type("mine");
    await vi.waitUntil(async () => (await form.state()).subject === "mine", 20_000);
  }
  steps.push(
    observes,
    (told) => {
      first = aim(told, "Body");
      return fills("Body", "One")(told);
    },
    () => calls("content-ops__fill", { ...first, text: "Two" }),
    observes,
    after(personTypes, fills("Subject", "Theirs")),
    observes,
    fills("Body", "Three"),
    fills("Code", "123456"),
  );

  expect((await run()).gates).toMatchObject([{ kind: "review" }]);
  expect(results()[2]).toContain("not the latest");
  expect(results()[4]).toContain("has changed since you observed it");
  expect(results()[7]).toMatch(/reads back differently.*"Code" = "1234"/s);
  expect(await form.state()).toMatchObject({ subject: "mine", body: "Three", submits: 0 });
});

test("a twin of the window is never guessed at or taken for it, and its closing is reported at once", async () => {
  const { steps, run, resolve, form, desktop, results } = await setStage();
  let twin = await desktop.openForm();
  async function openTwin() {
    twin = await desktop.openForm();
  }
  async function closeFirst() {
    expect([await form.state(), await twin.state()]).toMatchObject([{ subject: "First" }, { subject: "" }]);
    await form.close();
  }
  steps.push(observes, after(twin.close, observes), after(openTwin, fills("Subject", "First")));
  steps.push(after(closeFirst, fills("Subject", "Old")));
  expect((await run()).gates).toMatchObject(handover("window was closed"));
  expect(results()[0]).toContain("Several windows");

  steps.push(observes, fills("Body", "New"));
  expect((await resolve(true)).gates).toMatchObject([{ kind: "review" }]);
  expect(await twin.state()).toMatchObject({ subject: "", body: "New", submits: 0 });
});

test("a window that closes after the last action, or during one, is said to have closed", async () => {
  const { api, steps, run, resolve, form, desktop } = await setStage();
  steps.push(observes, fills("Subject", "One"), after(form.close, ends));
  expect((await run()).gates).toMatchObject(handover("window was closed"));

  await (await desktop.openForm()).state({ quitOnChange: true });
  steps.push(observes, fills("Subject", "Two"));
  const [gate] = (await resolve(true)).gates;
  expect([gate.kind, await api["gate/detail"]({ gate: gate.id })]).toEqual([
    "outcome",
    expect.stringContaining("window closed"),
  ]);
});

test("a window keeps its draft under any title, in later attempts too, until another is allowed", async () => {
  const { steps, run, resolve, allow, form, desktop } = await setStage();
  steps.push(
    observes,
    after(() => form.state({ title: "Saved as post 7" }), fills("Subject", "One")),
  );
  expect((await run()).gates).toMatchObject([{ kind: "review" }]);

  const other = await desktop.openForm();
  steps.push(observes, fills("Body", "Two"));
  await resolve(false);
  await allow();
  steps.push(observes, fills("Body", "Three"));
  await resolve(false);
  expect([await form.state(), await other.state()]).toMatchObject([
    { subject: "One", body: "Two" },
    { subject: "", body: "Three" },
  ]);
});

test("a second agent gets no window while the first works in it, or while its draft waits", async () => {
  const first = await setStage();
  const second = await addGoal(first);
  await second.allow();
  first.steps.push(observes, after(second.run, fills("Subject", "First")), observes, ends);
  await first.run();
  expect((await second.status()).gates).toMatchObject(handover("Another agent"));

  first.steps.push(observes);
  expect((await second.resolve(true)).gates).toMatchObject(handover("Another agent"));
  expect(await first.form.state()).toMatchObject({ subject: "First" });

  await first.resolve(true);
  first.steps.push(observes, fills("Subject", "Second"));
  expect((await second.resolve(true)).gates).toMatchObject([{ kind: "review" }]);
  expect(await first.form.state()).toMatchObject({ subject: "Second", submits: 0 });
});

test("Take over and Stop each end the executor at once, and after either the agent must observe again", async () => {
  const { api, goal, steps, run, resolve, form, results, executors, receipts } = await setStage();
  steps.push(
    observes,
    after(() => api["computer/take_over"]({ goal }), fills("Subject", "Too late")),
  );
  expect((await run()).gates).toMatchObject(handover("You took over"));
  expect(executors()).toEqual([]);

  steps.push(fills("Subject", "From memory"), observes, () => {
    void api["goal/stop"]({ goal });
    return stalls();
  });
  await resolve(true);
  await api["goal/stop"]({ goal });
  expect(results().at(-2)).toContain("not the latest");
  expect(executors()).toEqual([]);
  expect(await api["computer/drafts"]({})).toEqual([]);
  expect((await receipts()).map(({ draft }) => draft?.stop_reason)).toEqual(["failed", "failed"]);
  expect(await form.state()).toMatchObject({ subject: "", submits: 0 });
});

test("a locked screen, an unknown dialog and a lost executor each become a gate", async () => {
  const { steps, run, resolve, form, desktop, receipts, executors, model } = await setStage();
  let lock: Awaited<ReturnType<typeof desktop.lock>>;
  async function lockUntilNoticed() {
    lock = await desktop.lock();
    await lock.noticed();
  }
  steps.push(observes, after(lockUntilNoticed, fills("Subject", "Locked")));
  expect((await run()).gates).toMatchObject(handover("locked"));
  await lock.unlock();

  steps.push(
    observes,
    after(() => form.state({ dialog: true }), fills("Subject", "Behind a dialog")),
  );
  expect((await resolve(true)).gates).toMatchObject(handover("dialog"));
  expect(await form.state({ dialog: false })).toMatchObject({ subject: "", submits: 0 });
  expect(model.bodies.join()).not.toContain("contacts");

  async function killExecutor() {
    process.kill(executors().find(({ row }) => /^\s*\d+ node computer-executor/.test(row)).pid, "SIGKILL");
    await vi.waitUntil(() => executors().length === 0, 20_000);
  }
  steps.push(observes, after(killExecutor, fills("Subject", "Disconnected")));
  expect((await resolve(true)).gates).toMatchObject(handover("connection to the desktop"));
  const reasons = (await receipts()).map(({ draft }) => draft?.stop_reason);
  expect(reasons).toEqual(["failed", "blocked_by_unknown_modal", "failed"]);
  expect(await resolve(false)).toMatchObject({ state: "stopped", slots_spent: 0 });
});

test("a lock that comes and goes between two actions voids the observation", async () => {
  const { steps, run, form, desktop, results } = await setStage();
  async function lockAndUnlock() {
    const { noticed, unlock } = await desktop.lock();
    await noticed();
    await unlock();
  }
  steps.push(observes, after(lockAndUnlock, fills("Subject", "Unseen")));

  await run();
  expect(results()[1]).toContain("Observe again");
  expect(await form.state()).toMatchObject({ subject: "" });
});

test("a write to an application that freezes has an unknown outcome, which outlasts a crash and is not retried", async () => {
  const { goal, home, serve, steps, run, form, results, receipts } = await setStage();
  await form.state({ freezeOnChange: true });
  steps.push(observes, fills("Subject", "Once"), fills("Subject", "Twice"));

  expect((await run()).gates).toMatchObject([{ kind: "outcome" }]);
  expect(results()[2]).toContain("The user must decide something first");
  expect(await receipts()).toMatchObject([{ status: "unknown", draft: { stop_reason: "failed" } }]);
  form.thaw();
  expect(await form.state()).toMatchObject({ subject: "Once" });

  await serve.stop("SIGKILL");
  const { api, next } = connectClient((await startServe(home)).address);
  const [gate] = (await api["goal/status"]({ goal })).gates;
  expect(await api["gate/detail"]({ gate: gate.id })).toContain('Set "Subject" to "Once"');
  steps.push(observes);
  await api["gate/resolve"]({ gate: gate.id, approve: true });
  await next("need", ({ need }) => need.gate?.kind === "review");
  expect(await api["capability/receipts"]({ goal })).toMatchObject([{ status: "committed", reconciled: true }, {}]);
  expect(await form.state()).toMatchObject({ subject: "Once", submits: 0 });
});

test("the limits of actions and of time each stop the draft", async () => {
  const { steps, run, resolve, allow, form, next } = await setStage({ actions: 1 });
  steps.push(observes, fills("Subject", "One"), fills("Body", "Two"));
  expect((await run()).gates).toMatchObject(handover("limit of actions"));

  await allow({ minutes: 0.01 });
  const timeIsUp = () => next("need", ({ need }) => need.gate?.text.includes("limit of time"));
  steps.push(observes, after(timeIsUp, fills("Body", "Late")));
  expect((await resolve(true)).gates).toMatchObject(handover("limit of time"));
  expect(await form.state()).toMatchObject({ subject: "One", body: "" });
});
