import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import ipaddr from "ipaddr.js";
import { Failure } from "../../protocol/index.ts";

export type Lookup = (hostname: string) => Promise<LookupAddress[]>;

export const systemLookup: Lookup = (hostname) => lookup(hostname, { all: true });

const MAX_URL_CHARS = 4000;

/** Proxies such as Clash answer every DNS query with a fake address from this range. */
const FAKE_IP_RANGE = ipaddr.parseCIDR("198.18.0.0/15");
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

/** Without its fragment, which is never sent. */
export function parseWebUrl(text: string, base?: URL): URL {
  const url = text.length <= MAX_URL_CHARS && URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    const wanted = `an http:// or https:// address of up to ${MAX_URL_CHARS} characters`;
    throw new Failure("bad_input", `${base ? "The redirect's target" : "The url"} is not ${wanted}.`);
  }
  url.hash = "";
  return url;
}

/** Whether the URL alone shows that it is not on the public internet. `URL` has already undone odd spellings. */
export function isPrivateHost(url: URL): boolean {
  const host = bareHost(url).replace(/\.$/, "");
  return ipaddr.isValid(host) ? !isPublic(ipaddr.parse(host)) : /(^|\.)localhost$/.test(host);
}

/** Whether any address in a DNS answer is not on the public internet. */
export function hasPrivateAddress(answer: readonly LookupAddress[]): boolean {
  return answer.some(({ address }) => {
    const parsed = ipaddr.parse(address);
    return !isPublic(parsed) && !(parsed.kind() === "ipv4" && parsed.match(FAKE_IP_RANGE));
  });
}

export function isListed({ hostname, port, protocol }: URL, hosts: readonly string[]): boolean {
  const withPort = `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`;
  return hosts.some((host) => [hostname, withPort].includes(host.toLowerCase()));
}

/** A URL's host as DNS takes it: an IPv6 address loses its brackets. */
export function bareHost({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, "");
}

function isPublic(address: ipaddr.IPv4 | ipaddr.IPv6): boolean {
  return address.range() === "unicast" && (address.kind() === "ipv4" || address.match(GLOBAL_IPV6));
}
