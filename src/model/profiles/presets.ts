import { type ModelLimits, type Preset, presetAmong } from "../../protocol/index.ts";
import { isLoopback } from "../../system/index.ts";

/** Models that the plan has dropped are left out. No limits are published for `doubao-seed-2.1-lite`. */
const ARK_MODELS: Record<string, ModelLimits> = {
  "doubao-seed-2.1-pro": { context: 256_000, output: 256_000 },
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

const GPT = ["gpt-6.2-sol", "gpt-6.3-astra", "gpt-6.1-terra", "gpt-6-luna"];
const KIMI = ["kimi-k3.1-pro", "kimi-k3", "kimi-k2.7-code"];
const GLM = ["glm-5.4", "glm-5.3", "glm-5.3-flash"];
const QWEN = ["qwen4-max", "qwen3.8-max", "qwen3.8-flash"];
const MINIMAX = ["MiniMax-M4", "MiniMax-M3.1-Flash", "MiniMax-M3"];

function hosted(id: string, name: string, baseUrl: string, models: string[], more?: Partial<Preset>): Preset {
  return { id, name, baseUrl, models, local: false, ...more };
}

function local(id: string, name: string, port: number): Preset {
  return { id, name, baseUrl: `http://127.0.0.1:${port}/v1`, models: [], local: true };
}

/** The services' model names change often, so these are only suggestions, as of December 2026. */
export const PRESETS: Preset[] = [
  hosted(
    "ark-agent-plan",
    "Volcengine Ark Agent Plan",
    "https://ark.cn-beijing.volces.com/api/plan/v3",
    Object.keys(ARK_MODELS).toSpliced(1, 0, "doubao-seed-2.1-lite"),
    // Its own default for `max_tokens`, 4096, cuts off a long file.
    { stated: { as_of: "2026-10", limits: ARK_MODELS }, options: { max_tokens: 32_000 }, terms: true },
  ),
  hosted(
    "anthropic",
    "Anthropic",
    "https://api.anthropic.com/v1",
    ["claude-opus-5-6", "claude-sonnet-5-6", "claude-fable-5-2", "claude-haiku-5-5"],
    { api: "anthropic" },
  ),
  hosted("openai", "OpenAI", "https://api.openai.com/v1", GPT, { api: "responses" }),
  hosted("gemini", "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", [
    "gemini-4-neon",
    "gemini-4-carbon",
    "gemini-3.8-flash",
  ]),
  hosted("deepseek", "DeepSeek", "https://api.deepseek.com", ["deepseek-flash", "deepseek-v4-pro"]),
  hosted("kimi", "Kimi", "https://api.moonshot.ai/v1", KIMI),
  hosted("kimi-cn", "Kimi (moonshot.cn)", "https://api.moonshot.cn/v1", KIMI),
  hosted("glm", "GLM", "https://api.z.ai/api/paas/v4", GLM),
  hosted("glm-cn", "GLM (bigmodel.cn)", "https://open.bigmodel.cn/api/paas/v4", GLM),
  hosted("qwen", "Qwen", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", QWEN),
  hosted("qwen-cn", "Qwen (Beijing)", "https://dashscope.aliyuncs.com/compatible-mode/v1", QWEN),
  hosted("minimax", "MiniMax", "https://api.minimax.io/anthropic/v1", MINIMAX, { api: "anthropic" }),
  hosted("minimax-cn", "MiniMax (minimaxi.com)", "https://api.minimaxi.com/anthropic/v1", MINIMAX, {
    api: "anthropic",
  }),
  hosted("openrouter", "OpenRouter", "https://openrouter.ai/api/v1", [
    "anthropic/claude-opus-5.6",
    "anthropic/claude-sonnet-5.6",
    "qwen/qwen4-max",
    "z-ai/glm-5.4",
  ]),
  hosted("azure", "Azure OpenAI", "https://RESOURCE.openai.azure.com/openai/v1", GPT, {
    api: "responses",
    own_address: true,
  }),
  local("ollama", "Ollama", 11_434),
  local("lm-studio", "LM Studio", 1234),
  local("llama-cpp", "llama.cpp", 8080),
];

/** Every step asks about the same address. */
const presetsByAddress = new Map<string, Preset | undefined>();

export function presetAt(baseUrl: string): Preset | undefined {
  if (!presetsByAddress.has(baseUrl)) presetsByAddress.set(baseUrl, presetAmong(PRESETS, baseUrl));
  return presetsByAddress.get(baseUrl);
}

/** Whether the address is that of a plan, which is paid by the month and not by the token. */
export function isSubscription(baseUrl: string): boolean {
  const { hostname, pathname } = new URL(baseUrl);
  return /\b(plan|coding|githubcopilot|ollama\.com)\b|\/zen\/go\b|\/backend-api\b/.test(hostname + pathname);
}

/** Whether the address can be that of a server of the person's own, on this machine or in their network. */
export function mayBeLocal(baseUrl: string): boolean {
  const { protocol, hostname } = new URL(baseUrl);
  return protocol === "http:" || isLoopback(hostname);
}
