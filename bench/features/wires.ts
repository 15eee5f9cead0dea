// A step on each model API against one on Chat Completions, through the command line.
import { APIS } from "../../src/protocol/config.ts";
import { thinking } from "../../test/support/model.ts";
import { type Contestant, longhaul } from "../race/contestant.ts";
import { runTurn } from "../race/turn.ts";
import { newRepository, reads } from "../race/work.ts";
import { median } from "../support/stats.ts";
import { figure, table, verdict } from "../support/table.ts";

const STEPS = 100;
const ROUNDS = 9;
const TARGET = 1.2;

function on(api: string): Contestant {
  const launch: Contestant["launch"] = (turn) => {
    const { args, env } = longhaul.launch(turn);
    return { args, env: { ...env, LONGHAUL_API: api } };
  };
  return { ...longhaul, launch };
}

const work = reads(longhaul, STEPS).map((step) => ({ ...step, call: thinking("Now the next file.", step.call) }));
const turns = new Map(APIS.map((api) => [api, []]));
for (let round = 0; round < ROUNDS; round++) {
  for (const api of APIS) {
    using place = newRepository(STEPS);
    turns.get(api).push(await runTurn(on(api), place, work));
  }
}

const stepOn = (api: string) => median(turns.get(api).flatMap(({ stepMs }) => stepMs));
const rows = APIS.map((api) => {
  const ratio = stepOn(api) / stepOn("chat");
  const start = median(turns.get(api).map(({ startMs }) => startMs));
  return [api, ...[start, stepOn(api), ratio].map(figure), verdict(ratio, TARGET)];
});
console.log(table([["API", "First request, ms", "A step, ms", "Ratio", `Target ${TARGET}`], ...rows]));
