import { join } from "node:path";
import { commandOf } from "../../src/session/backends/managed/probe.ts";
import installRuntimes, { INSTALLED_HOME, opencodeProgram } from "../../test/runtimes/install.ts";
import { calls } from "../../test/support/model.ts";
import { installedCommand } from "../support/install.ts";
import { codex } from "./codex.ts";
import { CONTEXT_TOKENS, type Contestant } from "./contestant.ts";

const OUTPUT_TOKENS = 16_384;

export const pi: Contestant = {
  name: "pi",
  command: async () => installedCommand("@earendil-works/pi-coding-agent", "1.11.0", "pi"),
  launch: ({ url, resume }) => {
    const models = [{ id: "mock", contextWindow: CONTEXT_TOKENS }];
    const mock = { baseUrl: url, api: "openai-completions", apiKey: "mock", models };
    return {
      args: ["--mode", "json", "--model", "mock/mock", ...(resume ? ["--continue"] : [])],
      env: { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" },
      files: { ".pi/agent/models.json": JSON.stringify({ providers: { mock } }) },
    };
  },
  read: (path) => calls("read", { path }),
  shell: (command) => calls("bash", { command }),
  sessions: ({ home }) => join(home, ".pi", "agent", "sessions"),
};

const dsh: Contestant = {
  name: "dsh",
  slow: true,
  cannotResume: true,
  summaryWords: "acting as a compaction engine",
  async command() {
    await installRuntimes();
    return commandOf(INSTALLED_HOME, "dsh");
  },
  launch: ({ home, url }) => ({
    args: ["--profile", "headless", "--patch", join(home, "mock.patch.yml")],
    env: {
      DSH_HOME: join(home, ".dsh"),
      DSH_TELEMETRY_DISABLED: "1",
      DSH_PERMISSION_MODE: "danger-full-access",
      MOCK_API_KEY: "mock",
    },
    files: { "mock.patch.yml": JSON.stringify(dshPatch(url)) },
  }),
  read: (file_path) => calls("read", { file_path }),
  shell: (command) => calls("bash", { command, description: "Run a step" }),
  sessions: ({ home }) => join(home, ".dsh", "sessions"),
};

const OPENCODE_OFF = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"];

export const opencode: Contestant = {
  name: "opencode",
  slow: true,
  command: async () => [opencodeProgram()],
  launch: ({ url, resume }) => ({
    args: ["run", "--pure", "--auto", "--format", "json", "--title", "race", ...(resume ? ["--continue"] : [])],
    env: {
      ...Object.fromEntries(OPENCODE_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
      npm_config_offline: "true",
    },
    files: {
      ".config/opencode/opencode.json": JSON.stringify(opencodeConfig(url)),
      // With these two it does not set about installing its plugin package.
      ".config/opencode/node_modules/.keep": "",
      ".config/opencode/package-lock.json": '{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}',
    },
  }),
  read: (filePath) => calls("read", { filePath }),
  shell: (command) => calls("bash", { command }),
  sessions: ({ home }) => join(home, ".local", "share", "opencode"),
};

export const PEERS = [pi, codex, dsh, opencode];

function dshPatch(baseURL: string) {
  const models = [{ id: "mock", contextWindow: CONTEXT_TOKENS, maxTokens: OUTPUT_TOKENS }];
  const mock = { api: "openai-completions", baseURL, apiKeyEnv: "MOCK_API_KEY", models };
  return [
    { id: "llm-pi-ai", config: { providers: { mock } } },
    { id: "agent-default-model", config: { provider: "mock", model: "mock" } },
    ...["session-title-llm", "llm-deepseek", "web-search-deepseek", "tool-web"].map((id) => ({ id, disabled: true })),
  ];
}

function opencodeConfig(baseURL: string) {
  const models = { mock: { tool_call: true, limit: { context: CONTEXT_TOKENS, output: OUTPUT_TOKENS } } };
  const mock = { npm: "@ai-sdk/openai-compatible", options: { baseURL, apiKey: "mock" }, models };
  return { model: "mock/mock", enabled_providers: ["mock"], autoupdate: false, share: "disabled", provider: { mock } };
}
