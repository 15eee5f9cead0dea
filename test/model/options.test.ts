import { expect, test } from "vitest";
import { optionsOf } from "../../src/model/body.ts";

const RELEASED = { stream: true, stream_options: { include_usage: true } };
const ADAPTIVE = { type: "adaptive", display: "summarized" };
const CACHED = { cache_control: { type: "ephemeral" } };

const on = (host, model, more = {}) => optionsOf({ name: "p", baseUrl: `https://${host}/v1`, model, ...more }, "key");

test.for([
  ["example.com", "unknown", {}, {}],
  ["api.z.ai", "unknown", {}, {}],
  ["example.com", "unknown", { effort: "low", maxOutput: 900 }, { reasoning_effort: "low", max_tokens: 900 }],
  ["example.com", "unknown", { maxOutput: 900, options: { max_completion_tokens: 5 } }, { max_completion_tokens: 5 }],
  ["example.com", "gpt-6-luna", { maxOutput: 900 }, { reasoning_effort: "none", max_completion_tokens: 900 }],
  ["api.openai.com", "gpt-4.1", {}, { prompt_cache_key: "key" }],
  [
    "openrouter.ai",
    "anthropic/claude-opus-5.6",
    { effort: "high" },
    { ...CACHED, session_id: "key", reasoning: { effort: "high" } },
  ],
  ["api.z.ai", "glm-5.4", {}, { tool_stream: true, thinking: { type: "enabled", clear_thinking: false } }],
  ["api.deepseek.com", "deepseek-flash", { effort: "none" }, { thinking: { type: "disabled" } }],
  ["api.minimax.io", "MiniMax-M4", {}, { reasoning_split: true, max_tokens: 32_000 }],
])("Chat Completions at %s, for %s with %j", ([host, model, profile, added]) => {
  expect(on(host, model, profile)).toStrictEqual({ ...RELEASED, ...added });
});

test.for([
  ["unknown", {}, { max_tokens: 32_000 }],
  ["unknown", { window: 9000 }, { max_tokens: 3000 }],
  ["claude-opus-5-6", {}, { max_tokens: 64_000, thinking: ADAPTIVE }],
  [
    "claude-opus-5-6",
    { effort: "max", maxOutput: 100_000 },
    { max_tokens: 100_000, thinking: ADAPTIVE, output_config: { effort: "max" } },
  ],
  ["claude-haiku-4-5", {}, { max_tokens: 64_000 }],
  ["claude-haiku-4-5", { effort: "none" }, { max_tokens: 64_000, thinking: { type: "disabled" } }],
  [
    "claude-haiku-4-5",
    { effort: "high", options: { max_tokens: 4000 } },
    { max_tokens: 4000, thinking: { type: "enabled", budget_tokens: 3000 } },
  ],
])("Messages for %s with %j", ([model, profile, added]) => {
  const options = on("api.anthropic.com", model, { api: "anthropic", ...profile });
  expect(options).toStrictEqual({ stream: true, ...CACHED, ...added });
});

const include = ["reasoning.encrypted_content"];
test.for([
  ["unknown", {}, { include }],
  ["gpt-4.1", { maxOutput: 900 }, { max_output_tokens: 900 }],
  ["gpt-6-luna", {}, { include, reasoning: { summary: "auto" } }],
  ["gpt-6-luna", { effort: "high" }, { include, reasoning: { effort: "high", summary: "auto" } }],
  ["gpt-6-luna", { effort: "none", options: { include: null } }, { reasoning: { effort: "none" } }],
])("Responses for %s with %j", ([model, profile, added]) => {
  const options = on("api.openai.com", model, { api: "responses", ...profile });
  expect(options).toStrictEqual({ stream: true, store: false, prompt_cache_key: "key", ...added });
});
