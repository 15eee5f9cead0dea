// Lets a person or a model with no API answer as the model. It sees each request's new messages, and nothing else.
import { EventEmitter, once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import * as z from "zod";
import type { Model } from "../src/protocol/index.ts";
import { type ModelRequest, type Reply, says, startModel } from "../test/support/model.ts";
import { tokensIn } from "../test/support/model-usage.ts";

/** `parts` are the tools, then each message. So many of them are `cached`: an earlier request began with them. */
type Waiting = { parts: string[]; cached: number; conversation: number; answer(reply: Reply): void };

const IMAGE_TOKENS = 1500;
const IMAGE = /data:image\/(\w+);base64,([\w+/=]+)/g;
/** Those of a large model in dollars, so that the bill weighs input, cached input and output as a real one does. */
const FACTS = { window: 200_000, images: true, price: { currency: "USD", input: 3, cached: 0.3, output: 15 } };

const answerSchema = z.strictObject({
  text: z.string().default(""),
  calls: z.array(z.strictObject({ name: z.string(), args: z.looseObject({}) })).default([]),
});

export async function startRelay() {
  const pictures = mkdtempSync(join(tmpdir(), "longhaul-relay-"));
  const earlier: Waiting[] = [];
  const queue: Waiting[] = [];
  const changes = new EventEmitter();
  let isOver = false;

  function receive({ tools, messages }: ModelRequest) {
    const parts = [`[tools]\n${JSON.stringify(tools?.map((tool) => tool.function))}`, ...messages.map(shown)];
    const sharedWith = (other: Waiting) => {
      const at = parts.findIndex((part, index) => part !== other.parts[index]);
      return at < 0 ? parts.length : at;
    };
    const extended = earlier.findLast((other) => sharedWith(other) === other.parts.length);
    const cached = Math.max(0, ...earlier.map(sharedWith));
    return new Promise<Reply>((answer) => {
      const conversation = extended?.conversation ?? Math.max(0, ...earlier.map((other) => other.conversation)) + 1;
      const waiting = { parts, cached, conversation, answer };
      earlier.push(waiting);
      queue.push(waiting);
      changes.emit("change");
    });
  }

  function answer(body: string) {
    const { text, calls } = answerSchema.parse(JSON.parse(body));
    const waiting = queue.shift();
    if (!waiting) throw new Error("No request is waiting.");
    const usage = {
      prompt_tokens: tokensOf(waiting.parts),
      prompt_tokens_details: { cached_tokens: tokensOf(waiting.parts.slice(0, waiting.cached)) },
      completion_tokens: tokensOf([text, JSON.stringify(calls)]),
    };
    waiting.answer(says(text, { calls, usage }));
  }

  async function next() {
    while (queue.length === 0 && !isOver) await once(changes, "change");
    if (isOver) return "All tasks are over.";
    const [{ parts, cached, conversation }] = queue;
    const news = parts.slice(cached).filter((part) => !part.startsWith("[assistant]"));
    const heading = `Conversation ${conversation}. Its first ${cached} parts are as in an earlier request. The others:`;
    return [heading, ...news].join("\n\n").replace(IMAGE, (_, kind, data) => {
      const path = join(pictures, `${earlier.length}-${data.length}.${kind}`);
      writeFileSync(path, data, "base64");
      return path;
    });
  }

  const service = await startModel(receive, { record: false });
  const desk = createServer(async (request, response) => {
    try {
      if (request.method === "POST") answer(await text(request));
      response.end(`${await next()}\n`);
    } catch (error) {
      response.writeHead(400).end(`${error}\n`);
    }
  });
  await once(desk.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${(desk.address() as AddressInfo).port}`;
  console.error(
    `GET ${address} shows the waiting request. POST {"text", "calls": [{"name", "args"}]} there answers it.`,
  );

  const model: Model = { name: "relay", model: "relay", baseUrl: service.url, ...FACTS };
  async function close() {
    isOver = true;
    changes.emit("change");
    await service.close();
    desk.close();
    rmSync(pictures, { recursive: true, force: true });
  }
  return { model, [Symbol.asyncDispose]: close };
}

function shown({ role, content, tool_calls }: ModelRequest["messages"][number]) {
  const blocks = Array.isArray(content) ? content.map((block) => block.text ?? block.image_url?.url) : [content];
  return [`[${role}]`, ...blocks, tool_calls && JSON.stringify(tool_calls)].filter(Boolean).join("\n");
}

function tokensOf(parts: string[]) {
  const all = parts.join("\n");
  return tokensIn(Buffer.byteLength(all.replace(IMAGE, ""))) + (all.match(IMAGE)?.length ?? 0) * IMAGE_TOKENS;
}
