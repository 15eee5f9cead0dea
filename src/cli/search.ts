import { text } from "node:stream/consumers";
import { saveSearch, searchBaseUrl } from "../agent/web/search-settings.ts";
import { SEARCH_NAMES } from "../protocol/web.ts";
import { homeFolder } from "../system/home.ts";
import { EXIT } from "./exit.ts";

/** The key comes on standard input, since other programs can see a command line. */
export async function set({ url }: { url?: string }, service: string): Promise<number> {
  const key = process.stdin.isTTY ? "" : await text(process.stdin);
  const web = await saveSearch(homeFolder(), service, url, key.trim());
  console.log(`Searches now go to ${SEARCH_NAMES[web.search]} at ${searchBaseUrl(web)}.`);
  return EXIT.done;
}
