import { isDeepStrictEqual } from "node:util";
import { asLastStated } from "../../model/index.ts";
import type { Done, FailureReport, Live, QueuedInput } from "../../protocol/index.ts";
import { Failure, reportOf, t, worded } from "../../protocol/index.ts";
import type { SendOptions, Session } from "../../session/index.ts";
import { hasDueInput, Interruption, lastEnd, type Run, runUntilIdle } from "../../session/index.ts";
import { type Settings, unlessAborted } from "../../system/index.ts";
import type { Bus } from "../bus.ts";
import type { Attention } from "./attention.ts";
import type { Catalog } from "./catalog.ts";
import type { Hosts } from "./hosts.ts";
import { NO_TURN } from "./live-changes.ts";
import type { LiveStates } from "./live-states.ts";
import { nextBudget } from "./meter.ts";
import { createSlots } from "./slots.ts";
import type { Terms } from "./terms.ts";
import type { Writers } from "./writers.ts";

/** Decides when each session runs: one run at a time, be it the person's chat or a goal's attempt. */
export type Turns = {
  /** Queues input, whatever runs the session, and sets it to work. */
  send(id: string, text: string, options: (session: Session) => SendOptions): Promise<QueuedInput>;
  /**
   * Sets the session to work on its queued input, unless it is. `goOn` is the person's word to go on after a halt. With
   * its `resume`, the unfinished work comes first, and a turn runs even if no input waits.
   */
  start(id: string, goOn?: { resume: boolean }): Promise<void>;
  /** Ends a chat's turn that waits for the service. The next one, with the settings as they are now, asks again. */
  retry(id: string): void;
  /** From then until that work ends. */
  isRetrying(id: string): boolean;
  /** Sets it to work for a receipt, unless it was stopped, its last turn did not complete, or it is a goal's. */
  wake(id: string): Promise<void>;
  /** Runs an attempt once the session is idle. It takes no slot. Gives nothing if it was stopped before its first turn. */
  attempt(id: string, run: Run): Promise<Done | undefined>;
  isInAttempt(id: string): boolean;
  /** Resolves once the session is idle. */
  stop(id: string): Promise<void>;
  activityOf(id: string): "waiting" | "running" | undefined;
  /** The failure that ended its last run, while it is idle. Input that waited then has had no turn. */
  failureOf(id: string): FailureReport | undefined;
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
  /** The session, while a chat runs in it. */
  session?: Session;
  /** The turn is ending only so that its request can be sent again. */
  retries?: boolean;
  /** It has been so at least once. */
  wasRetried?: boolean;
};

export function createTurns({ home, bus, catalog, liveStates, writers, hosts, attention, terms }: Parts): Turns {
  const working = new Map<string, Work>();
  const slots = createSlots((id, behind) => {
    liveStates.change(id, { behind });
    catalog.announce(id);
  });
  /** Stop and failures can fall outside any turn, where the trace does not show them. */
  const halted = new Set<string>();
  const failures = new Map<string, FailureReport>();
  let closed = false;

  function begin(
    id: string,
    kind: Work["kind"],
    runOf: (session: Session, over: AbortSignal) => Run,
  ): Promise<Done | undefined> {
    const work: Work = { kind, over: new AbortController() };
    working.set(id, work);
    failures.delete(id);
    const result = perform(id, work, runOf);
    work.ended = result.catch(() => {});
    return result;
  }

  async function perform(id: string, work: Work, runOf: Parameters<typeof begin>[2]): Promise<Done | undefined> {
    const { kind, over } = work;
    let goesOn = false;
    try {
      const place = kind === "chat" ? slots.join(id) : undefined;
      if (kind === "chat") attention.awaited.add(id);
      else attention.awaited.delete(id);
      catalog.announce(id);
      if (place) await place;
      if (over.signal.aborted) return undefined;
      return await writers.use(id, async (session) => {
        const run = runOf(session, over.signal);
        const done = await (kind === "chat" ? runWithRetries(id, work, session, run) : runUntilIdle(session, run));
        const mayGoOn = !run.signal.aborted && (kind === "attempt" || (done?.reason ?? "completed") === "completed");
        goesOn = mayGoOn && work.wanted === true && hasDueInput(session);
        over.abort();
        if (closed) return done;
        if (mayGoOn && !goesOn) attention.awaited.delete(id);
        if (done && "failure" in done) failures.set(id, done.failure);
        if (kind === "chat" && done && done.reason !== "stopped") publishEnd(id, done.reason === "completed");
        return done;
      });
    } catch (error) {
      liveStates.change(id, NO_TURN);
      failures.set(id, reportOf(error));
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

  async function runWithRetries(id: string, work: Work, session: Session, run: Run): Promise<Done | undefined> {
    work.session = session;
    let done = await runChat(id, session, run);
    while (work.retries && !run.signal.aborted) {
      work.retries = false;
      const turnOptions: Run["turnOptions"] = async () => ({ ...(await run.turnOptions()), retries: true });
      done = await runChat(id, session, { ...run, turnOptions, resume: true });
    }
    return done;
  }

  function retry(id: string): void {
    const work = working.get(id);
    const failure = holdUpIn(liveStates.get(id));
    if (!work?.session || !failure) return;
    work.retries = true;
    work.wasRetried = true;
    work.session.stop(new Interruption({ reason: "paused", failure }));
  }

  /** A turn keeps its settings, so one that cannot reach its service gives way to a turn with the corrected ones. */
  async function retryIfCorrected(id: string, tried: Settings | undefined): Promise<void> {
    const now = await terms.settingsOf(catalog.summaryOf(id));
    if (!isDeepStrictEqual(now.model, tried?.model)) retry(id);
  }

  /** Until its goal is delivered an agent chats in a lane, where nothing may run on once that is given back. */
  async function runChat(id: string, session: Session, run: Run): Promise<Done | undefined> {
    const work = await terms.beginChat(catalog.summaryOf(id), run.signal);
    if (!work?.lane) return runUntilIdle(session, run).finally(work?.end);
    const turnOptions: Run["turnOptions"] = async () => ({ ...(await run.turnOptions()), lane: work.lane });
    return runUntilIdle(session, { ...run, turnOptions, background: "end" }).finally(work.end);
  }

  function publishEnd(session: string, completed: boolean): void {
    bus.publish({ type: "work_ended", session, outcome: completed ? "completed" : "halted" });
  }

  function chat(id: string, resume: boolean): void {
    let inUse: Settings | undefined;
    void begin(id, "chat", (session, signal) => ({
      resume,
      signal,
      background: "leave",
      async turnOptions() {
        const { settings, tools } = await terms.ofChat(catalog.summaryOf(id));
        const budget = nextBudget(session.folder, settings.config, asLastStated(home, settings.model));
        liveStates.change(id, { context: { chars: liveStates.get(id)?.context.chars ?? 0, budget } });
        inUse = settings;
        return { settings, tools };
      },
      onEvent(event) {
        const done = event.type === "trace" && event.trace.event === "done" ? event.trace : undefined;
        if (done && done.reason !== "stopped" && !closed && !working.get(id)?.retries) attention.noteResult(id);
        // Settings that cannot be read correct nothing.
        if (event.type === "waiting" && event.wait.code !== "rate_limited") retryIfCorrected(id, inUse).catch(() => {});
      },
    }));
  }

  const isEnding = (id: string): boolean => working.get(id)?.over.signal.aborted ?? false;

  async function stop(id: string, reason?: Interruption): Promise<void> {
    halted.add(id);
    const work = working.get(id);
    work?.over.abort(reason);
    if (slots.isWaiting(id)) slots.leave(id);
    if (work && !reason) attention.awaited.delete(id);
    await work?.ended;
  }

  async function start(id: string, goOn?: { resume: boolean }): Promise<void> {
    const host = await hosts.of(id);
    // A host takes its turns by itself, and needs no slot.
    if (host) return goOn && host.resume();
    while (isEnding(id)) await working.get(id)?.ended;
    if (closed) throw new Failure("unavailable", t("session.closing"));
    halted.delete(id);
    const work = working.get(id);
    if (work) work.wanted = true;
    else chat(id, goOn?.resume ?? false);
  }

  return {
    start,
    retry,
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
      if (lastEnd(catalog.folderOf(id))?.reason === "completed") chat(id, false);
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
    isRetrying: (id) => working.get(id)?.wasRetried === true,
    failureOf: (id) => (working.has(id) ? undefined : failures.get(id)),
    behind: slots.behind,
    async close() {
      closed = true;
      await Promise.all([...working.keys()].map((id) => stop(id, new Interruption({ reason: "crashed" }))));
    },
  };
}

/** Why the turn waits for the service, if it does. */
function holdUpIn(live: Live | undefined): FailureReport | undefined {
  if (live?.wait) return { code: live.wait.code, message: live.wait.message, i18n: live.wait.i18n };
  if (!live?.silent_since) return undefined;
  const count = Math.round((Date.now() - live.silent_since) / 1000);
  return { code: "unavailable", ...worded(t("connection.given_up", { count })) };
}
