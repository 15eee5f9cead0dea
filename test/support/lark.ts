import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { createDocuments } from "./lark-documents.ts";
import { createChats } from "./lark-messages.ts";
import { serveSockets } from "./lark-socket.ts";
import { ALL_SCOPES, APP, type Call, createState, type Refusal, type Route, refuse } from "./lark-state.ts";

export { DOCUMENT } from "./lark-documents.ts";
export { APP, OWNER } from "./lark-state.ts";

/** `drop` ends the connection before the call has any effect, and `lose` after it has had all of it. */
export type Fault = "drop" | "lose" | Refusal | undefined;

const WITHOUT_TOKEN = ["token", "endpoint"];

/** Lark, as far as its documentation and its SDK describe it: a real server on loopback. */
export async function startLark() {
  const state = createState();
  const server = createServer({ keepAliveTimeout: 60_000 }, serve);
  const sockets = serveSockets(server, state);
  const chats = createChats(state, sockets);
  const documents = createDocuments(state, sockets);
  const calls: Call[] = [];
  let intercept: ((call: Call) => Fault | Promise<Fault>) | undefined;
  let token = state.newId("t-token-");
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const isApp = (id: string, secret: string) => id === APP.id && secret === APP.secret;
  const endpoint = { URL: `${url.replace("http", "ws")}/ws?device_id=1&service_id=7`, ClientConfig: sockets.config };
  const grants = () =>
    ALL_SCOPES.map((scope_name) => ({ scope_name, grant_status: state.scopes.has(scope_name) ? 1 : 2 }));
  const routes: Route[] = [
    {
      name: "token",
      pattern: /^POST auth\/v3\/tenant_access_token\/internal$/,
      answer: ({ body }) =>
        isApp(body.app_id, body.app_secret) ? { tenant_access_token: token, expire: 7200 } : refuse(10014, 200),
    },
    {
      name: "endpoint",
      pattern: /^POST \/callback\/ws\/endpoint$/,
      answer: ({ body }) => (isApp(body.AppID, body.AppSecret) ? endpoint : refuse(514, 200)),
    },
    {
      name: "bot",
      pattern: /^GET bot\/v3\/info$/,
      answer: () => ({ bot: { open_id: APP.bot, app_name: "Longhaul", activate_status: 2 } }),
    },
    { name: "scopes", pattern: /^GET application\/v6\/scopes$/, answer: () => ({ scopes: grants() }) },
    ...chats.routes,
    ...documents.routes,
  ];

  function answer({ name, scopes = [], answer }: Route, call: Call, authorization: string | undefined) {
    if (!WITHOUT_TOKEN.includes(name) && authorization !== `Bearer ${token}`) refuse(99991663);
    const permission_violations = scopes.filter((scope) => !state.scopes.has(scope)).map((subject) => ({ subject }));
    if (permission_violations.length > 0) throw { code: 99991672, error: { permission_violations } };
    return { code: 0, msg: "ok", ...(name === "token" || name === "bot" ? answer(call) : { data: answer(call) }) };
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const { pathname, searchParams } = new URL(request.url ?? "", url);
    const line = `${request.method} ${pathname.replace("/open-apis/", "")}`;
    const route = routes.find(({ pattern }) => pattern.test(line));
    const body = await text(request).catch(() => undefined);
    if (!route || body === undefined) return void response.writeHead(404).end("404 page not found");
    const params = route.pattern.exec(line)?.slice(1) ?? [];
    const call = { name: route.name, params, query: Object.fromEntries(searchParams), body: JSON.parse(body || "{}") };
    calls.push(call);
    const fault = await intercept?.(call);
    const send = (status: number, reply: object, headers = {}) =>
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(reply));
    try {
      if (typeof fault === "object") throw fault;
      const reply = fault === "drop" ? {} : answer(route, call, request.headers.authorization);
      if (fault) response.destroy();
      else send(200, reply);
    } catch (thrown) {
      if (thrown instanceof Error) throw thrown;
      const { code, status = 400, headers, error } = thrown as Refusal;
      // A refusal can quote what was sent.
      send(status, { code, msg: `refused: ${body}`, data: {}, error }, headers);
    }
    state.changed();
  }

  return {
    ...{ ...sockets, ...chats, ...documents, url, calls, scopes: state.scopes, until: state.until },
    count: (name: string) => calls.filter((call) => call.name === name).length,
    intercept(hook: typeof intercept) {
      intercept = hook;
    },
    /** The next calls of this name meet these faults, in order. */
    fail(name: string, ...faults: Fault[]) {
      intercept = (call) => (call.name === name ? faults.shift() : undefined);
    },
    expireToken() {
      token = state.newId("t-token-");
    },
    async close() {
      sockets.drop();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

export type FakeLark = Awaited<ReturnType<typeof startLark>>;
