import { createMcp } from "../../agent/mcp/mcp.ts";
import type { Mcp } from "../../agent/mcp/types.ts";

/** Each session's MCP servers. They outlast its writer, because one may hold state, such as a browser's page. */
export type Servers = {
  take(id: string, workspace: string): Mcp;
  /** The session is idle. Its servers end if it stays so, or once too many others are. */
  rest(id: string): void;
  end(id: string): Promise<void>;
  endResting(): Promise<void>;
};

const REST_MS = 30 * 60_000;
const MAX_RESTING = 5;

export function createServers(home: string): Servers {
  const pools = new Map<string, Mcp>();
  /** Oldest first. */
  const resting = new Map<string, NodeJS.Timeout>();

  function stopResting(id: string): void {
    clearTimeout(resting.get(id));
    resting.delete(id);
  }

  async function end(id: string): Promise<void> {
    const pool = pools.get(id);
    stopResting(id);
    pools.delete(id);
    // Its session has gone quiet, so there is nobody to tell that a server ended badly.
    await Promise.allSettled([pool?.close()]);
  }

  return {
    take(id, workspace) {
      stopResting(id);
      const pool = pools.get(id) ?? createMcp({ workspace, home });
      pools.set(id, pool);
      return pool;
    },
    rest(id) {
      stopResting(id);
      resting.set(id, setTimeout(end, REST_MS, id).unref());
      for (const oldest of [...resting.keys()].slice(0, -MAX_RESTING)) void end(oldest);
    },
    end,
    async endResting() {
      await Promise.all([...resting.keys()].map(end));
    },
  };
}
