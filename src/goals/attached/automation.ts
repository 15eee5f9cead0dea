import { packagePath } from "../../system/index.ts";
import type { Attachment } from "./store.ts";

/** Longer than a check's default limit, and than a claim's longest wait. */
const TOOL_TIMEOUT_SECONDS = 1900;
/** If a busy machine takes longer than this, Codex goes on without the tools. */
const STARTUP_SECONDS = 120;

/** What makes a host work on the goal by itself. */
export function automationPrompt(attachment: Attachment): string {
  const { goal, agent, host, session } = attachment;
  const isWorker = attachment.route === "bridge";
  const identity = JSON.stringify({ goal, agent, ...(isWorker && { session }) });
  const lines = [
    `Work on a Longhaul goal with the tools of the "longhaul" MCP server. Give each of them ${identity}.`,
    "1. Call next_todo. If it gives no todo, do as it says.",
    "2. Do that one todo. Change no files except between next_todo and its submit_work or report. For work outside the folder, see list_capabilities.",
    "3. Call submit_work, and Longhaul runs the check. If you need a plan, an answer or more time, call report instead.",
    "4. Go back to 1. Only Longhaul's answer says that a todo is done.",
    isWorker &&
      `With no todo to do, take messages: call bind once (surface ${JSON.stringify(host)}), then claim, and answer each with complete.`,
  ];
  return lines.filter(Boolean).join("\n");
}

/** For Codex's `config.toml`, or in the JSON that most other hosts read. */
export function mcpSetup({ route }: Attachment, home: string): string {
  const command = process.execPath;
  const args = [packagePath("bin/longhaul.js"), "mcp"];
  const env = { LONGHAUL_HOME: home, ...(process.versions.electron && { ELECTRON_RUN_AS_NODE: "1" }) };
  if (route === "bridge") return JSON.stringify({ mcpServers: { longhaul: { command, args, env } } }, null, 2);
  return [
    "[mcp_servers.longhaul]",
    `command = ${JSON.stringify(command)}`,
    `args = ${JSON.stringify(args)}`,
    ...Object.entries(env).map(([name, value]) => `env.${name} = ${JSON.stringify(value)}`),
    `startup_timeout_sec = ${STARTUP_SECONDS}`,
    `tool_timeout_sec = ${TOOL_TIMEOUT_SECONDS}`,
    'default_tools_approval_mode = "approve"',
  ].join("\n");
}
