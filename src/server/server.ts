import { hash, randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import type { IncomingMessage, Server } from "node:http";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { HttpBindings } from "@hono/node-server";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { WebSocketServer } from "ws";
import type { Engine } from "../engine/index.ts";
import { Failure, MAX_FRAME_BYTES, systemCode } from "../protocol/index.ts";
import { publishEndpoint } from "./endpoint.ts";
import { pageFile } from "./page.ts";
import { socketServer } from "./socket.ts";

/** `address` holds the token. */
export type EngineServer = { address: string; close(): void };

const NO_TOKEN = "This address lacks the right token. Open the whole address that `longhaul serve` printed.";

/** Serves the window and the method table on loopback. Port 0 is any free one. */
export async function serveEngine(engine: Engine, options: { port: number; desktop: boolean }): Promise<EngineServer> {
  const token = newSecret();
  const server = createServer(getRequestListener(routes(token).fetch, { overrideGlobalObjects: false }));
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_FRAME_BYTES });
  const serveSocket = socketServer(engine);

  server.on("upgrade", (request, socket, head) => {
    const refusal = socketRefusal(request, token);
    if (refusal) socket.on("error", () => {}).end(`HTTP/1.1 ${refusal}\r\nConnection: close\r\n\r\n`);
    else sockets.handleUpgrade(request, socket, head, serveSocket);
  });

  const address = `http://127.0.0.1:${await listen(server, options.port)}/?token=${token}`;
  // Until it is published, which a full disk prevents, it must not keep the process alive.
  server.unref();
  const withdraw = publishEndpoint(engine.home, { address, pid: process.pid, desktop: options.desktop });
  server.ref();
  return {
    address,
    close() {
      withdraw();
      server.close().closeAllConnections();
      for (const socket of sockets.clients) socket.terminate();
    },
  };
}

function routes(token: string): Hono<{ Bindings: HttpBindings }> {
  const tickets = new Set<string>();
  return new Hono<{ Bindings: HttpBindings }>()
    .use(async (context, next) => {
      if (!isFromHere(context.env.incoming)) return context.text("Longhaul answers only its own page.", 403);
      return next();
    })
    .get("/:file{.+\\.\\w+}", ({ req }) => pageFile(req.path))
    .get("/enter/:ticket", (context) =>
      tickets.delete(context.req.param("ticket")) ? context.redirect(`/?token=${token}`) : context.text(NO_TOKEN, 401),
    )
    .use(async (context, next) =>
      sameSecret(context.req.query("token"), token) ? next() : context.text(NO_TOKEN, 401),
    )
    .get("/", ({ req }) => pageFile("/", `ws://${req.header("host")}`))
    .post("/ticket", (context) => {
      const ticket = newSecret();
      tickets.add(ticket);
      return context.text(`/enter/${ticket}`);
    });
}

function socketRefusal(request: IncomingMessage, token: string): string | undefined {
  if (!isFromHere(request)) return "403 Forbidden";
  return sameSecret(request.url, `/socket?token=${token}`) ? undefined : "401 Unauthorized";
}

async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: unknown) => {
    if (systemCode(error) !== "EADDRINUSE") throw error;
    throw new Failure("unavailable", `Port ${port} is in use. Choose another, or leave out --port.`);
  });
  return (server.address() as AddressInfo).port;
}

function newSecret(): string {
  return randomBytes(24).toString("base64url");
}

function sameSecret(given: string | undefined, secret: string): boolean {
  return timingSafeEqual(hash("sha256", given ?? "", "buffer"), hash("sha256", secret, "buffer"));
}

/** Any web page can reach loopback: by a name of its own that points here (Host), or from its own origin (Origin). */
function isFromHere({ headers: { host = "", origin }, socket }: IncomingMessage): boolean {
  const hosts = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${socket.localPort}`).host);
  return hosts.includes(host) && (origin === undefined || origin === `http://${host}`);
}
