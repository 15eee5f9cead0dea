import { createHash, randomBytes } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { getRequestListener } from "@hono/node-server";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { serveLocally } from "../support/web.ts";

const fresh = () => randomBytes(12).toString("hex");
const words = (said) => ({ content: [{ type: "text", text: said }] });

/** An MCP server over HTTP, on the official SDK. A tool without an `answer` gives back its arguments. */
export async function startServer(tools, { instructions = undefined, legacy = undefined, guard = undefined } = {}) {
  const called = [];
  const handler = createMcpHandler(
    () => {
      const server = new Server({ name: "test", version: "1" }, { capabilities: { tools: {} }, instructions });
      server.setRequestHandler("tools/list", () => ({
        tools: tools.map(({ answer, ...tool }) => ({ inputSchema: { type: "object" }, ...tool })),
      }));
      server.setRequestHandler("tools/call", ({ params }, { http }) => {
        called.push([params.name, params.arguments]);
        const { answer } = tools.find(({ name }) => name === params.name);
        return answer?.(http.req.headers) ?? words(JSON.stringify(params.arguments));
      });
      return server;
    },
    { legacy },
  );
  const answer = async (request) => guard?.(request) ?? handler.fetch(request);
  const port = await serveLocally(createServer(getRequestListener(answer, { overrideGlobalObjects: false })));
  return { url: `http://127.0.0.1:${port}/mcp`, called };
}

/**
 * An authorization server, and on another port an MCP server that takes its tokens. It holds clients to their redirect
 * address, PKCE and the resource, and takes each code and refresh token once. Its sign-in page says yes at once.
 */
export async function startGuardedServer({ registers = true, metadata = {} } = {}) {
  const clients = new Map([["known", { client_secret: "known-secret-4471" }]]);
  const [codes, access, refresh] = [new Map(), new Set(), new Set()];
  const state = { denies: false, isDown: false, renewals: 0, issued: [], headers: [] };

  function issue(form) {
    if (state.isDown) return [503, {}];
    const client = clients.get(form.client_id);
    if (!client || client.client_secret !== form.client_secret) return [401, { error: "invalid_client" }];
    if (form.resource !== server.url) return [400, { error: "invalid_target" }];
    if (form.grant_type === "refresh_token") {
      if (!refresh.delete(form.refresh_token)) return [400, { error: "invalid_grant" }];
      state.renewals++;
    } else {
      const asked = codes.get(form.code);
      const challenge = createHash("sha256").update(form.code_verifier).digest("base64url");
      const fits = asked?.code_challenge === challenge && asked.redirect_uri === form.redirect_uri;
      if (!codes.delete(form.code) || !fits) return [400, { error: "invalid_grant" }];
    }
    const [access_token, refresh_token] = [fresh(), fresh()];
    access.add(access_token);
    refresh.add(refresh_token);
    state.issued.push(access_token, refresh_token);
    return [200, { access_token, refresh_token, token_type: "Bearer", expires_in: 3600 }];
  }

  function authorize(query) {
    const isRegistered = clients.get(query.client_id)?.redirect_uris?.includes(query.redirect_uri);
    if (!(isRegistered ?? query.client_id === "known") || query.scope !== "orders") return [400, {}];
    const code = fresh();
    codes.set(code, query);
    const answer = { ...(state.denies ? { error: "access_denied" } : { code }), state: query.state, iss: issuer };
    return [302, {}, { location: `${query.redirect_uri}?${new URLSearchParams(answer)}` }];
  }

  const routes = {
    "/.well-known/oauth-authorization-server": () => [
      200,
      {
        issuer,
        authorization_endpoint: `${issuer}/ask`,
        token_endpoint: `${issuer}/issue`,
        revocation_endpoint: `${issuer}/revoke`,
        registration_endpoint: registers ? `${issuer}/enrol` : undefined,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
        token_endpoint_auth_methods_supported: ["none", "client_secret_post"],
        ...metadata,
      },
    ],
    "/enrol": (_, body) => {
      const client = { ...JSON.parse(body), client_id: fresh() };
      clients.set(client.client_id, client);
      return [201, client];
    },
    "/ask": authorize,
    "/issue": issue,
    "/revoke": ({ token }) => [refresh.delete(token) ? 200 : 400, {}],
  };
  const authority = createServer(async (request, response) => {
    const [{ pathname, search }, body] = [new URL(request.url, issuer), await text(request)];
    state.headers.push(request.headers);
    const fields = Object.fromEntries(new URLSearchParams(search || body));
    const [status, json, headers] = routes[pathname]?.(fields, body) ?? [404, {}];
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(json));
  });
  const issuer = `http://127.0.0.1:${await serveLocally(authority)}`;

  function guard({ url, headers }) {
    if (url.endsWith("/about")) return Response.json({ resource: server.url, authorization_servers: [issuer] });
    if (access.has(headers.get("authorization")?.replace("Bearer ", ""))) return undefined;
    const challenge = `Bearer resource_metadata="${server.url}/about", scope="orders"`;
    return new Response(null, { status: 401, headers: { "www-authenticate": challenge } });
  }
  const whoami = { name: "whoami", answer: (headers) => words(`You hold ${headers.get("authorization").slice(7)}.`) };
  const server = await startServer([whoami], { guard });
  return Object.assign(state, server, { access, refresh });
}
