import type { LookupAddress } from "node:dns";
import type { IncomingMessage } from "node:http";
import { type Allowlist, pinnedTo, routeTo } from "../../policy/index.ts";
import { Failure } from "../../protocol/index.ts";
import { proxyFor } from "../../system/index.ts";
import { bareHost, hasPrivateAddress, isPrivateHost, type Lookup, parseWebUrl } from "./address.ts";
import { send } from "./download.ts";

export type Guard = { lookup: Lookup; mayBePrivate(url: URL): boolean; allowlist?: Allowlist };

const MAX_REDIRECTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

const HEADERS = {
  accept: "text/markdown, text/html;q=0.9, */*;q=0.8",
  "accept-encoding": "gzip, br",
  // A kept connection to an address that was allowed once would serve a later request unchecked.
  connection: "close",
};

/** Follows redirects, with each address checked before anything connects to it. */
export async function followRedirects(
  start: URL,
  guard: Guard,
  signal: AbortSignal,
): Promise<{ url: URL; response: IncomingMessage }> {
  let url = start;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const addresses = await checkedAddresses(url, guard);
    const response = await send(url, { headers: HEADERS, lookup: pinnedTo(addresses), signal });
    const { location } = response.headers;
    if (!location || !REDIRECTS.has(response.statusCode ?? 0)) return { url, response };
    response.destroy();
    // Node reads a header as Latin-1, and servers send UTF-8.
    url = parseWebUrl(Buffer.from(location, "latin1").toString(), url);
  }
  throw new Failure("network", `${start.host} redirects more than ${MAX_REDIRECTS} times. It may need a login.`);
}

/** Where `url` leads. Empty if only the proxy can tell. */
export async function checkedAddresses(url: URL, { lookup, mayBePrivate, allowlist }: Guard): Promise<LookupAddress[]> {
  if (allowlist) return (await routeTo(url, allowlist, lookup)).addresses;
  const allowed = mayBePrivate(url);
  if (!allowed && isPrivateHost(url)) throw privateAddress(url);
  const addresses = await lookup(bareHost(url)).catch(async (error: unknown) => {
    if (await proxyFor(url)) return [];
    throw error;
  });
  if (!allowed && hasPrivateAddress(addresses)) throw privateAddress(url);
  return addresses;
}

function privateAddress({ host }: URL): Failure {
  const remedy = "The user can allow it by giving its address in a message, or in web.allowHosts in config.json.";
  return new Failure(
    "refused",
    `Refused: this leads to ${host}, which is on this computer or a private network. ${remedy}`,
  );
}
