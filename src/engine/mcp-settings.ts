import type { LimitFunction } from "p-limit";
import type { CheckedInputOf, Config } from "../protocol/index.ts";
import {
  Failure,
  HIDDEN_VALUE,
  httpServerSchema,
  issuesIn,
  type McpEntry,
  stdioServerSchema,
  t,
} from "../protocol/index.ts";
import { createMcp, setMcpTrust } from "../session/index.ts";
import type { Scope } from "../system/index.ts";
import { changeConfig, fieldsOf, isFields, loadConfig } from "../system/index.ts";
import type { Handlers } from "./handlers.ts";
import type { Sessions } from "./sessions/sessions.ts";

type Parts = Pick<Sessions, "home" | "workspaces" | "servers"> & { editConfig: LimitFunction };

type Servers = Config["mcpServers"];

/** Such as `Bearer ${TOKEN}`, which holds no secret itself. */
const NAMES_A_VARIABLE = /^(\w+ )?\$\{[\w:]+\}$/;

export function mcpHandlers({ home, workspaces, servers: running, editConfig }: Parts): Handlers<"mcp/"> {
  const scopeOf = (workspace?: string): Scope => ({
    home,
    workspace: workspace ? workspaces.get(workspace).path : home,
  });

  /** The latest sign-in to each server. */
  const logins = new Map<string, { done: Promise<void>; stop: AbortController }>();

  async function logOut(name: string, workspace?: string): Promise<void> {
    logins.get(name)?.stop.abort();
    await createMcp(scopeOf(workspace)).signOut(await loadConfig(home), name);
  }

  function change(apply: (servers: Servers) => Servers): Promise<void> {
    return editConfig(async () => {
      await changeConfig(home, (config) => ({ ...config, mcpServers: apply(config.mcpServers) }));
      await running.endIdle();
    });
  }

  return {
    async "mcp/status"({ workspace }) {
      const config = await loadConfig(home);
      const entries = Object.entries(config.mcpServers).map(([name, entry]) => [name, hideValues(fieldsOf(entry))]);
      return { ...(await createMcp(scopeOf(workspace)).status(config)), entries: Object.fromEntries(entries) };
    },
    "mcp/save": (input) => change((servers) => withServer(servers, input)),
    async "mcp/remove"({ name }) {
      if (Object.hasOwn((await loadConfig(home)).mcpServers, name)) await logOut(name);
      await change(({ [name]: _removed, ...others }) => others);
    },
    async "mcp/login"({ workspace, name }, { gone }) {
      logins.get(name)?.stop.abort();
      const stop = new AbortController();
      gone.addEventListener("abort", () => stop.abort(), { signal: stop.signal });
      const { url, done } = await createMcp(scopeOf(workspace)).signIn(await loadConfig(home), name, stop.signal);
      // Its failure is for mcp/await_login to report.
      done.catch(() => {}).finally(() => stop.abort());
      logins.set(name, { done, stop });
      return { url };
    },
    async "mcp/await_login"({ name }) {
      const login = logins.get(name);
      if (!login) throw new Failure("not_found", t("mcp.sign_in_stopped"));
      await login.done;
    },
    "mcp/logout": ({ workspace, name }) => logOut(name, workspace),
    async "mcp/test"({ workspace, name }) {
      const mcp = createMcp(scopeOf(workspace));
      return mcp.test(await loadConfig(home), name, new AbortController().signal).finally(mcp.close);
    },
    async "mcp/trust"({ workspace, digest }) {
      await editConfig(() => setMcpTrust(scopeOf(workspace), digest ?? undefined));
      if (!digest) await running.endIdle();
    },
  };
}

function withServer(servers: Servers, { name, entry, replace }: CheckedInputOf<"mcp/save">): Servers {
  if (!replace && Object.hasOwn(servers, name)) throw new Failure("bad_input", t("mcp.name_taken", { name }));
  const { error } = ("url" in entry ? httpServerSchema : stdioServerSchema).safeParse(entry);
  if (error) throw new Failure("bad_input", t("mcp.invalid_server", { issues: issuesIn(error) }));
  return { ...servers, [name]: restoreValues(entry, fieldsOf(servers[name])) };
}

function hideValues(entry: McpEntry): McpEntry {
  return mapValues(entry, (value, group, name) => {
    const isPlain = NAMES_A_VARIABLE.test(String(value)) || (group === "oauth" && name !== "clientSecret");
    return isPlain ? value : HIDDEN_VALUE;
  });
}

/** A hidden header belongs to its address, so it is never carried over to another. */
function restoreValues(entry: McpEntry, before: McpEntry): McpEntry {
  return mapValues(entry, (value, group, name) => {
    if (value !== HIDDEN_VALUE) return value;
    const saved = fieldsOf(before[group])[name];
    if (saved !== undefined && entry.url === before.url) return saved;
    throw new Failure("bad_input", t("mcp.no_saved_value", { name }));
  });
}

function mapValues(entry: McpEntry, map: (value: unknown, group: string, name: string) => unknown): McpEntry {
  const mapped = { ...entry };
  for (const group of ["env", "headers", "oauth"]) {
    const values = entry[group];
    if (!isFields(values)) continue;
    mapped[group] = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, map(value, group, name)]));
  }
  return mapped;
}
