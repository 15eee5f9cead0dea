import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { createApi } from "../../src/connectors/lark/api.ts";
import { createJoiner, decodeFrame, emptyFrame, encodeFrame } from "../../src/connectors/lark/frame.ts";
import { type Listener, stayConnected } from "../../src/connectors/lark/socket.ts";
import { messageText } from "../../src/connectors/lark/text.ts";
import { APP, startLark } from "../support/lark.ts";

async function start(secret = APP.secret) {
  const lark = await startLark();
  const closer = new AbortController();
  onTestFinished(() => {
    closer.abort();
    return lark.close();
  });
  const api = createApi({ id: APP.id, domain: lark.url, secret: async () => secret }, closer.signal);
  const states: Parameters<Listener["onState"]>[0][] = [];
  const listen = (onEvent: Listener["onEvent"] = async () => undefined) =>
    stayConnected(api, { onEvent, onState: (state) => states.push(state) }, closer.signal);
  return { lark, api, states, listen };
}

const frames = fc.record({
  seqId: fc.bigInt(0n, 2n ** 64n - 1n),
  logId: fc.bigInt(0n, 2n ** 64n - 1n),
  service: fc.integer(),
  method: fc.nat(1),
  headers: fc
    .array(fc.tuple(fc.constantFrom("sum", "seq", "message_id", "类"), fc.string()))
    .map((pairs) => new Map(pairs)),
  payload: fc.uint8Array(),
});

test("any frame survives its encoding, and no damage to one makes the parser throw", () => {
  const join = createJoiner();
  const property = fc.property(frames, fc.nat(), fc.nat(), fc.uint8Array(), (frame, from, to, noise) => {
    const bytes = encodeFrame(frame);
    expect(decodeFrame(bytes)).toEqual(frame);
    const damaged = Buffer.concat([bytes.subarray(0, from % bytes.length), noise, bytes.subarray(to % bytes.length)]);
    for (const decoded of [decodeFrame(damaged), decodeFrame(noise)]) if (decoded) join(decoded);
  });
  fc.assert(property, { seed: 8, numRuns: 2000 });
});

test("parts are joined as bytes, in any order, once", () => {
  const join = createJoiner();
  const bytes = Buffer.from("飞书");
  const part = (seq: string, payload: Buffer) =>
    join({
      ...emptyFrame(),
      headers: new Map([
        ["sum", "2"],
        ["seq", seq],
      ]),
      payload,
    });
  const results = [
    part("1", bytes.subarray(2)),
    part("1", bytes.subarray(2)),
    part("7", bytes),
    part("0", bytes.subarray(0, 2)),
  ];
  expect(results).toEqual([undefined, undefined, undefined, "飞书"]);
});

test("a post is read with or without its locale, and a picture is no text", () => {
  const post = {
    title: "T",
    content: [
      [
        { tag: "at", user_id: "@_user_1" },
        { tag: "a", text: "x", href: "y" },
      ],
      [{ tag: "img" }],
    ],
  };
  for (const content of [post, { en_us: post }])
    expect(messageText("post", JSON.stringify(content))).toBe("T\n@_user_1x (y)\n[img, not shown]");
  expect([messageText("image", "{}"), messageText("text", "{")]).toEqual([undefined, undefined]);
});

test("it pings as the SDK does, outlives garbage, and has a failed event pushed again", async () => {
  const { lark, listen } = await start();
  let tries = 0;
  void listen(async () => (++tries === 1 ? Promise.reject(new Error("disk full")) : undefined));
  await lark.until(() => lark.stats.pings.length);
  expect(lark.stats.pings[0]).toBe("08001000180720002a0c0a0474797065120470696e67");
  lark.sendRaw(Uint8Array.of(255, 255, 255));
  expect(await lark.announce(lark.write("你好"), { parts: 4 })).toMatchObject({ code: 200 });
  expect(tries).toBeGreaterThan(1);
});

test("a dead socket that looks open is replaced, through a busy handshake", async () => {
  const { lark, listen, states } = await start();
  lark.config.PingInterval = 0.05;
  lark.deafenNext();
  lark.fail("endpoint", undefined, { code: 1, status: 200 }, "drop");
  void listen();
  await lark.until(() => lark.stats.pings.length);
  const problems = states.slice(0, 5).map(({ problem }) => problem?.code);
  expect(problems).toEqual([undefined, "network", "provider", "network", undefined]);
  expect(states[1].problem?.message).toContain("did not answer");
});

test("a refused socket, and an answer that is not Lark's, are each reported as that", async () => {
  const server = createServer((_, response) => response.writeHead(403).end("<html>Blocked</html>"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const domain = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const closer = new AbortController();
  const api = createApi({ id: APP.id, domain, secret: async () => APP.secret }, closer.signal);
  await expect(api.bot()).rejects.toThrow("The answer (HTTP 403) was not Lark's.");

  const endpoint = async () => ({ URL: domain.replace("http", "ws") });
  const onState = ({ problem }) => closer.abort(problem.message);
  await stayConnected({ ...api, endpoint }, { onEvent: async () => undefined, onState }, closer.signal);
  expect(closer.signal.reason).toBe("Lark refused the long connection with HTTP 403.");
});

test("a wrong secret ends the tries, and no error quotes it", async () => {
  const { lark, api, listen, states } = await start("wrong-secret");
  await listen();
  const error = await api.bot().catch((error) => error);
  expect([states[0].problem?.code, error.code, lark.count("endpoint")]).toEqual(["bad_key", "bad_key", 1]);
  expect(JSON.stringify([states, error.message, error.cause])).not.toContain("wrong-secret");
});

test("calls share one token, and one renewal when Lark withdraws it", async () => {
  const { lark, api } = await start();
  await Promise.all([api.bot(), api.bot(), api.bot()]);
  lark.expireToken();
  await Promise.all([api.bot(), api.bot(), api.bot()]);
  expect(lark.count("token")).toBe(2);
});

test("a rate limit is waited out, and a spent month stops all calls", async () => {
  const { lark, api } = await start();
  const headers = { "x-ogw-ratelimit-reset": "0" };
  lark.fail("bot", { code: 99991400, status: 429, headers }, { code: 230020, headers }, undefined, {
    code: 99991403,
    status: 429,
  });
  expect(await api.bot()).toMatchObject({ open_id: APP.bot });
  await expect(api.bot()).rejects.toMatchObject({ code: "quota" });
  await expect(api.bot()).rejects.toMatchObject({ code: "quota" });
  expect(lark.count("bot")).toBe(4);
});

test("a missing scope comes with its repair link, and a failed page fails the list", async () => {
  const { lark, api } = await start();
  const list = () =>
    api.list("im/v1/messages", { container_id_type: "chat", container_id: "oc_team", page_size: 1 }, 5);
  for (const text of ["a", "b"]) lark.write(text);
  lark.fail("history", undefined, { code: 2200, status: 500 });
  await expect(list()).rejects.toMatchObject({ code: "provider" });
  lark.scopes.delete("im:message.group_msg");
  await expect(list()).rejects.toThrow(`${lark.url}/page/scope-apply?clientID=${APP.id}&scopes=im%3Amessage.group_msg`);
});

test("the calls and the socket both go through HTTPS_PROXY", async () => {
  const tunnels: string[] = [];
  const proxy = createServer().on("connect", (request, socket) => {
    tunnels.push(request.url ?? "");
    socket.end("HTTP/1.1 502 Bad Gateway\r\n\r\n");
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const closer = new AbortController();
  onTestFinished(() => void (vi.unstubAllEnvs() && proxy.close()));
  for (const name of ["https_proxy", "npm_config_https_proxy"])
    vi.stubEnv(name, `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`);
  for (const name of ["no_proxy", "NO_PROXY", "npm_config_no_proxy"]) vi.stubEnv(name, "");

  const api = createApi({ id: APP.id, domain: "https://open.lark.invalid", secret: async () => "s" }, closer.signal);
  await expect(api.bot()).rejects.toThrow("502");
  const endpoint = async () => ({ URL: "wss://socket.lark.invalid/ws" });
  await stayConnected(
    { ...api, endpoint },
    { onEvent: async () => undefined, onState: () => closer.abort() },
    closer.signal,
  );
  expect(tunnels).toEqual(["open.lark.invalid:443", "socket.lark.invalid:443"]);
});
