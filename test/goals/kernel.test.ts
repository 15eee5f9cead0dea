import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { commitAttempt } from "../../src/goals/kernel/commit.ts";
import { decide, factsOf } from "../../src/goals/kernel/decide.ts";
import { createGoal } from "../../src/goals/kernel/edits.ts";
import { beginAttempt, journal } from "../../src/goals/kernel/journal.ts";
import { openGoalStore } from "../../src/goals/kernel/store.ts";
import { statusOf } from "../../src/goals/kernel/views.ts";
import { goalDraft } from "../../src/protocol/goal-drafts.ts";
import { openDatabase } from "../../src/system/database.ts";
import { scratchFolder } from "../support/folder.ts";

const NOTHING_GUARDED = { rules: { files: [], globs: [] }, scope: ["."], protected: {}, outside: {} };
const PASSED = {
  result: { claim: { kind: "complete" }, asks: [] },
  checked: { status: "passed", ending: "passed", tail: "" },
};

async function setKernel(draft: object = { todos: [{ id: "a", text: "A", check: "true" }] }) {
  const store = await openGoalStore(scratchFolder());
  onTestFinished(store.close);
  const goal = store.transaction(() =>
    createGoal(store, goalDraft.parse({ objective: "O", workspace: "/w", ...draft }), 1),
  );
  const begin = () => beginAttempt(store, { goal, action: "work", todo: "a" }, NOTHING_GUARDED, 2);
  return { store, goal, begin, status: () => statusOf(store, goal, false, 9) };
}

test("the decision takes the first reason that applies", async () => {
  const { store, goal: id } = await setKernel();
  const facts = { ...factsOf(store, id), goalGated: true, attemptOpen: true, oldestSlotAt: 5 };
  const { goal, next } = facts;
  Object.assign(goal, { finished: true, activation: "stopped", paused_until: 99, used: { ...goal.budget } });
  Object.assign(next, { failures: 3 });
  const lifts = [
    ["finished", goal, { finished: false }],
    ["stopped", goal, { activation: "active" }],
    ["gate", facts, { goalGated: false }],
    ["resume", facts, { attemptOpen: false }],
    ["budget", goal.used, { attempts: 0, tokens: 0, minutes: 0 }],
    ["provider_pause", goal, { paused_until: 10 }],
    ["throttled", facts, { oldestSlotAt: undefined }],
    ["replan", next, { failures: 2 }],
    ["work", facts, { next: undefined, workLeft: false }],
    ["verify", facts, {}],
  ];
  for (const [reason, target, lift] of lifts) {
    const decision = decide(facts, 10);
    expect(decision.run ? decision.action : decision.hold).toBe(reason);
    Object.assign(target, lift);
  }
});

test("managed: replaying a commit doubles neither writeback nor spend", async () => {
  const { store, begin, status } = await setKernel();
  const attempt = journal(store, begin(), PASSED);
  expect(commitAttempt(store, attempt, 3)).toBe("verified");
  const once = status();
  expect(commitAttempt(store, attempt, 4)).toBe("verified");
  expect(status()).toEqual(once);
  expect([once.slots_spent, store.evidence.count("true")]).toEqual([1, 1]);
});

test("a commit that fails at the spend leaves the todo and the journal open", async () => {
  const { store, goal, begin, status } = await setKernel();
  const attempt = journal(store, begin(), PASSED);
  store.spends.add({ goal, key: attempt.key, number: 7, at: 1 });
  expect(() => commitAttempt(store, attempt, 3)).toThrow("UNIQUE");
  expect(status()).toMatchObject({ todos: [{ status: "open" }], next: { action: "resume" }, slots_spent: 0 });
});

test("a goal has one lease, and an owner that was taken over cannot commit", async () => {
  const { store, begin, status } = await setKernel();
  const late = journal(store, begin(), PASSED);
  expect(begin).toThrow("UNIQUE");
  journal(store, late, { epoch: 2 });
  expect(() => commitAttempt(store, late, 3)).toThrow("taken over");
  expect(status()).toMatchObject({ attempts: 1, slots_spent: 0 });
});

test("the database is its owner's alone, migrates once, and refuses a newer schema", async () => {
  const path = join(scratchFolder(), "state.db");
  const migrations = ["CREATE TABLE a (doc TEXT)", "CREATE TABLE b (doc TEXT)"];
  (await openDatabase(path, migrations.slice(0, 1))).close();
  const database = await openDatabase(path, migrations);
  database.table("b", "doc").add({ text: "a\0b'; --" });
  expect(database.table("b", "doc").all("true")).toEqual([{ text: "a\0b'; --" }]);
  const modes = [path, `${path}-wal`].map((file) => statSync(file).mode & 0o077);
  database.close();

  expect(modes).toEqual(process.platform === "win32" ? [0o66, 0o66] : [0, 0]);
  await expect(openDatabase(path, migrations.slice(0, 1))).rejects.toThrow("a newer Longhaul");
});
