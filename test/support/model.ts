import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { anthropic } from "./model-anthropic.ts";
import { chat, type Dialect, type Events, type Tokens } from "./model-chat.ts";
import type { ChatMessage } from "./model-history.ts";
import { historyFault } from "./model-history.ts";
import { type Answer, fails, type Reply, says } from "./model-replies.ts";
import { codex, responses } from "./model-responses.ts";
import { type PromptBytes, promptMeter, tokensIn } from "./model-usage.ts";

export { historyFault } from "./model-history.ts";
export { batch, calls, cuts, drips, fails, type Reply, raw, says, stalls, thinking } from "./model-replies.ts";

/** The API that the tests' profiles name. `test:wires` runs the same tests with each of the others. */
export const API = process.env.LONGHAUL_API;

/** On any API, `messages` and `tools` are as Chat Completions would have them. `bodies` has what was really sent. */
export type ModelRequest = {
  model: string;
  messages: ChatMessage[];
  tools?: { function: { name: string } }[];
  [key: string]: unknown;
};

/** Past the end of a list the model says "Done.". A refused request uses up no reply and no index. */
export type Script = Reply[] | ((request: ModelRequest, index: number) => Reply | Promise<Reply>);

/** One request and its reply. Times are from `performance.now()`. */
export type Exchange = { receivedAt: number; answeredAt: number; prompt: PromptBytes };

type Options = {
  port?: number;
  /** False leaves `requests`, `bodies` and `headers` empty, for long runs. */
  record?: boolean;
};

/** The scripted model: a real HTTP server on loopback, as strict about histories as the strictest providers. */
export async function startModel(script: Script = [], { port = 0, record = true }: Options = {}) {
  const requests: ModelRequest[] = [];
  const bodies: string[] = [];
  const headers: IncomingHttpHeaders[] = [];
  const refusals: string[] = [];
  const exchanges: Exchange[] = [];
  /** By model, the reasoning that Chat Completions streamed with each call. */
  const thoughts = new Map<string, Map<string, string>>();
  const arrivals = new EventEmitter().setMaxListeners(0);
  const measure = promptMeter();
  let arrived = 0;
  let replied = 0;

  async function serve(incoming: IncomingMessage, response: ServerResponse, dialect: Dialect, body: string) {
    const receivedAt = performance.now();
    const sent = JSON.parse(body);
    const request: ModelRequest = { ...sent, ...dialect.asChat?.(sent) };
    if (record) {
      requests.push(request);
      bodies.push(body);
      headers.push(incoming.headers);
    }
    const fault = dialect.fault?.(sent, incoming.headers) ?? conversationFault(request, dialect);
    if (fault) refusals.push(fault);
    arrived++;
    arrivals.emit("request");

    const prompt = measure(sent);
    const reply = fault ? fails(400, { code: "invalid_request_error", message: fault }) : await nextReply(request);
    if (reply.kind === "answer") {
      const outgoing = {
        ...reply,
        calls: issueCalls(reply, request.model, dialect),
        model: request.model,
        tokens: tokensOf(reply, prompt),
      };
      await stream(response, reply, dialect.events(outgoing, sent));
    } else {
      sendWhole(response, reply, dialect);
    }
    exchanges.push({ receivedAt, answeredAt: performance.now(), prompt });
  }

  /** Only in Chat Completions must reasoning always come back. */
  function conversationFault({ messages, model }: ModelRequest, dialect: Dialect) {
    return messages && historyFault(messages, dialect === chat ? thoughts.get(model) : undefined);
  }

  function nextReply(request: ModelRequest) {
    const index = replied++;
    return typeof script === "function" ? script(request, index) : (script[index] ?? says("Done."));
  }

  function issueCalls(reply: Answer, model: string, dialect: Dialect) {
    return reply.calls.map(({ name, args, id = `call_${randomBytes(8).toString("hex")}` }) => {
      if (reply.reasoning && dialect === chat)
        thoughts.set(model, (thoughts.get(model) ?? new Map()).set(id, reply.reasoning));
      return { id, name, args: typeof args === "string" ? args : JSON.stringify(args) };
    });
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, (incoming, response) => {
    const dialect = dialectOf(incoming);
    if (!dialect) return void response.writeHead(404).end();
    const chunks: Buffer[] = [];
    incoming.on("data", (chunk) => chunks.push(chunk));
    // A script that throws is left unhandled, so that its test fails and says why.
    incoming.on("end", () => serve(incoming, response, dialect, Buffer.concat(chunks).toString()));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");

  /** Resolves once `count` requests have arrived in all. */
  async function received(count: number) {
    while (arrived < count) await once(arrivals, "request");
  }

  async function close() {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  }

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return { url, requests, bodies, headers, refusals, exchanges, received, close, [Symbol.asyncDispose]: close };
}

export type ScriptedModel = Awaited<ReturnType<typeof startModel>>;

function dialectOf({ url = "", headers }: IncomingMessage): Dialect | undefined {
  const route = /\/(chat\/completions|messages|responses)(\?|$)/.exec(url)?.[1] ?? "";
  return { "chat/completions": chat, messages: anthropic, responses: headers.originator ? codex : responses }[route];
}

/** What is not read from the cache is written to it. */
function tokensOf({ text, reasoning, calls, usage }: Answer, prompt: PromptBytes): Tokens | undefined {
  if (usage === null) return undefined;
  if (usage) {
    const cached = usage.prompt_tokens_details?.cached_tokens ?? 0;
    return { input: usage.prompt_tokens, cached, written: 0, output: usage.completion_tokens };
  }
  const [input, cached] = [tokensIn(prompt.total), tokensIn(prompt.cached)];
  const output = Buffer.byteLength(JSON.stringify([text, reasoning, calls]));
  return { input, cached, written: input - cached, output: tokensIn(output) };
}

async function stream(response: ServerResponse, { dripMs, fault }: Answer, { content, ending }: Events) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  while (dripMs && content.length > 0 && !response.destroyed) {
    response.write(content.shift());
    await sleep(dripMs);
  }
  if (fault === "stall") response.write(content.join(""));
  else if (fault === "cut") response.write(content.join(""), () => response.destroy());
  else response.end([...content, ...ending].join(""));
}

function sendWhole(response: ServerResponse, reply: Exclude<Reply, Answer>, dialect: Dialect) {
  if (reply.kind === "raw") {
    response.writeHead(200, { "content-type": reply.contentType }).end(reply.body);
    return;
  }
  const body = dialect.error({ ...reply, message: reply.message ?? `Scripted failure ${reply.status}` });
  response.writeHead(reply.status, { "content-type": "application/json", ...reply.headers });
  response.end(JSON.stringify(body));
}
