import type { Config, McpServerStatus, McpStatus, Text } from "../../protocol/index.ts";
import type { Tool } from "../tools/tool.ts";

/** A workspace's own list of servers. */
export const LIST_FILE = ".mcp.json";

/** The MCP servers of one session. */
export type Mcp = {
  /** Starts the servers that are not running, and ends those that are no longer listed. */
  tools(config: Config, signal: AbortSignal): Promise<{ tools: Tool[]; problems: Text[] }>;
  /** Starts nothing. */
  status(config: Config): Promise<McpStatus>;
  /** Starts one server afresh, if it is trusted and enabled. */
  test(config: Config, name: string, signal: AbortSignal): Promise<McpServerStatus>;
  close(): Promise<void>;
};
