import * as z from "zod";

/** `web` in config.json. */
export const webSchema = z.strictObject({
  search: z.enum(["tavily", "searxng", "brave", "exa", "bocha", "doubao"]).default("tavily"),
  /** In place of the service's usual base address. SearXNG has no usual one. */
  searchUrl: z.url({ protocol: /^https?$/ }).optional(),
  /** Private hosts that may be fetched like any other, as `host` or `host:port`. */
  allowHosts: z.array(z.string()).default([]),
});

export type WebSettings = z.infer<typeof webSchema>;
export type SearchService = WebSettings["search"];

export const SEARCH_NAMES: Record<SearchService, string> = {
  tavily: "Tavily",
  searxng: "SearXNG",
  brave: "Brave",
  exa: "Exa",
  bocha: "Bocha",
  doubao: "Doubao Search",
};
