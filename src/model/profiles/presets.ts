import { type ModelLimits, type Preset, routeOf } from "../../protocol/index.ts";

const ARK_MODELS: Record<string, ModelLimits> = {
  "doubao-seed-2.1-turbo": { context: 256_000, output: 256_000 },
  "doubao-seed-2.0-lite": { context: 256_000, output: 128_000 },
  "doubao-seed-2.0-mini": { context: 256_000, output: 128_000 },
  "doubao-seed-evolving": { context: 1_024_000, output: 256_000 },
  "deepseek-v4-flash": { context: 1_024_000, output: 384_000 },
  "deepseek-v4-pro": { context: 1_024_000, output: 384_000 },
  "glm-5.3-flash": { context: 1_024_000, output: 128_000 },
  "glm-5.3": { context: 1_024_000, output: 128_000 },
  "minimax-m3": { context: 1_024_000, output: 128_000 },
  "kimi-k2.7-code": { context: 256_000, output: 32_000 },
  "kimi-k3": { context: 1_024_000, output: 128_000 },
};

/** The services' model names change often, so these are only suggestions, as of September 2026. */
export const PRESETS: Preset[] = [
  {
    id: "ark-agent-plan",
    name: "Volcengine Ark Agent Plan",
    baseUrl: "https://ark.cn-beijing.volces.com/api/plan/v3",
    models: Object.keys(ARK_MODELS),
    stated: { as_of: "2026-09", limits: ARK_MODELS },
    // Its own default, 4096, cuts off a long file.
    options: { max_tokens: 32_000 },
    local: false,
    terms: true,
  },
  { id: "deepseek", name: "DeepSeek", baseUrl: "https://api.deepseek.com", models: [], local: false },
  { id: "openai", name: "OpenAI", baseUrl: "https://api.openai.com/v1", models: [], local: false },
  { id: "openrouter", name: "OpenRouter", baseUrl: "https://openrouter.ai/api/v1", models: [], local: false },
  { id: "ollama", name: "Ollama", baseUrl: "http://127.0.0.1:11434/v1", models: [], local: true },
  { id: "lm-studio", name: "LM Studio", baseUrl: "http://127.0.0.1:1234/v1", models: [], local: true },
  { id: "llama-cpp", name: "llama.cpp", baseUrl: "http://127.0.0.1:8080/v1", models: [], local: true },
];

/** By the whole route: one host can bill its routes in different ways. */
export function presetAt(baseUrl: string): Preset | undefined {
  return PRESETS.find((preset) => preset.baseUrl === routeOf(baseUrl));
}
