import { factsOf } from "../model/index.ts";
import { addCosts, describeCost, Failure, type Model, type SessionEvent, type Trace, t } from "../protocol/index.ts";
import { wholeRecords } from "../system/index.ts";
import { readLedger } from "./ledger/ledger.ts";
import type { Store } from "./ledger/store.ts";
import { readSubagents, threadFolder } from "./subagents/records.ts";

/** Throws if the session may not pay for another request to this model. */
export type CostCheck = (model: Model) => void;

/** Holds a session and its subagents to its `max_cost`. The ledgers are read only once there is such a limit. */
export function createCostCheck(store: Store, subscribe: (listener: (event: SessionEvent) => void) => void): CostCheck {
  const { folder } = store.thread;
  /** By currency. */
  let totals: Map<string, ReturnType<typeof addCosts>> | undefined;

  function count(trace: Trace): void {
    const cost = trace.event === "llm_response" ? trace.usage.cost : undefined;
    if (cost) totals?.set(cost.currency, addCosts([cost, totals.get(cost.currency) ?? { ...cost, amount: 0 }]));
  }

  function startCounting(): void {
    totals = new Map();
    for (const each of [folder, ...readSubagents(folder).map(({ id }) => threadFolder(folder, id))]) {
      for (const trace of wholeRecords(readLedger(each, "trace"))) count(trace);
    }
    subscribe((outer) => {
      const event = outer.type === "thread" ? outer.event : outer;
      if (event.type === "trace") count(event.trace);
    });
  }

  return (model) => {
    const amount = store.meta().choice?.max_cost;
    if (amount === undefined) return;
    const { price } = factsOf(model);
    if (!price) throw new Failure("max_cost", t("model.no_price", { model: model.model }));
    if (!totals) startCounting();
    const spent = totals?.get(price.currency);
    if (!spent || spent.amount < amount) return;
    const limit = describeCost({ amount, currency: price.currency });
    throw new Failure("max_cost", t("model.max_cost", { spent: describeCost(spent), limit }));
  };
}
