import { asLastStated, factsOf } from "../../model/index.ts";
import type { Cost, Live, Price, Trace, Usage } from "../../protocol/index.ts";
import {
  addCosts,
  addUsage,
  type Choice,
  type Config,
  configSchema,
  costOf,
  type Model,
  NO_USAGE,
} from "../../protocol/index.ts";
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
  budget(folder: string, choice?: Choice): Promise<number>;
  /** With the subagents'. The first call reads the whole trace; later ones only what is new. */
  costOf(id: string): Promise<Live["cost"]>;
  /** `usage` is as `countUnder` keeps it. */
  priceOf(usage: Map<string, Usage>): Promise<Live["cost"]>;
  /** For pricing many replies, one by one. */
  pricer(): Promise<Pricer>;
};

export type Pricer = (model: string, usage: Usage) => Cost | undefined;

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

  /** Replies are priced as they come. Those that were not count at the price that their model's profile has now. */
  async function pricer(): Promise<Pricer> {
    const current = await config();
    const profiles = [modelInUse(current), ...Object.values(current.profiles)];
    const prices = new Map<string, Price | undefined>();
    return (model, usage) => {
      if (usage.cost) return usage.cost;
      const profile = profiles.find((one) => one?.model === model);
      if (!prices.has(model)) prices.set(model, profile && factsOf(asLastStated(home, profile)).price);
      const price = prices.get(model);
      // A dearer tier goes by the size of one request, which a sum does not show.
      return price && costOf(usage, { ...price, tiers: undefined });
    };
  }

  async function priceOf(parts: Iterable<[string, Usage]>): Promise<Live["cost"]> {
    const price = await pricer();
    return addCosts([...parts].map(([model, usage]) => price(model, usage))) ?? null;
  }

  return {
    priceOf,
    pricer,
    async budget(folder, choice) {
      const current = await config();
      const model = modelInUse(current, choice?.profile);
      return nextBudget(folder, current, model && asLastStated(home, model));
    },
    async costOf(id) {
      const folder = catalog.folderOf(id);
      const threads = readSubagents(folder).map((subagent) => threadFolder(folder, subagent.id));
      const all = await Promise.all([folder, ...threads].map(read));
      return priceOf(all.flatMap(({ usage }) => [...usage]));
    },
  };
}

/** The configured budget, or the smaller one that an overflow or the session's own text has led to. */
export function nextBudget(folder: string, config: Config, model?: Model): number {
  const newestFirst = wholeRecords(readLedgerBackwards(folder, "messages"));
  const { learned, fitted } = lastBudget(newestFirst, model?.model, contextBudget(config, model).chars);
  return fitted ?? learned;
}

function modelInUse(config: Config, own?: string): Model | undefined {
  const name = own ?? chosenName(config) ?? "";
  const profile = config.profiles[name];
  const saved = profile && { ...profile, name };
  try {
    return own && saved ? saved : (environmentModel() ?? saved);
  } catch {
    // History stays readable while the environment names only half a model; the next turn reports that.
    return undefined;
  }
}

async function readOn(folder: string, reading: Reading): Promise<Reading> {
  function count(trace: Trace): void {
    if (trace.event === "turn_start") reading.model = trace.model;
    if (trace.event === "llm_response" || trace.event === "host_usage")
      countUnder(reading.usage, reading.model, trace.usage);
  }
  const counts = (line: Buffer): boolean =>
    ['"llm_response"', '"host_usage"', '"turn_start"'].some((event) => line.includes(event));
  reading.scanned = await scanRecords(ledgerPath(folder, "trace"), counts, count, reading.scanned);
  return reading;
}

/** Adds to a model's tokens. Those that have their cost are kept apart, so that the sum does not lose it. */
export function countUnder(sums: Map<string, Usage>, model: string, usage: Usage): void {
  if (usage.input + usage.output === 0) return;
  const key = usage.cost ? `priced in ${usage.cost.currency}` : model;
  sums.set(key, addUsage(sums.get(key) ?? NO_USAGE, usage));
}
