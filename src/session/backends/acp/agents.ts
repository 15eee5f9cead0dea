import { delimiter, isAbsolute, join } from "node:path";
import type { AcpKind, Config, Text } from "../../../protocol/index.ts";
import { acpName, Failure, t } from "../../../protocol/index.ts";
import { adoptLoginPath, configPath, isProgram } from "../../../system/index.ts";

/** An agent that is ready to be started. `program` is an absolute path. */
export type Agent = {
  name: string;
  program: string;
  args: string[];
  env: Record<string, string>;
  silenceMs: number;
  howToLogIn: Text;
};

/** `login` is the command that signs the person in. `tested` says that Longhaul's tests run the real program. */
type Preset = {
  command: string;
  args?: string[];
  env?: Record<string, string>;
  package: string;
  login: string;
  tested?: true;
};

/** Each is started so that it asks before an edit or a command, which brings those to our policy. */
const PRESETS = new Map<string, Preset>(
  Object.entries<Preset>({
    claude: { command: "claude-agent-acp", package: "@agentclientprotocol/claude-agent-acp", login: "claude" },
    codex: { command: "codex-acp", package: "@agentclientprotocol/codex-acp", login: "codex login" },
    gemini: { command: "gemini", args: ["--acp"], package: "@google/gemini-cli", login: "gemini" },
    qwen: {
      command: "qwen",
      args: ["--acp", "--approval-mode", "default"],
      // Otherwise it finds MCP tools in the background, and its first request may lack `report`.
      env: { QWEN_CODE_LEGACY_MCP_BLOCKING: "1" },
      package: "@qwen-code/qwen-code",
      login: "qwen",
      tested: true,
    },
    opencode: {
      command: "opencode",
      args: ["acp"],
      env: { OPENCODE_PERMISSION: JSON.stringify({ edit: "ask", bash: "ask" }) },
      package: "opencode-ai",
      login: "opencode auth login",
      tested: true,
    },
  }),
);

const SILENCE_MS = 10 * 60_000;

/** The person's own, then the presets. */
export function acpKinds({ acpAgents = {} }: Config): AcpKind[] {
  return [...new Set([...Object.keys(acpAgents), ...PRESETS.keys()])].map((name): AcpKind => `acp:${name}`);
}

export function isUntested(kind: AcpKind): boolean {
  const preset = PRESETS.get(acpName(kind));
  return preset !== undefined && !preset.tested;
}

/** An entry under a preset's name changes the fields that it gives. Starts nothing. */
export async function findAgent(home: string, config: Config, kind: AcpKind): Promise<Agent> {
  const name = acpName(kind);
  const { acpAgents = {} } = config;
  const entry = Object.hasOwn(acpAgents, name) ? acpAgents[name] : undefined;
  const preset = PRESETS.get(name);
  const path = configPath(home);
  const command = entry?.command ?? preset?.command;
  if (!command) {
    const known = acpKinds(config).filter((other) => other !== kind);
    throw new Failure(
      "bad_config",
      t("acp.unknown", { name, path, form: `{"${name}": {"command": "…"}}`, known: known.join(", ") }),
    );
  }

  await adoptLoginPath();
  const env = { ...preset?.env, ...entry?.env };
  const program = locate(command, env.PATH ?? process.env.PATH ?? "");
  if (!program) {
    const remedy =
      preset && !entry?.command ? t("acp.how_to_install", { package: preset.package }) : t("acp.check_entry", { path });
    throw new Failure("bad_config", [t("acp.missing", { name, command }), remedy]);
  }
  return {
    name,
    program,
    args: entry?.args ?? preset?.args ?? [],
    env,
    silenceMs: entry?.silenceMs ?? SILENCE_MS,
    howToLogIn: preset ? t("acp.log_in_with", { command: preset.login }) : t("acp.log_in"),
  };
}

/** The working folder is not searched, because a workspace can ship any name. npm's programs end in .cmd on Windows. */
function locate(command: string, path: string): string | undefined {
  const endings = process.platform === "win32" ? [".exe", ".cmd", ".bat", ""] : [""];
  const places = isAbsolute(command) ? [command] : path.split(delimiter).map((folder) => join(folder, command));
  return places
    .filter((place) => isAbsolute(place))
    .flatMap((place) => endings.map((ending) => place + ending))
    .find(isProgram);
}
