import {
  InsufficientScopeError,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import type { HttpServer } from "../../protocol/index.ts";
import { causeOf, Failure, type Text, t } from "../../protocol/index.ts";
import { fieldsOf, parseJson, textOf } from "../../system/index.ts";
import { parseWebUrl } from "../web/address.ts";
import { boundedFetch } from "./fetch.ts";
import { renew } from "./oauth/renew.ts";
import { type Account, accessToken } from "./oauth/store.ts";

/** With an `account`, requests carry its token. The SDK follows redirects only within the server. */
export function httpTransport(server: HttpServer, disconnect: (why: Text) => void, account?: Account): Transport {
  const url = parseWebUrl(server.url);

  function post(address: string | URL, init: RequestInit, token?: string): Promise<Response> {
    const headers = new Headers(init.headers);
    if (token) headers.set("authorization", `Bearer ${token}`);
    return boundedFetch(address, { ...init, headers }, (failure) => disconnect(causeOf(failure)));
  }

  async function fetch(address: string | URL, init: RequestInit = {}): Promise<Response> {
    // A GET would open a stream of the server's notifications, which Longhaul does not use.
    if (init.method === "GET") return new Response(null, { status: 405 });
    const token = account && (await accessToken(account));
    let response = await post(address, init, token);
    if (response.status === 401 && account && token) {
      // A request that was refused for its token did not run, so it is safe to repeat.
      await response.body?.cancel();
      const renewed = await renew(account, token);
      if (renewed) response = await post(address, init, renewed);
    }
    if (response.status !== 401) return response;
    void response.body?.cancel();
    const refusal = t("mcp.answered", { host: url.host, status: "HTTP 401" });
    const remedy = account ? t("mcp.needs_sign_in", { name: account.name }) : t("mcp.needs_token");
    disconnect([refusal, remedy]);
    throw new Failure("unavailable", refusal);
  }

  return new StreamableHTTPClientTransport(url, { fetch, requestInit: { headers: server.headers } });
}

/** Puts an HTTP error of the SDK's into words. */
export function describeRefusal(error: unknown, server: HttpServer): Text | undefined {
  if (error instanceof InsufficientScopeError) return t("mcp.needs_scope", { words: error.requiredScope ?? "?" });
  if (!(error instanceof SdkHttpError)) return undefined;
  const said = textOf(fieldsOf(fieldsOf(parseJson(textOf(error.data.text))).error).message);
  return [t("mcp.answered", { host: new URL(server.url).host, status: `HTTP ${error.status}` }), said];
}
