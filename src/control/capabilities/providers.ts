import type { Connection } from "../../agent/mcp/connection.ts";
import type { Binding } from "../../protocol/capabilities.ts";
import { Failure, reportOf } from "../../protocol/failure.ts";
import { extensionOf, type Revision, revisionFolder, saveExtension, stateOf } from "./registry.ts";
import { openRevision, refuseChangedTools } from "./revision.ts";

type Pin = Pick<Binding, "extension" | "revision">;

/** The extensions' running servers. One starts on its first use, and only at a ready revision. */
export type Providers = {
  /** The one that all goals share, with its tools checked afresh. */
  shared(pin: Pin): Promise<Connection>;
  /** One for the caller alone, who closes it. */
  own(pin: Pin): Promise<Connection>;
  /** Ends one extension's servers, or all. */
  end(extension?: string): Promise<void>;
};

export function createProviders(home: string, onFailed: () => void): Providers {
  const running = new Map<Connection, Pin & { isShared: boolean }>();

  async function readyRevision(pin: Pin): Promise<Revision> {
    const extension = await extensionOf(home, pin.extension);
    if (stateOf(extension) === "ready" && extension.current.id === pin.revision) return extension.current;
    throw new Failure("refused", `"${pin.extension}" is no longer ready at revision ${pin.revision}. Tell the user.`);
  }

  function sharedNow({ revision }: Pin): Connection | undefined {
    for (const [connection, use] of running) {
      if (!connection.isOpen()) running.delete(connection);
      else if (use.isShared && use.revision === revision) return connection;
    }
    return undefined;
  }

  async function connect(pin: Pin, isShared: boolean): Promise<Connection> {
    const revision = await readyRevision(pin);
    const kept = (): Connection | undefined => (isShared ? sharedNow(pin) : undefined);
    let connection = kept();
    try {
      if (!connection) {
        // It starts nothing yet, so it can be dropped if another call was first.
        const fresh = await openRevision(revisionFolder(home, revision), revision);
        connection = kept() ?? fresh;
      }
      running.set(connection, { ...pin, isShared });
      await refuseChangedTools(connection, revision);
      // It may have been disabled while it started.
      await readyRevision(pin);
      return connection;
    } catch (error) {
      await connection?.close();
      const { code, message } = reportOf(error);
      if (code === "stale_file") await markFailed(pin, message);
      throw error;
    }
  }

  async function markFailed(pin: Pin, problem: string): Promise<void> {
    const extension = await extensionOf(home, pin.extension);
    if (extension.current.id === pin.revision) saveExtension(home, { ...extension, problem });
    onFailed();
  }

  return {
    shared: (pin) => connect(pin, true),
    own: (pin) => connect(pin, false),
    async end(extension) {
      const ending = [...running].filter(([, use]) => extension === undefined || use.extension === extension);
      for (const [connection] of ending) running.delete(connection);
      await Promise.all(ending.map(([connection]) => connection.close()));
    },
  };
}
