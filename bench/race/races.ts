import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderBytes } from "../support/resources.ts";
import { median, sum } from "../support/stats.ts";
import type { Contestant } from "./contestants.ts";
import { runTurn } from "./turn.ts";
import { echoes, FILE_BYTES, newPlace, reads } from "./work.ts";

/** `run` gives one round's figures, by the titles of their rows. Less is better in each, except for flushes. */
export type Race = { rounds: number; steps: number; run(who: Contestant, steps: number): Promise<Figures> };
type Figures = Record<string, number>;

const MB = 1_000_000;
const CACHED_PRICE = 0.1;

export const RACES: Record<string, Race> = {
  start: { rounds: 7, steps: 0, run: start },
  read: { rounds: 5, steps: 200, run: read },
  shell: { rounds: 5, steps: 100, run: shell },
  long: { rounds: 3, steps: 1000, run: long },
  flush: { rounds: 1, steps: 50, run: flush },
};

async function start(who: Contestant) {
  using place = newPlace();
  // The first run sets up the home folder and warms the caches.
  await runTurn(who, place, []);
  return { "Start to first request, ms": (await runTurn(who, place, [])).startMs };
}

async function read(who: Contestant, steps: number) {
  using place = newPlace(steps);
  return { "Read step p50, ms": median((await runTurn(who, place, reads(who, steps))).stepMs) };
}

async function shell(who: Contestant, steps: number) {
  using place = newPlace();
  return { "Shell step p50, ms": median((await runTurn(who, place, echoes(who, steps))).stepMs) };
}

async function long(who: Contestant, steps: number) {
  using place = newPlace(steps);
  const { stepMs, cpuSeconds, peakBytes, prompts } = await runTurn(who, place, reads(who, steps));
  const kept = folderBytes(who.sessions(place));
  const resumed = await runTurn(who, place, [], { resume: true });

  const tenth = Math.ceil(steps / 10);
  const early = median(stepMs.slice(0, tenth));
  const late = median(stepMs.slice(-tenth));
  const billed = sum(prompts.map(({ total, cached }) => total - cached + cached * CACHED_PRICE));
  return {
    [`${steps} reads: first ${tenth} steps p50, ms`]: early,
    [`${steps} reads: last ${tenth} steps p50, ms`]: late,
    [`${steps} reads: last / first`]: late / early,
    [`${steps} reads: CPU, s`]: cpuSeconds,
    [`${steps} reads: peak RSS of the tree, MB`]: peakBytes / MB,
    [`${steps} reads: billed input, MB`]: billed / MB,
    [`${steps} reads: largest prompt, KB`]: Math.max(...prompts.map(({ total }) => total)) / 1000,
    [`${steps} reads: session folder / bytes read`]: kept / (steps * FILE_BYTES),
    [`${steps} reads: resume to first request, ms`]: resumed.startMs,
  };
}

/** Shows what durability the timed steps include. Traced runs are slow, so these are not timed. */
async function flush(who: Contestant, steps: number) {
  const canTrace = spawnSync("strace", ["true"]).status === 0;
  async function flushesIn(work: typeof reads) {
    if (!canTrace) return Number.NaN;
    using place = newPlace(steps);
    const log = join(place.home, "flushes.log");
    await runTurn(who, place, work(who, steps), { wrapper: ["strace", "-f", "-e", "fsync,fdatasync", "-o", log] });
    return readFileSync(log, "utf8").match(/sync\(/g)?.length ?? 0;
  }
  return {
    [`fsyncs in a turn of ${steps} reads`]: await flushesIn(reads),
    [`fsyncs in a turn of ${steps} commands`]: await flushesIn(echoes),
  };
}
