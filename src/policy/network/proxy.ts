import type { lookup } from "node:dns";
import { Agent } from "node:http";
import type { Socket } from "node:net";
import { type PrepareRequestFunctionOpts, type PrepareRequestFunctionResult, RequestError, Server } from "proxy-chain";
import { reportOf } from "../../protocol/index.ts";
import { type Allowlist, pinnedTo, routeTo } from "./allowlist.ts";

export type HttpProxy = { accept(socket: Socket): void; close(): void };

/** An HTTP proxy that reaches only what is listed at the time of each request. It listens nowhere, and opens no TLS. */
export function createProxy(allowlist: () => Allowlist): HttpProxy {
  const httpAgent = new Agent({ keepAlive: true, timeout: 30_000 });

  async function prepare({ request, isHttp }: PrepareRequestFunctionOpts): Promise<PrepareRequestFunctionResult> {
    const url = isHttp ? new URL(request.url ?? "") : tunnelUrl(request.url ?? "");
    const { addresses, proxy } = await routeTo(url, allowlist());
    // One address can serve many sites, and this header chooses among them.
    if (isHttp && new URL(`http://${request.headers.host ?? url.host}`).hostname !== url.hostname) {
      throw new Error("The Host header names another host than the address does.");
    }
    // What goes on is what was checked, so no other parser can read another host into it.
    const port = url.port || (url.protocol === "http:" ? 80 : 443);
    request.url = isHttp ? url.origin + url.pathname + url.search : `${url.hostname}:${port}`;
    return proxy ? { upstreamProxyUrl: proxy } : { dnsLookup: pinnedTo(addresses) as typeof lookup, httpAgent };
  }

  const proxy = new Server({
    authRealm: "Longhaul",
    prepareRequestFunction: (options) =>
      prepare(options).catch((error) => {
        const { code, message } = reportOf(error);
        throw new RequestError(`${message}\n`, code === "refused" ? 403 : 502);
      }),
  });

  return {
    accept: (socket) => void proxy.server.emit("connection", socket),
    close: () => httpAgent.destroy(),
  };
}

/** The scheme chooses between the person's HTTP_PROXY and HTTPS_PROXY. */
function tunnelUrl(target: string): URL {
  return new URL(`${target.endsWith(":80") ? "http" : "https"}://${target}`);
}
