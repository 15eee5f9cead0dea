// A goal's tools, such as `report`, reach the agent as an MCP server. Every agent can start one on standard input, so
// it is given a relay to a socket of ours.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { McpServer as ServerEntry } from "@agentclientprotocol/sdk";
import { type CallToolResult, type ListToolsResult, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import manifest from "../../../../package.json" with { type: "json" };
import { callIdOf } from "../../../protocol/index.ts";
import { imageLoader } from "../../ledger/images.ts";
import { runBatch } from "../../loop/batch.ts";
import { definitionOf } from "../../loop/frame.ts";
import type { Turn } from "../../loop/turn.ts";
import type { AgentCall } from "./calls.ts";
import type { Recorded } from "./transcript.ts";

export const SERVER_NAME = "longhaul";

const RELAY = `
const socket = require("node:net").connect(process.argv[1]);
process.stdin.pipe(socket).pipe(process.stdout);
socket.on("close", () => process.exit());
`;

/** Agents join the server's name and the tool's in their own ways. */
const LENT_NAME = new RegExp(`^(?:mcp[_.]+|Tool: )?${SERVER_NAME}[_./]+(.+)$|^(.+) \\(${SERVER_NAME} MCP Server\\)`);

export function isLent({ lent = [] }: Turn, { kind, label }: AgentCall): boolean {
  const [, joined, titled] = LENT_NAME.exec(label) ?? [];
  return kind === "other" && lent.some(({ name }) => name === (joined ?? titled));
}

/** Runs a call that has been recorded, through the gate, as the built-in loop would. */
export async function runLent(turn: Turn, { reply, call }: Recorded): Promise<CallToolResult> {
  // The turn's one checkpoint is already open.
  await runBatch({ ...turn, tools: turn.lent ?? [], checkpoint: undefined }, { reply, calls: [call] });
  const result = turn.thread.history
    .filter((message) => message.role === "tool")
    .findLast((one) => callIdOf(one) === call.id);
  const images = (result?.images ?? []).flatMap((name) => imageLoader(turn.thread.folder)(name) ?? []);
  return {
    content: [
      { type: "text", text: result?.content ?? "" },
      ...images.map(({ base64, mediaType }) => ({ type: "image" as const, data: base64, mimeType: mediaType })),
    ],
    isError: result?.is_error,
  };
}

export async function lendTools(
  { lent = [] }: Turn,
  onCall: (name: string, args: object) => Promise<CallToolResult>,
): Promise<{ servers: ServerEntry[]; close(): void }> {
  if (lent.length === 0) return { servers: [], close() {} };
  const tools = lent.map(definitionOf).map(({ parameters, ...tool }) => ({ ...tool, inputSchema: parameters }));
  const sockets = new Set<Socket>();
  const listener = createServer((socket) => {
    sockets.add(socket.on("error", () => {}));
    const server = new Server({ name: SERVER_NAME, version: manifest.version }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({ tools }) as ListToolsResult);
    server.setRequestHandler("tools/call", ({ params }) => onCall(params.name, params.arguments ?? {}));
    server.connect(new StdioServerTransport(socket, socket)).catch(() => socket.destroy());
  });

  // Only the person can enter the folder.
  const folder = mkdtempSync(join(tmpdir(), "longhaul-acp-"));
  const path =
    process.platform === "win32" ? `\\\\.\\pipe\\longhaul-${randomBytes(16).toString("hex")}` : join(folder, "tools");
  await once(listener.listen(path), "listening");
  const env = [{ name: "ELECTRON_RUN_AS_NODE", value: "1" }];
  return {
    servers: [{ name: SERVER_NAME, command: process.execPath, args: ["-e", RELAY, path], env }],
    close() {
      listener.close();
      for (const socket of sockets) socket.destroy();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
