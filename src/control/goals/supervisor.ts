import { isDeepStrictEqual } from "node:util";
import { Failure, reportOf } from "../../protocol/failure.ts";
import type { Decision } from "../../protocol/goals.ts";
import { t } from "../../protocol/text.ts";
import { lockFolder } from "../../system/lock.ts";
import { isInside } from "../../system/paths.ts";
import { abandon, createExecutor, type Executor, HANDED_OVER } from "./attempt.ts";
import { type Context, goalFolder } from "./context.ts";
import { followWorkspace } from "./follow.ts";
import { faultGate } from "./kernel/commit.ts";
import { decide, factsOf, spentLimits } from "./kernel/decide.ts";
import { openGate } from "./kernel/gates.ts";
import { goalOf, openAttempt } from "./kernel/store.ts";
import { LONGEST_TIMER_MS } from "./turn.ts";
import { createWorkspaceTurns } from "./workspace-turns.ts";

/** The outer loop. It asks the kernel what to do, does that one thing, and sleeps when the answer is "nothing". */
export type Supervisor = {
  /** Takes the goal's lock, calls `prepare`, and goes to work. */
  start(goal: string, prepare?: () => void): Promise<void>;
  /** Has it decide again. */
  wake(goal: string): void;
  /** Interrupts it, and resolves once no attempt is open. */
  halt(goal: string): Promise<void>;
  supervises(goal: string): boolean;
  /** If it `handsOver`, open attempts are left for the process that takes its place. */
  close(handsOver?: boolean): Promise<void>;
};

type Watch = { stopper: AbortController; wake?(): void; ended?: Promise<void> };

export function createSupervisor(context: Context): Supervisor {
  const { store, home, announce } = context;
  const watches = new Map<string, Watch>();
  const inTurn = createWorkspaceTurns();
  const decision = (goal: string): Decision => decide(factsOf(store, goal, context.visits.asking(goal)), Date.now());
  let closed = false;

  /** Another goal's crashed attempt may have left a protected file changed, which must not become our baseline. */
  async function clearStrays(own: string, workspace: string): Promise<void> {
    for (const attempt of store.attempts.all("outcome IS NULL AND goal != ?", own)) {
      const other = goalOf(store, attempt.goal).workspace;
      if (isInside(other, workspace) || isInside(workspace, other)) await abandon(context, attempt);
    }
  }

  async function act(goal: string, workspace: string, executor: Executor): Promise<void> {
    await clearStrays(goal, workspace);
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

  async function supervise(id: string, watch: Watch): Promise<void> {
    const { signal } = watch.stopper;
    let goal = goalOf(store, id);
    let executor = createExecutor(context, goal, signal);
    try {
      while (!signal.aborted) {
        const followed = followWorkspace(context, goalOf(store, id));
        if (followed.workspace !== goal.workspace) {
          await executor.rest();
          [goal, executor] = [followed, createExecutor(context, followed, signal)];
        }
        const next = decision(id);
        if (next.run) {
          await inTurn(goal.workspace, signal, () => act(id, goal.workspace, executor)).catch((error: unknown) =>
            openGate(store, id, faultGate(reportOf(error)), Date.now()),
          );
          askForBudget(id);
          announce(id);
        } else if (next.hold === "finished" || next.hold === "stopped") {
          await executor.rest();
          // A todo may have been added meanwhile, while the goal still showed as running.
          if (isDeepStrictEqual(decision(id), next)) return;
        } else {
          askForBudget(id);
          announce(id);
          await Promise.all([sleep(watch, next.wake_at), executor.rest()]);
        }
      }
    } finally {
      await executor.rest();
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
    const watch: Watch = { stopper: new AbortController() };
    watches.set(id, watch);
    watch.ended = supervise(id, watch)
      // Not even a gate could be written. The journal still holds the attempt, and the goal shows as not running.
      .catch((error: unknown) => process.emitWarning(`The goal ${id} has halted: ${reportOf(error).message}`))
      .then(() => {
        watches.delete(id);
        release();
        announce(id);
      });
  }

  async function interrupt(id: string, reason?: symbol): Promise<void> {
    const watch = watches.get(id);
    watch?.stopper.abort(reason);
    watch?.wake?.();
    await watch?.ended;
  }

  return {
    start,
    wake: (id) => watches.get(id)?.wake?.(),
    supervises: (id) => watches.has(id),
    async halt(id) {
      await interrupt(id);
      const attempt = openAttempt(store, id);
      if (!attempt) return;
      const release = await lock(id);
      await abandon(context, attempt).finally(release);
    },
    async close(handsOver) {
      closed = true;
      await Promise.all([...watches.keys()].map((id) => interrupt(id, handsOver ? HANDED_OVER : undefined)));
    },
  };
}

/** Until it is woken, or until `wakeAt`. */
function sleep(watch: Watch, wakeAt: number | undefined): Promise<void> {
  return new Promise((resolve) => {
    const timer =
      wakeAt === undefined ? undefined : setTimeout(resolve, Math.min(wakeAt - Date.now(), LONGEST_TIMER_MS));
    watch.wake = () => {
      clearTimeout(timer);
      resolve();
    };
  });
}
