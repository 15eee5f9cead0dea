import { expect, test } from "vitest";
import { searchKeyName } from "../../src/session/web/search-settings.ts";
import { writeFiles } from "../support/folder.ts";
import { answers, SEARCH_FORMS, startSite, startWeb } from "../support/web.ts";
import { called, webBench } from "./support.ts";

const KEY = "search-key-51d0";

function keyedBench(web) {
  const bench = webBench(web);
  writeFiles(bench.context.home, { "keys.json": JSON.stringify({ [searchKeyName(web)]: { key: KEY } }) });
  return bench;
}

test("the default search needs no key, is named, and its results can be fetched unasked", async () => {
  const { site, service, web } = await startWeb({ "/pears": "<p>Pears" });
  const history = [];
  const { text, effect } = webBench({ ...web, search: undefined }, { history });
  const results = await text("web_search", { query: "梨" });
  expect(results).toMatch(/^Results from Tavily/);
  expect(service.asked[0].headers["x-tavily-access-mode"]).toBe("keyless");

  const args = { url: `${site.url}/pears` };
  expect(await effect("web_fetch", args)).toMatchObject({ class: "write" });
  history.push(...called("web_search", { query: "梨" }, results));
  expect(await effect("web_fetch", args)).toEqual({ class: "read" });
});

test.each([
  ["tavily", "authorization"],
  ["brave", "x-subscription-token"],
  ["exa", "x-api-key"],
  ["bocha", "authorization"],
  ["doubao", "authorization"],
  ["searxng", undefined],
])("%s gets the query and its key, and its results are read", async (search, header) => {
  const { site, service, web } = await startWeb({ "/a": "A" }, search);
  const results = await keyedBench(web).text("web_search", { query: "梨&b" });
  expect(results).toContain(`1. /a\nURL: ${site.url}/a\n> About /a`);
  const [{ url, body, headers }] = service.asked;
  expect(new URL(url, site.url).searchParams.get("q") ?? body).toContain("梨&b");
  expect(Object.keys(headers).find((name) => headers[name].includes(KEY))).toBe(header);
});

test.each([
  ["tavily", 429, { error: { message: "keyless limit" } }, "HTTP 429.*keyless limit"],
  ["tavily", 200, { error: { message: "keyless limit" } }, "keyless limit"],
  ["searxng", 403, "Forbidden", "search.formats"],
  ["searxng", 200, { results: [], unresponsive_engines: [["ddg", "CAPTCHA"]] }, "ddg: CAPTCHA"],
  ["brave", 200, { type: "ErrorResponse" }, "ErrorResponse"],
  ["exa", 401, { error: `bad key ${KEY}` }, "bad key .masked"],
  ["bocha", 200, { code: 403, msg: "余额不足", data: {} }, "余额不足"],
  ["doubao", 200, { ResponseMetadata: { Error: { Message: "quota" } }, Result: {} }, "quota"],
])("a block by %s under HTTP %i never reads as no results", async (search, status, body, cause) => {
  const service = await startSite({ [SEARCH_FORMS[search].path]: answers(JSON.stringify(body), {}, status) });
  const searching = keyedBench({ search, searchUrl: service.url }).text("web_search", { query: "a" });
  await expect(searching).rejects.toThrow(new RegExp(`failed: .*${cause}`));
});

test("no results reads as no results, and a missing key as a missing key", async () => {
  const { web } = await startWeb({});
  expect(await webBench(web).text("web_search", { query: "a" })).toMatch("Tavily found nothing");
  await expect(webBench({ ...web, search: "exa" }).text("web_search", { query: "a" })).rejects.toThrow("has no key");
});
