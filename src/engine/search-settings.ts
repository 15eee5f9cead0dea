import type { LimitFunction } from "p-limit";
import { saveSearch, searchKeyName } from "../agent/web/search-settings.ts";
import { SERVICES } from "../agent/web/services.ts";
import type { SearchOption, SearchView } from "../protocol/methods/tool-settings.ts";
import { SEARCH_NAMES, type SearchService } from "../protocol/web.ts";
import { loadConfig } from "../system/config.ts";
import { hasKey } from "../system/keys.ts";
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
