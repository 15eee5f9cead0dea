import { once } from "node:events";
import { createServer } from "node:http";
import { setImmediate } from "node:timers/promises";
import { afterEach, expect, test, vi } from "vitest";
import { testModel } from "../../src/model/profiles/probe.ts";
import { withRetries } from "../../src/model/retry.ts";
import { fails, says, stalls, startModel, thinking } from "../support/model.ts";
import { ask, BODY, delta, KEY, listen, sse } from "./support.ts";

afterEach(() => vi.useRealTimers());

const signal = new AbortController().signal;
const hello = sse(delta({ content: "Hi" }, "stop"));
const serve = async (handler) => `http://127.0.0.1:${await listen(createServer(handler))}`;
const fakeWatchdogClock = () => vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "Date"] });

/** Asks with retries, and returns once the first text has come. */
async function startAsking(url) {
  const waits = [];
  let reply: Promise<unknown> | undefined;
  await new Promise((onDelta) => {
    reply = withRetries(() => ask(url, { onDelta }), { signal, onWait: (wait) => waits.push(wait) });
  });
  return { reply, waits };
}

test("the exact bytes are posted, and the reply is streamed", async () => {
  await using model = await startModel([thinking("Hm.", says("Hello"))]);
  const onDelta = vi.fn();
  const reply = await ask(`${model.url}/`, { onDelta, apiKey: ` ${KEY}\n` });

  expect(model.bodies).toEqual([BODY.toString()]);
  expect(model.headers[0]).toMatchObject({
    authorization: `Bearer ${KEY}`,
    "user-agent": expect.stringMatching(/^longhaul\/\d/),
  });
  expect(onDelta.mock.calls.flat()).toEqual(["reasoning", "Hm.", "text", "Hello"]);
  expect(reply).toMatchObject({ text: "Hello", calls: [], reasoning: { reasoning_content: "Hm." }, finish: "stop" });
});

test.for([
  ["a silent stream", () => vi.advanceTimersByTime(600_000), "nothing came for 600 seconds"],
  ["a sleep", () => vi.setSystemTime(Date.now() + 30 * 60_000).advanceTimersByTime(1000), "asleep"],
])("network: after %s the request is made again, and no text is doubled", async ([, passTime, why]) => {
  fakeWatchdogClock();
  await using model = await startModel([stalls("One two three"), says("One two three four")]);
  const { reply, waits } = await startAsking(model.url);
  passTime();

  expect(await reply).toMatchObject({ text: "One two three four" });
  expect(waits).toMatchObject([{ code: "network", attempt: 1, message: expect.stringContaining(why) }]);
});

test("a service that stalled once is given longer the next time", async () => {
  fakeWatchdogClock();
  await using model = await startModel([stalls("Writing"), stalls("Writing")]);
  for (const why of ["nothing came for 600 seconds", "did not advance for 20 minutes"]) {
    const failure = ask(model.url, { onDelta: () => queueMicrotask(() => vi.advanceTimersByTime(3_600_000)) });
    await expect(failure).rejects.toThrow(why);
  }
});

test("a server may be silent for minutes while it writes a whole call", async () => {
  fakeWatchdogClock();
  const call = { id: "a", function: { name: "write_file", arguments: "{}" } };
  let finish = () => {};
  const url = await serve((_request, response) => {
    response.write(sse(delta({ content: "I will write it" })));
    finish = () => response.end(sse(delta({ tool_calls: [call] }, "tool_calls")));
  });
  const { reply, waits } = await startAsking(url);
  vi.advanceTimersByTime(9 * 60_000);
  finish();
  expect(await reply).toMatchObject({ calls: [{ name: "write_file" }] });
  expect(waits).toEqual([]);
});

test("the first token may take minutes", async () => {
  fakeWatchdogClock();
  await using model = await startModel(() => {
    vi.advanceTimersByTime(4 * 60_000);
    return says("At last");
  });
  expect(await ask(model.url)).toMatchObject({ text: "At last" });
});

test("keep-alive comments excuse silence, but not for ever", async () => {
  fakeWatchdogClock();
  const url = await serve(async (_request, response) => {
    while (!response.destroyed) {
      response.write(": keep-alive\n\n");
      await setImmediate();
      vi.advanceTimersByTime(5000);
    }
  });
  await expect(ask(url)).rejects.toThrow("did not advance for 20 minutes");
});

test("[DONE] ends the reply although the server keeps the response open", async () => {
  fakeWatchdogClock();
  const url = await serve((_request, response) => response.write(`${hello}data: [DONE]\n\n`));
  expect(await ask(url)).toMatchObject({ text: "Hi" });
});

test("a connection that drops after the finish costs only the usage", async () => {
  const url = await serve((_request, response) => response.write(hello, () => response.destroy()));
  expect(await ask(url)).toMatchObject({ text: "Hi", usage: { estimated: true } });
});

test("a connection is used again, and one that has gone stale is replaced with no wait", async () => {
  const used = new Set();
  const url = await serve(({ socket }, response) => {
    if (used.has(socket)) socket.destroy();
    else response.end(hello);
    used.add(socket);
  });
  await ask(url);
  await setImmediate();
  const { reply, waits } = await startAsking(url);
  expect(await reply).toMatchObject({ text: "Hi" });
  expect(waits).toEqual([]);
});

test("an abort rejects with its reason and closes the connection", async () => {
  const closings = [];
  const url = await serve((_request, response) => {
    closings.push(once(response, "close"));
    response.write(sse(delta({ content: "Hi" })));
  });
  const stop = new AbortController();
  await expect(ask(url, { signal: stop.signal, onDelta: () => stop.abort("stopped") })).rejects.toBe("stopped");
  expect(await Promise.all(closings)).toHaveLength(1);
});

test.for([
  ["line", 200, "x".repeat(1e6), "too_large"],
  ["text", 200, sse(delta({ content: "x".repeat(1e6) })), "too_large"],
  ["error page", 502, "x".repeat(1e6), "unavailable"],
])("an endless %s is refused", async ([, status, piece, code]) => {
  const url = await serve((_request, response) => {
    response.writeHead(status).on("drain", () => response.write(piece));
    response.write(piece);
  });
  await expect(ask(url)).rejects.toMatchObject({ code });
});

test("nothing counts as sent when the connection is refused or the key is no key", async () => {
  const model = await startModel();
  await expect(ask(model.url, { apiKey: "sk-1\n2" })).rejects.toMatchObject({ code: "bad_key", sent: false });
  await model.close();
  await expect(ask(model.url)).rejects.toMatchObject({ code: "network", retry: "until_back", sent: false });
});

test("https to a plain server points at the base URL", async () => {
  await using model = await startModel();
  await expect(ask(model.url.replace("http", "https"))).rejects.toMatchObject({ code: "bad_config", sent: false });
});

test("the connection test makes one small call with the profile's options", async () => {
  await using server = await startModel([says("OK"), fails(401)]);
  const model = { name: "test", model: "m", baseUrl: server.url, options: { max_tokens: 9 } };
  expect(await testModel(model)).toMatchObject({ ok: true });
  expect(server.requests).toMatchObject([{ model: "m", max_tokens: 9 }]);
  expect(server.headers[0].authorization).toBeUndefined();
  expect(await testModel(model)).toMatchObject({ ok: false, failure: { code: "bad_key" } });
});
