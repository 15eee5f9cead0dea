import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import {
  type CallToolResult,
  CallToolResultSchema,
  ErrorCode,
  ListToolsResultSchema,
  McpError,
  type Tool as ServerTool,
} from "@modelcontextprotocol/sdk/types.js";
import manifest from "../../../package.json" with { type: "json" };
import { maskerFor, maskStrings } from "../../policy/index.ts";
import type { McpServer } from "../../protocol/index.ts";
import { causeOf, Failure, mapStrings, type Text, t } from "../../protocol/index.ts";
import { httpTransport } from "./http.ts";
import { stdioTransport } from "./stdio.ts";

export type Connection = {
  listTools(signal: AbortSignal): Promise<ServerTool[]>;
  call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult>;
  mask(text: string): string;
  isOpen(): boolean;
  close(): Promise<void>;
};

type Limits = { signal: AbortSignal; timeout: number };

const START_MS = 30_000;
const CALL_MS = 120_000;
const MAX_TOOLS = 100;

/** The server starts with the first request. */
export function openConnection(server: McpServer, workspace: string): Connection {
  const client = new Client({ name: "longhaul", version: manifest.version });
  const transport = "url" in server ? httpTransport(server, disconnect) : stdioTransport(server, workspace, disconnect);
  const mask = maskerFor("url" in server ? server.headers : server.env);
  let started: Promise<void> | undefined;
  let fault: Text | undefined;
  let closing: Promise<void> | undefined;

  function close(): Promise<void> {
    closing ??= Promise.resolve().then(() => transport.close());
    return closing;
  }

  function disconnect(why: Text): void {
    fault ??= why;
    void close();
  }

  async function request<T>(stop: AbortSignal, usualMs: number, send: (limits: Limits) => Promise<T>): Promise<T> {
    stop.throwIfAborted();
    // The SDK never removes its listener from a signal, so it gets a derived signal and not the turn's own.
    const limits = { signal: AbortSignal.any([stop]), timeout: server.timeoutMs ?? usualMs };
    try {
      started ??= client.connect(transport, limits);
      await started.catch((error: unknown) => {
        void close();
        throw error;
      });
      return await send(limits);
    } catch (error) {
      stop.throwIfAborted();
      if (error instanceof McpError && error.code === ErrorCode.RequestTimeout) {
        throw new Failure("timeout", t("mcp.timeout", { count: limits.timeout / 1000 }));
      }
      throw new Failure(
        "unavailable",
        mapStrings(fault ?? causeOf(error), (words) => mask(words).slice(0, 3000)),
      );
    }
  }

  return {
    listTools: (signal) =>
      request(signal, START_MS, async (limits) => maskStrings(await listTools(client, limits), mask)),
    call: (name, args, signal) =>
      request(signal, CALL_MS, (limits) =>
        client.request({ method: "tools/call", params: { name, arguments: args } }, CallToolResultSchema, limits),
      ),
    mask,
    isOpen: () => !closing,
    close,
  };
}

async function listTools(client: Client, limits: Limits): Promise<ServerTool[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const tools: ServerTool[] = [];
  let cursor: string | undefined;
  for (let pages = 0; pages <= MAX_TOOLS; pages++) {
    const page = await client.request({ method: "tools/list", params: { cursor } }, ListToolsResultSchema, limits);
    if (tools.length + page.tools.length > MAX_TOOLS) break;
    tools.push(...page.tools);
    cursor = page.nextCursor;
    // A tool that only runs as a long-lived task cannot be called plainly.
    if (!cursor) return tools.filter(({ execution }) => execution?.taskSupport !== "required");
  }
  throw new Failure("too_large", t("mcp.too_many_tools", { count: MAX_TOOLS }));
}
