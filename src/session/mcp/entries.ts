import type { Config } from "../../protocol/index.ts";
import {
  causeOf,
  Failure,
  httpServerSchema,
  issuesIn,
  type McpServer,
  stdioServerSchema,
  type Text,
  t,
  type WorkspaceMcpList,
} from "../../protocol/index.ts";
import type { Scope } from "../../system/index.ts";
import {
  childEnvironment,
  type Fields,
  fieldsOf,
  isFields,
  listOf,
  parseJsonFile,
  textOf,
} from "../../system/index.ts";
import { type Account, accountOf } from "./oauth/store.ts";
import { readWorkspaceList } from "./trust.ts";

/** A server as a configuration file lists it, not yet validated. `inactive` says why it may not start. */
export type ServerEntry = {
  name: string;
  source: "user" | "workspace";
  fields: Fields;
  inactive?: "disabled" | "untrusted";
};

type Listing = { entries: ServerEntry[]; list?: WorkspaceMcpList; problems: Text[] };

const VARIABLE = /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;

/** In order of name. A workspace cannot replace one of the person's own servers. */
export async function listEntries(config: Config, scope: Scope): Promise<Listing> {
  const own = entriesOf(config.mcpServers, "user", true);
  try {
    const list = await readWorkspaceList(scope);
    const others = list ? entriesOf(await serversIn(list), "workspace", list.trusted) : [];
    const added = others.filter(({ name }) => !Object.hasOwn(config.mcpServers, name));
    return { entries: [...own, ...added].sort(byName), list, problems: [] };
  } catch (error) {
    return { entries: own.sort(byName), problems: [causeOf(error)] };
  }
}

export function byName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : 1;
}

export function targetOf({ fields }: Pick<ServerEntry, "fields">): string {
  return textOf(fields.url) || [fields.command, ...listOf(fields.args)].map(textOf).join(" ");
}

/** Validates an entry, with `${NAME}` and `${NAME:-default}` filled in from the environment. */
export function serverOf({ fields }: Pick<ServerEntry, "fields">): McpServer {
  if (fields.type === "sse") {
    throw new Failure("bad_config", t("mcp.sse"));
  }
  const filled = JSON.parse(JSON.stringify(fields), (_key, value) => (typeof value === "string" ? fill(value) : value));
  const { data, error } = ("url" in fields ? httpServerSchema : stdioServerSchema).safeParse(filled);
  if (error) throw new Failure("bad_config", t("mcp.invalid_entry", { issues: issuesIn(error) }));
  return data;
}

/** Nothing for a server that cannot be signed in to, as for an entry that is not valid, which fails when it starts. */
export function accountFor(entry: Pick<ServerEntry, "name" | "fields">, home: string): Account | undefined {
  try {
    const server = serverOf(entry);
    return "url" in server ? accountOf(home, entry.name, server) : undefined;
  } catch {
    return undefined;
  }
}

function fill(text: string): string {
  return text.replace(VARIABLE, (_whole, name: string, fallback?: string) => {
    const value = variable(name) ?? fallback;
    if (value !== undefined) return value;
    throw new Failure("bad_config", t("mcp.needs_variable", { name }));
  });
}

/** Windows takes `PATH` and `Path` for one name, but a copy of its environment does not. */
function variable(name: string): string | undefined {
  const fold = (text: string): string => (process.platform === "win32" ? text.toUpperCase() : text);
  return Object.entries(childEnvironment()).find(([other]) => fold(other) === fold(name))?.[1];
}

async function serversIn({ path, text }: WorkspaceMcpList): Promise<Fields> {
  const { mcpServers } = fieldsOf(await parseJsonFile(path, text));
  if (isFields(mcpServers)) return mcpServers;
  throw new Failure("bad_config", t("mcp.wrong_form", { path, form: '{"mcpServers": {...}}' }));
}

function entriesOf(servers: Fields, source: ServerEntry["source"], trusted: boolean): ServerEntry[] {
  return Object.entries(servers).map(([name, written]) => {
    const fields = fieldsOf(written);
    if (fields.disabled === true) return { name, source, fields, inactive: "disabled" };
    return { name, source, fields, inactive: trusted ? undefined : "untrusted" };
  });
}
