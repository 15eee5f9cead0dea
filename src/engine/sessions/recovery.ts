import { causeOf, t, worded } from "../../protocol/index.ts";
import type { Session } from "../../session/index.ts";
import { lastEnd, readSubagents } from "../../session/index.ts";
import type { Catalog } from "./catalog.ts";
import type { LiveStates } from "./live-states.ts";
import type { Terms } from "./terms.ts";
import type { Writers } from "./writers.ts";

/** Takes up what a crash or quitting left. A session that is not ours to write stays as it is. */
export type Recovery = {
  /** Ends the turn that was left open, and resumes suspended subagents. A goal's wait for its next attempt. */
  recover(id: string): Promise<void>;
  /** Recovers each session that has suspended subagents. */
  resumeAll(): void;
  close(): Promise<void>;
};

type Parts = {
  catalog: Catalog;
  liveStates: LiveStates;
  writers: Writers;
  terms: Terms;
};

export function createRecovery({ catalog, liveStates, writers, terms }: Parts): Recovery {
  const underWay = new Set<Promise<void>>();

  async function resumeSubagents(id: string, session: Session): Promise<void> {
    if (session.subagents().length === 0) return;
    try {
      const summary = catalog.summaryOf(id);
      if (await terms.isAgents(summary)) return;
      await session.resumeSubagents({ settings: await terms.settingsOf(summary) });
    } catch (error) {
      liveStates.handleEvent(id, {
        type: "warning",
        ...worded(t("session.subagents_cannot_resume", { cause: causeOf(error) })),
      });
    }
  }

  async function reopen(id: string): Promise<void> {
    const reopening = writers.use(id, (session) => resumeSubagents(id, session)).catch(() => {});
    underWay.add(reopening);
    await reopening;
    underWay.delete(reopening);
  }

  function hasSuspended(id: string): boolean {
    try {
      return readSubagents(catalog.folderOf(id)).some(({ state }) => state === "suspended");
    } catch {
      // It says why when it is opened, and must not keep the engine from starting.
      return false;
    }
  }

  return {
    async recover(id) {
      if (!liveStates.get(id) && (lastEnd(catalog.folderOf(id))?.reason === "open" || hasSuspended(id)))
        await reopen(id);
    },
    resumeAll() {
      for (const { id } of catalog.list()) if (hasSuspended(id)) void reopen(id);
    },
    async close() {
      await Promise.all(underWay);
    },
  };
}
