// Lanes against `git worktree add` with `npm ci`, and against `cp -a` and a walk that stats every file.
// ONLY=project or ONLY=files runs one half. FILES sets the size of the second.
import { execFileSync, execSync } from "node:child_process";
import { appendFileSync, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import {
  laneObstacle,
  mergeSnapshots,
  type Owner,
  prepareCleanLane,
  snapshotFolder,
  takeLane,
} from "../../src/workspace/index.ts";
import { fill, newPlace } from "../support/place.ts";
import { median } from "../support/stats.ts";
import { figure, table, verdict } from "../support/table.ts";
import { repeat, timed } from "../support/time.ts";

const ROOT = join(import.meta.dirname, "../..");
const FILES = Number(process.env.FILES ?? 100_000);
const ROUNDS = 5;

const sh = (cwd: string, line: string) => execSync(line, { cwd, stdio: "pipe" });
const row = (title: string, ours: number, yardstick: number, target: number) => [
  title,
  ...[ours, yardstick, ours / yardstick, target].map(figure),
  verdict(ours / yardstick, target),
];

/** From nothing in memory to a lane that is ready, as at the start of `run --lane`. It prints its own time. */
function readyInNewProcess(owner: Owner): number {
  const script = `
    const { freeLanes, laneObstacle, snapshotFolder, takeLane } = await import(${JSON.stringify(import.meta.resolve("../../src/workspace/index.ts"))});
    const owner = ${JSON.stringify(owner)};
    const start = performance.now();
    await laneObstacle(owner);
    const lane = await takeLane(owner, "agent");
    await lane.bring(await snapshotFolder(owner));
    console.log(performance.now() - start);
    await lane.release();
    await freeLanes(owner);`;
  return Number(execFileSync(process.execPath, ["--input-type=module", "-e", script]));
}

/** This repository, with its dependencies. `npm ci` is spared the build that it would also run. */
async function project() {
  using place = newPlace();
  const { workspace, home } = place;
  sh(workspace, `git clone -q '${ROOT}' . && cp -a '${ROOT}/node_modules' .`);
  const tree = join(home, "tree");
  const install = `git worktree add -q --detach '${tree}' && cd '${tree}' && npm ci --prefer-offline --no-audit --ignore-scripts`;
  const usual = await timed(() => sh(workspace, install));
  const first = readyInNewProcess({ workspace, home, owner: "first" });
  const reused = median(
    await repeat(3, async (round) => {
      appendFileSync(join(workspace, "README.md"), "\n");
      return readyInNewProcess({ workspace, home, owner: `later-${round}` });
    }),
  );
  return [
    row("First lane / worktree and npm ci", first, usual, 0.5),
    row("Reused lane / the same", reused, usual, 0.1),
  ];
}

function walk(folder: string): void {
  for (const name of readdirSync(folder)) if (lstatSync(`${folder}/${name}`).isDirectory()) walk(`${folder}/${name}`);
}

/** All that lanes add to an attempt: the agent's lane, its capture, the merge and the check's lane. */
async function attempt(owner: Owner, tip: string): Promise<{ snapshot: string; waited: number }> {
  const lane = await takeLane(owner, "agent");
  await lane.bring(tip);
  const prepared = prepareCleanLane(owner, tip);
  appendFileSync(join(lane.path, "part-0", "0.ts"), "// more\n");
  const { snapshot: theirs } = await lane.capture();
  await lane.release();
  const { snapshot } = await mergeSnapshots(owner, { base: tip, ours: tip, theirs });
  // The turn here takes no time. A real one hides this wait.
  const waited = await timed(() => prepared);
  const clean = await takeLane(owner);
  await clean.bring(snapshot);
  await clean.release();
  return { snapshot, waited };
}

async function manyFiles() {
  using place = newPlace();
  const owner = { workspace: place.workspace, home: place.home, owner: "bench" };
  fill(owner.workspace, FILES, (index) => `export const value = compute(${index});\n`.repeat(20));
  const copy = await timed(() => sh(owner.home, `cp -a '${owner.workspace}' copy`));
  let last = { snapshot: "", waited: 0 };
  const first = await timed(async () => {
    await laneObstacle(owner);
    last = await attempt(owner, await snapshotFolder(owner));
  });
  const hidden = last.waited;
  const rounds = await repeat(ROUNDS, async () => ({
    walk: await timed(() => walk(owner.workspace)),
    later: await timed(async () => (last = await attempt(owner, last.snapshot))),
  }));
  const [oneWalk, later] = [median(rounds.map((round) => round.walk)), median(rounds.map((round) => round.later))];
  return [
    row(`First attempt among ${figure(FILES)} files / cp -a`, first, copy, 3),
    row("The same, after a turn that outlasts a copy", first - hidden, copy, 3),
    row("Later attempt / a stat walk", later, oneWalk, 2),
  ];
}

const rows = [["Times in ms", "Lanes", "Yardstick", "Ratio", "Target", ""]];
if (process.env.ONLY !== "files") rows.push(...(await project()));
if (process.env.ONLY !== "project") rows.push(...(await manyFiles()));
console.log(table(rows));
