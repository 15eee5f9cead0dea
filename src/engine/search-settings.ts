import type { LimitFunction } from "p-limit";
import type { SearchOption, SearchView } from "../protocol/index.ts";
import { SEARCH_NAMES, type SearchService } from "../protocol/index.ts";
import { SERVICES, saveSearch, searchKeyName } from "../session/index.ts";
import { hasKey, loadConfig } from "../system/index.ts";
import type { Handlers } from "./handlers.ts";
import type { Sessions } from "./sessions/sessions.ts";

type Parts = Pick<Sessions, "home"> & { editConfig: LimitFunction };

export function searchHandlers({ home, editConfig }: Parts): Handlers<"search/"> {
  return {
    "search/get": () => viewOf(home),
    async "search/save"({ service, url, key }) {
      await editConfig(() => saveSearch(home, service, url, key?.trim()));
      return viewOf(home);
    },
  };
}

async function viewOf(home: string): Promise<SearchView> {
  const { web } = await loadConfig(home);

  async function isKeyed(search: SearchService, searchUrl = SERVICES[search].baseUrl): Promise<boolean> {
    return searchUrl !== undefined && hasKey(home, searchKeyName({ ...web, search, searchUrl }));
  }

  async function optionOf(service: SearchService): Promise<SearchOption> {
    const { baseUrl, needsKey } = SERVICES[service];
    return { service, url: baseUrl, needs_key: needsKey, has_key: await isKeyed(service) };
  }

  return {
    service: web.search,
    url: web.searchUrl,
    has_key: await isKeyed(web.search, web.searchUrl),
    options: await Promise.all((Object.keys(SEARCH_NAMES) as SearchService[]).map(optionOf)),
  };
}
