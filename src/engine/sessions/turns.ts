import type { Session } from "../../agent/session.ts";
import { Failure, reportOf } from "../../protocol/failure.ts";
import type { Bus } from "../bus.ts";
import type { GoalService } from "../goals/service.ts";
import type { Attention } from "./attention.ts";
import type { Catalog } from "./catalog.ts";
import { NO_TURN } from "./live-changes.ts";
import type { Lives } from "./lives.ts";
import { nextBudget } from "./meter.ts";
import { lastEnding } from "./recovery.ts";
import { createSlots } from "./slots.ts";
import type { Writers } from "./writers.ts";

/** Runs each session's turns, one after another, while it has queued input and each turn completes. */
export type Turns = {
  /** Sets the session to work, unless it is. With `resume`, the first turn runs even if no input waits. */
  start(id: string, options?: { resume: boolean }): Promise<void>;
  /** Sets it to work for a receipt, unless it was stopped, its last turn did not complete, or it is a goal's. */
  wake(id: string): Promise<void>;
  /** Resolves once the session is at rest. */
  stop(id: string): Promise<void>;
  activityOf(id: string): "waiting" | "running" | undefined;
  /** How many sessions it waits behind, if it waits. */
  behind(id: string): number | null;
  close(): Promise<void>;
};

type Parts = {
  bus: Bus;
  catalog: Catalog;
  lives: Lives;
  writers: Writers;
  attention: Attention;
  goals: Pick<GoalService, "settingsFor" | "toolsFor" | "hasAgentIn">;
};

/** Once `over` is aborted, by Stop or after the last turn, this work takes no more input. */
type Work = { id: string; over: AbortController; resume: boolean; ended?: Promise<void> };

export function createTurns({ bus, catalog, lives, writers, attention, goals }: Parts): Turns {
  const working = new Map<string, Work>();
  const slots = createSlots((id, behind) => {
    lives.change(id, { behind });
    catalog.announce(id);
  });
  /** Stop and failures can fall outside any turn, where the trace does not show them. */
  const halted = new Set<string>();
  let closed = false;

  function tellEnd(session: string, outcome: "completed" | "halted"): void {
    bus.publish({ type: "work_ended", session, outcome });
  }

  async function runTurns({ id, over, resume }: Work, session: Session): Promise<void> {
    over.signal.addEventListener("abort", session.stop);
    const isDue = (first: boolean): boolean =>
      !over.signal.aborted && ((first && resume) || session.pending().some(({ quiet }) => !quiet));
    try {
      for (let first = true; isDue(first); first = false) {
        const settings = await goals.settingsFor(catalog.summaryOf(id));
        const tools = await goals.toolsFor(catalog.summaryOf(id));
        if (!isDue(first)) break;
        const budget = nextBudget(session.folder, settings.config, settings.model);
        lives.change(id, { context: { chars: lives.get(id)?.context.chars ?? 0, budget } });
        const { reason } = await session.run({ settings, tools });
        if (reason !== "stopped") attention.noteResult(id);
        if (reason === "completed" && isDue(false)) continue;
        if (reason !== "stopped") tellEnd(id, reason === "completed" ? "completed" : "halted");
        break;
      }
    } finally {
      over.abort();
    }
  }

  async function perform(work: Work): Promise<void> {
    const { id, over } = work;
    try {
      const place = slots.join(id);
      catalog.announce(id);
      if (place) await place;
      if (!over.signal.aborted) await writers.use(id, (session) => runTurns(work, session));
    } catch (error) {
      halted.add(id);
      lives.change(id, NO_TURN);
      bus.publish({ type: "failure", session: id, failure: reportOf(error) });
      tellEnd(id, "halted");
    } finally {
      over.abort();
      working.delete(id);
      slots.leave(id);
      catalog.announce(id);
    }
  }

  async function start(id: string, { resume } = { resume: false }): Promise<void> {
    while (working.get(id)?.over.signal.aborted) await working.get(id)?.ended;
    if (closed) throw new Failure("unavailable", "Longhaul is closing. Continue when it is open again.");
    halted.delete(id);
    if (!working.has(id)) begin(id, resume);
  }

  async function wake(id: string): Promise<void> {
    if (await goals.hasAgentIn(catalog.summaryOf(id))) return;
    while (working.get(id)?.over.signal.aborted) await working.get(id)?.ended;
    if (closed || working.has(id) || halted.has(id)) return;
    if (lastEnding(catalog.folderOf(id)) === "completed") begin(id, false);
  }

  function begin(id: string, resume: boolean): void {
    const work: Work = { id, over: new AbortController(), resume };
    working.set(id, work);
    work.ended = perform(work);
  }

  async function stop(id: string): Promise<void> {
    halted.add(id);
    const work = working.get(id);
    work?.over.abort();
    if (slots.isWaiting(id)) slots.leave(id);
    await work?.ended;
  }

  return {
    start,
    wake,
    stop,
    activityOf(id) {
      if (!working.has(id)) return undefined;
      return slots.isWaiting(id) ? "waiting" : "running";
    },
    behind: slots.behind,
    async close() {
      closed = true;
      await Promise.all([...working.keys()].map(stop));
    },
  };
}
