import type { FetchLike } from "@modelcontextprotocol/client";
import { Failure, t } from "../../../protocol/index.ts";
import { isLoopback } from "../../../system/index.ts";
import { boundedFetch } from "../fetch.ts";
import type { Account } from "./store.ts";

const ANSWER_MS = 30_000;

/**
 * The server names the addresses of a sign-in. Each must be https, and only a server on this computer may name
 * others on it.
 */
export function checkAddress({ server }: Account, address: string | URL): void {
  const { protocol, hostname, origin } = new URL(address);
  const isLocal = isLoopback(hostname) && /^https?:$/.test(protocol);
  if (isLocal ? isLoopback(new URL(server.url).hostname) : protocol === "https:") return;
  throw new Failure("refused", t("mcp.unsafe_sign_in", { address: origin === "null" ? protocol : origin }));
}

/** For the authorization server, which never gets the entry's headers. */
export function fetchFor(account: Account): FetchLike {
  return async (address, init) => {
    checkAddress(account, address);
    return boundedFetch(address, { ...init, signal: AbortSignal.timeout(ANSWER_MS) });
  };
}
