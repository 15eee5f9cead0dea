import { isDeepStrictEqual } from "node:util";
import type { RunDecision } from "../protocol/index.ts";
import { Failure, reportOf, t } from "../protocol/index.ts";
import { isInside, lockFolder, unlessAborted } from "../system/index.ts";
import type { Executor } from "./attempt.ts";
import { abandon, createExecutor, HANDED_OVER } from "./attempt.ts";
import type { Context } from "./context.ts";
import { followWorkspace, goalFolder } from "./context.ts";
import { faultGate } from "./kernel/commit.ts";
import { decide, factsOf, spentLimits } from "./kernel/decide.ts";
import { openGate } from "./kernel/gates.ts";
import { goalOf, openAttempt } from "./kernel/store.ts";
import { LONGEST_TIMER_MS } from "./turn.ts";

/** The outer loop. It asks the kernel what to do, does that one thing, and sleeps when the answer is "nothing". */
export type Supervisor = {
  /** Takes the goal's lock, calls `prepare`, and goes to work. */
  start(goal: string, prepare?: () => void): Promise<void>;
  /** Makes the supervisor decide again. */
  wake(goal: string): void;
  /** Interrupts it, and resolves once no attempt is open. */
  halt(goal: string): Promise<void>;
  supervises(goal: string): boolean;
  /** If it `handsOver`, open attempts are left for the process that takes its place. */
  close(handsOver?: boolean): Promise<void>;
};

type Supervision = { stopper: AbortController; wake?(): void; ended?: Promise<void> };

export function createSupervisor(context: Context): Supervisor {
  const { store, home, announce } = context;
  const supervised = new Map<string, Supervision>();
  const withWorkspace = createWorkspaceLock();
  const decision = (goal: string): RunDecision => decide(factsOf(store, goal, context.visits.asking(goal)), Date.now());
  let closed = false;

  /** Another goal's crashed attempt may have left a protected file changed, which must not become our baseline. */
  async function abandonCrashed(own: string, workspace: string): Promise<void> {
    for (const attempt of store.attempts.all("outcome IS NULL AND goal != ?", own)) {
      const other = goalOf(store, attempt.goal).workspace;
      if (isInside(other, workspace) || isInside(workspace, other)) await abandon(context, attempt);
    }
  }

  async function act(goal: string, workspace: string, executor: Executor): Promise<void> {
    await abandonCrashed(goal, workspace);
    const next = decision(goal);
    const open = openAttempt(store, goal);
    if (!next.run) return;
    if (next.action !== "resume") {
      await executor.run({ goal, action: next.action, todo: next.todo, agent: next.agent }, () =>
        isDeepStrictEqual(decision(goal), next),
      );
    } else if (open) {
      await executor.resume(open);
    }
  }

  async function supervise(id: string, supervision: Supervision): Promise<void> {
    const { signal } = supervision.stopper;
    let goal = goalOf(store, id);
    let executor = createExecutor(context, goal, signal);
    try {
      while (!signal.aborted) {
        const followed = followWorkspace(context, goalOf(store, id));
        if (followed.workspace !== goal.workspace) {
          await executor.release();
          [goal, executor] = [followed, createExecutor(context, followed, signal)];
        }
        const next = decision(id);
        if (next.run) {
          await withWorkspace(goal.workspace, signal, () => act(id, goal.workspace, executor)).catch((error: unknown) =>
            openGate(store, id, faultGate(reportOf(error)), Date.now()),
          );
          askForBudget(id);
          announce(id);
        } else if (next.hold === "finished" || next.hold === "stopped") {
          await executor.release();
          // A todo may have been added meanwhile, while the goal still showed as running.
          if (isDeepStrictEqual(decision(id), next)) return;
        } else {
          askForBudget(id);
          announce(id);
          await Promise.all([sleep(supervision, next.wake_at), executor.release()]);
        }
      }
    } finally {
      await executor.release();
    }
  }

  function askForBudget(id: string): void {
    const next = decision(id);
    if (next.run || next.hold !== "budget") return;
    const text = t("gate.budget", { limits: spentLimits(goalOf(store, id)).join(" and ") });
    openGate(store, id, { kind: "budget", text }, Date.now());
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
    const supervision: Supervision = { stopper: new AbortController() };
    supervised.set(id, supervision);
    supervision.ended = supervise(id, supervision)
      // Not even a gate could be written. The journal still holds the attempt, and the goal shows as not running.
      .catch((error: unknown) => process.emitWarning(`The goal ${id} has halted: ${reportOf(error).message}`))
      .then(() => {
        supervised.delete(id);
        release();
        announce(id);
      });
  }

  async function interrupt(id: string, reason?: symbol): Promise<void> {
    const supervision = supervised.get(id);
    supervision?.stopper.abort(reason);
    supervision?.wake?.();
    await supervision?.ended;
  }

  return {
    start,
    wake: (id) => supervised.get(id)?.wake?.(),
    supervises: (id) => supervised.has(id),
    async halt(id) {
      await interrupt(id);
      const attempt = openAttempt(store, id);
      if (!attempt) return;
      const release = await lock(id);
      await abandon(context, attempt).finally(release);
    },
    async close(handsOver) {
      closed = true;
      await Promise.all([...supervised.keys()].map((id) => interrupt(id, handsOver ? HANDED_OVER : undefined)));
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

type WorkspaceLock = (workspace: string, signal: AbortSignal, work: () => Promise<void>) => Promise<void>;

/**
 * One attempt at a time in any folder, first come first served, whichever goal or agent it is for. A check proves
 * nothing while another agent writes beside it, and a restore could not tell whose change it was undoing.
 */
function createWorkspaceLock(): WorkspaceLock {
  const queue = new Set<{ workspace: string; over: Promise<void> }>();

  return async (workspace, signal, work) => {
    const ahead = [...queue].filter(
      (other) => isInside(other.workspace, workspace) || isInside(workspace, other.workspace),
    );
    const over = unlessAborted(Promise.allSettled(ahead.map(({ over }) => over)), signal).then(() =>
      signal.aborted ? undefined : work(),
    );
    const waiter = { workspace, over };
    queue.add(waiter);
    await over.finally(() => queue.delete(waiter));
  };
}
