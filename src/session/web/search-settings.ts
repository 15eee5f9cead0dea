import { Failure, issuesIn, SEARCH_NAMES, t, type WebSettings, webSchema } from "../../protocol/index.ts";
import { changeConfig, hasKey, loadConfig, saveKey } from "../../system/index.ts";
import { SERVICES } from "./services.ts";

export function searchBaseUrl({ search, searchUrl }: WebSettings): string {
  const base = searchUrl ?? SERVICES[search].baseUrl;
  if (!base) throw new Failure("bad_config", t("search.needs_address", { service: SEARCH_NAMES[search] }));
  return base.replace(/\/+$/, "");
}

/** A key belongs to its address, so it is never sent to another. */
export function searchKeyName(web: WebSettings): string {
  return `search ${web.search} at ${searchBaseUrl(web)}`;
}

/** Chooses the search service. Without `key` it keeps the one that it had for this address. */
export async function saveSearch(home: string, search: string, searchUrl?: string, key?: string): Promise<WebSettings> {
  const config = await loadConfig(home);
  const { data: web, error } = webSchema.safeParse({ ...config.web, search, searchUrl });
  if (error) throw new Failure("bad_input", t("search.invalid", { issues: issuesIn(error) }));
  const keyName = searchKeyName(web);
  if (key) await saveKey(home, keyName, key.trim());
  if (SERVICES[web.search].needsKey && !(await hasKey(home, keyName))) {
    throw new Failure("bad_input", t("search.needs_key", { service: SEARCH_NAMES[web.search] }));
  }
  await changeConfig(home, (now) => ({ ...now, web }));
  return web;
}
