import type { LookupAddress } from "node:dns";
import { lookup as dnsLookup } from "node:dns/promises";
import type { LookupFunction } from "node:net";
import { networkInterfaces } from "node:os";
import ipaddr from "ipaddr.js";
import { Failure, parseHost } from "../../protocol/index.ts";
import { proxyFor } from "../../system/index.ts";
import { describeRefusal } from "./refusal.ts";

/** The only hosts that may be reached, as `parseHost` spells them. A name without a port stands for all of its ports. */
export type Allowlist = {
  hosts: readonly string[];
  /** Gets the entry that would have let the connection through. */
  onRefused?(host: string): void;
};

/** `addresses` are the ones that were checked, and so the ones to connect to. `proxy` is the person's own, if it applies. */
export type Route = { addresses: LookupAddress[]; proxy?: string };

const LOCALHOST: LookupAddress[] = [
  { address: "127.0.0.1", family: 4 },
  { address: "::1", family: 6 },
];

/** How to reach `url`. Throws `refused` if the list does not admit it. */
export async function routeTo(
  url: URL,
  { hosts, onRefused }: Allowlist,
  lookup = (name: string): Promise<LookupAddress[]> => dnsLookup(name, { all: true }),
): Promise<Route> {
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  // A wildcard must never be put to the person as if it were one host.
  const spelled = url.hostname.includes("*") ? undefined : parseHost(url.hostname);
  if (!spelled) throw new Failure("bad_input", "That is not the name of a host.");
  const name = usualName(spelled);
  const entries = hosts.map(splitHost).filter((entry) => covers(entry.name, name) && (entry.port ?? port) === port);

  function refusal(needsPort: boolean): Failure {
    const host = needsPort ? `${name}:${port}` : name;
    onRefused?.(host);
    return new Failure("refused", describeRefusal([host]));
  }

  // A name that is not listed is not looked up either, since the question alone would carry it out.
  if (entries.length === 0) throw refusal(url.port !== "" || literalAddresses(name).some(isLocal));
  const proxy = (await proxyFor(url)) || undefined;
  const literal = literalAddresses(name);
  const addresses =
    literal.length > 0 ? literal : await lookup(name).catch((error) => (proxy ? [] : Promise.reject(error)));
  if (!addresses.some(isLocal)) return { addresses, proxy };

  // Whoever runs a name's DNS can point it at this machine, where only the listed ports are open.
  const isLocalhost = addresses.every(({ address }) => LOCALHOST.some((own) => own.address === address));
  const isPortListed =
    entries.some((entry) => entry.port) ||
    (isLocalhost && hosts.map(splitHost).some((entry) => entry.name === "localhost" && entry.port === port));
  if (!isPortListed) throw refusal(true);
  return { addresses };
}

/** The listed ports of this machine's loopback, each with the addresses that its name stands for. */
export function loopbackPorts(hosts: readonly string[]): { host: string; port: number; addresses: LookupAddress[] }[] {
  return hosts.flatMap((host) => {
    const { name, port } = splitHost(host);
    const addresses = literalAddresses(name).filter(({ address }) => ipaddr.parse(address).range() === "loopback");
    return port && addresses.length > 0 ? [{ host, port: Number(port), addresses }] : [];
  });
}

/** The connection goes to the addresses that were checked. Asked a second time, DNS could answer otherwise. */
export function pinnedTo(addresses: LookupAddress[]): LookupFunction {
  return (hostname, { all }, answer) => {
    const [first] = addresses;
    if (!first) answer(new Error(`${hostname} has no address`), []);
    else process.nextTick(answer, null, all ? addresses : first.address, first.family);
  };
}

function splitHost(host: string): { name: string; port?: string } {
  const [, name = "", port] = /^(.*?)(?::(\d+))?$/.exec(host) ?? [];
  return { name: usualName(name), port };
}

function usualName(name: string): string {
  return ["127.0.0.1", "[::1]", "0.0.0.0", "[::]"].includes(name) ? "localhost" : name;
}

function covers(pattern: string, name: string): boolean {
  return pattern.startsWith("*.") ? name.endsWith(pattern.slice(1)) : pattern === name;
}

/** Empty for a name that only DNS knows. */
function literalAddresses(name: string): LookupAddress[] {
  if (name === "localhost") return LOCALHOST;
  const address = name.replace(/^\[|\]$/g, "");
  return ipaddr.isValid(address) ? [{ address, family: address.includes(":") ? 6 : 4 }] : [];
}

/** This machine by any of its addresses, or a link-local one, where a cloud machine's credentials are served. */
function isLocal({ address }: LookupAddress): boolean {
  const parsed = ipaddr.process(address);
  const own = Object.values(networkInterfaces()).flatMap((each = []) => each.map((one) => ipaddr.parse(one.address)));
  return ["loopback", "unspecified", "linkLocal"].includes(parsed.range()) || own.map(String).includes(String(parsed));
}
