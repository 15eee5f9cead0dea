// Observe, act and read back on the test form, as an attached host does.
import { startEngine } from "../../src/engine/engine.ts";
import { resultOf } from "../../src/protocol/connection.ts";
import { apiOver } from "../../src/protocol/methods.ts";
import { startDesktop, TARGET } from "../../test/computer/desktop.ts";
import { newPlace } from "../support/place.ts";
import { median } from "../support/stats.ts";
import { figure, table } from "../support/table.ts";

const ROUNDS = 41;

using place = newPlace();
const { home, workspace } = place;
const desktop = await startDesktop();
Object.assign(process.env, desktop.variables);
const engine = await startEngine(home);
const link = engine.link(() => {});
const api = apiOver(async (method, input) => resultOf(await link.call(method, input)));

/** An attached agent in the middle of an attempt. Gives the function that times one of its calls. */
async function beginAttempt() {
  await api["extension/install"]({ source: "computer" });
  await api["extension/enable"]({ extension: "computer" });
  const { id: goal } = await api["goal/create"]({ objective: "Draft", workspace });
  const caller = { goal, agent: "main", session: "bench" };
  await api["attach/worker"]({ ...caller, surface: "bench" });
  const { consent } = await api["computer/terms"]({ goal, ...TARGET });
  await api["computer/allow"]({ goal, ...TARGET, consent });
  await api["goal/grant"]({ goal });
  await api["goal/start"]({ goal });
  await api["work/next"](caller);

  return async (name: string, args = {}) => {
    const began = performance.now();
    const call = { ...caller, computer_use: true, tool: `content-ops__${name}`, arguments: args };
    const { text, failed } = await api["capability/host_call"](call);
    if (failed) throw new Error(text);
    return { text, ms: performance.now() - began };
  };
}

try {
  const form = await desktop.openForm();
  const timed = await beginAttempt();
  const first = await timed("observe");
  const rounds: { observe: number; act: number }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const { text, ms: observe } = await timed("observe");
    const aim = { observation: /Observation (\w+)/.exec(text)?.[1], element: /(e\d+) \w+ "Subject"/.exec(text)?.[1] };
    rounds.push({ observe, act: (await timed("fill", { ...aim, text: `Round ${round}` })).ms });
    if ((await form.state()).subject !== `Round ${round}`) throw new Error("The form does not hold the text.");
  }
  const row = (name: string, times: number[]) => [name, figure(median(times)), figure(Math.max(...times))];
  const rows = [
    row("First observation, which starts the executor", [first.ms]),
    row(
      "Observe",
      rounds.map(({ observe }) => observe),
    ),
    row(
      "Check again, act and read back",
      rounds.map(({ act }) => act),
    ),
    row(
      "Both",
      rounds.map(({ observe, act }) => observe + act),
    ),
  ];
  console.log(table([["", "median ms", "worst ms"], ...rows]));
} finally {
  await engine.close();
  await desktop.close();
}
