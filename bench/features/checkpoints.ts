// Checkpoints against `git add -A && git write-tree`.
import { execSync } from "node:child_process";
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRecorder } from "../../src/workspace/undo/recorder.ts";
import { fill, newPlace, type Place } from "../support/place.ts";
import { median } from "../support/stats.ts";
import { figure, table, verdict } from "../support/table.ts";
import { repeat, timed } from "../support/time.ts";

const SIZES = [1000, 50_000];
const ROUNDS = 9;
const CALLS = 100;
const TARGET = 2.5;

let turns = 0;

function filledPlace(files: number) {
  const place = newPlace();
  fill(place.workspace, files, (index) => `export const value = compute(${index});\n`.repeat(20));
  return place;
}

function begin({ workspace, home }: Place) {
  return createRecorder({ workspace, home, sessionId: "bench", turnId: `t${++turns}` });
}

/** One turn: its first checkpoint, a run of calls that each write a file, and its last checkpoint. */
async function timeTurn(place: Place) {
  const recorder = begin(place);
  const before = await timed(() => recorder.around({ callId: "first" }, async () => {}));
  const calls = [];
  for (let call = 0; call < CALLS; call++) {
    let own = 0;
    const write = async () => {
      own = await timed(() => writeFileSync(join(place.workspace, "part-0", "0.ts"), `${turns} ${call}`));
    };
    calls.push((await timed(() => recorder.around({ callId: `c${call}` }, write))) - own);
  }
  return { before, call: median(calls), after: await timed(recorder.finish) };
}

async function race(files: number) {
  using place = filledPlace(files);
  const git = () => execSync("git add -A && git write-tree", { cwd: place.workspace });
  execSync("git init -q", { cwd: place.workspace });
  const first = { git: await timed(git), ours: (await timeTurn(place)).before };
  const rounds = await repeat(ROUNDS, async () => ({ ...(await timeTurn(place)), git: await timed(git) }));

  const [before, after, call, gitMs] = (["before", "after", "call", "git"] as const).map((part) =>
    median(rounds.map((round) => round[part])),
  );
  const ratio = Math.max(before, after) / gitMs;
  const figures = [files, first.git, first.ours, gitMs, before, after, call, ratio].map(figure);
  return [...figures, verdict(ratio, TARGET)];
}

/** How much the process's peak memory grows when a checkpoint takes in one file of this size. */
async function peakGrowth(megabytes: number) {
  using place = filledPlace(1);
  truncateSync(join(place.workspace, "part-0", "0.ts"), megabytes * 1024 ** 2);
  const peak = process.resourceUsage().maxRSS;
  const recorder = begin(place);
  await recorder.gaps();
  await recorder.finish();
  return (process.resourceUsage().maxRSS - peak) / 1024;
}

await peakGrowth(2);
console.log(`A file of 48 MB raises peak memory by ${figure(await peakGrowth(48))} MB. Times are in ms.\n`);
const rows = [
  ["Files", "First git", "First", "git", "Turn start", "Turn end", "Each call", "Ratio", `Target ${TARGET}`],
];
for (const files of SIZES) rows.push(await race(files));
console.log(table(rows));
