import type { Price } from "./config.ts";
import type { FailureReport } from "./failure.ts";

/** Money. It is `estimated` if the price or the tokens were. */
export type Cost = { amount: number; currency: string; estimated?: true };

/** Tokens. `cached` (read from the cache) and `written` (to it) are parts of `input`. */
export type Usage = {
  input: number;
  cached: number;
  written?: number;
  output: number;
  /** The service did not report these figures. */
  estimated?: true;
  /** At the prices of the time. Absent if any of the tokens had no known price. */
  cost?: Cost;
};

/** Why a request is being tried again, and when. */
export type Wait = FailureReport & { attempt: number; retry_at: number };

export const NO_USAGE: Usage = { input: 0, cached: 0, output: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  const written = (a.written ?? 0) + (b.written ?? 0);
  const cost = addCosts([a, b].filter(({ input, output }) => input + output > 0).map((usage) => usage.cost));
  const sum = {
    input: a.input + b.input,
    cached: a.cached + b.cached,
    output: a.output + b.output,
    ...(written > 0 && { written }),
    ...(cost && { cost }),
  };
  return a.estimated || b.estimated ? { ...sum, estimated: true } : sum;
}

/** What one request cost. */
export function costOf(usage: Usage, price: Price): Cost {
  const { input, cached, written = 0, output } = usage;
  const rates = price.tiers?.findLast(({ above }) => input > above) ?? price;
  const fresh = Math.max(0, input - cached - written);
  const millionths =
    fresh * rates.input + cached * rates.cached + written * (rates.written ?? rates.input) + output * rates.output;
  const cost = { amount: millionths / 1e6, currency: price.currency };
  return usage.estimated || price.estimated ? { ...cost, estimated: true } : cost;
}

/** Nothing unless all are known, and in one currency: a part of the cost would read as the whole. */
export function addCosts(costs: (Cost | undefined)[]): Cost | undefined {
  const currency = costs[0]?.currency;
  if (!currency || costs.some((cost) => cost?.currency !== currency)) return undefined;
  const sum = { amount: costs.reduce((amount, cost) => amount + (cost?.amount ?? 0), 0), currency };
  return costs.some((cost) => cost?.estimated) ? { ...sum, estimated: true } : sum;
}

/** For a terminal or a record: `$0.0042`, `about $1.20`, `CNY 3.50`. `Intl` is slow to start. */
export function describeCost({ amount, currency, estimated }: Cost): string {
  const figure = amount > 0 && amount < 1 ? amount.toFixed(Math.min(8, 2 - Math.floor(Math.log10(amount)))) : "";
  const digits = figure.replace(/(\.\d\d+?)0+$/, "$1") || amount.toFixed(2);
  return `${estimated ? "about " : ""}${currency === "USD" ? "$" : `${currency} `}${digits}`;
}
