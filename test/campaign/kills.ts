import { watch } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { openGoalStore, type Store } from "../../src/goals/kernel/store.ts";

const SEED = Number(process.env.SEED ?? 1);

type Random = (below: number) => number;

/** The seed fixes where each kill is aimed. Where it lands is up to the scheduler, and is read from the journal. */
function randomFrom(seed: number): Random {
  let state = seed;
  return (below) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % below;
  };
}

/** Must hold at every instant, and so after every kill. Gives the todos that are done. */
export function expectBalanced(store: Store) {
  const [goal] = store.goals.all("true");
  const attempts = store.attempts.all("true").filter(({ turn }) => turn);
  const accepted = attempts.filter(({ outcome }) => outcome === "verified");
  const done = store.todos.all("status = 'done'").map(({ id }) => id);
  const keys = (rows: { key?: string }[]) => rows.map(({ key }) => key).sort();

  expect(keys(store.spends.all("true"))).toEqual(keys(accepted));
  expect(done.toSorted()).toEqual(accepted.map(({ todo }) => todo).sort());
  expect(keys(store.evidence.all("true"))).toEqual(keys(store.attempts.all("outcome IS NOT NULL")));
  expect([goal.counts.slots, goal.counts.done, goal.used.attempts]).toEqual([
    done.length,
    done.length,
    attempts.length,
  ]);
  return done;
}

/** Repeats `round` until it has been killed `kills` times, and in each of the `phases`. `phasesOf` reads the journal. */
export async function campaign({ kills, phases, phasesOf }, round) {
  const random = randomFrom(SEED);
  const hits: string[][] = [];
  const countIn = (phase: string) => hits.filter((hit) => hit.includes(phase)).length;

  /** Kills at some write to the database, which is inside or just after a transaction, or a random time after it. */
  function aim(home: string, store: Store, id: string, kill: () => void) {
    const wanted = phases[random(phases.length + 2)];
    const delayMs = random(3) === 0 ? random(40) : 0;
    let writesLeft = wanted ? 200 : 1 + random(40);
    return watch(join(home, "longhaul.db-wal"), () => {
      if (--writesLeft > 0 && !phasesOf(store, id).includes(wanted)) return;
      if (delayMs > 0) setTimeout(kill, delayMs);
      else kill();
    });
  }

  /** Runs the goal to its end, and calls `inspect` after each kill. The caller closes the store that it gives. */
  async function finishDespiteKills(cli, id: string, inspect: (store: Store) => unknown) {
    const store = await openGoalStore(cli.home);
    for (;;) {
      const run = cli.start(["goal", "run", id, "--yes"]);
      const watcher = aim(cli.home, store, id, () => run.child.kill("SIGKILL"));
      const { status, stderr } = await run.ended.finally(() => watcher.close());
      await inspect(store);
      if (status === null) {
        hits.push(phasesOf(store, id));
      } else {
        expect(status, stderr).toBe(0);
        return store;
      }
    }
  }

  while (hits.length < kills || phases.some((phase) => countIn(phase) === 0)) await round(finishDespiteKills);
  console.log(
    `Seed ${SEED}: ${hits.length} kills.`,
    Object.fromEntries(phases.map((phase) => [phase, countIn(phase)])),
  );
}
