import { once } from "node:events";
import { readFileSync } from "node:fs";
import { stat } from "node:fs/promises";
import { connect, type Socket } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { JSONRPCClient, type JSONRPCErrorException, type JSONRPCResponse } from "json-rpc-2.0";
import type { WebSocket } from "ws";
import manifest from "../../../../../package.json" with { type: "json" };
import type { CodexServer } from "../../../../protocol/index.ts";
import { causeOf, Failure, t } from "../../../../protocol/index.ts";
import type { Calls, Incoming } from "./wire.ts";

/** Codex's own socket, or a loopback port. */
export type Address = { socket: string } | CodexServer;

export type Codex = {
  /** Its `CODEX_HOME`. */
  home: string;
  /** Rejects with `refused` if Codex says no, and with `unavailable` if no answer came. */
  call<Name extends keyof Calls>(method: Name, params: Calls[Name][0]): Promise<Calls[Name][1]>;
  /** Codex's questions go to all its clients, and an error from any of them is a no. So there is no way to send one. */
  answer(id: number | string, result: object): void;
  /** Drops the connection without a word to `onLost`. */
  close(): void;
};

type Listeners = { onMessage?(message: Incoming): void; onLost?(): void };

const PATIENCE_MS = 30_000;

export function usualAddress(): Address {
  const home = process.env.CODEX_HOME || join(homedir(), ".codex");
  return { socket: join(home, "app-server-control", "app-server-control.sock") };
}

export async function connectCodex(address: Address, listeners: Listeners = {}): Promise<Codex> {
  const socket = await dial(address).catch((error: unknown) => {
    if (error instanceof Failure) throw error;
    throw new Failure("unavailable", t("codex.not_running", { cause: causeOf(error) }));
  });
  const { call, answer, close } = converse(socket, listeners);
  try {
    const clientInfo = { name: "longhaul", version: manifest.version };
    const { codexHome } = await call("initialize", { clientInfo, capabilities: { experimentalApi: true } });
    socket.send(JSON.stringify({ method: "initialized" }));
    return { home: codexHome, call, answer, close };
  } catch (error) {
    close();
    throw error;
  }
}

async function dial(address: Address): Promise<WebSocket> {
  const { WebSocket } = await import("ws");
  const options = { handshakeTimeout: PATIENCE_MS, perMessageDeflate: false };
  const socket =
    "url" in address
      ? new WebSocket(address.url, { ...options, headers: { authorization: bearer(address.token_file) } })
      : new WebSocket("ws://localhost/", { ...options, createConnection: await ownSocket(address.socket) });
  await once(socket, "open");
  return socket;
}

function bearer(tokenFile: string): string {
  return `Bearer ${readFileSync(tokenFile, "utf8").trim()}`;
}

/** The socket has no token, so its owner is all that says whose Codex this is. */
async function ownSocket(path: string): Promise<() => Socket> {
  if (process.getuid && (await stat(path)).uid !== process.getuid()) {
    throw new Failure("refused", t("codex.foreign_socket"));
  }
  return () => connect(path);
}

function converse(socket: WebSocket, { onMessage, onLost }: Listeners): Omit<Codex, "home"> {
  const client = new JSONRPCClient((request) => promisify(socket.send.bind(socket))(JSON.stringify(request)));
  let closed = false;

  socket.on("error", () => socket.terminate());
  socket.on("close", () => {
    client.rejectAllPendingRequests("closed");
    if (!closed) onLost?.();
  });
  socket.on("message", (data) => {
    if (closed) return;
    try {
      const frame: Incoming | JSONRPCResponse = JSON.parse(String(data));
      if ("method" in frame) onMessage?.(frame);
      else client.receive(frame);
    } catch {
      // What we show would no longer be what the host holds. The next connection reads its history again.
      socket.terminate();
    }
  });

  async function call(method: string, params: object): Promise<never> {
    const timer = setTimeout(() => socket.terminate(), PATIENCE_MS);
    try {
      return (await client.request(method, params)) as never;
    } catch (error) {
      const { code, message } = error as JSONRPCErrorException;
      // The library gives the code 0 to a request that got no answer.
      if (code === 0) throw new Failure("unavailable", t("codex.connection_lost"));
      throw new Failure("refused", t("codex.refused", { method, cause: message }));
    } finally {
      clearTimeout(timer);
    }
  }

  return {
    call,
    answer: (id, result) => socket.send(JSON.stringify({ id, result })),
    close() {
      closed = true;
      socket.terminate();
    },
  };
}
