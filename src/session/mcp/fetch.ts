import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import { causeOf, Failure, t } from "../../protocol/index.ts";
import { send } from "../web/download.ts";
import { MAX_MESSAGE_BYTES, TOO_LARGE } from "./limits.ts";

const WITHOUT_BODY = [202, 204, 205, 304];

/**
 * `fetch` for the SDK, on Longhaul's own connections, which use the proxy, and with a bound on the answer. It follows no
 * redirect. `onFault` hears of a failure that comes once the caller has the response, too.
 */
export async function boundedFetch(
  address: string | URL,
  init: RequestInit = {},
  onFault?: (failure: Failure) => void,
): Promise<Response> {
  const url = new URL(address);

  function fail(error: unknown): never {
    init.signal?.throwIfAborted();
    const cause = causeOf(error instanceof AggregateError ? error.errors[0] : error);
    const failure =
      error instanceof Failure ? error : new Failure("network", t("mcp.connection_failed", { host: url.host, cause }));
    onFault?.(failure);
    throw failure;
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

  const sent = Object.fromEntries(new Headers(init.headers));
  const options = { method: init.method, headers: sent, signal: init.signal ?? undefined };
  const response = await send(url, options, init.body?.toString()).catch(fail);
  const { statusCode: status = 200 } = response;
  const headers = Object.entries(response.headers).map(([name, value]): [string, string] => [name, String(value)]);
  if (WITHOUT_BODY.includes(status)) {
    response.resume();
    return new Response(null, { status, headers });
  }
  return new Response(Readable.toWeb(Readable.from(bounded(response))) as ReadableStream, { status, headers });
}
