import { join } from "node:path";
import { calls, type Reply } from "../../test/support/model.ts";
import { installedCommand } from "../support/install.ts";

export type Place = { home: string; workspace: string };

/** How to start one turn: without approvals, sandbox, updates or telemetry. `files` are written under the home folder. */
type Launch = { args: string[]; env: Record<string, string>; files?: Record<string, string> };

export type Contestant = {
  name: string;
  /** Installs it if need be, and returns the script that its users' command runs. */
  script(): string;
  launch(turn: Place & { url: string; resume: boolean }): Launch;
  read(path: string): Reply;
  shell(command: string): Reply;
  sessions(place: Place): string;
};

const CONTEXT_TOKENS = 128_000;

const longhaul: Contestant = {
  name: "longhaul",
  script: () => join(import.meta.dirname, "../../bin/longhaul.js"),
  launch: ({ home, url, resume }) => ({
    args: ["run", "--yes", "--json", "--max-steps", "1000000", ...(resume ? ["--continue"] : [])],
    env: {
      LONGHAUL_HOME: join(home, ".longhaul"),
      LONGHAUL_BASE_URL: url,
      LONGHAUL_MODEL: "mock",
      LONGHAUL_API_KEY: "benchmark-key",
      LONGHAUL_SANDBOX: "off",
    },
  }),
  read: (path) => calls("read_file", { path }),
  shell: (command) => calls("shell", { command }),
  sessions: ({ workspace }) => join(workspace, ".agent", "sessions"),
};

const pi: Contestant = {
  name: "pi",
  script: () => installedCommand("@earendil-works/pi-coding-agent", "1.11.0", "pi"),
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

const codex: Contestant = {
  name: "codex",
  script: () => installedCommand("@openai/codex", "0.177.4", "codex"),
  launch: ({ home, url, resume }) => ({
    args: ["exec", "--json", "--strict-config", "--skip-git-repo-check", ...(resume ? ["resume", "--last"] : [])],
    env: { CODEX_HOME: join(home, ".codex"), MOCK_API_KEY: "mock" },
    files: { ".codex/config.toml": codexConfig(url) },
  }),
  // Codex has no tool that reads a file.
  read: (path) => calls("exec_command", { cmd: `cat ${path}` }),
  shell: (cmd) => calls("exec_command", { cmd }),
  sessions: ({ home }) => join(home, ".codex", "sessions"),
};

export const CONTESTANTS = { longhaul, pi, codex };

export function codexConfig(url: string) {
  return `model = "mock"
model_provider = "mock"
model_context_window = ${CONTEXT_TOKENS}
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"

[features]
apps = false
plugins = false
remote_plugin = false
daemon_auto_start = false
daemon_updates = false
in_app_updates = false
api_key_model_discovery = false
model_catalog_lookup = false

[model_providers.mock]
name = "mock"
base_url = "${url}"
wire_api = "responses"
env_key = "MOCK_API_KEY"
`;
}
