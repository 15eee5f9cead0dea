import type { Config, McpServerStatus } from "../../protocol/index.ts";
import { english, Failure, t } from "../../protocol/index.ts";
import type { Scope } from "../../system/index.ts";
import { createServerClient, type ServerClient } from "./client.ts";
import { accountFor, listEntries, type ServerEntry, serverOf, targetOf } from "./entries.ts";
import { accountOf, isSignedIn } from "./oauth/store.ts";
import { quoteInstructions, toolsOf } from "./tools.ts";
import { LIST_FILE, type Mcp } from "./types.ts";

const UNTRUSTED = t("mcp.untrusted", { path: LIST_FILE });

export function createPool(scope: Scope): Mcp {
  /** Keyed by the whole entry, so that editing an entry starts a new server. */
  const clients = new Map<string, ServerClient>();

  function clientFor(entry: ServerEntry): ServerClient {
    const client = clients.get(keyOf(entry)) ?? createServerClient(entry, scope);
    clients.set(keyOf(entry), client);
    return client;
  }

  async function end(keys: string[]): Promise<void> {
    const ending = keys.map((key) => clients.get(key)?.close());
    for (const key of keys) clients.delete(key);
    await Promise.all(ending);
  }

  async function statusOf(entry: ServerEntry): Promise<McpServerStatus> {
    const { name, source, inactive } = entry;
    const state = inactive ? { state: inactive } : clientFor(entry).state();
    const account = accountFor(entry, scope.home);
    return { name, source, target: targetOf(entry), ...state, signed_in: account && (await isSignedIn(account)) };
  }

  async function entryNamed(config: Config, name: string): Promise<ServerEntry> {
    const entry = (await listEntries(config, scope)).entries.find((listed) => listed.name === name);
    if (!entry) throw new Failure("not_found", t("mcp.not_found", { name }));
    return entry;
  }

  async function tools(config: Config, signal: AbortSignal): ReturnType<Mcp["tools"]> {
    const { entries, problems } = await listEntries(config, scope);
    const wanted = entries.filter(({ inactive }) => !inactive);
    await end([...clients.keys()].filter((key) => !wanted.map(keyOf).includes(key)));
    const offers = await Promise.all(wanted.map((entry) => clientFor(entry).listTools(signal)));

    if (entries.some(({ inactive }) => inactive === "untrusted")) problems.push(UNTRUSTED);
    const instructions: string[] = [];
    for (const entry of wanted) {
      const [state, said] = [clientFor(entry).state(), clientFor(entry).instructions()];
      if (state.state === "failed") problems.push(state.i18n ?? state.problem);
      if (said.trim()) instructions.push(quoteInstructions(entry.name, said));
    }
    return { tools: offers.map(toolsOf), instructions, problems };
  }

  return {
    tools,
    async status(config) {
      const { entries, list, problems } = await listEntries(config, scope);
      const servers = await Promise.all(entries.map(statusOf));
      return { servers, list, problems: problems.map(english), i18n: problems };
    },
    async test(config, name, signal) {
      const entry = await entryNamed(config, name);
      await end([keyOf(entry)]);
      if (!entry.inactive) await clientFor(entry).listTools(signal);
      return statusOf(entry);
    },
    async signIn(config, name, signal) {
      const entry = await entryNamed(config, name);
      if (entry.inactive === "untrusted") throw new Failure("refused", UNTRUSTED);
      const server = serverOf(entry);
      const account = "url" in server && accountOf(scope.home, name, server);
      if (!account) throw new Failure("bad_input", t("mcp.takes_no_sign_in", { name }));
      return (await import("./oauth/sign-in.ts")).signIn(account, signal);
    },
    async signOut(config, name) {
      const account = accountFor(await entryNamed(config, name), scope.home);
      if (account) await (await import("./oauth/sign-in.ts")).signOut(account);
    },
    close: () => end([...clients.keys()]),
  };
}

function keyOf({ name, fields }: ServerEntry): string {
  return JSON.stringify([name, fields]);
}
