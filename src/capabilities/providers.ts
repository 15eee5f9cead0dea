import type { Binding } from "../protocol/index.ts";
import { Failure, reportOf, t, type Worded } from "../protocol/index.ts";
import type { Connection } from "../session/index.ts";
import type { Revision } from "./registry.ts";
import { extensionOf, revisionFolder, saveExtension, stateOf, withProblem } from "./registry.ts";
import { openRevision, refuseChangedTools } from "./revision.ts";

type PinnedRevision = Pick<Binding, "extension" | "revision">;

/** The extensions' running servers. One starts on its first use, and only at a ready revision. */
export type Providers = {
  /** The connection that all goals share, with its tools checked again. */
  shared(pin: PinnedRevision): Promise<Connection>;
  /** A connection for the caller alone, who closes it. */
  own(pin: PinnedRevision): Promise<Connection>;
  /** Ends one extension's servers, or all. */
  end(extension?: string): Promise<void>;
};

export function createProviders(home: string, onFailed: () => void): Providers {
  const running = new Map<Connection, PinnedRevision & { isShared: boolean }>();

  async function readyRevision(pin: PinnedRevision): Promise<Revision> {
    const extension = await extensionOf(home, pin.extension);
    if (stateOf(extension) === "ready" && extension.current.id === pin.revision) return extension.current;
    throw new Failure("refused", t("extension.not_ready", { id: pin.extension, revision: pin.revision }));
  }

  function sharedNow({ revision }: PinnedRevision): Connection | undefined {
    for (const [connection, use] of running) {
      if (!connection.isOpen()) running.delete(connection);
      else if (use.isShared && use.revision === revision) return connection;
    }
    return undefined;
  }

  async function connect(pin: PinnedRevision, isShared: boolean): Promise<Connection> {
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
      const failure = reportOf(error);
      if (failure.code === "stale_file") await markFailed(pin, failure);
      throw error;
    }
  }

  async function markFailed(pin: PinnedRevision, failure: Worded): Promise<void> {
    const extension = await extensionOf(home, pin.extension);
    if (extension.current.id === pin.revision) saveExtension(home, withProblem(extension, failure));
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

// Installs, enables, checks and removes extensions. The caller runs one of these at a time.

export type ExtensionHost = { home: string; providers: Providers };
