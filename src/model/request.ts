import type { ClientRequest } from "node:http";
import type { Model } from "../protocol/index.ts";
import { english, Failure, mapStrings, systemCode, t, wordingOf } from "../protocol/index.ts";
import { openRequest } from "../system/index.ts";
import { exchange, type Listener } from "./exchange.ts";
import { ProviderFailure } from "./failure.ts";
import type { Reply } from "./wire.ts";
import { wireOf } from "./wires.ts";

export { ProviderFailure } from "./failure.ts";
export type { Reply } from "./wire.ts";

const MAX_MESSAGE_CHARS = 800;

/** A shorter key is a placeholder for a server that needs none, and hiding it would garble the message. */
const MIN_KEY_CHARS = 4;

/**
 * llama.cpp offers to keep a connection and then closes it after each stream, so every quick step would have to be sent
 * twice. An https connection is dear enough to be worth that risk.
 */
const closesConnections = new Set<string>();

/** One attempt: posts exactly `body`, which may come in chunks. Rejects with a `ProviderFailure`, or with the signal's reason. */
export async function requestReply(body: Uint8Array | Uint8Array[], model: Model, listener: Listener): Promise<Reply> {
  listener.signal.throwIfAborted();
  const url = new URL(model.baseUrl);
  const wire = wireOf(model.api);
  url.pathname = wire.path(url.pathname);
  const key = model.apiKey?.trim() ?? "";
  const chunks = [body].flat();
  const length = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  try {
    return await exchange(await openPost(url, wire.headers(key), length), { chunks, length }, wire, url.host, listener);
  } catch (error) {
    if (!(error instanceof ProviderFailure)) throw error;
    if (error.retry === "at_once" && url.protocol === "http:") closesConnections.add(url.host);
    throw fitToShow(error, key);
  }
}

async function openPost(url: URL, wireHeaders: object, length: number): Promise<ClientRequest> {
  const headers = {
    "content-type": "application/json",
    "content-length": length,
    ...wireHeaders,
    ...(closesConnections.has(url.host) && { connection: "close" }),
  };
  try {
    return await openRequest(url, { method: "POST", headers });
  } catch (error) {
    if (systemCode(error) === "ERR_INVALID_CHAR") {
      const message = t("model.key_has_bad_character");
      throw new ProviderFailure("bad_key", message, { sent: false });
    }
    throw error instanceof Failure ? new ProviderFailure(error.code, wordingOf(error), { sent: false }) : error;
  }
}

/** Services quote the key back, and gateways answer with whole pages. */
function fitToShow(failure: ProviderFailure, key: string): ProviderFailure {
  const whole =
    failure.code === "bad_key" && !key ? t("model.no_key", { cause: wordingOf(failure) }) : wordingOf(failure);
  const room = MAX_MESSAGE_CHARS - english(mapStrings(whole, () => "")).length;

  function fit(words: string): string {
    const masked = key.length < MIN_KEY_CHARS ? words : words.replaceAll(key, "[key]");
    const line = masked.replace(/[\s\p{Cc}]+/gu, " ").trimStart();
    return (line.length > room ? `${line.slice(0, room)}…` : line).toWellFormed();
  }

  return new ProviderFailure(failure.code, mapStrings(whole, fit), failure);
}
