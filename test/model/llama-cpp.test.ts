// What llama-server (build 9222) was seen to send, played back by scripted servers.
import { createServer } from "node:http";
import { expect, test, vi } from "vitest";
import { discoverModels } from "../../src/model/profiles/listing.ts";
import { probeModel, testModel } from "../../src/model/profiles/probe.ts";
import { withRetries } from "../../src/model/retry.ts";
import { fails, says, startModel } from "../support/model.ts";
import { ask, delta, listen, outcomeOf, sse, stream } from "./support.ts";

const NO_IMAGES = "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj";
const NO_TOOLS = "tools param requires --jinja flag";
const TOO_LONG = "request (9702 tokens) exceeds the available context size (4096 tokens), try increasing it";

const refusal = (status, message) => fails(status, { code: status, message });

/** It offers to keep each connection, and answers only the first request on it. */
async function startClosingServer() {
  const used = new WeakSet();
  const dropped = vi.fn();
  const server = createServer(({ socket }, response) => {
    if (used.has(socket)) return dropped(socket.destroy());
    used.add(socket);
    response.end(sse(delta({ content: "Hi" }, "stop")));
  });
  return { baseUrl: `http://127.0.0.1:${await listen(server)}`, dropped };
}

test("a connection that is closed after each stream costs one quiet retry in all", async () => {
  const { baseUrl, dropped } = await startClosingServer();
  const onWait = vi.fn();
  for (let step = 0; step < 5; step++) {
    const reply = await withRetries(() => ask(baseUrl), { signal: new AbortController().signal, onWait });
    expect(reply.text).toBe("Hi");
  }
  expect(dropped).toHaveBeenCalledOnce();
  expect(onWait).not.toHaveBeenCalled();
});

test("a closed connection does not fail the connection test", async () => {
  const { baseUrl, dropped } = await startClosingServer();
  await ask(baseUrl);
  expect(await testModel({ name: "local", model: "m", baseUrl })).toMatchObject({ ok: true });
  expect(dropped).toHaveBeenCalledOnce();
});

test("a new connection that is dropped is an outage, and is waited out", async () => {
  const port = await listen(createServer(({ socket }) => socket.destroy()));
  await expect(ask(`http://127.0.0.1:${port}`)).rejects.toMatchObject({ code: "network", retry: "until_back" });
});

test("its stream opens with null content and ends with the cached tokens", async () => {
  const usage = { completion_tokens: 2, prompt_tokens: 25, prompt_tokens_details: { cached_tokens: 3 } };
  const chunks = [delta({ role: "assistant", content: null }), delta({ content: "fZ" }), delta({}, "stop")];
  const reply = await outcomeOf(stream(...chunks, { choices: [], usage, timings: { cache_n: 3, prompt_n: 22 } }));
  expect(reply).toMatchObject({ text: "fZ", usage: { input: 25, cached: 3, output: 2 } });
});

test.for([
  [500, NO_IMAGES, "provider", "never"],
  [500, NO_TOOLS, "provider", "never"],
  [400, TOO_LONG, "overflow", "never"],
  [401, "Invalid API Key", "bad_key", "never"],
  [503, "Loading model", "unavailable", "until_back"],
])("%i %s", async ([status, said, code, retry]) => {
  const message = expect.stringContaining(`It said: HTTP ${status}, ${said}`);
  expect(await outcomeOf(refusal(status, said))).toMatchObject({ code, retry, message });
});

test("a server that takes no tools fails the connection test, and a probe says what it refuses", async () => {
  await using server = await startModel(({ tools, messages }) => {
    if (tools) return refusal(500, NO_TOOLS);
    return Array.isArray(messages[0].content) ? refusal(500, NO_IMAGES) : says("one");
  });
  const model = { name: "local", model: "m", baseUrl: server.url };
  expect(await testModel(model)).toMatchObject({ failure: { message: expect.stringContaining("--jinja") } });
  expect((await probeModel(model)).capabilities).toMatchObject({ tools: false, images: false });
});

test("a server that is still loading is not said to have no list of models", async () => {
  const body = '{"error":{"message":"Loading model","type":"unavailable_error","code":503}}';
  const port = await listen(createServer((_, response) => response.writeHead(503).end(body)));
  await expect(discoverModels({ baseUrl: `http://127.0.0.1:${port}/v1` })).rejects.toThrow("may still be loading");
});
