// A sandboxed command's cost, against Codex's. Build, then run with Node 24: node bench/sandbox.ts
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CONTESTANTS, type Contestant } from "./race/contestants.ts";
import { runTurn } from "./race/turn.ts";
import { echoes, newPlace } from "./race/work.ts";
import { restartOffline } from "./support/offline.ts";
import { median } from "./support/stats.ts";
import { figure, table } from "./support/table.ts";

const ROUNDS = 3;
const STEPS = 50;

/** The same contestant, with whichever of the two switches it has turned to "sandbox". */
function sandboxed(who: Contestant): Contestant {
  return {
    ...who,
    launch(turn) {
      const { args, env, files = {} } = who.launch(turn);
      const confined = Object.entries(files).map(([name, text]) => [
        name,
        text.replace("danger-full-access", "workspace-write"),
      ]);
      return { args, env: { ...env, LONGHAUL_SANDBOX: "on" }, files: Object.fromEntries(confined) };
    },
  };
}

async function stepMs(who: Contestant, confined: boolean) {
  using place = newPlace();
  // The last step shows that the sandbox was really on, or really off.
  writeFileSync(join(place.workspace, "trial.sh"), "touch ../home/outside; echo tried");
  const trial = { call: who.shell("sh trial.sh"), proof: "tried" };
  const turn = await runTurn(confined ? sandboxed(who) : who, place, [...echoes(who, STEPS), trial]);
  if (existsSync(join(place.home, "outside")) === confined) throw new Error(`${who.name} ran in the wrong mode.`);
  return median(turn.stepMs.slice(0, STEPS));
}

const field = [CONTESTANTS.longhaul, CONTESTANTS.codex];
for (const who of field) who.script();
restartOffline();

const rows = [["Shell step p50, ms", ...field.map(({ name }) => name), "ratio"]];
for (const confined of [false, true]) {
  const samples = field.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, who] of field.entries()) samples[index].push(await stepMs(who, confined));
  }
  const [ours, theirs] = samples.map(median);
  rows.push([confined ? "In the sandbox" : "Without it", ...[ours, theirs, ours / theirs].map(figure)]);
}
console.log(table(rows));
