import type { Grant } from "../policy/index.ts";
import { createTemporary } from "../policy/index.ts";
import type {
  BackgroundCommand,
  Done,
  DrivenKind,
  Input,
  JobReport,
  QueuedInput,
  SessionEvent,
  SessionMeta,
  Subagent,
  Task,
} from "../protocol/index.ts";
import {
  type ChoiceChange,
  changedChoice,
  Failure,
  IMAGE_LIMITS,
  type Mode,
  modeOf,
  t,
  worded,
} from "../protocol/index.ts";
import { homeFolder, withoutKeys } from "../system/index.ts";
import type { SessionScope } from "../workspace/index.ts";
import { type Copy, createCopy, requireApplied, requireCopy } from "./copy.ts";
import { saveImage } from "./ledger/images.ts";
import { createSession, realWorkspace } from "./ledger/sessions.ts";
import { openStore, type Store } from "./ledger/store.ts";
import type { Person } from "./loop/gate.ts";
import { type Driver, runTurn } from "./loop/loop.ts";
import { HANDED_OVER, Interruption } from "./loop/turn.ts";
import { createMcp } from "./mcp/mcp.ts";
import type { Mcp } from "./mcp/types.ts";
import { watchEndings } from "./shell/endings.ts";
import { createShell } from "./shell/shell.ts";
import { createCostCheck } from "./spending.ts";
import { createSubagents } from "./subagents/subagents.ts";
import { createTurnContext, inLane, planTurn, type SessionParts, type TurnOptions } from "./turn-setup.ts";

export type { TurnOptions };

export type SessionOptions = {
  /** The folder that the person chose. It owns sessions, rules and trust. */
  workspace: string;
  /** Where tools and commands run, if that is a copy of the workspace. */
  workdir?: string;
  /** The session to go on with. Without it a new one starts. */
  id?: string;
  home?: string;
  /** The session works in a copy of the workspace from now on. */
  lane?: boolean;
  /** Without one, whatever needs a person is refused and the model is told. */
  person?: Person;
  onEvent?(event: SessionEvent): void;
  /** Servers that outlast the session, and that the caller ends. Without them it has its own. */
  mcp?: Mcp;
  /** Gives what takes the place of the built-in loop, if the session belongs to another runtime. */
  driverOf?(runtime: DrivenKind): Driver;
};

export type SendOptions = Partial<Omit<Input, "text" | "images">> & { images?: Buffer[] };

export type Session = {
  id: string;
  folder: string;
  meta(): SessionMeta;
  rename(title: string): void;
  mode(): Mode;
  /** Lasts, and holds from a running turn's next call. */
  setMode(mode: Mode): void;
  /** Whether it works in a copy of the workspace, from its next turn on. */
  workInCopy(on: boolean): Promise<void>;
  /** Applies, updates or discards the copy's work. A turn that begins meanwhile waits. */
  changeCopy<Result>(change: (scope: SessionScope) => Promise<Result>): Promise<Result>;
  /** Runs an undo or its preview where the turn's changes were made: in the copy, or in the workspace. */
  forUndo: Copy["forUndo"];
  /** Lasts. A profile and an effort hold from the next turn, and a cost limit from the next request. */
  choose(change: ChoiceChange): void;
  /** Queues input durably. A running turn takes it after its current step, unless it asks for a turn of its own. */
  send(text: string, options?: SendOptions): QueuedInput;
  pending(): QueuedInput[];
  /** Takes back input that the model has not seen. False if it was too late. */
  cancel(inputId: string): boolean;
  /** Runs one turn on the waiting input. With none, it goes on from where the last turn ended. */
  run(options?: TurnOptions): Promise<Done>;
  /** Stops the turn. Deferred subagents and background commands go on. */
  stop(reason?: unknown): void;
  /** Returns the function that ends the subscription. */
  subscribe(listener: (event: SessionEvent) => void): () => void;
  /** For a backend, which records a conversation that another program runs. */
  ledgers: Pick<Store, "thread" | "inbox">;
  tasks(): Task[];
  subagents(): Subagent[];
  stopSubagent(id: string): void;
  /** Starts again the subagents that a crash or quitting cut short. `run` does this too. */
  resumeSubagents(options?: TurnOptions): Promise<void>;
  /** Resolves when one of the running subagents ends. Undefined if none runs. */
  nextSubagentEnd(): Promise<unknown> | undefined;
  background(): BackgroundCommand[];
  /** What a command has printed lately. Undefined if it did not start since the session was opened. */
  peekBackground(id: string): Promise<JobReport | undefined>;
  stopBackground(id: string): Promise<void>;
  /** Stops the turn, ends all that the session started, and lets another writer in. */
  close(): Promise<void>;
};

/** Opens a session as its one writer. */
export async function openSession(options: SessionOptions): Promise<Session> {
  const { home = homeFolder(), person } = options;
  const listeners = new Set(options.onEvent && [options.onEvent]);
  const onEvent = (event: SessionEvent): void => {
    for (const listener of listeners) listener(event);
  };
  const workspace = realWorkspace(options.workspace);
  const workdir = options.workdir ? realWorkspace(options.workdir) : workspace;
  if (options.lane) await requireCopy({ workspace, home });
  const id = options.id ?? (await createSession(workspace, home));
  const store = await openStore({ workspace, home, id }, onEvent);
  const { thread, inbox } = store;
  const temporary = createTemporary({ home, id });
  const shell = createShell({
    workdir,
    home,
    id,
    temporary,
    onChange: () => onEvent({ type: "background", commands: shell.background() }),
    watcher: watchEndings(store),
  });
  const subagents = createSubagents(store, id);
  const mcp = options.mcp ?? createMcp({ workspace, home });
  const parts: SessionParts = {
    workspace,
    workdir,
    home,
    id,
    store,
    shell,
    temporary,
    subagents,
    mcp,
    person,
    subscribe,
    checkCost: createCostCheck(store, subscribe),
  };
  const scope = { workspace, home, sessionId: id };
  const copy = createCopy(scope, (text) => thread.emit({ type: "warning", ...worded(text) }));
  if (options.lane) noteLane(true);
  let running: { stopper: AbortController; done: Promise<Done> } | undefined;

  function subscribe(listener: (event: SessionEvent) => void): () => void {
    listeners.add(listener);
    return () => listeners.delete(listener);
  }

  const mode = (): Mode => modeOf(store.meta());

  function setMode(wanted: Mode): void {
    if (wanted === mode()) return;
    thread.trace({ event: "mode", mode: wanted });
    thread.sync();
  }

  function noteLane(on: boolean): void {
    if (on === (store.meta().lane ?? false)) return;
    thread.trace({ event: "lane", on });
    thread.sync();
  }

  async function partsFor({ lane }: TurnOptions, signal?: AbortSignal): Promise<SessionParts> {
    if (lane) return inLane(parts, lane, false);
    if (!store.meta().lane) return parts;
    // Files must not move under a subagent that still works on them.
    return inLane(parts, await copy.enter({ follows: true, isInUse: subagents.nextEnd() !== undefined, signal }), true);
  }

  let lastGrant: Grant | undefined;

  async function turn(turnOptions: TurnOptions, signal: AbortSignal): Promise<Done> {
    const drive = driverFor(store.meta(), options);
    const placed = await partsFor(turnOptions, signal);
    const context = await createTurnContext(placed, turnOptions, signal);
    const plan = await planTurn(placed, context, turnOptions, signal, lastGrant);
    lastGrant = plan.gate.grant;
    try {
      return await context.hold(() => {
        if (!signal.aborted) subagents.resume(context);
        return runTurn(plan, drive);
      });
    } finally {
      await copy.save();
    }
  }

  return {
    id,
    folder: thread.folder,
    meta: store.meta,
    rename(title) {
      thread.trace({ event: "renamed", title });
    },
    mode,
    setMode,
    async workInCopy(on) {
      await (on ? requireCopy(scope) : copy.change(requireApplied));
      noteLane(on);
    },
    changeCopy: copy.change,
    forUndo: copy.forUndo,
    choose(change) {
      const { choice: before = {} } = store.meta();
      const choice = changedChoice(before, change);
      if (JSON.stringify(choice) === JSON.stringify(before)) return;
      thread.trace({ event: "choice", choice });
      thread.sync();
    },
    send(text, { images = [], ...input } = {}) {
      if (input.accepts_plan && mode() === "plan") setMode("ask");
      const saved = images.map((bytes) => saveImage(thread.folder, bytes, IMAGE_LIMITS.scalableBytes));
      return inbox.enqueue({
        author: "person",
        delivery: "steer",
        ...input,
        text: withoutKeys(text),
        images: saved.length > 0 ? saved : undefined,
      });
    },
    pending: inbox.pending,
    cancel: inbox.cancel,
    async run(turnOptions = {}) {
      if (running) throw new Failure("session_busy", t("session.turn_running"));
      const stopper = new AbortController();
      running = { stopper, done: turn(turnOptions, stopper.signal) };
      return running.done.finally(() => {
        running = undefined;
      });
    },
    stop: (reason) =>
      running?.stopper.abort(reason === HANDED_OVER || reason instanceof Interruption ? reason : undefined),
    subscribe,
    ledgers: store,
    tasks: store.tasks.all,
    subagents: subagents.list,
    stopSubagent: subagents.stop,
    resumeSubagents: async (turnOptions = {}) =>
      subagents.resume(await createTurnContext(await partsFor(turnOptions), turnOptions)),
    nextSubagentEnd: subagents.nextEnd,
    background: shell.background,
    peekBackground: shell.peekBackground,
    stopBackground: shell.stopBackground,
    async close() {
      running?.stopper.abort();
      await Promise.allSettled([running?.done]);
      await Promise.all([subagents.close(), shell.close(), options.mcp ? undefined : mcp.close()]);
      await copy.close();
      store.close();
    },
  };
}

/** A session never changes its runtime. */
function driverFor({ id, runtime }: SessionMeta, { driverOf }: SessionOptions): Driver | undefined {
  if (!runtime) return undefined;
  if (runtime === "attached") throw new Failure("refused", t("attached.detached"));
  if (driverOf) return driverOf(runtime);
  throw new Failure("refused", `Session ${id} runs on ${runtime}. Go on with it in: longhaul run --session ${id}`);
}
