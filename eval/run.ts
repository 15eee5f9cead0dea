import { spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, dirname } from "node:path";
import { text } from "node:stream/consumers";
import { Command } from "commander";
import { someOf } from "../bench/support/options.ts";
import { newPlace, writeText } from "../bench/support/place.ts";
import { figure, table } from "../bench/support/table.ts";
import { withCost } from "../src/model/facts.ts";
import { addUsage, describeCost, type Model, NO_USAGE, reportOf } from "../src/protocol/index.ts";
import { homeFolder } from "../src/system/home.ts";
import { loadSettings } from "../src/system/settings.ts";
import { type Account, PRODUCTS } from "./products.ts";
import { startRelay } from "./relay.ts";
import { runPart, setUp } from "./task.ts";
import { TASKS } from "./tasks/index.ts";

type Result = Account & { task: string; who: string; solved: boolean };

const TIMEOUT_MS = 30 * 60_000;
const HEADING = [
  "Task",
  "Product",
  "Solved",
  "Steps",
  "Failed calls",
  "Needed you",
  "Input",
  "Cached",
  "Output",
  "Cost",
];

const program = new Command("npm run eval --")
  .description(
    "Gives real tasks to Longhaul and the real Pi on one model. Pi runs the model's commands with no sandbox.",
  )
  .option("--profile <name>", "a saved model, in place of the one in use")
  .addOption(someOf("--tasks <names...>", "the tasks", Object.keys(TASKS)))
  .addOption(someOf("--who <names...>", "the products", Object.keys(PRODUCTS)))
  .option("--relay", "answer the requests yourself, at the address that this prints")
  .option("--verify", "use no model: show that each check fails before the work, and passes on its reference solution")
  .parse();
const options = program.opts<{ profile?: string; tasks: string[]; who: string[]; relay?: true; verify?: true }>();

if (options.verify) verify();
else await evaluate().catch((error) => program.error(reportOf(error).message));

function verify() {
  const wrong = options.tasks.filter((task) => {
    using place = newPlace();
    setUp(task, TASKS[task], place.workspace);
    const [before, solving, after] = (["check", "solve", "check"] as const).map((part) =>
      runPart(task, part, place.workspace),
    );
    const isSound = !before.passed && after.passed;
    if (!isSound) console.error(`${task}: ${before.passed ? "passes untouched" : solving.output + after.output}`);
    return !isSound;
  });
  console.log(`${options.tasks.length - wrong.length} passed, ${wrong.length} failed`);
  process.exitCode = wrong.length > 0 ? 1 : 0;
}

async function evaluate() {
  await using relay = options.relay && (await startRelay());
  const model = relay?.model ?? (await loadSettings(homeFolder(), { profile: options.profile })).model;
  const results: Result[] = [];
  for (const task of options.tasks) {
    for (const who of options.who) {
      results.push(await attempt(task, who, model));
      console.error(rowOf(task, who, results.slice(-1), model).join(" | "));
    }
  }
  const rows = results.map((result) => rowOf(result.task, result.who, [result], model));
  const totals = [...Map.groupBy(results, ({ who }) => who)].map(([who, all]) => rowOf("All", who, all, model));
  console.log(`${table([HEADING, ...rows, ...totals])}\n\nModel: ${model.model}.`);
}

async function attempt(task: string, who: string, model: Model): Promise<Result> {
  using place = newPlace();
  const { home, workspace } = place;
  setUp(task, TASKS[task], workspace);
  const product = PRODUCTS[who];
  const [command, ...start] = await product.command();
  const { args, env, files } = product.launch(TASKS[task], model, home);
  for (const [name, content] of Object.entries(files)) writeText(home, name, JSON.stringify(content));
  const proxies = Object.entries(process.env).filter(([name]) =>
    /^((https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i.test(name),
  );
  const PATH = [dirname(process.execPath), process.env.PATH].join(delimiter);
  const child = spawn(command, [...start, ...args], {
    cwd: workspace,
    env: { PATH, HOME: home, USERPROFILE: home, ...Object.fromEntries(proxies), ...env },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: TIMEOUT_MS,
  });
  const [[status], output, complaints] = await Promise.all([
    once(child, "close"),
    text(child.stdout),
    text(child.stderr),
  ]);
  const { passed, output: why } = runPart(task, "check", workspace);
  if (!passed || status !== 0)
    console.error(`${who} exited with ${status}.\n${complaints.slice(-1000)}${why.slice(0, 1000)}`);
  return { task, who, solved: passed, ...product.account(home, output, status) };
}

/** Both products' tokens are priced alike. */
function rowOf(task: string, who: string, results: Result[], model: Model) {
  const requests = results.flatMap((result) => result.requests);
  const { input, cached, output, cost } = requests.map((usage) => withCost(model, usage)).reduce(addUsage, NO_USAGE);
  const total = (field: "failedCalls" | "neededPerson") => results.reduce((sum, result) => sum + result[field], 0);
  const solved = `${results.filter((result) => result.solved).length} of ${results.length}`;
  const counts = [requests.length, total("failedCalls"), total("neededPerson")].map(String);
  return [task, who, solved, ...counts, ...[input, cached, output].map(figure), cost ? describeCost(cost) : "n/a"];
}
