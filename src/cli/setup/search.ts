import { SEARCH_NAMES } from "../../protocol/index.ts";
import { saveSearch, searchBaseUrl } from "../../session/index.ts";
import { homeFolder } from "../../system/index.ts";
import { readKey } from "../ask.ts";
import { EXIT } from "../exit.ts";

export async function set({ url }: { url?: string }, service: string): Promise<number> {
  const web = await saveSearch(homeFolder(), service, url, await readKey());
  console.log(`Searches now go to ${SEARCH_NAMES[web.search]} at ${searchBaseUrl(web)}.`);
  return EXIT.done;
}
