// How much sooner a goal ends with several agents at once.
import { setTimeout as sleep } from "node:timers/promises";
import { calls, says, startModel } from "../../test/support/model.ts";
import { createGoal } from "../scale/goal.ts";
import { runCommand, variablesFor } from "../support/longhaul.ts";
import { newPlace } from "../support/place.ts";
import { figure, table } from "../support/table.ts";

const TODOS = 16;
const STEPS = 4;
const REPLY_MS = Number(process.env.REPLY_MS ?? 1000);
const AGENTS = (process.env.AGENTS ?? "1,4,8").split(",").map(Number);

/** Each todo writes three files and runs a command, and then says that it is done. */
async function reply({ messages }) {
  await sleep(REPLY_MS);
  const order = messages.findLastIndex(({ content }) => /now: Todo \d+/.test(content ?? ""));
  const todo = /now: Todo (\d+)/.exec(messages[order].content)?.[1];
  const step = messages.slice(order).filter(({ role }) => role === "tool").length + 1;
  if (step < STEPS) return calls("write_file", { path: `${todo}/${step}.txt`, content: "work" });
  return step === STEPS ? calls("shell", { command: `cat ${todo}/*.txt > ${todo}/all` }) : says("Done.");
}

/** The whole of `goal run`, from its start to the delivery. */
async function seconds(parallel: number) {
  using place = newPlace();
  const model = await startModel(reply, { record: false });
  const todos = Array.from({ length: TODOS }, (_, n) => ({ text: `Todo ${n}`, check: `test -s ${n}/all` }));
  const goal = await createGoal(place, { objective: "Bench", parallel, todos });
  const began = performance.now();
  await runCommand(place, ["goal", "run", goal, "--yes"], { variables: variablesFor(place.home, model.url) }).finally(
    model.close,
  );
  return (performance.now() - began) / 1000;
}

const times = [];
for (const agents of AGENTS) times.push(await seconds(agents));
const rows = AGENTS.map((agents, index) => [`${agents}`, figure(times[index]), (times[index] / times[0]).toFixed(3)]);
console.log(table([["Agents at once", "Seconds", "Of the first row's time"], ...rows]));
