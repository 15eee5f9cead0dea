import type { Model } from "../../protocol/index.ts";
import type { Fields } from "../../system/index.ts";
import { factsOf } from "../facts.ts";

/** Thinking counts towards the limit. The smaller is for a model whose own limit is unknown. */
const LONG_REPLY_TOKENS = 64_000;
const SAFE_REPLY_TOKENS = 32_000;

const LEAST_BUDGET = 1024;
const BUDGETS = { minimal: LEAST_BUDGET, low: 4000, medium: 10_000, high: 24_000, xhigh: 32_000, max: 48_000 };

export function anthropicOptions(model: Model): Fields {
  const { maxOutput = SAFE_REPLY_TOKENS, window = Number.POSITIVE_INFINITY } = factsOf(model);
  const own = model.options?.max_tokens;
  const limit =
    typeof own === "number" ? own : (model.maxOutput ?? Math.min(maxOutput, LONG_REPLY_TOKENS, Math.ceil(window / 3)));
  return {
    max_tokens: limit,
    stream: true,
    // Here it follows the last block, so no earlier byte changes as the conversation grows.
    cache_control: { type: "ephemeral" },
    ...thinkingOf(model, limit),
  };
}

function thinkingOf(model: Model, limit: number): Fields {
  const { effort } = model;
  const { adaptive } = factsOf(model);
  if (effort === "none") return { thinking: { type: "disabled" } };
  if (adaptive === false) return effort ? byBudget(BUDGETS[effort], limit) : {};
  if (!adaptive && !effort) return {};
  return {
    thinking: { type: "adaptive", display: "summarized" },
    output_config: effort && { effort: effort === "minimal" ? "low" : effort },
  };
}

/** A quarter of the limit stays for the answer. */
function byBudget(wanted: number, limit: number): Fields {
  const budget = Math.min(wanted, Math.floor(limit * 0.75));
  return budget < LEAST_BUDGET ? {} : { thinking: { type: "enabled", budget_tokens: budget } };
}
