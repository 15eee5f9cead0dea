// Eight joined subagents against one, with a fixed model latency. Run with Node 24: node bench/subagents.ts
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openSession } from "../src/agent/session.ts";
import { configSchema } from "../src/protocol/config.ts";
import { batch, calls, says, startModel } from "../test/support/model.ts";
import { byRole } from "../test/support/subagents.ts";
import { median } from "./support/stats.ts";
import { figure, table } from "./support/table.ts";

const LATENCIES_MS = [100, 500];
const READS = 3;
const ROUNDS = 5;
const TARGET = 1.3;

/** One whole turn, in which each subagent reads a file in each of its rounds, and reports. */
async function timeTurn(workspace: string, home: string, count: number, latency: number) {
  const dispatches = Array.from({ length: count }, (_, n): [string, object] => [
    "subagent",
    { type: "explore", delivery: "joined", task: `Part ${n}` },
  ]);
  const script = byRole([batch(...dispatches)], (_, round) =>
    round < READS ? calls("read_file", { path: `${round}.txt` }) : says("Read."),
  );
  await using model = await startModel((request, index) => sleep(latency, script(request, index)));
  const settings = { config: configSchema.parse({}), model: { name: "bench", model: "scripted", baseUrl: model.url } };
  const session = await openSession({ workspace, home });
  session.send("Go");
  const start = performance.now();
  await session.run({ settings });
  const ms = performance.now() - start;
  const completed = session.subagents().filter(({ state }) => state === "completed").length;
  await session.close();
  if (completed !== count) throw new Error(`${completed} of ${count} subagents finished.`);
  return ms;
}

async function race(workspace: string, home: string, latency: number) {
  const one = [];
  const eight = [];
  for (let round = 0; round < ROUNDS; round++) {
    one.push(await timeTurn(workspace, home, 1, latency));
    eight.push(await timeTurn(workspace, home, 8, latency));
  }
  const ratio = median(eight) / median(one);
  return [...[latency, median(one), median(eight), ratio].map(figure), ratio <= TARGET ? "met" : "missed"];
}

const root = realpathSync(mkdtempSync(join(tmpdir(), "longhaul-subagents-")));
try {
  const workspace = join(root, "workspace");
  mkdirSync(workspace);
  for (let n = 0; n < READS; n++) writeFileSync(join(workspace, `${n}.txt`), "A line of text.\n".repeat(100));
  const rows = [["Latency, ms", "One, ms", "Eight, ms", "Ratio", `Target ${TARGET}`]];
  for (const latency of LATENCIES_MS) rows.push(await race(workspace, join(root, "home"), latency));
  console.log(table(rows));
} finally {
  rmSync(root, { recursive: true });
}
