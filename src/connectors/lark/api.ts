import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure, systemCode, t } from "../../protocol/index.ts";
import { openRequest, parseJson } from "../../system/index.ts";
import { ProviderError } from "../contract.ts";
import { type Credentials, errorOf, type Reply } from "./errors.ts";

type Query = Record<string, string | number | undefined>;
type Method = "GET" | "POST" | "PATCH";
type Page<Item> = { items?: Item[]; has_more?: boolean; page_token?: string };

export type ClientConfig = { PingInterval?: number; ReconnectInterval?: number };

/** Paths are under `/open-apis/`. Each method rejects with a `Failure` that quotes nothing of the exchange. */
export type Api = {
  get<Data>(path: string, query?: Query): Promise<Data>;
  send<Data>(method: Method, path: string, body: object, query?: Query): Promise<Data>;
  /** Reads at most `pages` pages. A page that fails, fails the whole. */
  list<Item>(path: string, query: Query, pages: number): Promise<{ items: Item[]; complete: boolean }>;
  bot(): Promise<{ open_id: string; app_name: string; activate_status: number }>;
  /** The address is a credential. */
  endpoint(): Promise<{ URL: string; ClientConfig?: ClientConfig }>;
};

export const TIMEOUT_MS = 10_000;
/** Lark gives a new token only in the last half hour of the old one. */
const RENEW_EARLY_MS = 10 * 60_000;
const BAD_TOKEN = [99991661, 99991663];
const RATE_RETRIES = 3;
const LONGEST_RATE_WAIT_MS = 60_000;

export function createApi(app: Credentials, signal: AbortSignal): Api {
  let token: Promise<{ value: string; renewAt: number }> | undefined;
  let limit: ProviderError | undefined;

  function accepted<Body>(reply: Reply): Body {
    if (reply.body.code !== 0) throw errorOf(reply, app);
    return reply.body as Body;
  }

  async function post<Body>(path: string, body: object): Promise<Body> {
    return accepted(await exchange(new URL(app.domain + path), "POST", {}, body, signal));
  }

  async function newToken(): Promise<{ value: string; renewAt: number }> {
    const { tenant_access_token: value, expire } = await post<{ tenant_access_token: string; expire: number }>(
      "/open-apis/auth/v3/tenant_access_token/internal",
      { app_id: app.id, app_secret: await app.secret() },
    );
    return { value, renewAt: Date.now() + expire * 1000 - RENEW_EARLY_MS };
  }

  /** Calls that run together share one request for a token. */
  async function authorization(refused?: string): Promise<string> {
    const held = token;
    const known = await held?.catch(() => undefined);
    if (known && known.renewAt > Date.now() && known.value !== refused) return known.value;
    if (!token || token === held) token = newToken();
    return (await token).value;
  }

  async function authorized(method: Method, url: URL, body?: object): Promise<Reply> {
    const withToken = (value: string): Promise<Reply> =>
      exchange(url, method, { authorization: `Bearer ${value}` }, body, signal);
    const value = await authorization();
    const reply = await withToken(value);
    return BAD_TOKEN.includes(reply.body.code ?? 0) ? withToken(await authorization(value)) : reply;
  }

  /** A limit holds back every call of the app. A refused call did nothing, so it is safe to repeat. */
  async function call<Body>(method: Method, path: string, query: Query = {}, body?: object): Promise<Body> {
    const url = new URL(`${app.domain}/open-apis/${path}`);
    for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, `${value}`);
    for (let tries = 0; ; tries++) {
      const waitMs = (limit?.retryAt ?? 0) - Date.now();
      if (waitMs > LONGEST_RATE_WAIT_MS || tries > RATE_RETRIES) throw limit;
      if (waitMs > 0) await sleep(waitMs, undefined, { signal });
      const reply = await authorized(method, url, body);
      if (reply.body.code === 0) return reply.body as Body;
      const error = errorOf(reply, app);
      if (error.code !== "rate_limited" && error.code !== "quota") throw error;
      limit = error;
    }
  }

  async function get<Data>(path: string, query?: Query): Promise<Data> {
    return (await call<{ data: Data }>("GET", path, query)).data;
  }

  return {
    get,
    send: async <Data>(method: Method, path: string, body: object, query?: Query) =>
      (await call<{ data: Data }>(method, path, query, body)).data,
    async list<Item>(path: string, query: Query, pages: number) {
      const items: Item[] = [];
      let page: Page<Item> = { has_more: true };
      for (let read = 0; page.has_more && read < pages; read++) {
        page = await get(path, { ...query, page_token: page.page_token });
        items.push(...(page.items ?? []));
      }
      return { items, complete: !page.has_more };
    },
    bot: async () => (await call<{ bot: Awaited<ReturnType<Api["bot"]>> }>("GET", "bot/v3/info")).bot,
    async endpoint() {
      type Body = { data: Awaited<ReturnType<Api["endpoint"]>> };
      return (await post<Body>("/callback/ws/endpoint", { AppID: app.id, AppSecret: await app.secret() })).data;
    },
  };
}

async function exchange(
  url: URL,
  method: Method,
  headers: Record<string, string>,
  body: object | undefined,
  signal: AbortSignal,
): Promise<Reply> {
  const options = { method, signal, headers: { ...headers, "content-type": "application/json; charset=utf-8" } };
  const request = await openRequest(url, options);
  let timeout: ProviderError | undefined;
  const timer = setTimeout(() => {
    timeout = silence(TIMEOUT_MS);
    request.destroy(timeout);
  }, TIMEOUT_MS);
  try {
    // An error after the response has begun also ends the read of its body.
    request.on("error", () => {}).end(body && JSON.stringify(body));
    const [response] = (await once(request, "response")) as [IncomingMessage];
    const reset = Number(response.headers["x-ogw-ratelimit-reset"]);
    const parsed = parseJson(await text(response)) as Reply["body"] | undefined;
    return { status: response.statusCode ?? 0, resetSeconds: reset >= 0 ? reset : undefined, body: parsed ?? {} };
  } catch (error) {
    throw timeout ?? unreachable(error);
  } finally {
    clearTimeout(timer);
  }
}

export function silence(ms: number): ProviderError {
  return new ProviderError("network", t("lark.silent", { seconds: Math.ceil(ms / 1000) }), Date.now());
}

export function unreachable(error: unknown): Failure {
  if (error instanceof Failure) return error;
  const message = t("lark.unreachable", { words: systemCode(error) ?? "connection lost" });
  return new ProviderError("network", message, Date.now());
}
