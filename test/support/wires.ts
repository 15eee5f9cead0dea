import { bodyOf, encodeFrame, encodeMessage, optionsOf } from "../../src/model/body.ts";
import { requestReply } from "../../src/model/request.ts";
import { wireOf } from "../../src/model/wires.ts";
import { blocksOf, storedReply } from "../../src/protocol/stored.ts";

/** One request of one message, on this API. */
export function askOn(api, baseUrl, onDelta = () => {}) {
  const model = { name: "test", model: "m", baseUrl, api, apiKey: "key-1" };
  const body = bodyOf([
    encodeFrame(wireOf(api), { model: "m", options: optionsOf(model), tools: [] }),
    encodeMessage(wireOf(api), { role: "user", blocks: [{ type: "text", text: "Go" }] }),
  ]);
  return requestReply(body, model, { signal: new AbortController().signal, onDelta });
}

/** What is sent back of a reply, once it has been through the ledger. */
export function replayed(api, blocks) {
  const record = JSON.parse(JSON.stringify({ role: "assistant", ...storedReply(blocks) }));
  return JSON.parse(JSON.stringify(wireOf(api).encodeMessage({ role: "assistant", blocks: blocksOf(record) })));
}
