import { setMaxListeners } from "node:events";
import { isDeepStrictEqual } from "node:util";
import type { RunDecision } from "../protocol/index.ts";
import { Failure, reportOf, t } from "../protocol/index.ts";
import { HANDED_OVER, realWorkspace } from "../session/index.ts";
import { isInside, lockFolder } from "../system/index.ts";
import type { Context } from "./context.ts";
import { followWorkspace, goalFolder } from "./context.ts";
import { abandon, createExecutor, type Executor } from "./executor.ts";
import { askAboutFault } from "./kernel/commit.ts";
import { decide, factsOf, widthOf } from "./kernel/decide.ts";
import { budgetGate, openGate } from "./kernel/gates.ts";
import type { Attempt } from "./kernel/records.ts";
import { goalOf, openAttempts } from "./kernel/store.ts";
import type { Supervised } from "./kernel/views.ts";
import { workOf } from "./kernel/work.ts";
import { isPlaced, place } from "./lanes/place.ts";

/** The outer loop. It asks the kernel what to do, sets that going, and sleeps when the answer is "nothing more". */
export type Supervisor = {
  /** Takes the goal's lock, calls `prepare`, and goes to work. */
  start(goal: string, prepare?: () => void): Promise<void>;
  /** Makes the supervisor decide again. */
  wake(goal: string): void;
  /** Interrupts it, and resolves once no attempt is open. */
  halt(goal: string): Promise<void>;
  supervises(goal: string): Supervised;
  /** Runs work for a goal that is no attempt. Halting the goal, or closing, stops it and waits for it. */
  aside(goal: string, work: (signal: AbortSignal) => Promise<void>): Promise<void>;
  /** Begins nothing more, and resolves once each attempt has been left open, between two of its calls. */
  leave(): Promise<void>;
  /** If it `handsOver`, open attempts are left for the process that takes its place. */
  close(handsOver?: boolean): Promise<void>;
};

type Supervision = {
  stopper: AbortController;
  /** The attempts that are being carried out, by key. None of the promises rejects. */
  running: Map<string, { attempt: Attempt; ended: Promise<void> }>;
  wake?(): void;
  ended?: Promise<void>;
};

/** A timer fires at once if it is set any later. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function createSupervisor(context: Context): Supervisor {
  const { store, home, announce, neighbours } = context;
  const supervised = new Map<string, Supervision>();
  const asides = new Set<{ id: string; stopper: AbortController; ended: Promise<void> }>();
  const leaving = new AbortController();
  setMaxListeners(0, leaving.signal);
  let closed = false;

  function decision(id: string): RunDecision {
    const running = [...(supervised.get(id)?.running.keys() ?? [])];
    return decide(factsOf(store, id, context.visits.asking(id), running), Date.now());
  }

  /** Another goal's crashed attempt may have left a protected file changed, which we must not take for the person's. */
  async function abandonCrashed(own: string, workspace: string): Promise<void> {
    for (const attempt of store.attempts.all("outcome IS NULL AND goal != ?", own)) {
      const other = goalOf(store, attempt.goal);
      const overlaps = isInside(other.workspace, workspace) || isInside(workspace, other.workspace);
      if (overlaps && !workOf(other)) await abandon(context, attempt);
    }
  }

  /** Begins or resumes the attempt that is due. It is then under way, and ends with the promise that this gives. */
  async function launch(id: string, supervision: Supervision, executor: Executor): Promise<{ ended?: Promise<void> }> {
    const { running } = supervision;
    const next = decision(id);
    if (!next.run) return {};
    const left = openAttempts(store, id).find(({ key }) => !running.has(key));
    const isStillDue = (): boolean => isDeepStrictEqual(decision(id), next);
    const attempt =
      next.action === "resume"
        ? left && (await executor.resume(left))
        : await executor.begin({ goal: id, action: next.action, todo: next.todo, agent: next.agent }, isStillDue);
    if (!attempt) return {};

    // It counts as running before its first step, which tells the front ends.
    const ended = Promise.resolve()
      .then(() => executor.carryOut(attempt))
      .catch((error: unknown) => askAboutFault(store, id, reportOf(error), Date.now()))
      .catch((error: unknown) => giveUp(id, supervision, error))
      .then(() => {
        running.delete(attempt.key);
        supervision.wake?.();
      });
    running.set(attempt.key, { attempt, ended });
    return { ended };
  }

  /** In place the goal keeps the folder for the whole attempt. In lanes it needs it only to take its first snapshot. */
  async function act(id: string, supervision: Supervision, executor: Executor): Promise<void> {
    const goal = goalOf(store, id);
    if (workOf(goal)) return void (await launch(id, supervision, executor));
    await neighbours.withFolder(goal.workspace, supervision.stopper.signal, async () => {
      realWorkspace(goal.workspace);
      await abandonCrashed(id, goal.workspace);
      if (isPlaced(goal)) await (await launch(id, supervision, executor)).ended;
      else await place(context, id);
    });
  }

  /** What has no turn is about the whole goal, and runs alone. */
  function hasRoom(id: string, { running }: Supervision): boolean {
    const areAllTurns = [...running.values()].every(({ attempt }) => attempt.turn);
    return !leaving.signal.aborted && areAllTurns && running.size < widthOf(goalOf(store, id));
  }

  async function supervise(id: string, supervision: Supervision): Promise<void> {
    const { stopper, running } = supervision;
    const executor = createExecutor(context, id, { stop: stopper.signal, leave: leaving.signal });
    let { workspace } = goalOf(store, id);
    try {
      while (!stopper.signal.aborted) {
        if (running.size === 0 && followWorkspace(context, goalOf(store, id)).workspace !== workspace) {
          workspace = goalOf(store, id).workspace;
          await executor.release();
        }
        if (running.size === 0) askForBudget(id);
        announce(id);
        const next = decision(id);
        if (next.run && hasRoom(id, supervision)) {
          await act(id, supervision, executor).catch((error: unknown) =>
            askAboutFault(store, id, reportOf(error), Date.now()),
          );
        } else if (running.size > 0) {
          // Stop in one agent's session stops them all.
          if (!next.run && next.hold === "stopped") stopper.abort();
          else await sleep(supervision, next.run ? undefined : next.wake_at);
        } else if (!next.run && (next.hold === "finished" || next.hold === "stopped")) {
          await executor.release();
          // A todo may have been added meanwhile, while the goal still showed as running.
          if (isDeepStrictEqual(decision(id), next)) return;
        } else {
          await Promise.all([sleep(supervision, next.run ? undefined : next.wake_at), executor.release()]);
        }
      }
    } finally {
      stopper.abort(HANDED_OVER);
      await Promise.all([...running.values()].map(({ ended }) => ended));
      await executor.release();
    }
  }

  /** Not even a gate could be written. The journal still holds the attempts, and the goal shows as not running. */
  function giveUp(id: string, { stopper }: Supervision, error: unknown): void {
    process.emitWarning(`The goal ${id} has halted: ${reportOf(error).message}`);
    stopper.abort(HANDED_OVER);
  }

  function askForBudget(id: string): void {
    const next = decision(id);
    if (next.run || next.hold !== "budget") return;
    openGate(store, id, budgetGate(goalOf(store, id)), Date.now());
  }

  async function lock(id: string): Promise<() => void> {
    const lock = await lockFolder(goalFolder(home, id));
    if (lock.state === "held") return lock.release;
    throw new Failure("session_busy", t("goal.already_running", { pid: lock.pid }));
  }

  async function start(id: string, prepare?: () => void): Promise<void> {
    const release = await lock(id);
    try {
      if (closed) throw new Failure("unavailable", t("goal.closing"));
      prepare?.();
    } catch (error) {
      release();
      throw error;
    }
    const supervision: Supervision = { stopper: new AbortController(), running: new Map() };
    supervised.set(id, supervision);
    supervision.ended = supervise(id, supervision)
      .catch((error: unknown) => giveUp(id, supervision, error))
      .then(() => {
        supervised.delete(id);
        release();
        announce(id);
      });
  }

  async function interrupt(id: string, reason?: Error): Promise<void> {
    const supervision = supervised.get(id);
    supervision?.stopper.abort(reason);
    supervision?.wake?.();
    const others = [...asides].filter((aside) => aside.id === id);
    for (const { stopper } of others) stopper.abort();
    await Promise.allSettled([supervision?.ended, ...others.map(({ ended }) => ended)]);
  }

  return {
    start,
    aside(id, work) {
      const stopper = new AbortController();
      if (closed) stopper.abort();
      const aside = { id, stopper, ended: work(stopper.signal) };
      asides.add(aside);
      return aside.ended.finally(() => asides.delete(aside));
    },
    wake: (id) => supervised.get(id)?.wake?.(),
    supervises: (id) => ((supervised.get(id)?.running.size ?? 0) > 0 ? "busy" : supervised.has(id)),
    async halt(id) {
      await interrupt(id);
      if (openAttempts(store, id).length === 0) return;
      const release = await lock(id);
      try {
        for (const attempt of openAttempts(store, id)) await abandon(context, attempt);
      } finally {
        release();
      }
    },
    async leave() {
      leaving.abort();
      await Promise.all(
        [...supervised.values()].flatMap(({ running }) => [...running.values()].map(({ ended }) => ended)),
      );
    },
    async close(handsOver) {
      closed = true;
      const ids = new Set([...supervised.keys(), ...[...asides].map(({ id }) => id)]);
      await Promise.all([...ids].map((id) => interrupt(id, handsOver ? HANDED_OVER : undefined)));
    },
  };
}

/** Until it is woken, or until `wakeAt`. */
function sleep(supervision: Supervision, wakeAt: number | undefined): Promise<void> {
  return new Promise((resolve) => {
    const timer =
      wakeAt === undefined ? undefined : setTimeout(resolve, Math.min(wakeAt - Date.now(), LONGEST_TIMER_MS));
    supervision.wake = () => {
      clearTimeout(timer);
      resolve();
    };
  });
}
