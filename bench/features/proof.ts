// How often a goal runs its checks, counted by the checks themselves.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { calls, says, startModel } from "../../test/support/model.ts";
import { createGoal } from "../scale/goal.ts";
import { runCommand, variablesFor } from "../support/longhaul.ts";
import { newPlace } from "../support/place.ts";
import { figure, table } from "../support/table.ts";

const TODOS = 5;

async function measure(writes: (todo: string) => string) {
  using place = newPlace();
  const log = join(place.home, "runs");
  const model = await startModel(({ messages }) => {
    const last = messages.at(-1);
    return last.role === "tool"
      ? says("Done.")
      : calls("shell", { command: writes(/now: Todo (\d+)/.exec(last.content)[1]) });
  });
  const todos = Array.from({ length: TODOS }, (_, n) => ({
    text: `Todo ${n}`,
    check: `echo ${n} >> '${log}'; test -e ${n}`,
  }));
  const goal = await createGoal(place, { objective: "Bench", todos });
  // The log lies outside the folder, where the sandbox would not let a check write.
  const variables = { ...variablesFor(place.home, model.url), LONGHAUL_SANDBOX: "off" };
  await runCommand(place, ["goal", "run", goal, "--yes"], { variables }).finally(model.close);
  const runs = readFileSync(log, "utf8").trim().split("\n");
  return Math.max(...todos.map((_, n) => runs.filter((run) => run === `${n}`).length));
}

const rows = [
  ["changes no test", figure(await measure((todo) => `touch ${todo}`))],
  ["adds a test", figure(await measure((todo) => `touch ${todo} ${todo}.test.js`))],
];
console.log(
  table([["A todo that passes and", "Most runs of its check, with those before the goal and at delivery"], ...rows]),
);
