import { writeFileSync } from "node:fs";
import { reportOf } from "../protocol/index.ts";
import { createShell, realWorkspace, type Shell } from "../session/index.ts";
import { loadConfig } from "../system/index.ts";
import { agentOf, boundSession, boundSettings, requireRuntime } from "./bindings.ts";
import { changedBy } from "./changed.ts";
import { createGuard, type Guard } from "./checks/guard.ts";
import { rulesOf, watchFor } from "./checks/rules.ts";
import { runCheck } from "./checks/run.ts";
import { boundToolsOf, type Context, capabilityToolsOf, displacedFolder, outputPath } from "./context.ts";
import { requireGrant } from "./grant.ts";
import { charge } from "./kernel/accounting.ts";
import { commitAttempt } from "./kernel/commit.ts";
import { type AttemptRequest, agentFor, beginAttempt, callsModel, journal } from "./kernel/journal.ts";
import { claimOf } from "./kernel/judge.ts";
import { isHeld, pendingReceipts } from "./kernel/receipts.ts";
import { type Attempt, type Baseline, type Goal, isAttached, type TurnResult } from "./kernel/records.ts";
import { goalOf } from "./kernel/store.ts";
import { type HeldSession, sessionWorker, type Worker } from "./sessions.ts";
import { takeTurn } from "./turn.ts";
import { admitBaseline } from "./visits/between.ts";

/** As the reason for an abort, it leaves the attempt open, for another process to go on with at no new charge. */
export const HANDED_OVER = Symbol("handed over");

/** Carries out one goal's attempts. It keeps its sessions and its shell from one to the next, until `release`. */
export type Executor = {
  /** Does nothing if `isStillDue` says that the goal changed while the attempt was being prepared. */
  run(order: AttemptRequest, isStillDue: () => boolean): Promise<void>;
  /** Takes up, at the phase that it had reached, an attempt that a dead process left open. */
  resume(attempt: Attempt): Promise<void>;
  release(): Promise<void>;
};

export function createExecutor(context: Context, { id, workspace }: Goal, signal: AbortSignal): Executor {
  const { store, home } = context;
  const guard = createGuard({ workspace, home }, id);
  const sessions = new Map<string, HeldSession>();
  let shell: Shell | undefined;

  async function sessionOf(agentId: string): Promise<HeldSession> {
    const agent = agentOf(goalOf(store, id), agentId);
    const kept = sessions.get(agentId);
    if (kept && kept.name === agent.session) return kept;
    await kept?.release();
    sessions.delete(agentId);
    await requireRuntime(context, agent.runtime);
    const session = await context.sessions.hold(workspace, await boundSession(context, id, agentId));
    sessions.set(agentId, session);
    return session;
  }

  async function workerOf(agentId: string, attempt: string): Promise<Worker> {
    const goal = goalOf(store, id);
    const agent = agentOf(goal, agentId);
    if (isAttached(agent)) {
      // A host that cannot be interrupted learns of the stop at its next call.
      const stopHost = (): void => void context.sessions.stop(goal.workspace, agent.session ?? "").catch(() => {});
      return context.visits.worker(id, agentId, attempt, stopHost);
    }
    const settings = await boundSettings(context, goal, agent);
    return sessionWorker(await sessionOf(agentId), settings, await boundToolsOf(context, id, agentId));
  }

  async function turnOf({ agent, envelope }: NonNullable<Attempt["turn"]>, key: string): Promise<TurnResult> {
    try {
      const worker = await workerOf(agent, key);
      if (signal.aborted) return { claim: { kind: "interrupted" }, asks: [] };
      return await takeTurn(context, { goal: id, envelope, worker, signal });
    } catch (error) {
      return { claim: { kind: "failure", failure: reportOf(error) }, asks: [] };
    }
  }

  async function check(attempt: Attempt, line: string): Promise<Attempt> {
    shell ??= createShell({ workdir: workspace, home });
    const baseline = baselineOf(attempt);
    const watch = watchFor(store, id, line);
    // Before the check runs, since a planted file could delete itself while it does.
    const doubts = watch && (await (await import("./checks/watch.ts")).doubtsOf(goalOf(store, id), watch, baseline));
    await guard.dropCompiled([...Object.keys(baseline.protected), ...Object.keys(watch?.seen ?? {})]);
    const touched = guard.watch(baseline);
    const startedAt = Date.now();
    const run = await runCheck(line, { goal: goalOf(store, id), shell, config: await loadConfig(home), signal });
    if (run) writeFileSync(outputPath(home, id, attempt.key), run.output, { mode: 0o600 });
    const tampered = await touched();
    const checked = store.transaction(() => {
      if (attempt.turn) charge(store, id, { minutes: (Date.now() - startedAt) / 60_000 });
      const cutShort = signal.reason === HANDED_OVER ? {} : interruption(attempt);
      return journal(store, attempt, { tampered, ...(run ? { checked: run.result, doubts } : cutShort) });
    });
    return tampered.length > 0 ? revertViolations(context, guard, checked) : checked;
  }

  async function finish(begun: Attempt): Promise<void> {
    let attempt = begun;
    context.announce(id);
    if (attempt.turn && !attempt.result && isClean(attempt)) {
      const result = await turnOf(attempt.turn, attempt.key);
      await (await capabilityToolsOf(context, id))?.endTurn(id, result.claim.kind);
      attempt = journal(store, attempt, { result });
      attempt = await revertViolations(context, guard, attempt);
    }
    const claimsDone = isClean(attempt) && !isHeld(store, attempt) && claimOf(attempt).kind === "complete";
    if (attempt.check && claimsDone && !attempt.checked) attempt = await check(attempt, attempt.check);
    if (signal.reason !== HANDED_OVER) await commit(context, attempt);
    else if (claimOf(attempt).kind === "interrupted") journal(store, attempt, { result: undefined });
  }

  return {
    async run(order, isStillDue) {
      const goal = goalOf(store, id);
      realWorkspace(workspace);
      await requireGrant(goal);
      const agent = callsModel(order.action) ? agentFor(store, order) : undefined;
      // What is sure to fail does so here, before the attempt is charged.
      if (agent && !isAttached(agent)) await boundSettings(context, goal, agent).then(() => sessionOf(agent.id));
      const scope = agent ? (goal.grant?.write_scopes[agent.id] ?? []) : ["."];
      const baseline = await guard.takeBaseline(rulesOf(store, goal), scope);
      if (!(await admitBaseline(context, id, guard, baseline))) return;
      if (!signal.aborted && isStillDue()) await finish(beginAttempt(store, order, baseline, Date.now()));
    },
    async resume(attempt) {
      realWorkspace(workspace);
      // A call that was on its way is asked about before the model can make it again.
      const mustAsk = pendingReceipts(store, attempt).length > 0 || isHeld(store, attempt);
      const taken = journal(store, attempt, { epoch: attempt.epoch + 1, ...(mustAsk && interruption(attempt)) });
      const own = await revertViolations(context, guard, taken);
      await requireGrant(goalOf(store, id));
      await finish(own);
    },
    async release() {
      await Promise.all([shell?.close(), ...[...sessions.values()].map((session) => session.release())]);
      shell = undefined;
      sessions.clear();
    },
  };
}

/** Closes an attempt that a dead process left open, with the guarded files put back and nothing accepted. */
export async function abandon(context: Context, attempt: Attempt): Promise<void> {
  const { store, home } = context;
  const guard = createGuard({ workspace: realWorkspace(goalOf(store, attempt.goal).workspace), home }, attempt.goal);
  const own = journal(store, attempt, { epoch: attempt.epoch + 1, ...interruption(attempt) });
  await commit(context, await revertViolations(context, guard, own));
  context.announce(attempt.goal);
}

async function commit(context: Context, attempt: Attempt): Promise<void> {
  // A damaged checkpoint must not keep the attempt open. Its evidence then says that the changes were not recorded.
  const changed = await changedBy(context, attempt).catch(() => undefined);
  commitAttempt(context.store, attempt, Date.now(), changed);
}

/**
 * Restores protected and out-of-scope files. The violation is recorded first, so that a crash in between cannot hide
 * it.
 */
async function revertViolations({ store, home }: Context, guard: Guard, attempt: Attempt): Promise<Attempt> {
  const baseline = baselineOf(attempt);
  let current = attempt;
  // Putting back a link or an ignore file can bring more to light.
  for (let round = 0; round < 3; round++) {
    const found = await guard.inspect(baseline);
    if (isClean(found)) break;
    const tampered = [...new Set([...current.tampered, ...found.tampered])];
    current = journal(store, current, { tampered, strayed: [...new Set([...current.strayed, ...found.strayed])] });
    await guard.restore(
      baseline,
      [...found.tampered, ...found.strayed],
      displacedFolder(home, attempt.goal, attempt.key),
    );
  }
  return current;
}

function isClean({ tampered, strayed }: Pick<Attempt, "tampered" | "strayed">): boolean {
  return tampered.length + strayed.length === 0;
}

function interruption({ result }: Attempt): Pick<Attempt, "result"> {
  return { result: { ...result, asks: [], claim: { kind: "interrupted" } } };
}

/** An open attempt always has a baseline. */
function baselineOf({ baseline }: Attempt): Baseline {
  return baseline as Baseline;
}
