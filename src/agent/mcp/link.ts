import type { CallToolResult, Tool as ServerTool } from "@modelcontextprotocol/sdk/types.js";
import { Failure, reportOf } from "../../protocol/failure.ts";
import type { McpState } from "../../protocol/mcp.ts";
import type { Connection } from "./connection.ts";
import { byName, type Entry, serverOf } from "./entries.ts";

/** One tool of one server. */
export type Offer = {
  server: string;
  tool: ServerTool;
  vouched: boolean;
  call(args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult>;
  /** Hides the credentials that the server was given. */
  mask(text: string): string;
};

/** A server across its connections: one that has died is started again on its next use. */
export type Link = {
  /** Never fails: a server that cannot be used offers nothing, and `state` says why. */
  offer(signal: AbortSignal): Promise<Offer[]>;
  state(): McpState;
  close(): Promise<void>;
};

/** So that a server which hangs does not hold up every turn. */
const REST_AFTER_TIMEOUT_MS = 5 * 60_000;

export function createLink(entry: Entry, workspace: string): Link {
  let connection: Connection | undefined;
  let state: McpState = { state: "idle" };
  let restUntil = 0;
  let closed = false;

  async function connected(): Promise<Connection> {
    const { openConnection } = await import("./connection.ts");
    if (closed) throw new Failure("unavailable", "It has been turned off.");
    if (!connection?.isOpen()) connection = openConnection(serverOf(entry), workspace);
    return connection;
  }

  function named(error: unknown): Failure {
    const { code, message } = reportOf(error);
    return new Failure(code, `The MCP server "${entry.name}" failed. ${message}`);
  }

  async function call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    try {
      return await (await connected()).call(name, args, signal);
    } catch (error) {
      throw named(error);
    }
  }

  async function list(signal: AbortSignal): Promise<Offer[]> {
    const { readOnlyTools } = serverOf(entry);
    const { listTools, mask } = await connected();
    return (await listTools(signal)).sort(byName).map((tool) => ({
      server: entry.name,
      tool,
      vouched: readOnlyTools.includes(tool.name),
      call: (args, callSignal) => call(tool.name, args, callSignal),
      mask,
    }));
  }

  return {
    async offer(signal) {
      if (Date.now() < restUntil) return [];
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
        const { code, message } = named(error);
        state = signal.aborted ? { state: "idle" } : { state: "failed", problem: message };
        if (code === "timeout") restUntil = Date.now() + REST_AFTER_TIMEOUT_MS;
        return [];
      }
    },
    state: () => state,
    async close() {
      closed = true;
      await connection?.close();
    },
  };
}
