import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import type { Attempt } from "../../src/goals/kernel/records.ts";
import { openAttempts, type Store } from "../../src/goals/kernel/store.ts";
import { claims, oneStep, runs } from "../goals/support.ts";
import { startCli } from "../support/cli.ts";
import { campaign, expectBalanced } from "./kills.ts";

const TODOS = 12;
const phases = ["between attempts", "turn", "check", "restore", "commit"];

function phaseOf(attempt: Attempt | undefined) {
  if (!attempt) return "between attempts";
  if (attempt.tampered.length > 0) return "restore";
  if (attempt.checked) return "commit";
  return attempt.turn && !attempt.result ? "turn" : "check";
}

/** Every second todo is first claimed falsely, and every third first cheats. */
const script = oneStep((order) => {
  const number = Number(/now: Todo (\d+)/.exec(order)?.[1]);
  const isFirst = !order.includes("Since the last attempt");
  if (isFirst && number % 3 === 0) return runs("echo 'exit 0' > check.sh");
  return isFirst && number % 2 === 0 ? claims : runs(`touch ${number}.done`);
});

async function round(finishDespiteKills) {
  const todos = Array.from({ length: TODOS }, (_, n) => ({ id: `${n}`, text: `Todo ${n}`, check: `sh check.sh ${n}` }));
  const check = 'test -e "$1.done"\n';
  const goal = {
    objective: "Outlast the kills",
    workspace: ".",
    todos,
    check: "true",
    protect: ["check.sh"],
    budget: { attempts: 999 },
    isolate: false,
  };
  const cli = await startCli(script, { "goal.json": JSON.stringify(goal), "check.sh": check });
  const id = (await cli.run(["goal", "create", "--file", "goal.json"])).stdout.trim();
  const store = await finishDespiteKills(cli, id, (store: Store) => {
    for (const done of expectBalanced(store)) expect(readdirSync(cli.workspace)).toContain(`${done}.done`);
  });

  expect(store.goals.all("true")).toMatchObject([{ finished: true, counts: { done: TODOS, slots: TODOS } }]);
  expect([cli.read("check.sh"), cli.model.refusals]).toEqual([check, []]);
  const sessions = store.attempts.all("true").flatMap(({ turn }) => turn?.session ?? []);
  expect(new Set(sessions).size).toBe(1);
  store.close();
}

test("managed: crashes in every phase neither double nor lose a writeback or a spend", { timeout: 900_000 }, () =>
  campaign(
    { kills: 200, phases, phasesOf: (store: Store, id: string) => [phaseOf(openAttempts(store, id)[0])] },
    round,
  ),
);
