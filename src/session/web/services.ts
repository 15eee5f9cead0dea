import * as z from "zod";
import type { SearchService } from "../../protocol/index.ts";

export type Hit = { url: string; title?: string | null; snippet?: string | null; date?: string | null };

/** `trouble` is what the service said went wrong. Some say it under HTTP 200. */
type Findings = { hits: Hit[]; trouble?: string };

/** With a `body` it is a POST. */
type Query = { path: string; headers?: Record<string, string>; body?: object };

type Service = {
  baseUrl?: string;
  needsKey: boolean;
  ask(query: string, key: string | undefined): Query;
  /** Strict enough that an error can never pass for an empty list. */
  answer: z.ZodType<Findings>;
};

const COUNT = 8;

const url = z.string();
const text = z.string().nullish();

function bearer(key: string | undefined): Record<string, string> {
  return { authorization: `Bearer ${key}` };
}

const tavily: Service = {
  baseUrl: "https://api.tavily.com",
  needsKey: false,
  ask: (query, key) => ({
    path: "/search",
    headers: key ? bearer(key) : { "x-tavily-access-mode": "keyless" },
    body: { query, max_results: COUNT },
  }),
  answer: z
    .object({ results: z.array(z.object({ url, title: text, content: text, published_date: text })) })
    .transform(({ results }) => ({
      hits: results.map((hit) => ({ ...hit, snippet: hit.content, date: hit.published_date })),
    })),
};

const searxng: Service = {
  needsKey: false,
  ask: (q) => ({ path: `/search?${new URLSearchParams({ q, format: "json" })}` }),
  answer: z
    .object({
      results: z.array(z.object({ url, title: text, content: text })),
      unresponsive_engines: z.array(z.array(z.unknown())).default([]),
    })
    .transform(({ results, unresponsive_engines }) => ({
      hits: results.slice(0, COUNT).map((hit) => ({ ...hit, snippet: hit.content })),
      trouble: unresponsive_engines.map((engine) => engine.join(": ")).join(", "),
    })),
};

const brave: Service = {
  baseUrl: "https://api.search.brave.com",
  needsKey: true,
  ask: (q, key = "") => ({
    path: `/res/v1/web/search?${new URLSearchParams({ q, count: String(COUNT) })}`,
    headers: { "x-subscription-token": key },
  }),
  answer: z
    .object({
      type: z.literal("search"),
      web: z.object({ results: z.array(z.object({ url, title: text, description: text })) }).optional(),
    })
    .transform(({ web }) => ({ hits: web?.results.map((hit) => ({ ...hit, snippet: hit.description })) ?? [] })),
};

const exa: Service = {
  baseUrl: "https://api.exa.ai",
  needsKey: true,
  ask: (query, key = "") => ({
    path: "/search",
    headers: { "x-api-key": key },
    body: { query, numResults: COUNT, contents: { text: { maxCharacters: 500 } } },
  }),
  answer: z
    .object({ results: z.array(z.object({ url, title: text, text, publishedDate: text })) })
    .transform(({ results }) => ({
      hits: results.map((hit) => ({ ...hit, snippet: hit.text, date: hit.publishedDate })),
    })),
};

const bochaHit = z.object({ url, name: text, snippet: text, summary: text, datePublished: text }).transform((hit) => ({
  url: hit.url,
  title: hit.name,
  snippet: hit.summary || hit.snippet,
  date: hit.datePublished,
}));

const bocha: Service = {
  baseUrl: "https://api.bochaai.com",
  needsKey: true,
  ask: (query, key) => ({ path: "/v1/web-search", headers: bearer(key), body: { query, count: COUNT, summary: true } }),
  answer: z
    .object({
      code: z.literal([200, "200"]),
      data: z.object({ webPages: z.object({ value: z.array(bochaHit) }).nullish() }),
    })
    .transform(({ data }) => ({ hits: data.webPages?.value ?? [] })),
};

const doubaoHit = z
  .object({ Url: url, Title: text, Snippet: text, Summary: text, PublishTime: text })
  .transform((hit) => ({ url: hit.Url, title: hit.Title, snippet: hit.Summary || hit.Snippet, date: hit.PublishTime }));

const doubao: Service = {
  baseUrl: "https://open.feedcoopapi.com",
  needsKey: true,
  ask: (query, key) => ({
    path: "/search_api/web_search",
    headers: bearer(key),
    body: { Query: query, SearchType: "web", Count: COUNT },
  }),
  answer: z
    .object({
      ResponseMetadata: z.object({ Error: z.null().optional() }).optional(),
      Result: z.object({ WebResults: z.array(doubaoHit).nullish() }),
    })
    .transform(({ Result }) => ({ hits: Result.WebResults ?? [] })),
};

export const SERVICES: Record<SearchService, Service> = { tavily, searxng, brave, exa, bocha, doubao };
