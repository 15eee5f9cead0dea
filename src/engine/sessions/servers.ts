import type { Mcp } from "../../session/index.ts";
import { createMcp } from "../../session/index.ts";

/** Each session's MCP servers. They outlast its writer, because one may hold state, such as a browser's page. */
export type Servers = {
  take(id: string, workspace: string): Mcp;
  /** The session is idle. Its servers end if it stays so, or once too many others are. */
  markIdle(id: string): void;
  end(id: string): Promise<void>;
  endIdle(): Promise<void>;
};

const IDLE_MS = 30 * 60_000;
const MAX_IDLE = 5;

export function createServers(home: string): Servers {
  const pools = new Map<string, Mcp>();
  /** Oldest first. */
  const idle = new Map<string, NodeJS.Timeout>();

  function clearIdle(id: string): void {
    clearTimeout(idle.get(id));
    idle.delete(id);
  }

  async function end(id: string): Promise<void> {
    const pool = pools.get(id);
    clearIdle(id);
    pools.delete(id);
    // Its session has gone quiet, so there is nobody to tell that a server ended badly.
    await Promise.allSettled([pool?.close()]);
  }

  return {
    take(id, workspace) {
      clearIdle(id);
      const pool = pools.get(id) ?? createMcp({ workspace, home });
      pools.set(id, pool);
      return pool;
    },
    markIdle(id) {
      clearIdle(id);
      idle.set(id, setTimeout(end, IDLE_MS, id).unref());
      for (const oldest of [...idle.keys()].slice(0, -MAX_IDLE)) void end(oldest);
    },
    end,
    async endIdle() {
      await Promise.all([...idle.keys()].map(end));
    },
  };
}
