import http, { type Agent, type ClientRequest, type RequestOptions } from "node:http";
import { getProxyForUrl } from "proxy-from-env";
import manifest from "../../package.json" with { type: "json" };
import { Failure, systemCode, t } from "../protocol/index.ts";

/** `timeout` closes a socket that has sat unused, before a router forgets it. */
const POOL = { keepAlive: true, timeout: 30_000 };

const agents = new Map<string, Agent>();
let findProxy: (url: string) => string | Promise<string> = getProxyForUrl;

/**
 * Opens a request on a kept-alive connection, through the proxy for this address.
 * The caller listens for `error` and `response`, and ends it. Redirects are not followed.
 */
export async function openRequest(url: URL, options: RequestOptions): Promise<ClientRequest> {
  const agent = await agentFor(url);
  const headers = { "user-agent": `longhaul/${manifest.version}`, ...options.headers };
  const client = url.protocol === "https:" ? await import("node:https") : http;
  return client.request(url, { ...options, headers, agent });
}

/** The pool of connections for this address, by way of its proxy if it has one. */
export async function agentFor(url: URL): Promise<Agent> {
  const proxy = isLoopback(url.hostname) ? "" : await proxyFor(url);
  const route = `${url.protocol} ${proxy}`;
  const agent = agents.get(route) ?? (await createAgent(url, proxy));
  agents.set(route, agent);
  return agent;
}

/** The desktop app can ask the system, whose settings count unless the environment has its own. */
export function setSystemProxy(resolve: (url: string) => Promise<string>): void {
  if (!Object.entries(process.env).some(([name, value]) => value && /^(https?|all|no)_proxy$/i.test(name)))
    findProxy = resolve;
}

/** Empty if there is none. */
export async function proxyFor(url: URL): Promise<string> {
  return findProxy(url.href);
}

/** Whether a request failed because the server's certificate could not be trusted. */
export function isCertificateError(error: unknown): boolean {
  return /CERT|^UNABLE_TO_VERIFY|^INVALID_(CA|PURPOSE)$/.test(systemCode(error) ?? "");
}

export function isLoopback(hostname: string): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(hostname);
}

async function createAgent(url: URL, proxy: string): Promise<Agent> {
  const secure = url.protocol === "https:";
  if (!proxy) return new (secure ? await import("node:https") : http).Agent(POOL);
  if (!/^https?:/i.test(proxy) || !URL.canParse(proxy)) {
    // The value is not quoted, since it may hold a password.
    const variable = secure ? "HTTPS_PROXY" : "HTTP_PROXY";
    throw new Failure("bad_config", t("connection.bad_proxy", { variable }));
  }
  if (secure) return new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, POOL);
  return new (await import("http-proxy-agent")).HttpProxyAgent(proxy, POOL);
}
