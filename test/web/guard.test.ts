import { expect, test } from "vitest";
import { alwaysAsks } from "../../src/protocol/policy.ts";
import { hasPrivateAddress, isPrivateHost } from "../../src/session/web/address.ts";
import { checkedAddresses } from "../../src/session/web/follow.ts";
import { isSupplied } from "../../src/session/web/origin.ts";
import { called, person, SECRET, webBench } from "./support.ts";

// Nothing in this file connects anywhere.

test.each([
  ...["127.0.0.1", "127.1", "2130706433", "0x7f.1", "0.0.0.0", "localhost", "LOCALHOST.", "app.localhost"],
  ...["10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "198.18.0.1", "224.0.0.1"],
  ...[
    "[::1]",
    "[::]",
    "[fe80::1]",
    "[fd00::1]",
    "[::ffff:10.0.0.1]",
    "[::10.0.0.1]",
    "[64:ff9b::a00:1]",
    "[2002:a00:1::]",
  ],
])("%s is private", (host) => {
  expect(isPrivateHost(new URL(`http://${host}/`))).toBe(true);
});

test.each(["172.32.0.1", "[2606:4700::1]", "localhost.example.com"])("%s is not private", (host) => {
  expect(isPrivateHost(new URL(`http://${host}/`))).toBe(false);
});

test("one private address in a DNS answer is enough to refuse it, and a proxy's stand-in is not one", async () => {
  const answer = ["172.32.0.1", "10.0.0.1"].map((address) => ({ address, family: 4 }));
  const guard = { lookup: async () => answer, mayBePrivate: () => false };
  await expect(checkedAddresses(new URL("http://a.test"), guard)).rejects.toThrow("private network");
  expect(hasPrivateAddress([{ address: "198.18.0.7", family: 4 }])).toBe(false);
});

const URL_A = "https://a.test/x?q=1";

test.each([
  ["the person", [person(`Read ${URL_A}.`)]],
  ["the person, in Chinese", [person(`看看${URL_A}这个页面，好吗`)]],
  ["the person, with no scheme", [person("Read a.test/x?q=1#top please")]],
  ["a search", called("web_search", { query: URL_A }, `1. A\nURL: ${URL_A}\n> text`)],
  ["a page", called("web_fetch", { url: "https://b.test" }, `See [it](${URL_A}), or not.`)],
  ["a fetch that was allowed before", called("web_fetch", { url: URL_A }, `URL: ${URL_A}\ntext`)],
])("an address from %s is supplied", (_source, history) => {
  expect(isSupplied(new URL(URL_A), history)).toBe(true);
  expect(isSupplied(new URL(`${URL_A}&data=2`), history)).toBe(false);
});

test.each([
  ["a subagent's receipt", [{ ...person(URL_A), author: "longhaul" }]],
  ["the model", [{ role: "assistant", content: URL_A }]],
  ["a command's output", called("shell", { command: "cat links" }, `URL: ${URL_A}\n`)],
  ["a snippet that repeats the query", called("web_search", { query: URL_A }, `1. A\nURL: https://b.test\n> ${URL_A}`)],
  ["a page that repeats the model", called("web_fetch", { url: `https://b.test/?say=${URL_A}` }, URL_A)],
  ["a refusal", called("web_fetch", { url: URL_A }, `URL: ${URL_A}\n`, true)],
])("an address from %s is not", (_source, history) => {
  expect(isSupplied(new URL(URL_A), history)).toBe(false);
});

test("a supplied address is a read; a composed one asks, and is not even looked up first", async () => {
  const { effect, lookedUp } = webBench({}, { history: [person(URL_A)], names: { "a.test": "172.32.0.1" } });
  expect(await effect("web_fetch", { url: "https://data.b.test" })).toMatchObject({
    reason: { code: "composed_address" },
  });
  expect(lookedUp).toEqual([]);
  expect(await effect("web_fetch", { url: URL_A })).toEqual({ class: "read" });
});

test("a private address always asks, even the person's own, unless it is listed", async () => {
  const setup = { history: [person("http://wiki.test/ http://10.0.0.1:81/")], names: { "wiki.test": "10.0.0.2" } };
  const { effect } = webBench({ allowHosts: ["10.0.0.1:81"] }, setup);
  expect(alwaysAsks((await effect("web_fetch", { url: "http://wiki.test/" })).reason)).toBe(true);
  expect(alwaysAsks((await effect("web_fetch", { url: "http://10.0.0.1:82/" })).reason)).toBe(true);
  expect(await effect("web_fetch", { url: "http://10.0.0.1:81/" })).toEqual({ class: "read" });
});

test("a secret in an address or a query is blocked, and only http is fetched", async () => {
  const { effect } = webBench();
  for (const url of [`https://a.test/${SECRET}`, `https://a.test/%zz?k=${SECRET.replace("c", "%63")}`]) {
    expect(await effect("web_fetch", { url })).toMatchObject({ class: "blocked" });
  }
  expect(await effect("web_search", { query: `what is ${SECRET}` })).toMatchObject({ class: "blocked" });
  await expect(effect("web_fetch", { url: "file:///notes.txt" })).rejects.toThrow("http://");
});
