import { existsSync } from "node:fs";
import { join } from "node:path";
import { adoptLoginPath, type Scope } from "../../system/index.ts";
import { LIST_FILE, type Mcp, NOTHING_SERVED } from "./types.ts";

/** Nothing more is loaded until a server is listed. */
export function createMcp(scope: Scope): Mcp {
  let loading: Promise<Mcp> | undefined;
  function pool(): Promise<Mcp> {
    loading ??= adoptLoginPath().then(async () => {
      const { createPool } = await import("./pool.ts");
      return createPool(scope);
    });
    return loading;
  }

  return {
    async tools(config, signal) {
      const listed = Object.keys(config.mcpServers).length > 0 || existsSync(join(scope.workspace, LIST_FILE));
      return listed || loading ? (await pool()).tools(config, signal) : NOTHING_SERVED;
    },
    status: async (config) => (await pool()).status(config),
    test: async (config, name, signal) => (await pool()).test(config, name, signal),
    signIn: async (config, name, signal) => (await pool()).signIn(config, name, signal),
    signOut: async (config, name) => (await pool()).signOut(config, name),
    close: async () => (await loading)?.close(),
  };
}
