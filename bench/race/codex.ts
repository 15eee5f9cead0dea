import { join } from "node:path";
import { calls } from "../../test/support/model.ts";
import { installedCommand } from "../support/install.ts";
import { CONTEXT_TOKENS, type Contestant } from "./contestant.ts";

export const codex: Contestant = {
  name: "codex",
  command: async () => codexCommand(),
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

export function codexCommand() {
  return installedCommand("@openai/codex", "0.177.4", "codex");
}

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
