import type { Config, McpServerStatus } from "../../protocol/index.ts";
import { english, Failure, t } from "../../protocol/index.ts";
import type { Scope } from "../../system/index.ts";
import { createServerClient, type ServerClient } from "./client.ts";
import { listEntries, type ServerEntry, targetOf } from "./entries.ts";
import { toolsOf } from "./tools.ts";
import { LIST_FILE, type Mcp } from "./types.ts";

const UNTRUSTED = t("mcp.untrusted", { path: LIST_FILE });

export function createPool(scope: Scope): Mcp {
  /** Keyed by the whole entry, so that editing an entry starts a new server. */
  const clients = new Map<string, ServerClient>();

  function clientFor(entry: ServerEntry): ServerClient {
    const client = clients.get(keyOf(entry)) ?? createServerClient(entry, scope.workspace);
    clients.set(keyOf(entry), client);
    return client;
  }

  async function end(keys: string[]): Promise<void> {
    const ending = keys.map((key) => clients.get(key)?.close());
    for (const key of keys) clients.delete(key);
    await Promise.all(ending);
  }

  function statusOf(entry: ServerEntry): McpServerStatus {
    const { name, source, inactive } = entry;
    return { name, source, target: targetOf(entry), ...(inactive ? { state: inactive } : clientFor(entry).state()) };
  }

  async function tools(config: Config, signal: AbortSignal): ReturnType<Mcp["tools"]> {
    const { entries, problems } = await listEntries(config, scope);
    const wanted = entries.filter(({ inactive }) => !inactive);
    await end([...clients.keys()].filter((key) => !wanted.map(keyOf).includes(key)));
    const offers = await Promise.all(wanted.map((entry) => clientFor(entry).listTools(signal)));

    if (entries.some(({ inactive }) => inactive === "untrusted")) problems.push(UNTRUSTED);
    for (const status of wanted.map(statusOf))
      if (status.state === "failed") problems.push(status.i18n ?? status.problem);
    return { tools: toolsOf(offers.flat()), problems };
  }

  return {
    tools,
    async status(config) {
      const { entries, list, problems } = await listEntries(config, scope);
      return { servers: entries.map(statusOf), list, problems: problems.map(english), i18n: problems };
    },
    async test(config, name, signal) {
      const entry = (await listEntries(config, scope)).entries.find((listed) => listed.name === name);
      if (!entry) throw new Failure("not_found", t("mcp.not_found", { name }));
      await end([keyOf(entry)]);
      if (!entry.inactive) await clientFor(entry).listTools(signal);
      return statusOf(entry);
    },
    close: () => end([...clients.keys()]),
  };
}

function keyOf({ name, fields }: ServerEntry): string {
  return JSON.stringify([name, fields]);
}
