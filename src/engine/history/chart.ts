import type { Chart, ChartPoint, ContextRecord, Cost, Trace } from "../../protocol/index.ts";
import { addCosts, trimsHistory } from "../../protocol/index.ts";
import { ledgerPath, readSubagents, threadFolder } from "../../session/index.ts";
import { scanRecords } from "../../system/index.ts";
import type { Pricer } from "../sessions/meter.ts";

type Charge = { at: number; cost: Cost | undefined };

const EVENTS = ['"llm_re', '"host_usage"', '"turn_start"'].map((start) => Buffer.from(start));
const CUT = Buffer.from('"cut":{');

export async function chartOf(folder: string, price: Pricer): Promise<Chart> {
  const { points, charges: own } = await readTrace(folder, price);
  const byId = new Map(points.map((point) => [point.id, point]));
  await scanRecords<ContextRecord>(
    ledgerPath(folder, "context"),
    (line) => line.includes(CUT),
    ({ id, cut }) => {
      const point = byId.get(id);
      if (point && cut && trimsHistory(cut.cause)) point.cut = cut.cause;
    },
  );

  const threads = await Promise.all(readSubagents(folder).map(({ id }) => readTrace(threadFolder(folder, id), price)));
  const delegated = threads.flatMap(({ charges }) => charges).sort((a, b) => a.at - b.at);
  let [spent, next] = [0, 0];
  for (const [index, point] of points.entries()) {
    // A subagent's reply counts at the request that came last before it.
    const until = points[index + 1]?.at ?? Infinity;
    for (; (delegated[next]?.at ?? Infinity) < until; next++) spent += delegated[next]?.cost?.amount ?? 0;
    spent += point.spent;
    point.spent = spent;
  }
  return { points, cost: addCosts([...own, ...delegated].map(({ cost }) => cost)) };
}

/** Here a point's `spent` is its own cost alone. */
async function readTrace(folder: string, price: Pricer): Promise<{ points: ChartPoint[]; charges: Charge[] }> {
  const points: ChartPoint[] = [];
  const charges: Charge[] = [];
  let model = "";
  function take(trace: Trace): void {
    const { at } = trace;
    if (trace.event === "turn_start") model = trace.model;
    if (trace.event === "llm_request")
      points.push({ id: trace.context_id, at, chars: trace.approx_chars, budget: trace.budget, spent: 0 });
    if (trace.event !== "llm_response" && trace.event !== "host_usage") return;
    if (trace.usage.input + trace.usage.output === 0) return;
    const cost = price(model, trace.usage);
    charges.push({ at, cost });
    const point = points.at(-1);
    if (point) point.spent += cost?.amount ?? 0;
  }
  await scanRecords(ledgerPath(folder, "trace"), (line) => EVENTS.some((event) => line.includes(event)), take);
  return { points, charges };
}
