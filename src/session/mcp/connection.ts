import {
  type CallToolResult,
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  type Tool as ServerTool,
  type Transport,
} from "@modelcontextprotocol/client";
import manifest from "../../../package.json" with { type: "json" };
import { maskerFor, maskStrings } from "../../policy/index.ts";
import type { McpServer } from "../../protocol/index.ts";
import { causeOf, Failure, mapStrings, type Text, t } from "../../protocol/index.ts";
import { withoutKeys } from "../../system/index.ts";
import { describeRefusal, httpTransport } from "./http.ts";
import type { Account } from "./oauth/store.ts";
import { stdioTransport } from "./stdio.ts";

export type Connection = {
  listTools(signal: AbortSignal): Promise<ServerTool[]>;
  call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult>;
  /** What the server says of how to use it. Empty until it has started. */
  instructions(): string;
  mask(text: string): string;
  isOpen(): boolean;
  close(): Promise<void>;
};

type Limits = { signal: AbortSignal; timeout: number };

const START_MS = 30_000;
const CALL_MS = 120_000;
const MAX_TOOLS = 5000;

/** The server starts with the first request. */
export function openConnection(server: McpServer, workspace: string, account?: Account): Connection {
  const maskGiven = maskerFor("url" in server ? server.headers : server.env);
  const mask = (text: string): string => maskGiven(account ? withoutKeys(text) : text);
  let transport: Transport | undefined;
  let started: Promise<Client> | undefined;
  let listed: ServerTool[] = [];
  let instructions = "";
  let fault: Text | undefined;
  let closing: Promise<void> | undefined;

  function close(): Promise<void> {
    closing ??= Promise.resolve().then(() => transport?.close());
    return closing;
  }

  async function connect(mode: "legacy" | "auto", limits: Limits): Promise<Client> {
    if (closing) throw new Failure("unavailable", t("mcp.turned_off"));
    function disconnect(why: Text): void {
      if (transport !== own) return;
      fault ??= why;
      void close();
    }
    const own: Transport =
      "url" in server ? httpTransport(server, disconnect, account) : stdioTransport(server, workspace, disconnect);
    transport = own;
    const options = { versionNegotiation: { mode }, listMaxPages: MAX_TOOLS, logger: {} };
    const client = new Client({ name: "longhaul", version: manifest.version }, options);
    await client.connect(own, limits);
    instructions = mask(client.getInstructions() ?? "");
    return client;
  }

  /**
   * The handshake of the revisions before 2026-07-28 comes first, because some of their servers exit or fall silent at
   * anything else. A server that refuses it is asked which revisions it speaks.
   */
  async function start(limits: Limits): Promise<Client> {
    limits.signal.addEventListener("abort", close);
    try {
      return await connect("legacy", limits).catch((error: unknown) => {
        if (!(error instanceof ProtocolError || (error instanceof SdkHttpError && error.status < 500))) throw error;
        void transport?.close();
        return connect("auto", limits);
      });
    } catch (error) {
      void close();
      throw error;
    } finally {
      limits.signal.removeEventListener("abort", close);
    }
  }

  async function request<T>(
    stop: AbortSignal,
    usualMs: number,
    send: (client: Client, limits: Limits) => Promise<T>,
  ): Promise<T> {
    stop.throwIfAborted();
    const limits = { signal: AbortSignal.any([stop]), timeout: server.timeoutMs ?? usualMs };
    try {
      started ??= start(limits);
      return await send(await started, limits);
    } catch (error) {
      stop.throwIfAborted();
      if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
        throw new Failure("timeout", t("mcp.timeout", { count: limits.timeout / 1000 }));
      }
      const refusal = "url" in server ? describeRefusal(error, server) : undefined;
      // The server may have forgotten this session, so the next use starts another.
      if (refusal) void close();
      const cause = fault ?? refusal ?? describeError(error);
      throw new Failure(
        "unavailable",
        mapStrings(cause, (words) => mask(words).slice(0, 3000)),
      );
    }
  }

  return {
    listTools: (signal) =>
      request(signal, START_MS, async (client, limits) => {
        listed = await listTools(client, limits);
        return maskStrings(listed, mask);
      }),
    call: (name, args, signal) =>
      request(signal, CALL_MS, (client, limits) => {
        // Without its output schema, or the SDK would report a call that ran as refused, for the form of its result.
        const inputSchema = listed.find((tool) => tool.name === name)?.inputSchema ?? { type: "object" };
        return client.callTool({ name, arguments: args }, { ...limits, toolDefinition: { name, inputSchema } });
      }),
    instructions: () => instructions,
    mask,
    isOpen: () => !closing,
    close,
  };
}

function describeError(error: unknown): Text {
  if (!(error instanceof ProtocolError)) return causeOf(error);
  return `MCP error ${error.code}: ${error.message.replace(/^MCP error -?\d+: /, "")}`;
}

async function listTools(client: Client, limits: Limits): Promise<ServerTool[]> {
  const { tools } = await client.listTools(undefined, { ...limits, cacheMode: "refresh" });
  if (tools.length > MAX_TOOLS) throw new Failure("too_large", t("mcp.too_many_tools", { count: MAX_TOOLS }));
  // A tool that only runs as a long-lived task cannot be called plainly.
  return tools.filter(({ execution }) => execution?.taskSupport !== "required");
}
