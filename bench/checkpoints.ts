// Checkpoints against `git add -A && git write-tree`. Run with Node 24: node bench/checkpoints.ts
import { execSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createRecorder } from "../src/agent/checkpoints/recorder.ts";
import { median } from "./support/stats.ts";
import { figure, table } from "./support/table.ts";

const SIZES = [1000, 50_000];
const FILES_PER_FOLDER = 100;
const ROUNDS = 9;
const CALLS = 100;
const TARGET = 2.5;

const root = realpathSync(mkdtempSync(join(tmpdir(), "longhaul-checkpoints-")));
let turns = 0;

function fill(name: string, files: number) {
  const workspace = join(root, name);
  for (let index = 0; index < files; index++) {
    const folder = join(workspace, `part-${Math.floor(index / FILES_PER_FOLDER)}`);
    if (index % FILES_PER_FOLDER === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${index}.ts`), `export const value = compute(${index});\n`.repeat(20));
  }
  return workspace;
}

function begin(workspace: string) {
  return createRecorder({ workspace, home: join(root, "home"), sessionId: "bench", turnId: `t${++turns}` });
}

async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** One turn: its first checkpoint, a run of calls that each write a file, and its last checkpoint. */
async function timeTurn(workspace: string) {
  const recorder = begin(workspace);
  const before = await timed(() => recorder.around({ callId: "first" }, async () => {}));
  const calls = [];
  for (let call = 0; call < CALLS; call++) {
    let own = 0;
    const write = async () => {
      own = await timed(() => writeFileSync(join(workspace, "part-0", "0.ts"), `${turns} ${call}`));
    };
    calls.push((await timed(() => recorder.around({ callId: `c${call}` }, write))) - own);
  }
  return { before, call: median(calls), after: await timed(recorder.finish) };
}

async function race(files: number) {
  const workspace = fill(String(files), files);
  const git = () => execSync("git add -A && git write-tree", { cwd: workspace });
  execSync("git init -q", { cwd: workspace });
  const first = { git: await timed(git), ours: (await timeTurn(workspace)).before };
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push({ ...(await timeTurn(workspace)), git: await timed(git) });

  const [before, after, call, gitMs] = (["before", "after", "call", "git"] as const).map((part) =>
    median(rounds.map((round) => round[part])),
  );
  const ratio = Math.max(before, after) / gitMs;
  const figures = [files, first.git, first.ours, gitMs, before, after, call, ratio].map(figure);
  return [...figures, ratio <= TARGET ? "met" : "missed"];
}

/** How much the process's peak memory grows when a checkpoint takes in one file of this size. */
async function peakGrowth(megabytes: number) {
  const workspace = fill(`large-${megabytes}`, 1);
  truncateSync(join(workspace, "part-0", "0.ts"), megabytes * 1024 ** 2);
  const peak = process.resourceUsage().maxRSS;
  const recorder = begin(workspace);
  await recorder.gaps();
  await recorder.finish();
  return (process.resourceUsage().maxRSS - peak) / 1024;
}

try {
  await peakGrowth(2);
  console.log(`A file of 48 MB raises peak memory by ${figure(await peakGrowth(48))} MB. Times are in ms.\n`);
  const rows = [
    ["Files", "First git", "First", "git", "Turn start", "Turn end", "Each call", "Ratio", `Target ${TARGET}`],
  ];
  for (const files of SIZES) rows.push(await race(files));
  console.log(table(rows));
} finally {
  rmSync(root, { recursive: true });
}
