import { Failure, reportOf, t } from "../protocol/index.ts";
import { createShell, HANDED_OVER, realWorkspace, type Shell } from "../session/index.ts";
import type { Lane } from "../workspace/index.ts";
import { carryOut, takeOver } from "./attempt.ts";
import { agentOf, boundSession, boundSettings, requireRuntime } from "./bindings.ts";
import { askAboutBroken, prepareProof } from "./checks/before.ts";
import { createGuard } from "./checks/guard.ts";
import { rulesOf } from "./checks/rules.ts";
import { boundToolsOf, type Context, ownerOf } from "./context.ts";
import { requireGrant } from "./grant.ts";
import { type AttemptRequest, agentFor, beginAttempt, callsModel } from "./kernel/journal.ts";
import { type Attempt, isAttached, type TurnResult } from "./kernel/records.ts";
import { goalOf, todoOf } from "./kernel/store.ts";
import { workOf } from "./kernel/work.ts";
import { recoverChats } from "./lanes/chat.ts";
import { catchUp } from "./lanes/place.ts";
import { checkLogTool } from "./logs.ts";
import { createMeter, requirePrice } from "./meter.ts";
import { type HeldSession, sessionWorker, type Worker } from "./sessions.ts";
import { takeTurn } from "./turn.ts";
import { admitBaseline } from "./visits/between.ts";

/** Begins and carries out one goal's attempts. It keeps its sessions and its shell from one to the next, until `release`. */
export type Executor = {
  /** Gives nothing if `isStillDue` says that the goal changed while the attempt was being prepared. */
  begin(order: AttemptRequest, isStillDue: () => boolean): Promise<Attempt | undefined>;
  /** Takes over an attempt that a dead process left open. */
  resume(attempt: Attempt): Promise<Attempt>;
  carryOut(attempt: Attempt): Promise<void>;
  release(): Promise<void>;
};

/** `stop` interrupts the attempts at once. `leave` hands each over as soon as none of its calls is running. */
type Signals = { stop: AbortSignal; leave: AbortSignal };

export function createExecutor(context: Context, id: string, { stop, leave }: Signals): Executor {
  const { store } = context;
  const meter = createMeter(context, id);
  const sessions = new Map<string, HeldSession>();
  let shell: Shell | undefined;

  function folderShell(): Shell {
    shell ??= createShell({ workdir: goalOf(store, id).workspace, home: context.home });
    return shell;
  }

  async function sessionOf(agentId: string): Promise<HeldSession> {
    const goal = goalOf(store, id);
    const agent = agentOf(goal, agentId);
    const kept = sessions.get(agentId);
    if (kept && kept.name === agent.session) return kept;
    await kept?.release();
    sessions.delete(agentId);
    await requireRuntime(context, agent.runtime);
    const name = await boundSession(context, id, agentId);
    const session = await context.sessions.hold(goal.workspace, name).catch((error: unknown) => {
      if (reportOf(error).code !== "not_found") throw error;
      throw new Failure("not_found", t("goal.session_gone", { id, agent: agentId }));
    });
    sessions.set(agentId, session);
    return session;
  }

  async function workerOf(attempt: Attempt): Promise<Worker> {
    const { turn, key } = attempt;
    const goal = goalOf(store, id);
    const agent = agentOf(goal, turn?.agent);
    if (isAttached(agent)) {
      // A host that cannot be interrupted learns of the stop at its next call.
      const stopHost = (): void => void context.sessions.stop(goal.workspace, agent.session ?? "").catch(() => {});
      return context.visits.worker(id, agent.id, key, stopHost);
    }
    const settings = await boundSettings(context, goal, agent);
    const tools = [checkLogTool(context, attempt), ...(await boundToolsOf(context, id, agent.id))];
    return sessionWorker(await sessionOf(agent.id), settings, tools);
  }

  return {
    async begin(order, isStillDue) {
      realWorkspace(goalOf(store, id).workspace);
      await requireGrant(goalOf(store, id));
      if (order.action === "verify") await recoverChats(context, id);
      if (workOf(goalOf(store, id))?.catch_up) await context.neighbours.withTip(id, () => catchUp(context, id));
      if (stop.aborted || !isStillDue()) return undefined;

      const agent = callsModel(order.action) ? agentFor(store, order) : undefined;
      // What is sure to fail does so here, before the attempt is charged.
      if (agent && !isAttached(agent)) {
        requirePrice(goalOf(store, id), (await boundSettings(context, goalOf(store, id), agent)).model);
        await sessionOf(agent.id);
      }
      const check = order.todo && todoOf(store, id, order.todo).check;
      if (order.action !== "poll")
        await prepareProof(context, id, check, { signal: AbortSignal.any([stop, leave]), folderShell });
      if (agent && !stop.aborted && askAboutBroken(context, id, check)) return undefined;
      const goal = goalOf(store, id);
      const guard = createGuard(ownerOf(context, id), id);
      const scope = agent ? (goal.grant?.write_scopes[agent.id] ?? []) : ["."];
      const baseline = workOf(goal) ? undefined : await guard.takeBaseline(rulesOf(store, goal), scope);
      if (baseline && !(await admitBaseline(context, id, guard, baseline))) return undefined;
      const isDue = !stop.aborted && !leave.aborted && isStillDue() && !workOf(goalOf(store, id)) === !workOf(goal);
      return isDue ? beginAttempt(store, { ...order, agent: agent?.id }, baseline, Date.now()) : undefined;
    },
    async resume(attempt) {
      realWorkspace(goalOf(store, id).workspace);
      await requireGrant(goalOf(store, id));
      return takeOver(context, attempt);
    },
    async carryOut(attempt) {
      const handover = new AbortController();
      const signal = AbortSignal.any([stop, handover.signal]);
      let isCalling = false;
      function handOverIfQuiet(): void {
        if (leave.aborted && !isCalling) handover.abort(HANDED_OVER);
      }
      function onCalls(areRunning: boolean): void {
        isCalling = areRunning;
        handOverIfQuiet();
      }
      async function turnOf(current: Attempt, lane: Lane | undefined): Promise<TurnResult> {
        try {
          const worker = await workerOf(current);
          if (signal.aborted) return { claim: { kind: "interrupted" }, asks: [] };
          return await takeTurn(context, { attempt: current, worker, signal, meter, lane, onCalls });
        } catch (error) {
          return { claim: { kind: "failure", failure: reportOf(error) }, asks: [] };
        } finally {
          onCalls(false);
        }
      }
      leave.addEventListener("abort", handOverIfQuiet);
      handOverIfQuiet();
      await carryOut(context, attempt, { signal, meter, folderShell, takeTurn: turnOf }).finally(() =>
        leave.removeEventListener("abort", handOverIfQuiet),
      );
    },
    async release() {
      const ending = [shell?.close(), ...[...sessions.values()].map((session) => session.release())];
      shell = undefined;
      sessions.clear();
      await Promise.all(ending);
    },
  };
}

/** Closes an attempt that a dead process left open, with the guarded files put back and nothing accepted. */
export async function abandon(context: Context, attempt: Attempt): Promise<void> {
  realWorkspace(goalOf(context.store, attempt.goal).workspace);
  const signals = { stop: AbortSignal.abort(), leave: new AbortController().signal };
  const executor = createExecutor(context, attempt.goal, signals);
  await executor.carryOut(takeOver(context, attempt, true)).finally(executor.release);
  context.announce(attempt.goal);
}
