import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { type FailureReport, reportOf, type Text, t } from "../../protocol/index.ts";
import { agentFor, parseJson } from "../../system/index.ts";
import { ProviderError } from "../contract.ts";
import { type Api, type ClientConfig, silence, TIMEOUT_MS, unreachable } from "./api.ts";
import { createJoiner, decodeFrame, emptyFrame, encodeFrame, type Frame } from "./frame.ts";

export type Listener = {
  /** The ack waits for this, and carries its result. If it rejects, Lark pushes the event again. */
  onEvent(payload: unknown): Promise<object | undefined>;
  onState(state: { connected: boolean; problem?: FailureReport }): void;
};

/** A dead socket looks open, so we ask more often than the two minutes that Lark suggests. */
const LONGEST_PING_SECONDS = 30;
const LONGEST_RETRY_SECONDS = 60;
/** A connection that lasted this long was a good one, and the next try comes soon. */
const STEADY_MS = 30_000;
const LARGEST_FRAME = 16 * 1024 * 1024;

/**
 * Keeps the long connection up until the signal aborts, or until Lark refuses with an error that a retry cannot fix.
 */
export async function stayConnected(api: Api, listener: Listener, signal: AbortSignal): Promise<void> {
  const config: ClientConfig = {};
  for (let failures = 0; !signal.aborted; failures++) {
    const startedAt = Date.now();
    try {
      const endpoint = await api.endpoint();
      await runSocket(new URL(endpoint.URL), Object.assign(config, endpoint.ClientConfig), listener, signal);
    } catch (error) {
      if (signal.aborted) return;
      const failure = unreachable(error);
      listener.onState({ connected: false, problem: reportOf(failure) });
      if (!(failure instanceof ProviderError && failure.retryAt)) return;
    }
    if (Date.now() - startedAt > STEADY_MS) failures = 0;
    const longest = Math.min(config.ReconnectInterval || LONGEST_RETRY_SECONDS, LONGEST_RETRY_SECONDS);
    const seconds = Math.min(2 ** failures / 2, longest) * (0.5 + Math.random() / 2);
    await sleep(seconds * 1000, undefined, { signal }).catch(() => {});
  }
}

/** Rejects when the socket ends. */
async function runSocket(url: URL, config: ClientConfig, listener: Listener, signal: AbortSignal): Promise<never> {
  const agent = await agentFor(new URL(url.href.replace(/^ws/, "http")));
  signal.throwIfAborted();
  const socket = new WebSocket(url, { agent, maxPayload: LARGEST_FRAME });
  const service = Number(url.searchParams.get("service_id"));
  const join = createJoiner();
  const end = (): void => socket.terminate();
  let cause: ProviderError | undefined;
  let timer = setTimeout(() => endFor(silence(TIMEOUT_MS)), TIMEOUT_MS);
  let heard = true;

  function endFor(error: ProviderError): void {
    cause = error;
    end();
  }

  function ping(): void {
    const ms = Math.min(config.PingInterval || LONGEST_PING_SECONDS, LONGEST_PING_SECONDS) * 1000;
    clearTimeout(timer);
    timer = setTimeout(() => (heard ? ping() : endFor(silence(ms))), ms);
    heard = false;
    socket.send(encodeFrame({ ...emptyFrame(), service, headers: new Map([["type", "ping"]]) }));
  }

  socket.on("unexpected-response", (_, { statusCode = 0 }) =>
    endFor(outage(t("lark.socket_refused", { status: statusCode }))),
  );
  socket.on("open", () => {
    ping();
    listener.onState({ connected: true });
  });
  socket.on("message", (bytes: Buffer) => {
    heard = true;
    const frame = decodeFrame(bytes);
    const text = frame && join(frame);
    if (!frame || text === undefined) return;
    if (frame.method === 1) void ackOf(frame, parseJson(text), listener).then((ack) => socket.send(ack));
    else if (frame.headers.get("type") === "pong") Object.assign(config, parseJson(text));
  });
  signal.addEventListener("abort", end);
  return new Promise<never>((_, reject) => {
    socket.on("error", (error) => reject(cause ?? error));
    socket.on("close", (code) => reject(cause ?? outage(t("lark.socket_closed", { code }))));
  }).finally(() => {
    clearTimeout(timer);
    signal.removeEventListener("abort", end);
  });
}

function outage(text: Text): ProviderError {
  return new ProviderError("network", text, Date.now());
}

async function ackOf(frame: Frame, payload: unknown, listener: Listener): Promise<Uint8Array> {
  const startedAt = Date.now();
  const ack = await listener.onEvent(payload).then(
    (result) => ({ code: 200, data: result && Buffer.from(JSON.stringify(result)).toString("base64") }),
    () => ({ code: 500 }),
  );
  const headers = new Map(frame.headers).set("biz_rt", `${Date.now() - startedAt}`);
  return encodeFrame({ ...frame, headers, payload: Buffer.from(JSON.stringify(ack)) });
}
