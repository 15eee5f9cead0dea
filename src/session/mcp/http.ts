import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { HttpServer } from "../../protocol/index.ts";
import { causeOf, Failure, type Text, t } from "../../protocol/index.ts";
import { parseWebUrl } from "../web/address.ts";
import { describeStatus, isSuccess, send } from "../web/download.ts";
import { MAX_MESSAGE_BYTES, TOO_LARGE } from "./limits.ts";

const MAX_REDIRECTS = 3;

/** The SDK's transport on Longhaul's own connections, which use the proxy, with a bound on each answer. */
export function httpTransport(server: HttpServer, disconnect: (why: Text) => void): Transport {
  const url = parseWebUrl(server.url);

  function fail(error: unknown): never {
    const cause = causeOf(error instanceof AggregateError ? error.errors[0] : error);
    disconnect(error instanceof Failure ? cause : t("mcp.connection_failed", { host: url.host, cause }));
    throw error;
  }

  async function* bounded(response: IncomingMessage): AsyncGenerator<Buffer> {
    let size = 0;
    try {
      for await (const chunk of response) {
        size += chunk.length;
        if (size > MAX_MESSAGE_BYTES) throw new Failure("too_large", TOO_LARGE);
        yield chunk;
      }
    } catch (error) {
      fail(error);
    }
  }

  async function fetch(_url: string | URL, init: RequestInit = {}): Promise<Response> {
    // A GET would open a stream of the server's notifications, which Longhaul does not use.
    if (init.method === "GET") return new Response(null, { status: 405 });
    const response = await request(url, init).catch(fail);
    const headers = Object.entries(response.headers).map(([name, value]): [string, string] => [name, String(value)]);
    if (response.statusCode !== 200) {
      response.resume();
      return new Response(null, { status: 202, headers });
    }
    return new Response(Readable.toWeb(Readable.from(bounded(response))) as ReadableStream, { headers });
  }

  return new StreamableHTTPClientTransport(url, { fetch, requestInit: { headers: server.headers } });
}

/** Redirects are followed only within the server, since the headers hold its credentials. */
async function request(url: URL, init: RequestInit, redirects = 0): Promise<IncomingMessage> {
  const headers = Object.fromEntries(new Headers(init.headers));
  const options = { method: init.method, headers, signal: init.signal ?? undefined };
  const response = await send(url, options, typeof init.body === "string" ? init.body : undefined);
  if (isSuccess(response)) return response;
  response.destroy();

  const { statusCode, headers: answered } = response;
  const next = statusCode === 307 || statusCode === 308 ? parseWebUrl(answered.location ?? "", url) : undefined;
  if (next?.origin === url.origin && redirects < MAX_REDIRECTS) return request(next, init, redirects + 1);
  const refusal = t("mcp.answered", { host: url.host, status: describeStatus(response) });
  throw new Failure("unavailable", statusCode === 401 ? [refusal, t("mcp.needs_token")] : refusal);
}
