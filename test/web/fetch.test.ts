import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { pipeline, Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { afterEach, expect, test, vi } from "vitest";
import { pdf } from "../files/document-samples.ts";
import { answers, serveLocally, startSite } from "../support/web.ts";
import { person, webBench } from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

const HTML = { "content-type": "text/html" };

async function fetchOne(page) {
  const site = await startSite({ "/": page });
  return webBench({ allowHosts: [site.host] }).fetch(site.url);
}

test("a compressed GBK page keeps its text, links, table and code, and loses its clutter", async () => {
  const html = `<!doctype html><meta charset="gbk"><title>梨</title><base href="https://a.test/docs/">
    <div>Cookies</div><main><nav>Menu</nav><script>track()</script><h1>储存</h1><p>See <a href="more">more</a>.
    <table><thead><tr><th>a<th>b<tbody><tr><td>1<td>2</table><pre>if x:\n  y_z()</pre></main>`;
  const text = await fetchOne(answers(gzipSync(iconv.encode(html, "gbk")), { ...HTML, "content-encoding": "gzip" }));
  expect(text.split("\n").slice(3).join("\n")).toBe(
    "Title: 梨\n\n# 储存\n\nSee [more](https://a.test/docs/more).\n\n| a | b |\n| 1 | 2 |\n\n```\nif x:\n  y_z()\n```",
  );
});

test("the header's charset decides, however it is quoted, and a malformed header is passed over", async () => {
  const big5 = iconv.encode("梨", "big5");
  for (const type of ["text/plain; charset=big5", 'text/plain; note="charset=gbk"; Charset="Big5"']) {
    expect(await fetchOne(answers(big5, { "content-type": type }))).toMatch(/\n梨$/);
  }
  expect(await fetchOne(answers("梨", { "content-type": "text" }))).toMatch(/\n梨$/);
});

test("JSON comes as it is, and a PDF as text whatever type it claims", async () => {
  expect(await fetchOne(answers('{"名":"<b>"}', { "content-type": "application/json" }))).toMatch(/\n{"名":"<b>"}$/);
  expect(await fetchOne(answers(pdf(["报告"]), HTML))).toContain("[Page 1]\n报告");
});

test("a long page comes in parts, from one download", async () => {
  const site = await startSite({ "/": answers(`${"line\n".repeat(5000)}last`) });
  const { fetch } = webBench({ allowHosts: [site.host] });
  const first = await fetch(site.url);
  expect(first.length).toBeLessThanOrEqual(20_000);
  expect(await fetch(site.url, { offset: Number(/offset=(\d+)/.exec(first)[1]) })).toContain("last");
  expect(site.asked).toHaveLength(1);
});

function* forEver() {
  for (;;) yield Buffer.alloc(65_536, "a");
}

const gigabyteBomb = Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(2 ** 20))));

test.each([
  [
    "a page of 1 GB",
    "limit of 20 MB",
    (_, response) => response.writeHead(200, { "content-length": 2 ** 30 }).write("a"),
  ],
  ["an endless page", "limit of 20 MB", (_, response) => pipeline(Readable.from(forEver()), response, () => {})],
  ["a compression bomb", "limit of 20 MB", answers(gigabyteBomb, { "content-encoding": "gzip" })],
  ["a page cut short", "aborted", (_, response) => response.write("half", () => response.destroy())],
  ["a page that is all script", "JavaScript", "<title>App</title><script>start()</script>"],
  ["a limit", "HTTP 429 (retry after 9): it blocks or limits", answers("", { "retry-after": 9 }, 429)],
  ["an image", "image/png", answers("", { "content-type": "image/png" })],
  ["a redirect loop", "more than 10 times", answers("", { location: "/" }, 302)],
])("%s is an error that says so", async (_what, message, page) => {
  await expect(fetchOne(page)).rejects.toThrow(message);
});

test("a page nested 10,000 deep still gives its text", async () => {
  expect(await fetchOne(`${"<span>".repeat(10_000)}deep`)).toMatch(/\ndeep$/);
});

test("Stop ends a fetch", async () => {
  const site = await startSite({ "/": () => bench.stop.abort() });
  const bench = webBench({ allowHosts: [site.host] });
  await expect(bench.fetch(site.url)).rejects.toThrow("aborted");
});

test("a yes to one private host does not follow a redirect to another", async () => {
  const other = await startSite({ "/": "inner" });
  const site = await startSite({ "/": answers("outer"), "/away": answers("", { location: other.url }, 302) });
  const { tools, context } = webBench();
  async function approved(args) {
    expect(await tools[1].effect(args, context)).toMatchObject({ reason: { code: "private_address" } });
    return (await tools[1].run(args, context)).text;
  }
  expect(await approved({ url: site.url })).toContain("outer");
  await expect(approved({ url: `${site.url}/away` })).rejects.toThrow(`leads to ${other.host}`);
  expect(other.asked).toEqual([]);
});

test("a name that turns private after it was judged is refused, and a connection uses the answer that was checked", async () => {
  vi.stubEnv("no_proxy", "*");
  const site = await startSite({ "/": answers("inner") });
  const url = `http://turns.test:${site.port}/`;
  const names = {};
  const { effect, fetch } = webBench({}, { history: [person(url)], names });
  expect(await effect("web_fetch", { url })).toEqual({ class: "read" });
  names["turns.test"] = "127.0.0.1";
  await expect(fetch(url)).rejects.toThrow("private network");
  expect(site.asked).toEqual([]);

  const listed = webBench({ allowHosts: ["turns.test"] }, { names });
  expect(await listed.fetch(url)).toContain("inner");
  expect(listed.lookedUp).toEqual(["turns.test"]);
});

test("proxy: a fetch and a search go through it", async () => {
  const proxy = await startSite({ "/page": answers("by proxy"), "/search": answers('{"results":[]}') });
  for (const name of ["no_proxy", "NO_PROXY", "npm_config_no_proxy"]) vi.stubEnv(name, "");
  vi.stubEnv("http_proxy", proxy.url);
  const { fetch, text } = webBench({ searchUrl: "http://search.test" });
  expect(await fetch("http://site.test/page")).toContain("by proxy");
  await text("web_search", { query: "pears" });
  expect(proxy.asked.map(({ url }) => url)).toEqual(["http://site.test/page", "http://search.test/search"]);
});

test("proxy: a certificate error is named", async () => {
  const pem = readFileSync("test/model/self-signed.pem");
  const port = await serveLocally(createServer({ cert: pem, key: pem }));
  await expect(webBench({ allowHosts: ["127.0.0.1"] }).fetch(`https://127.0.0.1:${port}`)).rejects.toThrow(
    /certificate of .* cannot be trusted: self.signed/,
  );
});
