import type { Config, McpServerStatus, McpStatus, Text } from "../../protocol/index.ts";
import type { Tool } from "../tools/tool.ts";

/** A workspace's own list of servers. */
export const LIST_FILE = ".mcp.json";

/** `tools` has a list for each server. `instructions` are the servers' own, ready for the system prompt. */
export type Served = { tools: Tool[][]; instructions: string[]; problems: Text[] };

export const NOTHING_SERVED: Served = { tools: [], instructions: [], problems: [] };

/** `url` is the page on which the person signs in. `done` settles once they have, or have not. */
export type SignIn = { url: string; done: Promise<void> };

/** The MCP servers of one session. */
export type Mcp = {
  /** Starts the servers that are not running, and ends those that are no longer listed. */
  tools(config: Config, signal: AbortSignal): Promise<Served>;
  /** Starts nothing. */
  status(config: Config): Promise<McpStatus>;
  /** Starts one server afresh, if it is trusted and enabled. */
  test(config: Config, name: string, signal: AbortSignal): Promise<McpServerStatus>;
  signIn(config: Config, name: string, signal: AbortSignal): Promise<SignIn>;
  signOut(config: Config, name: string): Promise<void>;
  close(): Promise<void>;
};
