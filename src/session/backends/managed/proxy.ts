import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import {
  errorBody,
  readRequest,
  SERVED_PATH,
  type ServedReply,
  type ServedRequest,
  streamEnd,
  streamError,
} from "../../../model/index.ts";
import { type Fields, fieldsOf, parseJson, sha256 } from "../../../system/index.ts";
import { CALL_PATH, MODEL, type Order, type Report } from "./bridge.ts";

type Answer = ServedReply | { error: string };

/** What the runtime is waiting for. */
export type ProxyEvent = RequestEvent | CallEvent;
export type RequestEvent = { type: "request"; request: ServedRequest; answer(answer: Answer): void };
export type CallEvent = { type: "call"; report: Report; answer(order: Order): void };

export type ModelProxy = { url: string; token: string; close(): void };

/** An answer can wait for a person or an outage, and `fetch` gives up on a connection that stays silent. */
const HEARTBEAT_MS = 20_000;

/** All that a runtime can reach: two routes on loopback, behind a token that is good for nothing else. */
export async function startProxy(onEvent: (event: ProxyEvent) => void): Promise<ModelProxy> {
  const token = randomBytes(24).toString("hex");
  const digest = sha256(`Bearer ${token}`);

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (sha256(incoming.headers.authorization ?? "") !== digest) return refuse(response, 401, "The token is wrong.");
    const event = eventOf(incoming.url, fieldsOf(parseJson(await text(incoming))), response);
    if (!event) return refuse(response, 400, `Only chat completions of the model "${MODEL}" are served here.`);
    if (event.type === "request") {
      response.writeHead(200, { "content-type": "text/event-stream" });
      const heartbeat = setInterval(() => response.write("\n"), HEARTBEAT_MS);
      response.once("close", () => clearInterval(heartbeat));
    }
    onEvent(event);
  }

  // Reading fails only when the runtime has gone, which its process reports.
  const server = createServer((incoming, response) => serve(incoming, response).catch(() => response.destroy()));
  // A connection that is closed for being idle could lose a report that is sent at that moment.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, token, close: () => server.close().closeAllConnections() };
}

function eventOf(route: string | undefined, body: Fields, response: ServerResponse): ProxyEvent | undefined {
  if (route === CALL_PATH)
    return { type: "call", report: body as Report, answer: (order) => response.end(JSON.stringify(order)) };
  const request = readRequest(body);
  if (route !== SERVED_PATH || request.model !== MODEL) return undefined;
  return { type: "request", request, answer: (answer) => response.end(streamOf(answer)) };
}

/** The person has seen the reply arrive, so the runtime gets it in one piece. */
function streamOf(answer: Answer): string {
  return "error" in answer ? streamError(answer.error) : streamEnd(answer);
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { "content-type": "application/json" }).end(errorBody(message));
}
