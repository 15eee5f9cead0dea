import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { Argument, Command } from "commander";
import { machine } from "./support/table.ts";

const FOLDER = join(import.meta.dirname, "features");

const names = readdirSync(FOLDER).map((file) => basename(file, ".ts"));
const program = new Command("npm run bench:features --")
  .description("Times single features, each against its own yardstick.")
  .addArgument(new Argument("[names...]", "the features").choices(names).default(names))
  .parse();

// Each has a process of its own, so that none inherits another's heap or warm code.
for (const name of program.processedArgs[0]) {
  console.log(`## ${name}\n`);
  if (spawnSync(process.execPath, [join(FOLDER, `${name}.ts`)], { stdio: "inherit" }).status !== 0)
    process.exitCode = 1;
  console.log();
}
console.log(`${machine()}.`);
