import pLimit from "p-limit";
import type {
  ChoiceChange,
  Done,
  Mode,
  QueuedInput,
  SessionEvent,
  SessionMeta,
  Summary,
} from "../../protocol/index.ts";
import { changedChoice, modeOf } from "../../protocol/index.ts";
import type { Mcp, Person, SendOptions, Session, TurnOptions } from "../../session/index.ts";
import {
  driverOf,
  hasDueInput,
  openSession,
  readMeta,
  runUntilIdle,
  sessionFolder,
  withTotals,
} from "../../session/index.ts";
import type { Scope, Settings } from "../../system/index.ts";
import { settingsAfter } from "../work/choice.ts";
import { chosenSession, rulesIn, type SessionOptions } from "../work/session-options.ts";
import { createSummaryCollector } from "../work/summary.ts";

/** One session. It is made by its first message, and locked only while it works, so that the window can have it too. */
export type Conversation = {
  /** Before the first message it has only what was chosen. */
  meta(): Partial<SessionMeta>;
  mode(): Mode;
  settings(): Settings;
  /** Undefined while it is idle. */
  open(): Session | undefined;
  runningSince(): number | undefined;
  configure(wanted: { mode?: Mode; change?: ChoiceChange }): Promise<void>;
  /** Without input, the model goes on from where it was. */
  send(input?: SendOptions & { text: string }): Promise<void>;
  /** Takes back the messages sent here that the model has not seen. */
  takeBack(): QueuedInput[];
  stop(): void;
  /** Ends its subagents and background commands too. It can still be used afterwards. */
  close(): Promise<void>;
};

export type Listener = {
  person: Person;
  /** The session has been locked, and others may have added to it since it last was. */
  onOpen(folder: string): void;
  onEvent(event: SessionEvent): void;
  /** There is no `done` if no turn ran. */
  onIdle(done?: Done, summary?: Summary): void;
  onError(error: unknown): void;
};

/** Refuses options that cannot work, as when there is no model. */
export async function createConversation(
  scope: Scope,
  mcp: Mcp,
  options: SessionOptions & { change: ChoiceChange },
  listener: Listener,
): Promise<Conversation> {
  const rules = rulesIn(options);
  const sent = new Set<string>();
  let meta: Partial<SessionMeta> = options.session ? readMeta(sessionFolder(scope, options.session)) : {};
  let settings = await settingsAfter(scope.home, options.session ? meta : options, options.change);
  /** What is chosen, and not yet recorded in the session. */
  let unsaved: { mode?: Mode; change?: ChoiceChange; lane?: boolean } = options;
  let session: Session | undefined;
  let running: { stopper: AbortController; since: number; ended: Promise<void> } | undefined;
  let isHalted = false;
  /** Opening, sending and closing never overlap. */
  const inOrder = pLimit(1);

  async function opened(): Promise<Session> {
    if (!session) {
      const id = await chosenSession(scope, meta.id, options.runtime);
      if (id) meta = { ...meta, id };
      session = await openSession({
        ...scope,
        id,
        mcp,
        driverOf,
        lane: unsaved.lane,
        person: listener.person,
        onEvent,
      });
      listener.onOpen(session.folder);
    }
    if (unsaved.mode) session.setMode(unsaved.mode);
    session.choose(unsaved.change ?? {});
    unsaved = {};
    return session;
  }

  async function release(): Promise<void> {
    const closing = session;
    if (!closing) return;
    [meta, session] = [closing.meta(), undefined];
    await closing.close();
  }

  async function releaseIfIdle(): Promise<void> {
    if (!running && !session?.nextSubagentEnd() && !session?.background().length) await release();
  }

  function onEvent(event: SessionEvent): void {
    listener.onEvent(event);
    if (event.type === "subagent" || event.type === "background" || event.type === "inbox") setImmediate(settle);
  }

  /** A subagent's receipt wakes the session, unless the person stopped it or its last turn did not complete. */
  function settle(): void {
    inOrder(async () => {
      if (session && !running && !isHalted && hasDueInput(session, "subagent")) start(session, false);
      await releaseIfIdle();
    }).catch(listener.onError);
  }

  async function turnOptions(): Promise<TurnOptions> {
    settings = await settingsAfter(scope.home, session?.meta() ?? {}, {});
    const { config, model } = settings;
    return { rules, settings: { model, config: { ...config, maxSteps: options.maxSteps ?? config.maxSteps } } };
  }

  function start(own: Session, resume: boolean): void {
    const stopper = new AbortController();
    running = { stopper, since: Date.now(), ended: Promise.resolve().then(() => work(own, resume, stopper.signal)) };
  }

  async function work(own: Session, resume: boolean, signal: AbortSignal): Promise<void> {
    const closing = createSummaryCollector();
    let done: Done | undefined;
    let summary: Summary | undefined;
    isHalted = true;
    try {
      // Input can arrive just as a run ends.
      do {
        const run = { resume: resume && !done, turnOptions, signal, onEvent: closing.watch };
        const next = await runUntilIdle(own, { ...run, background: "leave" });
        if (next) done = withTotals(done, next);
      } while (!signal.aborted && done?.reason === "completed" && hasDueInput(own));
      isHalted = signal.aborted || done?.reason !== "completed";
      summary = closing.summary(own);
    } catch (error) {
      listener.onError(error);
    }
    running = undefined;
    listener.onIdle(done, summary);
    settle();
  }

  function current(): Partial<SessionMeta> {
    const known = session?.meta() ?? meta;
    const choice = changedChoice(known.choice, unsaved.change ?? {});
    return { ...known, choice, mode: unsaved.mode ?? known.mode, lane: unsaved.lane ?? known.lane };
  }

  return {
    meta: current,
    mode: () => modeOf(current()),
    settings: () => settings,
    open: () => session,
    runningSince: () => running?.since,
    configure: ({ mode = unsaved.mode, change }) =>
      inOrder(async () => {
        if (change) settings = await settingsAfter(scope.home, { runtime: options.runtime, ...current() }, change);
        unsaved = { lane: unsaved.lane, mode, change: { ...unsaved.change, ...change } };
        if (meta.id || session) await opened().finally(releaseIfIdle);
      }),
    send: (input) =>
      inOrder(async () => {
        if (running?.stopper.signal.aborted) await running.ended;
        try {
          const own = await opened();
          if (input) sent.add(own.send(input.text, input).id);
          if (!running) start(own, !input);
        } finally {
          await releaseIfIdle();
        }
      }),
    takeBack: () => [...(session?.pending() ?? [])].filter(({ id }) => sent.has(id) && session?.cancel(id)),
    stop: () => running?.stopper.abort(),
    close() {
      running?.stopper.abort();
      return inOrder(async () => {
        running?.stopper.abort();
        await running?.ended;
        await release();
      });
    },
  };
}
