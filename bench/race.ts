import { resolve } from "node:path";
import { Command } from "commander";
import { type Contestant, longhaul, otherBuild } from "./race/contestant.ts";
import { PEERS } from "./race/peers.ts";
import { type Figure, RACES, type Race } from "./race/races.ts";
import { isOffline, restartOffline } from "./support/offline.ts";
import { positive, someOf } from "./support/options.ts";
import { median } from "./support/stats.ts";
import { figure, machine, table, verdict } from "./support/table.ts";

type Sample = Figure & { who: Contestant };

const EVERYONE = [longhaul, ...PEERS];
const NAMES = EVERYONE.map(({ name }) => name);

const options = new Command("npm run bench --")
  .description("Races the built command line against the real Pi, Codex, dsh and opencode, on a scripted model.")
  .addOption(someOf("--races <names...>", "the races to run", Object.keys(RACES)))
  .addOption(someOf("--who <names...>", "the contestants", NAMES))
  .option("--rounds <count>", "rounds in each race, in place of its own number", positive)
  .option("--steps <count>", "steps in each turn, in place of the race's own number", positive)
  .option("--baseline <folder>", "race another built checkout of Longhaul too")
  .parse()
  .opts<{ races: string[]; who: string[]; rounds?: number; steps?: number; baseline?: string }>();

const baseline = options.baseline ? [otherBuild(resolve(options.baseline))] : [];
const field = [...EVERYONE.filter(({ name }) => options.who.includes(name)), ...baseline];
// Installing needs the network, so it comes first.
for (const who of field) await who.command();
restartOffline();

const rows = [["Median", ...field.map(({ name }) => name), "To the best peer", "Must reach", "Aim"]];
for (const name of options.races) {
  const samples = await runRace(name, RACES[name]);
  rows.push(...[...Map.groupBy(samples, ({ title }) => title).values()].map(rowOf));
}
console.log(`${table(rows)}\n\n${machine()}, ${isOffline() ? "loopback only" : "network not cut off"}.`);

/** The contestants take turns, and a different one goes first each round, so that a busy moment hits them alike. */
async function runRace(name: string, race: Race) {
  const rounds = options.rounds ?? race.rounds;
  const samples: Sample[] = [];
  for (let round = 0; round < rounds; round++) {
    console.error(`${name}: round ${round + 1} of ${rounds}`);
    for (const position of field.keys()) {
      const who = field[(position + round) % field.length];
      if (who.slow && round % 3 !== 0) continue;
      const figures = await race.run(who, options.steps ?? race.steps);
      samples.push(...figures.map((each) => ({ ...each, who })));
    }
  }
  return samples;
}

function rowOf(samples: Sample[]) {
  const [{ title, target }] = samples;
  const medianOf = (who: Contestant) => median(samples.filter((one) => one.who === who).map(({ value }) => value));
  const peers = PEERS.map(medianOf).filter(Number.isFinite);
  const ratio = peers.length > 0 ? medianOf(longhaul) / Math.min(...peers) : Number.NaN;
  const against = (limit?: number) => (limit ? `${limit} ${verdict(ratio, limit)}` : "");
  const judged = [target ? figure(ratio) : "", against(target?.must), against(target?.aim)];
  return [title, ...field.map(medianOf).map(figure), ...judged];
}
