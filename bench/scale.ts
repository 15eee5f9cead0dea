import { Argument, Command } from "commander";
import { commands, todos } from "./scale/commands.ts";
import { files } from "./scale/files.ts";
import { createLaps } from "./scale/laps.ts";
import { sessions } from "./scale/sessions.ts";
import { steps } from "./scale/steps.ts";
import { positive } from "./support/options.ts";
import { figure, machine, rowsOf, table } from "./support/table.ts";

/** Each is measured at a small size, and at ten times the usual one. */
const SCALES = {
  steps: { sizes: [100, 10_000], measure: steps },
  sessions: { sizes: [10, 1000], measure: sessions },
  files: { sizes: [1000, 100_000], measure: files },
  commands: { sizes: [1, 10_000], measure: commands },
  todos: { sizes: [10, 10_000], measure: todos },
};

const names = Object.keys(SCALES);
const program = new Command("npm run bench:scale --")
  .description("Times features through the command line, the engine and the library, on small and large inputs.")
  .addArgument(new Argument("[names...]", "what to make large").choices(names).default(names))
  .option("--size <count>", "one size, in place of the two", positive)
  .parse();

for (const name of program.processedArgs[0] as (keyof typeof SCALES)[]) {
  const { size } = program.opts();
  const sizes = size ? [size] : SCALES[name].sizes;
  const columns = [];
  for (const each of sizes) {
    const laps = createLaps();
    await SCALES[name].measure(each, laps);
    columns.push(laps.wall, laps.cpu);
  }
  const heading = ["ms", ...sizes.flatMap((each) => [`${figure(each)} ${name}`, "CPU"])];
  console.log(`${table([heading, ...rowsOf(columns)])}\n`);
}
console.log(`${machine()}.`);
