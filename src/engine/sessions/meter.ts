import type { Live, Trace, Usage } from "../../protocol/index.ts";
import { addUsage, type Config, configSchema, type Model, NO_USAGE, type Profile } from "../../protocol/index.ts";
import {
  contextBudget,
  lastBudget,
  ledgerPath,
  readLedgerBackwards,
  readSubagents,
  threadFolder,
} from "../../session/index.ts";
import { chosenName, environmentModel, loadConfig, scanRecords, wholeRecords } from "../../system/index.ts";
import { createOrder } from "../order.ts";
import type { Catalog } from "./catalog.ts";

export type Meter = {
  /** The context budget that the next turn in this folder would have. */
  budget(folder: string): Promise<number>;
  /** Each model's tokens at that model's price, with the subagents'. The first call reads the whole trace; later ones only what is new. */
  costOf(id: string): Promise<Live["cost"]>;
  /** `usage` is by model. */
  priceOf(usage: Map<string, Usage>): Promise<Live["cost"]>;
};

type Reading = { scanned: number; model: string; usage: Map<string, Usage> };

export function createMeter(home: string, catalog: Catalog): Meter {
  const readings = new Map<string, Reading>();
  const inOrder = createOrder();
  // History stays readable while config.json is broken; the settings and the next turn report that.
  const config = (): Promise<Config> => loadConfig(home).catch(() => configSchema.parse({}));

  function read(folder: string): Promise<Reading> {
    return inOrder(folder, async () => {
      const soFar = readings.get(folder) ?? { scanned: 0, model: "", usage: new Map() };
      // A read that fails has counted only a part, so the next one starts over.
      readings.delete(folder);
      const reading = await readOn(folder, soFar);
      readings.set(folder, reading);
      return reading;
    });
  }

  async function pricedProfiles(): Promise<Profile[]> {
    const { profile = "", profiles } = await config();
    return [profiles[profile], ...Object.values(profiles)].flatMap((one) => (one?.price ? [one] : []));
  }

  return {
    priceOf: async (usage) => priceOf([...usage], await pricedProfiles()),
    async budget(folder) {
      const current = await config();
      return nextBudget(folder, current, modelInUse(current));
    },
    async costOf(id) {
      const priced = await pricedProfiles();
      if (priced.length === 0) return null;
      const folder = catalog.folderOf(id);
      const threads = readSubagents(folder).map((subagent) => threadFolder(folder, subagent.id));
      const all = await Promise.all([folder, ...threads].map(read));
      return priceOf(
        all.flatMap(({ usage }) => [...usage]),
        priced,
      );
    },
  };
}

/** The configured budget, or the smaller one that an overflow or the session's own text has led to. */
export function nextBudget(folder: string, config: Config, model?: Model): number {
  const newestFirst = wholeRecords(readLedgerBackwards(folder, "messages"));
  const { learned, fitted } = lastBudget(newestFirst, model?.model, contextBudget(config, model).chars);
  return fitted ?? learned;
}

function modelInUse(config: Config): Model | undefined {
  const name = chosenName(config) ?? "";
  const profile = config.profiles[name];
  try {
    return environmentModel() ?? (profile && { ...profile, name });
  } catch {
    // History stays readable while the environment names only half a model; the next turn reports that.
    return undefined;
  }
}

async function readOn(folder: string, reading: Reading): Promise<Reading> {
  function count(trace: Trace): void {
    if (trace.event === "turn_start") reading.model = trace.model;
    if (trace.event !== "llm_response") return;
    reading.usage.set(reading.model, addUsage(reading.usage.get(reading.model) ?? NO_USAGE, trace.usage));
  }
  const counts = (line: Buffer): boolean => line.includes('"llm_response"') || line.includes('"turn_start"');
  reading.scanned = await scanRecords(ledgerPath(folder, "trace"), counts, count, reading.scanned);
  return reading;
}

/** Null unless every model has a price, all in one currency: a part of the cost would read as the whole. */
function priceOf(usage: [string, Usage][], profiles: Profile[]): Live["cost"] {
  let amount = 0;
  let currency: string | undefined;
  for (const [model, { input, cached, output }] of usage) {
    const price = profiles.find((profile) => profile.model === model)?.price;
    currency ??= price?.currency;
    if (!price || price.currency !== currency) return null;
    amount += ((input - cached) * price.input + cached * price.cached + output * price.output) / 1e6;
  }
  return currency ? { amount, currency } : null;
}
