import type { CallToolResult, Tool as ServerTool } from "@modelcontextprotocol/client";
import type { McpState } from "../../protocol/index.ts";
import { causeOf, Failure, reportOf, t } from "../../protocol/index.ts";
import type { Scope } from "../../system/index.ts";
import type { Connection } from "./connection.ts";
import { accountFor, byName, type ServerEntry, serverOf } from "./entries.ts";

/** One tool of one server. */
export type AvailableTool = {
  server: string;
  tool: ServerTool;
  isReadOnly: boolean;
  call(args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult>;
  /** Hides the credentials that the server was given. */
  mask(text: string): string;
};

/** One MCP server. If its connection has died, the next use starts it again. */
export type ServerClient = {
  /** Never rejects: a server that cannot be used has no tools, and `state` says why. */
  listTools(signal: AbortSignal): Promise<AvailableTool[]>;
  /** Empty if the server gave none. */
  instructions(): string;
  state(): McpState;
  close(): Promise<void>;
};

/** So that a server which hangs does not hold up every turn. */
const RETRY_AFTER_TIMEOUT_MS = 5 * 60_000;

export function createServerClient(entry: ServerEntry, { workspace, home }: Scope): ServerClient {
  let connection: Connection | undefined;
  let state: McpState = { state: "idle" };
  let retryAt = 0;
  let closed = false;

  async function connected(): Promise<Connection> {
    const { openConnection } = await import("./connection.ts");
    if (closed) throw new Failure("unavailable", t("mcp.turned_off"));
    if (!connection?.isOpen()) connection = openConnection(serverOf(entry), workspace, accountFor(entry, home));
    return connection;
  }

  function named(error: unknown): Failure {
    return new Failure(reportOf(error).code, t("mcp.failed", { name: entry.name, cause: causeOf(error) }));
  }

  async function call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    try {
      return await (await connected()).call(name, args, signal);
    } catch (error) {
      throw named(error);
    }
  }

  async function list(signal: AbortSignal): Promise<AvailableTool[]> {
    const { readOnlyTools } = serverOf(entry);
    const open = await connected();
    return (await open.listTools(signal)).sort(byName).map((tool) => ({
      server: entry.name,
      tool,
      isReadOnly: readOnlyTools.includes(tool.name),
      call: (args, callSignal) => call(tool.name, args, callSignal),
      mask: open.mask,
    }));
  }

  return {
    async listTools(signal) {
      if (Date.now() < retryAt) return [];
      try {
        // A connection can die unnoticed between turns, and listing twice does no harm.
        const mayBeStale = connection?.isOpen();
        const offers = await list(signal).catch((error: unknown) => {
          if (mayBeStale && !connection?.isOpen()) return list(signal);
          throw error;
        });
        state = { state: "ready", tools: offers.map(({ tool }) => tool.name) };
        return offers;
      } catch (error) {
        await connection?.close();
        const { code, message, i18n } = named(error);
        state = signal.aborted ? { state: "idle" } : { state: "failed", problem: message, i18n };
        if (code === "timeout") retryAt = Date.now() + RETRY_AFTER_TIMEOUT_MS;
        return [];
      }
    },
    instructions: () => (state.state === "ready" && connection?.instructions()) || "",
    state: () => state,
    async close() {
      closed = true;
      await connection?.close();
    },
  };
}
