import type { Config } from "../../protocol/config.ts";
import { Failure } from "../../protocol/failure.ts";
import type { McpServerStatus } from "../../protocol/mcp.ts";
import type { Scope } from "../policy/paths.ts";
import { type Entry, listEntries, targetOf } from "./entries.ts";
import { createLink, type Link } from "./link.ts";
import { toolsOf } from "./tools.ts";
import { LIST_FILE, type Mcp } from "./types.ts";

const UNTRUSTED = `${LIST_FILE} lists MCP servers, which stay off until you trust it, under MCP servers in the window's settings or with: longhaul mcp-servers trust`;

export function createPool(scope: Scope): Mcp {
  /** By `keyOf`, so that a changed entry is another server. */
  const links = new Map<string, Link>();

  function linkTo(entry: Entry): Link {
    const link = links.get(keyOf(entry)) ?? createLink(entry, scope.workspace);
    links.set(keyOf(entry), link);
    return link;
  }

  async function end(keys: string[]): Promise<void> {
    const ending = keys.map((key) => links.get(key)?.close());
    for (const key of keys) links.delete(key);
    await Promise.all(ending);
  }

  function statusOf(entry: Entry): McpServerStatus {
    const { name, source, held } = entry;
    return { name, source, target: targetOf(entry), ...(held ? { state: held } : linkTo(entry).state()) };
  }

  async function tools(config: Config, signal: AbortSignal): ReturnType<Mcp["tools"]> {
    const { entries, problems } = await listEntries(config, scope);
    const wanted = entries.filter(({ held }) => !held);
    await end([...links.keys()].filter((key) => !wanted.map(keyOf).includes(key)));
    const offers = await Promise.all(wanted.map((entry) => linkTo(entry).offer(signal)));

    if (entries.some(({ held }) => held === "untrusted")) problems.push(UNTRUSTED);
    for (const status of wanted.map(statusOf)) if (status.state === "failed") problems.push(status.problem);
    return { tools: toolsOf(offers.flat()), problems };
  }

  return {
    tools,
    async status(config) {
      const { entries, list, problems } = await listEntries(config, scope);
      return { servers: entries.map(statusOf), list, problems };
    },
    async test(config, name, signal) {
      const entry = (await listEntries(config, scope)).entries.find((listed) => listed.name === name);
      if (!entry) throw new Failure("not_found", `No MCP server is named ${name}.`);
      await end([keyOf(entry)]);
      if (!entry.held) await linkTo(entry).offer(signal);
      return statusOf(entry);
    },
    close: () => end([...links.keys()]),
  };
}

function keyOf({ name, fields }: Entry): string {
  return JSON.stringify([name, fields]);
}
