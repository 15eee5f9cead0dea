import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderBytes } from "../support/resources.ts";
import { median, sum } from "../support/stats.ts";
import { bareNode, type Contestant, longhaul } from "./contestant.ts";
import { runTurn } from "./turn.ts";
import { echoes, FILE_BYTES, newRepository, reads, type Step, writes } from "./work.ts";

/** The most that Longhaul's figure may be, as a share of the best peer's. */
export type Target = { must: number; aim?: number };

/** Less is better in each figure that has a target. NaN is for what a contestant cannot do. */
export type Figure = { title: string; value: number; target?: Target };

export type Race = { rounds: number; steps: number; run(who: Contestant, steps: number): Promise<Figure[]> };

type Turn = Awaited<ReturnType<typeof runTurn>>;

const KB = 1000;
const MB = 1_000_000;
const CACHED_PRICE = 0.1;
const WORKSPACE_FILES = 1000;

const TARGETS = {
  start: { must: 0.6, aim: 0.5 },
  read: { must: 0.33, aim: 0.2 },
  shell: { must: 0.4, aim: 0.25 },
  write: { must: 0.6, aim: 0.5 },
  cpu: { must: 0.25, aim: 0.2 },
  memory: { must: 0.55, aim: 0.45 },
  billed: { must: 0.55, aim: 0.45 },
  resume: { must: 0.6, aim: 0.5 },
};

export const RACES: Record<string, Race> = {
  start: { rounds: 7, steps: 0, run: start },
  read: { rounds: 5, steps: 200, run: read },
  shell: { rounds: 5, steps: 100, run: shell },
  write: { rounds: 3, steps: 100, run: write },
  long: { rounds: 3, steps: 1000, run: long },
  flush: { rounds: 1, steps: 50, run: flush },
};

async function start(who: Contestant) {
  using place = newRepository();
  // The first run sets up the home folder and warms the caches.
  await runTurn(who, place, []);
  const { startMs } = await runTurn(who, place, []);
  const floorMs = who === longhaul ? (await runTurn(bareNode, place, [])).startMs : Number.NaN;
  return [row("Start to first request, ms", startMs, TARGETS.start), row("The same for Node by itself, ms", floorMs)];
}

async function read(who: Contestant, steps: number) {
  const { stepMs } = await freshTurn(who, steps, reads(who, steps));
  return [row("Read step p50, ms", median(stepMs), TARGETS.read)];
}

async function shell(who: Contestant, steps: number) {
  const { stepMs } = await freshTurn(who, 0, echoes(who, steps));
  return [row("Shell step p50, ms", median(stepMs), TARGETS.shell)];
}

async function write(who: Contestant, steps: number) {
  const { stepMs } = await freshTurn(who, WORKSPACE_FILES, writes(who, steps));
  return [row("Shell step that writes, among 1,000 files, p50, ms", median(stepMs), TARGETS.write)];
}

async function long(who: Contestant, steps: number) {
  using place = newRepository(steps);
  const turn = await runTurn(who, place, reads(who, steps));
  const kept = folderBytes(who.sessions(place));
  const resumeMs = who.cannotResume ? Number.NaN : (await runTurn(who, place, [], { resume: true })).startMs;

  const tenth = Math.ceil(steps / 10);
  return [
    row(`${steps} reads: first ${tenth} steps p50, ms`, median(turn.stepMs.slice(0, tenth))),
    row(`${steps} reads: last ${tenth} steps p50, ms`, median(turn.stepMs.slice(-tenth))),
    row(`${steps} reads: CPU, s`, turn.cpuSeconds, TARGETS.cpu),
    row(`${steps} reads: peak RSS of the tree, MB`, turn.peakBytes / MB, TARGETS.memory),
    row(`${steps} reads: session folder / bytes read`, kept / (steps * FILE_BYTES)),
    row(`${steps} reads: resume to first request, ms`, resumeMs, TARGETS.resume),
    ...bill(`${steps} reads`, turn, TARGETS.billed),
  ];
}

/** The sizes show what the bill bought: forgetting more at each cut would lower it too. */
function bill(label: string, { prompts, workingSizes: sizes }: Turn, target: Target) {
  const billed = sum(prompts.map(({ total, cached }) => total - cached + cached * CACHED_PRICE));
  const afterCuts = sizes.filter((size, index) => size < sizes[index - 1]);
  return [
    row(`${label}: billed input, MB`, billed / MB, target),
    row(`${label}: largest request, KB`, Math.max(...sizes) / KB),
    row(`${label}: mean request, KB`, sum(sizes) / sizes.length / KB),
    row(`${label}: smallest after a cut, KB`, Math.min(...afterCuts) / KB),
  ];
}

/** Shows what durability the timed steps include. Traced runs are slow, so these are not timed. */
async function flush(who: Contestant, steps: number) {
  const canTrace = spawnSync("strace", ["true"]).status === 0;
  async function flushesIn(work: typeof reads) {
    if (!canTrace) return Number.NaN;
    using place = newRepository(steps);
    const log = join(place.home, "flushes.log");
    await runTurn(who, place, work(who, steps), { wrapper: ["strace", "-f", "-e", "fsync,fdatasync", "-o", log] });
    return readFileSync(log, "utf8").match(/sync\(/g)?.length ?? 0;
  }
  return [
    row(`fsyncs in a turn of ${steps} reads`, await flushesIn(reads)),
    row(`fsyncs in a turn of ${steps} commands`, await flushesIn(echoes)),
  ];
}

async function freshTurn(who: Contestant, files: number, steps: Step[]) {
  using place = newRepository(files);
  return await runTurn(who, place, steps);
}

function row(title: string, value: number, target?: Target): Figure {
  return { title, value, target };
}
