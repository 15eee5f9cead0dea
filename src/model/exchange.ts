import type { ClientRequest, IncomingMessage } from "node:http";
import { Failure, systemCode, type Text, t, type Usage, wordingOf } from "../protocol/index.ts";
import { isCertificateError, parseJson } from "../system/index.ts";
import { ProviderFailure } from "./failure.ts";
import { type BodyReader, bodyReader } from "./sse.ts";
import { type Stage, startWatchdog } from "./watchdog.ts";
import type { OnDelta, Reply, Wire } from "./wire.ts";

/** `onUnusable` hears what the service counted for a reply that ended, but cannot be acted on. */
export type Listener = {
  signal: AbortSignal;
  onDelta: OnDelta;
  onUnusable?(usage: Usage): void;
  onSilence?(since: number | null): void;
};

const MAX_ERROR_CHARS = 64_000;

/** How long a server has to end its response after `[DONE]`, so that the connection can be used again. */
const LINGER_MS = 1000;

/** After this much silence the system starts to ask whether the other end is still there. */
const PROBE_AFTER_MS = 15_000;

/** Sends `body` on an open request and reads the reply. Whichever way it ends first is the one that counts. */
export function exchange(
  request: ClientRequest,
  body: { chunks: Uint8Array[]; length: number },
  wire: Wire,
  service: string,
  listener: Listener,
): Promise<Reply> {
  const { signal, onDelta, onSilence } = listener;
  return new Promise((resolve, reject) => {
    const decoder = wire.createDecoder(onDelta);
    let connected = false;
    let over = false;
    let reader: BodyReader | undefined;
    let response: IncomingMessage | undefined;

    function stage(): Stage {
      if (!connected) return "connecting";
      return decoder.finished() || (response && response.statusCode !== 200) ? "finished" : "working";
    }

    /** Runs one event's work. A reply that it returns or an error that it throws ends the exchange. */
    function step(work: () => Reply | undefined): void {
      if (over) return;
      try {
        const reply = work();
        if (!reply) return;
        resolve(reply);
        if (!response?.complete) setTimeout(() => response?.complete || request.destroy(), LINGER_MS).unref();
      } catch (error) {
        const usage = decoder.finished() && decoder.usage();
        if (usage) listener.onUnusable?.(usage);
        reject(error);
        request.destroy();
      }
      over = true;
      watchdog.stop();
      signal.removeEventListener("abort", onAbort);
    }

    /** After the finish only the usage is still to come, and that can be estimated. */
    function onClosed(cause: Error): void {
      step(() => {
        if (response?.complete || response?.statusCode !== 200) reader?.end();
        if (decoder.finished() || (response?.complete && decoder.size() === 0)) return decoder.reply(body.length);
        const wasStale = request.reusedSocket && !response && /^(ECONNRESET|EPIPE)$/.test(systemCode(cause) ?? "");
        throw wasStale ? staleConnection(service) : connectionFailure(cause, service, connected);
      });
    }

    function onAbort(): void {
      step(() => {
        throw signal.reason;
      });
    }

    function onResponse(incoming: IncomingMessage): void {
      const source = incoming.statusCode === 200 ? bodyReader(decoder.add) : errorReader(wire, incoming, connected);
      response = incoming;
      reader = source;
      watchdog.heard();
      incoming.setEncoding("utf8");
      incoming.on("data", (piece: string) => {
        watchdog.heard();
        step(() => (source.read(piece) || decoder.ended?.() ? decoder.reply(body.length) : undefined));
      });
      incoming.on("error", onClosed);
      incoming.on("end", () => over || onClosed(new Failure("network", t("connection.ended_early"))));
    }

    const onStall = (why: Text): void => onClosed(new Failure("network", why));
    const watchdog = startWatchdog({ service, stage, progress: decoder.size, onStall, onSilence });
    signal.addEventListener("abort", onAbort);
    request.on("error", onClosed).on("response", onResponse);
    whenConnected(request, () => {
      connected = true;
      request.socket?.setKeepAlive(true, PROBE_AFTER_MS);
    });
    if (signal.aborted) return onAbort();
    for (const chunk of body.chunks.slice(0, -1)) request.write(chunk);
    request.end(body.chunks.at(-1));
  });
}

/** Calls back when the request's bytes can first leave: for https, once the certificate has passed. */
function whenConnected(request: ClientRequest, callback: () => void): void {
  request.once("socket", (socket) => {
    if (request.reusedSocket) callback();
    else if (request.protocol === "https:") socket.once("secureConnect", callback);
    else if (socket.connecting) socket.once("connect", callback);
    else callback();
  });
}

/** Gathers the body of an HTTP error, and throws what it means. A proxy that refuses a tunnel answers unsent requests. */
function errorReader(wire: Wire, { statusCode, headers }: IncomingMessage, sent: boolean): BodyReader {
  let text = "";
  function end(): never {
    const failure = wire.classify(parseJson(text) ?? text, statusCode, headers);
    throw new ProviderFailure(failure.code, wordingOf(failure), { ...failure, sent });
  }
  function read(piece: string): boolean {
    text += piece;
    return text.length > MAX_ERROR_CHARS && end();
  }
  return { read, end };
}

function staleConnection(service: string): ProviderFailure {
  return new ProviderFailure("network", t("connection.stale", { service }), {
    retry: "at_once",
  });
}

function connectionFailure(cause: Error, service: string, sent: boolean): ProviderFailure {
  const why = cause instanceof Failure ? wordingOf(cause) : cause.message || String(systemCode(cause));
  if (isCertificateError(cause)) {
    const text = t("connection.certificate", { service, why, code: String(systemCode(cause)) });
    return new ProviderFailure("certificate", text, { sent });
  }
  if (!sent && /^EPROTO$|WRONG_VERSION_NUMBER/.test(systemCode(cause) ?? "")) {
    return new ProviderFailure("bad_config", t("connection.not_https", { service }), { sent });
  }
  const text = t(sent ? "connection.lost" : "connection.unreachable", { service, why });
  return new ProviderFailure("network", text, { retry: "until_back", sent });
}
