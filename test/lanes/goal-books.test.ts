import { readdirSync, rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import { expect, test } from "vitest";
import { claims, obeys, setGoal } from "../goals/support.ts";
import { startCli } from "../support/cli.ts";
import { connectClient, setScene, startServe } from "../support/engine.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls, stalls } from "../support/model.ts";

const TWO = ["a", "b"].map((name) => ({ text: `echo ${name} > ${name}`, check: `cat ${name}` }));

test("a goal whose turns are undone one by one says so, until it has been checked again", async () => {
  const app = await setGoal({ todos: TWO, isolate: false }, { script: obeys });
  const { api, goal } = app;
  expect((await app.run()).state).toBe("finished");
  const [first, second] = await Promise.all([1, 2].map((evidence) => api["goal/evidence_detail"]({ goal, evidence })));
  const undo = ({ session, turn_id }) => api["undo/apply"]({ session, turn_id });

  await undo(second);
  expect(await app.status()).toMatchObject({ state: "stopped", delivery: { state: "undone", turns: "some" } });
  expect(await api["goal/changes"]({ goal })).toMatchObject([{ path: "a" }]);
  expect((await api["goal/undo"]({ goal, preview: true })).changed).toMatchObject([{ path: "a" }]);
  await undo(first);
  expect(await api["goal/list"]({})).toMatchObject([{ delivery: { state: "undone", turns: "all" } }]);
  expect((await app.outcomes()).slice(-2)).toEqual(["undone", "undone"]);

  const again = await app.run();
  expect([again.state, again.delivery, app.read("a"), app.read("b")]).toEqual(["finished", undefined, "a\n", "b\n"]);
});

test("an undo from the command line shows in the goal's status and evidence", async () => {
  const cli = await startCli(obeys);
  const folder = scratchFolder({
    "goal.json": JSON.stringify({ objective: "A", workspace: cli.workspace, isolate: false, todos: [TWO[0]] }),
  });
  const id = (await cli.run(["goal", "create", "--file", `${folder}/goal.json`])).stdout.trim();
  await cli.run(["goal", "run", id, "--yes"]);
  const [session] = readdirSync(cli.home, { recursive: true }).filter((path) => basename(path) === "messages.jsonl");
  const undone = await cli.run(["undo", "--yes", "--session", basename(dirname(session))]);
  expect(undone.status, undone.stderr).toBe(0);
  const { stdout } = await cli.run(["goal", "status", id]);
  expect([stdout.includes("verified"), stdout.includes("It was undone")]).toEqual([false, true]);
  expect((await cli.run(["goal", "evidence", id])).stdout).toMatch(/verified.* Since undone\.\n.*undid all/s);
});

test("evidence keeps the question with its answer, and a review's note", async () => {
  const asks = calls("report", { status: "question", text: "Which colour?" });
  const app = await setGoal({ todos: [{ text: "Paint" }] }, { script: (_, index) => (index === 0 ? asks : claims) });
  const asked = async (outcome) => {
    const { id } = (await app.evidence()).find((one) => one.outcome === outcome);
    return (await app.api["goal/evidence_detail"]({ goal: app.goal, evidence: id })).asked;
  };
  await app.run();
  expect(await asked("asked")).toMatchObject([{ question: { message: "Which colour?" }, state: "open" }]);
  await app.resolve(true, "Blue");
  await app.resolve(false, "Darker");
  expect(await asked("asked")).toMatchObject([{ state: "approved", answer: "Blue" }]);
  expect(await asked("rejected")).toMatchObject([{ kind: "review", state: "rejected", answer: "Darker" }]);
});

test.each([true, false])("accepting a stopped goal's last review finishes it (isolate: %s)", async (isolate) => {
  const app = await setGoal({ todos: [{ text: "echo a > a" }], isolate }, { script: obeys });
  await app.run();
  await app.api["goal/stop"]({ goal: app.goal });
  expect([(await app.resolve(true)).state, app.read("a")]).toEqual(["finished", "a\n"]);
});

test.each([true, false])(
  "a goal that crashed in a folder that is gone is deleted at once (isolate: %s)",
  async (isolate) => {
    const { home, model } = await setScene({ script: [stalls()] });
    const workspace = scratchFolder({ kept: "k" });
    const serve = await startServe(home);
    const { api } = connectClient(serve.address);
    const { id: goal } = await api["goal/create"]({
      objective: "A",
      todos: TWO,
      protect: ["kept"],
      isolate,
      workspace,
    });
    await api["goal/grant"]({ goal });
    await api["goal/start"]({ goal });
    await expect.poll(() => model.requests.length, { timeout: 20_000 }).toBe(1);
    await serve.stop("SIGKILL");
    rmSync(workspace, { recursive: true });
    const next = connectClient((await startServe(home)).address).api;
    await next["goal/delete"]({ goal });
    expect(await next["goal/list"]({})).toEqual([]);
  },
);

test("the objective and a monitor's times can be changed, and a cycle names todos by their text", async () => {
  const todos = [
    { text: "Watch", check: "true", every_minutes: 60 },
    { text: "Mend it", depends_on: ["t1"] },
  ];
  const { api, goal, status } = await setGoal({ todos });
  await api["goal/set_objective"]({ goal, objective: "Keep it up" });
  await api["todo/edit"]({ goal, todo: "t1", every_minutes: 5, for_minutes: 30 });
  const {
    objective,
    todos: [{ monitor }],
  } = await status();
  expect([objective, monitor.every_minutes, Math.round((monitor.expires_at - Date.now()) / 60_000)]).toEqual([
    "Keep it up",
    5,
    30,
  ]);
  await api["todo/edit"]({ goal, todo: "t1", for_minutes: null });
  expect((await status()).todos[0].monitor).toEqual({ every_minutes: 5 });
  await expect(api["todo/edit"]({ goal, todo: "t2", every_minutes: 5 })).rejects.toThrow("no monitor");
  await expect(api["todo/edit"]({ goal, todo: "t1", depends_on: ["t2"] })).rejects.toThrow(
    '"Watch" -> "Mend it" -> "Watch"',
  );
});
