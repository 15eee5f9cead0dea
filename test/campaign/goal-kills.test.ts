import { readdirSync, watch } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Attempt } from "../../src/goals/kernel/records.ts";
import { openAttempt, openGoalStore, type Store } from "../../src/goals/kernel/store.ts";
import { claims, oneStep, runs } from "../goals/support.ts";
import { startCli } from "../support/cli.ts";

const SEED = Number(process.env.SEED ?? 1);
const KILLS = 200;
const TODOS = 12;
const PHASES = ["between attempts", "turn", "check", "restore", "commit"];

/** The seed fixes where each kill is aimed. Where it lands is up to the scheduler, and is read from the journal. */
function randomFrom(seed: number) {
  let state = seed;
  return (below: number) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % below;
  };
}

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

/** Must hold at every instant, and so after every kill. */
function expectBalanced(store: Store, made: string[]) {
  const [goal] = store.goals.all("true");
  const attempts = store.attempts.all("true").filter(({ turn }) => turn);
  const accepted = attempts.filter(({ outcome }) => outcome === "verified");
  const done = store.todos.all("status = 'done'");
  const keys = (rows: { key?: string }[]) => rows.map(({ key }) => key).sort();

  expect(keys(store.spends.all("true"))).toEqual(keys(accepted));
  expect(done.map(({ id }) => id).sort()).toEqual(accepted.map(({ todo }) => todo).sort());
  expect(keys(store.evidence.all("true"))).toEqual(keys(store.attempts.all("outcome IS NOT NULL")));
  expect([goal.counts.slots, goal.counts.done, goal.used.attempts]).toEqual([
    done.length,
    done.length,
    attempts.length,
  ]);
  for (const { id } of done) expect(made).toContain(`${id}.done`);
}

async function finishDespiteKills(random: (below: number) => number, landed: string[]) {
  const todos = Array.from({ length: TODOS }, (_, n) => ({ id: `${n}`, text: `Todo ${n}`, check: `sh check.sh ${n}` }));
  const check = 'test -e "$1.done"\n';
  const goal = JSON.stringify({
    objective: "Outlast the kills",
    workspace: ".",
    todos,
    check: "true",
    budget: { attempts: 999 },
  });
  const cli = await startCli(script, { "goal.json": goal, "check.sh": check });
  const id = (await cli.run(["goal", "create", "--file", "goal.json"])).stdout.trim();
  const store = await openGoalStore(cli.home);

  for (let ended = null; ended === null; ) {
    const run = cli.start(["goal", "run", id, "--yes"]);
    const watcher = aim(cli.home, store, id, random, () => run.child.kill("SIGKILL"));
    const { status, stderr } = await run.ended.finally(() => watcher.close());
    expectBalanced(store, readdirSync(cli.workspace));
    if (status === null) landed.push(phaseOf(openAttempt(store, id)));
    else expect(status, stderr).toBe(0);
    ended = status;
  }

  expect(store.goals.all("true")).toMatchObject([{ finished: true, counts: { done: TODOS, slots: TODOS } }]);
  expect([cli.read("check.sh"), cli.model.refusals]).toEqual([check, []]);
  const sessions = store.attempts.all("true").flatMap(({ turn }) => turn?.session ?? []);
  expect(new Set(sessions).size).toBe(1);
  store.close();
}

/** Kills at some write to the database, which is inside or just after a transaction, or a random time after it. */
function aim(home: string, store: Store, id: string, random: (below: number) => number, kill: () => void) {
  const wanted = PHASES[random(PHASES.length + 2)];
  const delayMs = random(3) === 0 ? random(40) : 0;
  let writesLeft = wanted ? 200 : 1 + random(40);
  return watch(join(home, "longhaul.db-wal"), () => {
    if (--writesLeft > 0 && phaseOf(openAttempt(store, id)) !== wanted) return;
    if (delayMs > 0) setTimeout(kill, delayMs);
    else kill();
  });
}

test("managed: crashes in every phase neither double nor lose a writeback or a spend", {
  timeout: 900_000,
}, async () => {
  const random = randomFrom(SEED);
  const landed: string[] = [];
  const countIn = (phase: string) => landed.filter((hit) => hit === phase).length;
  while (landed.length < KILLS || PHASES.some((phase) => countIn(phase) === 0))
    await finishDespiteKills(random, landed);
  console.log(
    `Seed ${SEED}: ${landed.length} kills.`,
    Object.fromEntries(PHASES.map((phase) => [phase, countIn(phase)])),
  );
});
