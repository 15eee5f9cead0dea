import type { Preset } from "../protocol/methods/settings.ts";

/** The services' model names change often, so these are only suggestions, as of September 2026. */
export const PRESETS: Preset[] = [
  {
    id: "ark-agent-plan",
    name: "Volcengine Ark Agent Plan",
    baseUrl: "https://ark.cn-beijing.volces.com/api/plan/v3",
    models: ["doubao-seed-2.1-turbo", "deepseek-v4-flash", "deepseek-v4-pro", "glm-5.3", "kimi-k2.7-code"],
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
