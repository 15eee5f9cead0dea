import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { text } from "node:stream/consumers";
import { afterEach, expect, test, vi } from "vitest";
import { chat } from "../../src/model/chat/wire.ts";
import { exchange } from "../../src/model/exchange.ts";
import { openRequest } from "../../src/system/http.ts";
import { startModel } from "../support/model.ts";
import { ask, BODY, delta, listen, sse } from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

const pem = readFileSync(new URL("self-signed.pem", import.meta.url));
const answer = (content) => (_request, response) => response.end(sse(delta({ content }, "stop")));
const startSecure = (handler) => listen(createSecureServer({ cert: pem, key: pem }, handler));

function setProxy(address, exempt = "") {
  for (const [name, value] of Object.entries({ http_proxy: address, https_proxy: address, no_proxy: exempt })) {
    vi.stubEnv(name, undefined);
    vi.stubEnv(name.toUpperCase(), value);
  }
}

/** A proxy that answers plain requests itself and tunnels to loopback. Returns the addresses that it was asked for. */
async function startProxy(exempt) {
  const asked = [];
  const proxy = createServer(answer("proxy")).on("request", ({ url }) => asked.push(url));
  proxy.on("connect", ({ url }, socket) => {
    asked.push(url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(socket, connect(Number(url.split(":")[1]), "127.0.0.1"), socket, () => {});
  });
  setProxy(`http://127.0.0.1:${await listen(proxy)}`, exempt);
  return asked;
}

test("proxy: a remote model is reached through it, and one on this machine is not", async () => {
  const asked = await startProxy();
  await using local = await startModel();
  expect(await ask(local.url)).toMatchObject({ text: "Done." });
  expect(await ask("http://model.test/v1?version=2")).toMatchObject({ text: "proxy" });
  expect(asked).toEqual(["http://model.test/v1/chat/completions?version=2"]);
});

test("proxy: NO_PROXY exempts an address", async () => {
  const asked = await startProxy("other.test, model.test");
  const url = new URL(`http://model.test:${await listen(createServer(answer("direct")))}`);
  const request = await openRequest(url, { family: 4, lookup: (_name, _options, done) => done(null, "127.0.0.1", 4) });
  const [response] = await once(request.end(), "response");
  expect(await text(response)).toContain("direct");
  expect(asked).toEqual([]);
});

test.for(["127.0.0.1", "model.test"])(
  "proxy: a certificate error at %s is named, and nothing is sent",
  async (host) => {
    await startProxy();
    const handler = vi.fn();
    const failure = await ask(`https://${host}:${await startSecure(handler)}`).catch((error) => error);
    expect(failure).toMatchObject({ code: "certificate", retry: "never", sent: false });
    expect(failure.message).toMatch(/self.signed certificate.*NODE_EXTRA_CA_CERTS/);
    expect(handler).not.toHaveBeenCalled();
  },
);

test.for(["127.0.0.1", "model.test"])("with a trusted certificate, what goes to %s counts as sent", async (host) => {
  await startProxy();
  const url = new URL(`https://${host}:${await startSecure(({ socket }) => socket.destroy())}`);
  const request = await openRequest(url, { method: "POST", ca: pem });
  const listener = { signal: new AbortController().signal, onDelta: () => {} };
  await expect(exchange(request, { chunks: [BODY], length: BODY.length }, chat, host, listener)).rejects.toMatchObject({
    code: "network",
    sent: true,
  });
});

test("a proxy that wants a password says so, and nothing is sent", async () => {
  const proxy = createServer().on("connect", (_request, socket) => socket.end("HTTP/1.1 407 Who?\r\n\r\n"));
  setProxy(`http://127.0.0.1:${await listen(proxy)}`);
  await expect(ask("https://model.test")).rejects.toMatchObject({ code: "bad_config", sent: false });
});

test("a SOCKS proxy is refused without quoting its password", async () => {
  setProxy("socks5://me:secret@127.0.0.1:1");
  const failure = await ask("https://model.test").catch((error) => error);
  expect(failure).toMatchObject({ code: "bad_config", sent: false, message: expect.stringContaining("HTTPS_PROXY") });
  expect(failure.message).not.toContain("secret");
});
