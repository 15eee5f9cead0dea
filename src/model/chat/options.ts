// Services that speak Chat Completions each have fields of their own, and many refuse those that they do not know.
import type { Effort, Model } from "../../protocol/index.ts";
import type { Fields } from "../../system/index.ts";
import { factsOf } from "../facts.ts";

type Service = {
  host: RegExp;
  /** What it gets with every request. */
  always?(cacheKey: string | undefined): Fields;
  /** In place of `reasoning_effort`. */
  effort?(effort: Effort): Fields;
  /** In place of `max_tokens`. */
  limitField?: string;
  /** Its own output limit is low enough to cut off a long file. */
  needsLimit?: true;
};

const LONG_REPLY_TOKENS = 32_000;

const switchedOff = (effort: Effort): Fields =>
  effort === "none" ? { thinking: { type: "disabled" } } : { reasoning_effort: effort };

const SERVICES: Service[] = [
  {
    host: /(^|\.)(api\.openai\.com|azure\.com)$/,
    always: (key) => ({ prompt_cache_key: key }),
    limitField: "max_completion_tokens",
  },
  {
    host: /(^|\.)openrouter\.ai$/,
    // It keeps the session with one provider, and so with one cache.
    always: (key) => ({ session_id: key }),
    effort: (effort) => ({ reasoning: { effort } }),
  },
  { host: /(^|\.)deepseek\.com$/, effort: switchedOff },
  { host: /(^|\.)(moonshot\.(ai|cn)|kimi\.com)$/, effort: switchedOff, needsLimit: true },
  { host: /(^|\.)volces\.com$/, needsLimit: true },
  {
    host: /(^|\.)(z\.ai|bigmodel\.cn)$/,
    always: () => ({ tool_stream: true, thinking: { type: "enabled", clear_thinking: false } }),
    effort: switchedOff,
  },
  { host: /(^|\.)aliyuncs\.com$/, effort: (effort) => ({ enable_thinking: effort !== "none" }) },
  { host: /(^|\.)(minimax\.io|minimaxi\.com)$/, always: () => ({ reasoning_split: true }), needsLimit: true },
];

/** Routers name it so, and cache it only when asked. */
const ROUTED_CLAUDE = /^~?anthropic\/claude-/;
/** They refuse `max_tokens`, at whatever address. */
const OPENAI_REASONER = /^(gpt-[5-9]|o\d)/;
/** On this API they take tools only with reasoning turned off. */
const TOOLS_WITHOUT_REASONING = /^gpt-(5\.[6-9]|[6-9])/;

export function chatOptions(model: Model, cacheKey?: string): Fields {
  const { hostname } = new URL(model.baseUrl);
  const service = SERVICES.find(({ host }) => host.test(hostname));
  const effort = model.effort ?? (mustNotReason(model) ? "none" : undefined);
  return {
    stream: true,
    stream_options: { include_usage: true },
    // For a model that we do not know, the person's options say what it takes.
    ...(isKnown(model) && service?.always?.(cacheKey)),
    ...(ROUTED_CLAUDE.test(model.model) && { cache_control: { type: "ephemeral" } }),
    ...(effort && (service?.effort?.(effort) ?? { reasoning_effort: effort })),
    ...outputLimit(model, service),
  };
}

function mustNotReason(model: Model): boolean {
  return TOOLS_WITHOUT_REASONING.test(model.model) && factsOf(model).efforts?.includes("none") === true;
}

function isKnown(model: Model): boolean {
  return model.effort !== undefined || factsOf(model).window !== undefined;
}

/** Some services refuse a request that has both fields. */
function outputLimit(model: Model, service: Service | undefined): Fields {
  if (["max_tokens", "max_completion_tokens"].some((field) => field in (model.options ?? {}))) return {};
  const most = service?.needsLimit && factsOf(model).maxOutput;
  const field = service?.limitField ?? (OPENAI_REASONER.test(model.model) ? "max_completion_tokens" : "max_tokens");
  return { [field]: model.maxOutput ?? (most && Math.min(most, LONG_REPLY_TOKENS)) };
}
