import { asLastStated } from "../../model/index.ts";
import type { Done, QueuedInput } from "../../protocol/index.ts";
import { Failure, reportOf, t } from "../../protocol/index.ts";
import type { SendOptions, Session } from "../../session/index.ts";
import { hasDueInput, type Run, runUntilIdle } from "../../session/index.ts";
import { unlessAborted } from "../../system/index.ts";
import type { Bus } from "../bus.ts";
import type { Attention } from "./attention.ts";
import type { Catalog } from "./catalog.ts";
import type { Hosts } from "./hosts.ts";
import { NO_TURN } from "./live-changes.ts";
import type { LiveStates } from "./live-states.ts";
import { nextBudget } from "./meter.ts";
import { lastEnding } from "./recovery.ts";
import { createSlots } from "./slots.ts";
import type { Terms } from "./terms.ts";
import type { Writers } from "./writers.ts";

/** Decides when each session runs: one run at a time, be it the person's chat or a goal's attempt. */
export type Turns = {
  /** Queues input, whatever runs the session, and sets it to work. */
  send(id: string, text: string, options: (session: Session) => SendOptions): Promise<QueuedInput>;
  /** Sets the session to work on its queued input, unless it is. With `resume`, a turn runs even if none waits. */
  start(id: string, options?: { resume: boolean }): Promise<void>;
  /** Sets it to work for a receipt, unless it was stopped, its last turn did not complete, or it is a goal's. */
  wake(id: string): Promise<void>;
  /** Runs an attempt once the session is idle. It takes no slot. Gives nothing if it was stopped before its first turn. */
  attempt(id: string, run: Run): Promise<Done | undefined>;
  isInAttempt(id: string): boolean;
  /** Resolves once the session is idle. */
  stop(id: string): Promise<void>;
  activityOf(id: string): "waiting" | "running" | undefined;
  /** How many sessions it waits behind, if it waits. */
  behind(id: string): number | null;
  close(): Promise<void>;
};

type Parts = {
  home: string;
  bus: Bus;
  catalog: Catalog;
  liveStates: LiveStates;
  writers: Writers;
  hosts: Hosts;
  attention: Attention;
  terms: Terms;
};

type Work = {
  kind: "chat" | "attempt";
  /** Aborted by Stop, and after the last turn. From then on this work takes no more input. */
  over: AbortController;
  /** The person has sent something, which gets a turn of its own if this work does not take it. */
  wanted?: boolean;
  ended?: Promise<unknown>;
};

export function createTurns({ home, bus, catalog, liveStates, writers, hosts, attention, terms }: Parts): Turns {
  const working = new Map<string, Work>();
  const slots = createSlots((id, behind) => {
    liveStates.change(id, { behind });
    catalog.announce(id);
  });
  /** Stop and failures can fall outside any turn, where the trace does not show them. */
  const halted = new Set<string>();
  let closed = false;

  function begin(
    id: string,
    kind: Work["kind"],
    runOf: (session: Session, over: AbortSignal) => Run,
  ): Promise<Done | undefined> {
    const work: Work = { kind, over: new AbortController() };
    working.set(id, work);
    const result = perform(id, work, runOf);
    work.ended = result.catch(() => {});
    return result;
  }

  async function perform(id: string, work: Work, runOf: Parameters<typeof begin>[2]): Promise<Done | undefined> {
    const { kind, over } = work;
    let goesOn = false;
    try {
      const place = kind === "chat" ? slots.join(id) : undefined;
      catalog.announce(id);
      if (place) await place;
      if (over.signal.aborted) return undefined;
      return await writers.use(id, async (session) => {
        const run = runOf(session, over.signal);
        const done = await (kind === "chat" ? runChat(id, session, run) : runUntilIdle(session, run));
        const mayGoOn = !run.signal.aborted && (kind === "attempt" || (done?.reason ?? "completed") === "completed");
        goesOn = mayGoOn && work.wanted === true && hasDueInput(session);
        over.abort();
        if (kind === "chat" && done && done.reason !== "stopped") publishEnd(id, done.reason === "completed");
        return done;
      });
    } catch (error) {
      liveStates.change(id, NO_TURN);
      if (kind === "attempt") throw error;
      halted.add(id);
      bus.publish({ type: "failure", session: id, failure: reportOf(error) });
      publishEnd(id, false);
      return undefined;
    } finally {
      over.abort();
      working.delete(id);
      slots.leave(id);
      if (goesOn && !closed && !halted.has(id)) chat(id, false);
      else catalog.announce(id);
    }
  }

  /** Until its goal is delivered an agent chats in a lane, where nothing may run on once that is given back. */
  async function runChat(id: string, session: Session, run: Run): Promise<Done | undefined> {
    const inLane = await terms.openLane(catalog.summaryOf(id), run.signal);
    if (!inLane) return runUntilIdle(session, run);
    const turnOptions: Run["turnOptions"] = async () => ({ ...(await run.turnOptions()), lane: inLane.lane });
    return runUntilIdle(session, { ...run, turnOptions, background: "end" }).finally(inLane.end);
  }

  function publishEnd(session: string, completed: boolean): void {
    bus.publish({ type: "work_ended", session, outcome: completed ? "completed" : "halted" });
  }

  function chat(id: string, resume: boolean): void {
    void begin(id, "chat", (session, signal) => ({
      resume,
      signal,
      background: "leave",
      async turnOptions() {
        const { settings, tools } = await terms.ofChat(catalog.summaryOf(id));
        const budget = nextBudget(session.folder, settings.config, asLastStated(home, settings.model));
        liveStates.change(id, { context: { chars: liveStates.get(id)?.context.chars ?? 0, budget } });
        return { settings, tools };
      },
      onEvent(event) {
        const done = event.type === "trace" && event.trace.event === "done" ? event.trace : undefined;
        if (done && done.reason !== "stopped") attention.noteResult(id);
      },
    }));
  }

  const isEnding = (id: string): boolean => working.get(id)?.over.signal.aborted ?? false;

  async function stop(id: string): Promise<void> {
    halted.add(id);
    const work = working.get(id);
    work?.over.abort();
    if (slots.isWaiting(id)) slots.leave(id);
    await work?.ended;
  }

  async function start(id: string, { resume } = { resume: false }): Promise<void> {
    const host = await hosts.of(id);
    // A host takes its turns by itself, and needs no slot.
    if (host) return resume ? host.resume() : undefined;
    while (isEnding(id)) await working.get(id)?.ended;
    if (closed) throw new Failure("unavailable", t("session.closing"));
    halted.delete(id);
    const work = working.get(id);
    if (work) work.wanted = true;
    else chat(id, resume);
  }

  return {
    start,
    async send(id, text, optionsOf) {
      const host = await hosts.of(id);
      return writers.use(id, async (session) => {
        const options = optionsOf(session);
        const input = session.send(text, host ? host.admit(options) : options);
        await start(id);
        return input;
      });
    },
    async wake(id) {
      if (await terms.isAgents(catalog.summaryOf(id))) return;
      while (isEnding(id)) await working.get(id)?.ended;
      if (closed || working.has(id) || halted.has(id)) return;
      if (lastEnding(catalog.folderOf(id)) === "completed") chat(id, false);
    },
    async attempt(id, run) {
      for (let work = working.get(id); work?.ended && !run.signal.aborted; work = working.get(id)) {
        await unlessAborted(work.ended, run.signal);
      }
      if (run.signal.aborted) return undefined;
      return begin(id, "attempt", (_, over) => ({ ...run, signal: AbortSignal.any([run.signal, over]) }));
    },
    isInAttempt: (id) => working.get(id)?.kind === "attempt",
    stop: (id) => hosts.open.get(id)?.interrupt() ?? stop(id),
    activityOf(id) {
      if (hosts.open.has(id) && liveStates.get(id)?.turn) return "running";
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
