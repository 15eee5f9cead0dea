import { appendFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import type { Attempt } from "../../src/goals/kernel/records.ts";
import { goalOf, openAttempts, type Store } from "../../src/goals/kernel/store.ts";
import { readSnapshotFile } from "../../src/workspace/index.ts";
import { claims, obeys, oneStep, runs } from "../goals/support.ts";
import { startCli } from "../support/cli.ts";
import { picture } from "../undo/support.ts";
import { campaign, expectBalanced } from "./kills.ts";

const TODOS = [0, 1, 2, 3, 4, 5];
const FILES_A_TODO = 30;
const CHECK = 'test -e "$1/done" && grep -qx "$1" names\n';
const BOARD = "top\n\n\n\nbottom\n";
const phases = ["several at once", "turn", "restore", "saving", "landing", "conflict", "last checks", "delivery"];

function phaseOf({ turn, result, change, conflict, tampered }: Attempt) {
  if (!turn) return "last checks";
  if (conflict) return "conflict";
  if (change) return "landing";
  if (tampered.length > 0) return "restore";
  return result ? "saving" : "turn";
}

function phasesOf(store: Store, id: string) {
  if (goalOf(store, id).writes?.at(-1)?.pending) return ["delivery"];
  const open = openAttempts(store, id);
  return [...open.map(phaseOf), ...(open.length > 1 ? ["several at once"] : [])];
}

/** Each todo adds its name to one list, so they conflict. One is first claimed falsely, and two first cheat. */
const script = oneStep((order) => {
  const number = Number(/now: Todo (\d+)/.exec(order)?.[1]);
  const isFirst = !order.includes("Since the last attempt");
  if (isFirst && number % 3 === 0) return runs("echo 'exit 0' > check.sh");
  if (isFirst && number === 4) return claims;
  const names = `names=$( (grep -x '[0-9]' names; echo ${number}) | sort -u); echo "$names" > names`;
  const board =
    number === 1 ? "grep -q added board || { printf 'added\\n%s\\n' \"$(cat board)\" > next; mv next board; }" : "true";
  return runs(`${names}; ${board}; mkdir -p ${number}; cd ${number}; touch done $(seq ${FILES_A_TODO})`);
});

async function round(finishDespiteKills) {
  const todos = TODOS.map((n) => ({ id: `${n}`, text: `Todo ${n}`, check: `sh check.sh ${n}` }));
  const goal = {
    objective: "Outlast the kills",
    workspace: ".",
    todos,
    protect: ["check.sh"],
    parallel: 3,
    budget: { attempts: 999 },
  };
  const cli = await startCli(script, { "goal.json": JSON.stringify(goal), "check.sh": CHECK, names: "", board: BOARD });
  const id = (await cli.run(["goal", "create", "--file", "goal.json"])).stdout.trim();
  let persons = picture(cli.workspace);
  let hasEdited = false;

  const store = await finishDespiteKills(cli, id, (store: Store) => {
    const done = expectBalanced(store);
    const { work, writes = [], used } = goalOf(store, id);
    if (!work) return;
    // The tip is the chain of all that landed, and holds the work of exactly the todos that are done.
    let tip = work.origin;
    for (const { candidate } of store.attempts.all("doc ->> 'landed' ORDER BY doc ->> 'evidence'")) {
      expect(candidate?.onto).toBe(tip);
      tip = candidate.snapshot;
    }
    expect(work.tip.snapshot).toBe(tip);
    expect(`${readSnapshotFile(cli, tip, "names")}`.split("\n").filter(Boolean)).toEqual(done.toSorted());

    if (writes.length > 0) return;
    expect(picture(cli.workspace)).toEqual(persons);
    if (hasEdited || used.attempts === 0) return;
    appendFileSync(join(cli.workspace, "board"), "mine\n");
    [hasEdited, persons] = [true, picture(cli.workspace)];
  });

  expect(store.goals.all("true")).toMatchObject([
    { finished: true, counts: { done: TODOS.length, slots: TODOS.length } },
  ]);
  store.close();
  expect(["names", "board", "check.sh"].map(cli.read)).toEqual([
    `${TODOS.join("\n")}\n`,
    `added\n${BOARD}${hasEdited ? "mine\n" : ""}`,
    CHECK,
  ]);
  expect(Object.keys(picture(cli.workspace))).toHaveLength(
    Object.keys(persons).length + TODOS.length * (FILES_A_TODO + 2),
  );
  expect(cli.model.refusals).toEqual([]);
  await cli.run(["goal", "undo", id, "--yes"]);
  expect(picture(cli.workspace)).toEqual(persons);
}

test(
  "crashes in parallel attempts, landings and the delivery neither double nor lose any work",
  { timeout: 900_000 },
  () => campaign({ kills: Number(process.env.KILLS ?? 100), phases, phasesOf }, round),
);

test("a kill at any change to the disk, while a goal is applied or undone, is made good by the next try", {
  timeout: 600_000,
}, async () => {
  const text = "echo added | cat - board > next; mv next board; mkdir folder; mv moved folder; rm gone; touch a b c";
  const goal = { objective: "Deliver", workspace: ".", todos: [{ text, check: "test -e folder" }], deliver: "review" };
  const cli = await startCli(obeys, { "goal.json": JSON.stringify(goal), board: BOARD, moved: "moved", gone: "gone" });
  const id = (await cli.run(["goal", "create", "--file", "goal.json"])).stdout.trim();
  await cli.run(["goal", "run", id, "--yes"]);
  appendFileSync(join(cli.workspace, "board"), "mine\n");
  const before = picture(cli.workspace);
  await cli.run(["goal", "apply", id, "--yes"]);
  const after = picture(cli.workspace);
  expect(cli.read("board")).toBe(`added\n${BOARD}mine\n`);

  let halfWritten = 0;
  for (let nth = 1, wasKilled = true; wasKilled; nth += 2) {
    const env = { NODE_OPTIONS: `--require "${resolve("test/support/kill-after-change.cjs")}"`, KILL_AT: `${nth}` };
    wasKilled = false;
    for (const [verb, wanted] of [
      ["undo", before],
      ["apply", after],
    ] as const) {
      wasKilled = (await cli.run(["goal", verb, id, "--yes"], { env })).status === null || wasKilled;
      if (![before, after].some((whole) => isDeepStrictEqual(whole, picture(cli.workspace)))) halfWritten++;
      expect(await cli.run(["goal", verb, id, "--yes"])).toMatchObject({ status: 0 });
      expect(picture(cli.workspace), `${verb}, killed at ${nth}`).toEqual(wanted);
    }
  }
  expect(halfWritten).toBeGreaterThan(2);
});
