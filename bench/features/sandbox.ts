// A sandboxed command's cost, against Codex's.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { codex } from "../race/codex.ts";
import { type Contestant, longhaul } from "../race/contestant.ts";
import { runTurn } from "../race/turn.ts";
import { echoes, newRepository } from "../race/work.ts";
import { restartOffline } from "../support/offline.ts";
import { writeText } from "../support/place.ts";
import { median } from "../support/stats.ts";
import { figure, table } from "../support/table.ts";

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
  using place = newRepository();
  // The last step shows that the sandbox was really on, or really off.
  writeText(place.workspace, "trial.sh", "touch ../home/outside; echo tried");
  const trial = { call: who.shell("sh trial.sh"), proof: "tried" };
  const turn = await runTurn(confined ? sandboxed(who) : who, place, [...echoes(who, STEPS), trial]);
  if (existsSync(join(place.home, "outside")) === confined) throw new Error(`${who.name} ran in the wrong mode.`);
  return median(turn.stepMs.slice(0, STEPS));
}

const field = [longhaul, codex];
for (const who of field) await who.command();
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
