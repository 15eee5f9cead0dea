// What the supervisor itself costs.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { create, grant, start, summarize } from "../../src/goals/goals.ts";
import { decide, factsOf } from "../../src/goals/kernel/decide.ts";
import { openGoalStore } from "../../src/goals/kernel/store.ts";
import { createNeighbours } from "../../src/goals/neighbours.ts";
import { createSupervisor } from "../../src/goals/supervisor.ts";
import { createVisits } from "../../src/goals/visits/visits.ts";
import { goalDraft } from "../../src/protocol/goal-drafts.ts";
import { settingsFor } from "../support/longhaul.ts";
import { newPlace } from "../support/place.ts";
import { median } from "../support/stats.ts";
import { figure, table } from "../support/table.ts";

const DECISIONS = 2000;
const ATTEMPTS = 9;
const ROUNDS = 5;
const IDLE_MS = 1000;

/** Its turns take no time, so all that lies between two of them is the supervisor's. */
function instantSessions(turns: number[], workspace: string) {
  async function run() {
    writeFileSync(join(workspace, "work"), `${turns.push(performance.now())}`);
    return { reason: "completed" };
  }
  return { create: async () => "bench", hold: async () => ({ name: "bench", run, async release() {} }) };
}

/** Runs a goal of `size` todos, each of which depends on the last, until its budget of attempts is spent. */
async function measure(size: number, check: string | undefined) {
  using place = newPlace();
  const { home, workspace } = place;
  const turns: number[] = [];
  const rested = Promise.withResolvers();
  const context = {
    home,
    store: await openGoalStore(home),
    visits: createVisits(),
    neighbours: createNeighbours(),
    sessions: instantSessions(turns, workspace),
    settingsFor: async () => settingsFor(""),
    announce: (id) => summarize(goals, id).state === "needs_you" && rested.resolve(),
  };
  const goals = { ...context, supervisor: createSupervisor(context) };
  const todos = Array.from({ length: size }, (_, n) => ({
    id: `${n}`,
    text: "Todo",
    check,
    depends_on: n ? [`${n - 1}`] : [],
  }));
  const goal = await create(
    goals,
    goalDraft.parse({
      objective: "Bench",
      workspace,
      check: "true",
      todos,
      budget: { attempts: ATTEMPTS },
      isolate: false,
    }),
  );

  const began = performance.now();
  for (let count = 0; count < DECISIONS; count++) decide(factsOf(goals.store, goal), Date.now());
  const decision = (performance.now() - began) / DECISIONS;

  await grant(goals, { goal });
  await start(goals, goal);
  await rested.promise;
  await sleep(IDLE_MS);
  const before = process.cpuUsage();
  await sleep(IDLE_MS);
  const { user, system } = process.cpuUsage(before);

  await goals.supervisor.close();
  goals.store.close();
  return { decision, idle: (user + system) / IDLE_MS, gaps: turns.slice(1).map((at, index) => at - turns[index]) };
}

const rows = [["Todos", "Decision, ms", "Attempt, ms", "Attempt with a trivial check, ms", "Idle CPU, ms a second"]];
for (const size of [10, 10_000]) {
  const [bare, checked] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    bare.push(await measure(size, undefined));
    checked.push(await measure(size, "test -e work"));
  }
  const of = (runs, name: string) => figure(median(runs.flatMap((run) => run[name])));
  rows.push([figure(size), of(bare, "decision"), of(bare, "gaps"), of(checked, "gaps"), of(checked, "idle")]);
}
console.log(table(rows));
