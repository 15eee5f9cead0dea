import type { Server } from "node:http";
import { type WebSocket, WebSocketServer } from "ws";
import { decodeFrame, emptyFrame, encodeFrame } from "../../src/control/connectors/lark/frame.ts";
import { APP, type State } from "./lark-state.ts";

export type Ack = { code: number; data?: { toast: { type: string }; card?: object }; ms: number };
export type Push = { parts?: number; retries?: number; app?: string };

export const CLIENT_CONFIG = { PingInterval: 2, ReconnectCount: -1, ReconnectInterval: 0.05, ReconnectNonce: 0 };

const DEADLINE_MS = 3000;
/** Lark waits from 15 seconds to 6 hours. */
const REDELIVERY_MS = 100;

/** The long connection: each event goes to one client, and again if its ack is late or bad. */
export function serveSockets(server: Server, state: State) {
  const sockets = new WebSocketServer({ server });
  const deaf = new WeakSet<WebSocket>();
  const waiting = new Map<string, (ack: { code: number; data?: string }) => void>();
  const stats = { connections: 0, pings: [] as string[] };

  sockets.on("connection", (socket) => {
    stats.connections++;
    socket.on("error", () => {}).on("close", state.changed);
    socket.on("message", (bytes: Buffer) => {
      const frame = decodeFrame(bytes);
      if (!frame || deaf.has(socket)) return;
      if (frame.method === 0) {
        stats.pings.push(bytes.toString("hex"));
        const payload = Buffer.from(JSON.stringify(CLIENT_CONFIG));
        socket.send(encodeFrame({ ...frame, headers: new Map([["type", "pong"]]), payload }));
      } else if (frame.headers.has("biz_rt")) {
        waiting.get(frame.headers.get("message_id") ?? "")?.(JSON.parse(`${Buffer.from(frame.payload ?? "")}`));
      }
      state.changed();
    });
    state.changed();
  });

  function sendOnce(payload: Buffer, parts: number) {
    const socket = [...sockets.clients][Math.floor(Math.random() * sockets.clients.size)];
    // What is sent with no client connected is lost.
    if (!socket || deaf.has(socket)) return undefined;
    const [id, sentAt, size] = [state.newId("frame"), performance.now(), Math.ceil(payload.length / parts)];
    for (let seq = parts - 1; seq >= 0; seq--) {
      const headers = new Map(Object.entries({ type: "event", message_id: id, sum: `${parts}`, seq: `${seq}` }));
      const frame = { ...emptyFrame(), logId: 2n ** 63n + 1n, service: 7, method: 1, headers };
      socket.send(encodeFrame({ ...frame, payload: payload.subarray(seq * size, (seq + 1) * size) }));
    }
    return new Promise<Ack>((resolve) => {
      const timer = setTimeout(() => waiting.get(id)?.({ code: 504 }), DEADLINE_MS).unref();
      waiting.set(id, ({ code, data }) => {
        waiting.delete(id);
        clearTimeout(timer);
        resolve({ code, data: data && JSON.parse(`${Buffer.from(data, "base64")}`), ms: performance.now() - sentAt });
      });
    });
  }

  async function push(event_type: string, event: unknown, { parts = 1, retries = 4, app = APP.id }: Push = {}) {
    const header = { event_id: state.newId("e"), event_type, create_time: `${Date.now()}`, token: "", app_id: app };
    const payload = Buffer.from(JSON.stringify({ schema: "2.0", header, event }));
    for (let left = retries; ; left--) {
      const ack = await sendOnce(payload, parts);
      if (!ack || ack.code === 200 || left === 0) return ack;
      await new Promise((resolve) => setTimeout(resolve, REDELIVERY_MS).unref());
    }
  }

  function each(act: (socket: WebSocket) => unknown) {
    for (const socket of sockets.clients) act(socket);
  }

  return {
    stats,
    push,
    clients: () => sockets.clients.size,
    drop: () => each((socket) => socket.terminate()),
    /** The sockets stay open, and nothing passes. */
    goDeaf: () => each((socket) => deaf.add(socket)),
    sendRaw: (bytes: Uint8Array) => each((socket) => socket.send(bytes)),
  };
}
