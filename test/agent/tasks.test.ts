import { expect, test } from "vitest";
import { batch, calls, says } from "../support/model.ts";
import { startSession } from "../support/session.ts";
import { byRole, isSubagent } from "../support/subagents.ts";

const add = (...tasks: object[]) => calls("tasks", { add: tasks });
const update = (...changes: object[]) => calls("tasks", { update: changes });

test("a deleted task's id is never used again, even after a restart", async () => {
  const app = await startSession([
    add({ text: "a" }, { text: "b" }),
    update({ id: 2, status: "deleted" }),
    says("Done."),
    add({ text: "c" }),
  ]);

  await app.turn("go");
  await app.restart();
  await app.turn("more");

  expect(app.session.tasks().map(({ id, text }) => [id, text])).toEqual([
    [1, "a"],
    [3, "c"],
  ]);
  app.expectAccounted();
});

test("a blocked task cannot be claimed, and a cycle or an unknown id changes nothing", async () => {
  const app = await startSession([
    add({ text: "a" }, { text: "b", blocked_by: [1] }, { text: "c", blocked_by: [2] }),
    update({ id: 2, status: "in_progress" }),
    update({ id: 1, text: "renamed" }, { id: 1, blocked_by: [3] }),
    add({ text: "d", blocked_by: [9] }),
    update({ id: 1, status: "done" }, { id: 2, status: "in_progress" }),
  ]);

  await app.turn("go");

  expect(
    app
      .results()
      .slice(1)
      .map((result) => result.content),
  ).toEqual([
    expect.stringContaining("blocked by 1"),
    expect.stringContaining("cycle"),
    expect.stringContaining("no such task"),
    "2. [in progress] b\n3. [blocked by 2] c\nDone: 1",
  ]);
  expect(app.session.tasks()[0].text).toBe("a");
});

test("one call can start a task and finish its blocker, in either order", async () => {
  const app = await startSession([
    add({ text: "a" }, { text: "b", blocked_by: [1] }),
    update({ id: 2, status: "in_progress" }, { id: 1, status: "done" }),
  ]);

  await app.turn("go");

  expect(app.session.tasks().map(({ status }) => status)).toEqual(["done", "in_progress"]);
});

test("of two subagents that claim one task, one gets it, and gives it back when it ends", async () => {
  const helper = ["subagent", { type: "explore", task: "claim it" }];
  const app = await startSession(
    byRole([add({ text: "a" }), batch(helper, helper)], async (_, round) => {
      if (round === 0) return update({ id: 1, status: "in_progress" });
      await app.model.received(6);
      return says("Tried.");
    }),
  );

  await app.turn("go");

  const claims = app.model.requests
    .filter(isSubagent)
    .filter((request) => request.messages.at(-1).role === "tool")
    .map((request) => request.messages.at(-1).content);
  expect(claims.sort()).toEqual([
    expect.stringContaining("[in progress, s_"),
    expect.stringContaining("is claimed by s_"),
  ]);
  expect(app.session.tasks()).toMatchObject([{ status: "pending" }]);
});

test("lost-instruction: the open tasks are in every request, however often it is cut", async () => {
  const files = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`${n}`, "x".repeat(15_000)]));
  const reads = Object.keys(files).map((path) => calls("read_file", { path }));
  const app = await startSession([add({ text: "迁移数据库" }), ...reads], { files });

  await app.turn("go");

  for (const body of app.model.bodies.slice(1)) expect(body).toContain("1. [pending] 迁移数据库");
  app.expectAccounted();
});
