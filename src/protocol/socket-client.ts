import { type Connection, type Outcome, resultOf } from "./connection.ts";
import type { ClientEvent, EngineEvent } from "./engine-events.ts";
import { Failure } from "./failure.ts";
import { apiOver, type MethodName } from "./methods.ts";
import { t, worded } from "./text.ts";

export type ServerFrame = { event: EngineEvent } | ({ id: string } & Outcome);

export type SocketConnection = Connection & { close(): void };

type PendingCall = { frame: string; settle(outcome: Outcome): void };

/** The most that a client may send at once. */
export const MAX_FRAME_BYTES = 8 * 1024 * 1024;

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 2000;

/**
 * Connects to the address that `longhaul serve` printed, and again whenever the connection drops. A call that has no
 * answer is then sent again under the same id, by which the server knows not to run it twice.
 */
export function connectSocket(address: string, Socket: typeof WebSocket = WebSocket): SocketConnection {
  const url = new URL(`/socket${new URL(address).search}`, address.replace(/^http/, "ws"));
  const listeners = new Set<(event: ClientEvent) => void>();
  const calls = new Map<string, PendingCall>();
  let state: "new" | "open" | "lost" | "closed" = "new";
  let retryMs = FIRST_RETRY_MS;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let socket = connect();

  function emit(event: ClientEvent): void {
    for (const listener of listeners) listener(event);
  }

  function connect(): WebSocket {
    // An error is always followed by a close.
    return Object.assign(new Socket(url), { onopen, onmessage, onclose, onerror: () => {} });
  }

  function onopen(): void {
    const wasLost = state === "lost";
    state = "open";
    retryMs = FIRST_RETRY_MS;
    for (const { frame } of calls.values()) socket.send(frame);
    if (wasLost) emit({ type: "connection", state: "restored" });
  }

  function onmessage({ data }: MessageEvent<string>): void {
    const frame: ServerFrame = JSON.parse(data);
    if ("event" in frame) {
      emit(frame.event);
      return;
    }
    calls.get(frame.id)?.settle(frame);
    calls.delete(frame.id);
  }

  function onclose(): void {
    if (state === "closed") return;
    const wasLost = state === "lost";
    state = "lost";
    retry = setTimeout(() => {
      socket = connect();
    }, retryMs);
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
    if (!wasLost) emit({ type: "connection", state: "lost" });
  }

  async function call(method: MethodName, input: unknown): Promise<unknown> {
    const id = crypto.randomUUID();
    const frame = JSON.stringify({ id, method, input });
    // The server would hang up on it, and it would be sent again for ever.
    if (new Blob([frame]).size > MAX_FRAME_BYTES) throw new Failure("too_large", t("input.too_large"));
    const outcome = new Promise<Outcome>((settle) => calls.set(id, { frame, settle }));
    if (state === "open") socket.send(frame);
    return resultOf(await outcome);
  }

  return {
    api: apiOver(call),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close() {
      state = "closed";
      clearTimeout(retry);
      socket.close();
      const failure = { code: "unavailable", ...worded(t("connection.closed")) } as const;
      for (const { settle } of calls.values()) settle({ failure });
    },
  };
}
