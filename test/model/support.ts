import { once } from "node:events";
import { onTestFinished } from "vitest";
import { requestReply } from "../../src/model/request.ts";
import { callsIn, textIn } from "../../src/protocol/messages.ts";
import { storedReply } from "../../src/protocol/stored.ts";
import { raw, startModel } from "../support/model.ts";

export const KEY = "sk-test-0123456789";
export const BODY = Buffer.from(JSON.stringify({ model: "m", messages: [{ role: "user", content: "你好" }] }));

/** A reply's blocks, gathered by kind. `reasoning` is what would be stored and sent back. */
export function gathered({ blocks, ...rest }) {
  return { ...rest, text: textIn(blocks), calls: callsIn(blocks), reasoning: storedReply(blocks).reasoning };
}

export function ask(baseUrl, { signal = new AbortController().signal, onDelta = () => {}, apiKey = KEY } = {}) {
  return requestReply(BODY, { name: "test", model: "m", baseUrl, apiKey }, { signal, onDelta }).then(gathered);
}

/** The reply that one scripted answer becomes, or the failure. */
export async function outcomeOf(reply) {
  await using model = await startModel([reply]);
  return await ask(model.url).catch((failure) => failure);
}

export function delta(fields, finish = null) {
  return { choices: [{ delta: fields, finish_reason: finish }] };
}

export function sse(...chunks) {
  return chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("");
}

export function stream(...chunks) {
  return raw(`${sse(...chunks)}data: [DONE]\n\n`);
}

/** Starts a server on loopback until the test ends, and returns its port. */
export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return server.address().port;
}
