// Eight joined subagents against one, with a fixed model latency.
import { setTimeout as sleep } from "node:timers/promises";
import { openSession } from "../../src/session/session.ts";
import { batch, calls, says, startModel } from "../../test/support/model.ts";
import { byRole } from "../../test/support/subagents.ts";
import { settingsFor } from "../support/longhaul.ts";
import { newPlace, type Place, writeText } from "../support/place.ts";
import { median } from "../support/stats.ts";
import { figure, table, verdict } from "../support/table.ts";
import { timed } from "../support/time.ts";

const LATENCIES_MS = [100, 500];
const READS = 3;
const ROUNDS = 5;
const TARGET = 1.3;

/** One whole turn, in which each subagent reads a file in each of its rounds, and reports. */
async function timeTurn(place: Place, count: number, latency: number) {
  const dispatches = Array.from({ length: count }, (_, n): [string, object] => [
    "subagent",
    { type: "explore", delivery: "joined", task: `Part ${n}` },
  ]);
  const script = byRole([batch(...dispatches)], (_, round) =>
    round < READS ? calls("read_file", { path: `${round}.txt` }) : says("Read."),
  );
  await using model = await startModel((request, index) => sleep(latency, script(request, index)));
  const session = await openSession(place);
  session.send("Go");
  const ms = await timed(() => session.run({ settings: settingsFor(model.url) }));
  const completed = session.subagents().filter(({ state }) => state === "completed").length;
  await session.close();
  if (completed !== count) throw new Error(`${completed} of ${count} subagents finished.`);
  return ms;
}

async function race(place: Place, latency: number) {
  const one = [];
  const eight = [];
  for (let round = 0; round < ROUNDS; round++) {
    one.push(await timeTurn(place, 1, latency));
    eight.push(await timeTurn(place, 8, latency));
  }
  const ratio = median(eight) / median(one);
  return [...[latency, median(one), median(eight), ratio].map(figure), verdict(ratio, TARGET)];
}

using place = newPlace();
for (let n = 0; n < READS; n++) writeText(place.workspace, `${n}.txt`, "A line of text.\n".repeat(100));
const rows = [["Latency, ms", "One, ms", "Eight, ms", "Ratio", `Target ${TARGET}`]];
for (const latency of LATENCIES_MS) rows.push(await race(place, latency));
console.log(table(rows));
