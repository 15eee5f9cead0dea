import * as z from "zod";
import { blocks, READ } from "../../policy/index.ts";
import type { Fetcher, WebOptions } from "../web/fetcher.ts";
import { argumentsOf, hideBounds, position } from "./input.ts";
import { defineTool, type Tool } from "./tool.ts";

const searchInput = argumentsOf({ query: hideBounds(z.string().trim().min(1).max(400)) });
const fetchInput = argumentsOf({ url: z.string(), offset: position, column: position });

/** The web tools of one turn. */
export function webTools(options: WebOptions): Tool[] {
  let loading: Promise<Fetcher> | undefined;
  function fetcher(): Promise<Fetcher> {
    loading ??= import("../web/fetcher.ts").then(({ createFetcher }) => createFetcher(options));
    return loading;
  }

  const webSearch = defineTool({
    name: "web_search",
    description: "Search the web. The query leaves this computer.",
    input: searchInput,
    effect: ({ query }) => (options.holdsSecret(query) ? blocks("sends_secret", "a search query") : READ),
    async run({ query }, context) {
      const { search } = await import("../web/search.ts");
      return { text: await search(query, context, options.allowlist) };
    },
  });

  const webFetch = defineTool({
    name: "web_fetch",
    description: "Read a web page or PDF as Markdown. A URL not from the user, a search or a page needs approval.",
    input: fetchInput,
    effect: async (args, context) => (await fetcher()).judge(args, context),
    changes: () => [],
    preview: ({ url }) => ({ kind: "text", text: url }),
    run: async (args, context) => ({ text: await (await fetcher()).read(args, context) }),
  });

  return [webSearch, webFetch];
}
