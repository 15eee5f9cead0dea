import type { Server } from "node:http";
import { type WebSocket, WebSocketServer } from "ws";
import { decodeFrame, emptyFrame, encodeFrame } from "../../src/connectors/lark/frame.ts";
import { APP, type State } from "./lark-state.ts";

export type Ack = { code: number; data?: { toast: { type: string }; card?: object }; ms: number };
export type Push = { parts?: number; retries?: number; app?: string };

const CLIENT_CONFIG = { PingInterval: 120, ReconnectCount: -1, ReconnectInterval: 0.05, ReconnectNonce: 0 };

const UNANSWERED = { code: 504 };
/** Lark waits from 15 seconds to 6 hours. */
const REDELIVERY_MS = 100;

/**
 * The long connection: each event goes to one client, and again if its ack is bad or its socket ends first. Lark also
 * gives up after 3 seconds. Here an ack only tells its `ms`, so that no test depends on the machine's speed.
 */
export function serveSockets(server: Server, state: State) {
  const sockets = new WebSocketServer({ server });
  const config = { ...CLIENT_CONFIG };
  const waiting = new Map<string, { socket: WebSocket; settle(ack: { code: number; data?: string }): void }>();
  let isNextDeaf = false;
  const stats = { connections: 0, pings: [] as string[] };

  sockets.on("connection", (socket) => {
    stats.connections++;
    const isDeaf = isNextDeaf;
    isNextDeaf = false;
    socket.on("error", () => {});
    socket.on("close", () => {
      for (const push of waiting.values()) if (push.socket === socket) push.settle(UNANSWERED);
      state.changed();
    });
    socket.on("message", (bytes: Buffer) => {
      const frame = decodeFrame(bytes);
      if (!frame || isDeaf) return;
      if (frame.method === 0) {
        stats.pings.push(bytes.toString("hex"));
        const payload = Buffer.from(JSON.stringify(config));
        socket.send(encodeFrame({ ...frame, headers: new Map([["type", "pong"]]), payload }));
      } else if (frame.headers.has("biz_rt")) {
        waiting.get(frame.headers.get("message_id") ?? "")?.settle(JSON.parse(`${Buffer.from(frame.payload ?? "")}`));
      }
      state.changed();
    });
    state.changed();
  });

  function sendOnce(payload: Buffer, parts: number) {
    const open = [...sockets.clients].filter((socket) => socket.readyState === socket.OPEN);
    const socket = open[Math.floor(Math.random() * open.length)];
    // What is sent with no client connected is lost.
    if (!socket) return undefined;
    const [id, sentAt, size] = [state.newId("frame"), performance.now(), Math.ceil(payload.length / parts)];
    for (let seq = parts - 1; seq >= 0; seq--) {
      const headers = new Map(Object.entries({ type: "event", message_id: id, sum: `${parts}`, seq: `${seq}` }));
      const frame = { ...emptyFrame(), logId: 2n ** 63n + 1n, service: 7, method: 1, headers };
      socket.send(encodeFrame({ ...frame, payload: payload.subarray(seq * size, (seq + 1) * size) }));
    }
    return new Promise<Ack>((resolve) => {
      waiting.set(id, {
        socket,
        settle({ code, data }) {
          waiting.delete(id);
          resolve({ code, data: data && JSON.parse(`${Buffer.from(data, "base64")}`), ms: performance.now() - sentAt });
        },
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
    config,
    push,
    clients: () => sockets.clients.size,
    drop: () => each((socket) => socket.terminate()),
    /** The next socket stays open, and nothing that it sends is heard. */
    deafenNext() {
      isNextDeaf = true;
    },
    sendRaw: (bytes: Uint8Array) => each((socket) => socket.send(bytes)),
  };
}
