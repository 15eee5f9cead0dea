import { availableParallelism, loadavg } from "node:os";
import { Command, InvalidArgumentError, Option } from "commander";
import { isOffline, restartOffline } from "../support/offline.ts";
import { median } from "../support/stats.ts";
import { figure, table } from "../support/table.ts";
import { CONTESTANTS, type Contestant } from "./contestants.ts";
import { RACES, type Race } from "./races.ts";

const options = new Command("npm run bench --")
  .description("Races the built command line against the real Pi and Codex, on a scripted model.")
  .addOption(someOf("--races <names...>", "the races to run", RACES))
  .addOption(someOf("--who <names...>", "the contestants", CONTESTANTS))
  .option("--rounds <count>", "rounds in each race, in place of its own number", positive)
  .option("--steps <count>", "steps in each turn, in place of the race's own number", positive)
  .parse()
  .opts<{ races: string[]; who: (keyof typeof CONTESTANTS)[]; rounds?: number; steps?: number }>();

const field = options.who.map((name) => CONTESTANTS[name]);
// Installing needs the network, so it comes first.
for (const who of field) who.script();
restartOffline();

const rows = [["Median; the ratio is Longhaul to the best peer", ...options.who, "ratio"]];
for (const name of options.races) rows.push(...(await runRace(name, RACES[name])));
const network = isOffline() ? "loopback only" : "network not cut off";
console.log(table(rows));
console.log(
  `\nNode ${process.versions.node}, ${availableParallelism()} cores, load ${figure(loadavg()[0])}, ${network}.`,
);

/** The contestants take turns, and a different one goes first each round, so that a busy moment hits them alike. */
async function runRace(name: string, race: Race) {
  const rounds = options.rounds ?? race.rounds;
  const samples: { title: string; who: Contestant; value: number }[] = [];
  for (let round = 0; round < rounds; round++) {
    console.error(`${name}: round ${round + 1} of ${rounds}`);
    for (const position of field.keys()) {
      const who = field[(position + round) % field.length];
      const figures = await race.run(who, options.steps ?? race.steps);
      samples.push(...Object.entries(figures).map(([title, value]) => ({ title, who, value })));
    }
  }
  return [...Map.groupBy(samples, ({ title }) => title)].map(([title, row]) => {
    const medianOf = (who: Contestant) => median(row.filter((sample) => sample.who === who).map(({ value }) => value));
    const peers = field.filter((who) => who !== CONTESTANTS.longhaul).map(medianOf);
    const ratio = peers.length > 0 ? medianOf(CONTESTANTS.longhaul) / Math.min(...peers) : Number.NaN;
    return [title, ...field.map(medianOf).map(figure), figure(ratio)];
  });
}

function someOf(flags: string, description: string, all: object) {
  return new Option(flags, description).choices(Object.keys(all)).default(Object.keys(all));
}

function positive(value: string) {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError("Give a whole number above zero.");
  return Number(value);
}
