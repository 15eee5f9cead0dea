import { factsOf } from "../model/index.ts";
import { type Cost, Failure, type Model, t } from "../protocol/index.ts";
import type { Context } from "./context.ts";
import { charge } from "./kernel/accounting.ts";
import { spentLimits } from "./kernel/decide.ts";
import type { Goal } from "./kernel/records.ts";
import { goalOf } from "./kernel/store.ts";

/** Charges one goal for all that its agents do at once, so that they share its budget. */
export type Meter = {
  /** Charges the time that `work` takes. Its signal aborts when the tokens, the minutes or the money run out. */
  time<Result>(work: (overBudget: AbortSignal) => Promise<Result>): Promise<Result>;
  spend(tokens: number, money?: Cost): void;
};

/** At most this much time goes uncharged if Longhaul is killed. */
const TICK_MS = 5000;

/** A limit on money that could not be counted would limit nothing. */
export function requirePrice({ budget, cost }: Goal, model: Model): void {
  if (budget.cost === undefined) return;
  const other = factsOf(model).price?.currency;
  if (!other) throw new Failure("max_cost", t("model.no_price", { model: model.model }));
  if (cost && cost.currency !== other)
    throw new Failure("max_cost", t("goal.other_currency", { model: model.model, currency: cost.currency, other }));
}

export function createMeter({ store, announce }: Context, goal: string): Meter {
  const running = new Set<AbortController>();
  let chargedUntil = Date.now();
  let timer: NodeJS.Timeout | undefined;

  function settle(tokens = 0, money?: Cost): void {
    const minutes = (running.size * (Date.now() - chargedUntil)) / 60_000;
    if (minutes + tokens > 0) charge(store, goal, { tokens, minutes }, money);
    chargedUntil = Date.now();
  }

  function enforce(): void {
    clearTimeout(timer);
    if (running.size === 0) return;
    const stored = goalOf(store, goal);
    const { budget, used } = stored;
    const leftMs = ((budget.minutes - used.minutes) * 60_000) / running.size;
    if (spentLimits(stored).some((limit) => limit !== "attempts")) for (const work of running) work.abort();
    timer = setTimeout(tick, leftMs > 0 ? Math.min(leftMs + 1, TICK_MS) : TICK_MS);
  }

  function spend(tokens: number, money?: Cost): void {
    settle(tokens, money);
    enforce();
    announce(goal);
  }

  function tick(): void {
    try {
      spend(0);
    } catch {
      // The disk is full, say. The time is charged with the next write that succeeds.
      timer = setTimeout(tick, TICK_MS);
    }
  }

  return {
    spend,
    async time(work) {
      const own = new AbortController();
      settle();
      running.add(own);
      try {
        enforce();
        return await work(own.signal);
      } finally {
        try {
          settle();
        } finally {
          running.delete(own);
          enforce();
        }
      }
    },
  };
}
