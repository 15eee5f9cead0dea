import { Failure } from "../../protocol/failure.ts";
import { describeIssues } from "../../protocol/issues.ts";
import { SEARCH_NAMES, type WebSettings, webSchema } from "../../protocol/web.ts";
import { loadConfig, saveConfig } from "../../system/config.ts";
import { hasKey, saveKey } from "../../system/keys.ts";
import { SERVICES } from "./services.ts";

export function searchBaseUrl({ search, searchUrl }: WebSettings): string {
  const base = searchUrl ?? SERVICES[search].baseUrl;
  if (!base)
    throw new Failure(
      "bad_config",
      `${SEARCH_NAMES[search]} needs its address: --url on the command line, or web.searchUrl in config.json.`,
    );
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
  if (error) throw new Failure("bad_input", `The search settings are not valid: ${describeIssues(error)}.`);
  const keyName = searchKeyName(web);
  if (key) await saveKey(home, keyName, key.trim());
  if (SERVICES[web.search].needsKey && !(await hasKey(home, keyName))) {
    throw new Failure("bad_input", `${SEARCH_NAMES[web.search]} needs a key. On the command line, pipe it in.`);
  }
  saveConfig(home, { ...config, web });
  return web;
}
