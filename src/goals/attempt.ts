import { reportOf, t } from "../protocol/index.ts";
import { HANDED_OVER, type Shell } from "../session/index.ts";
import { type Lane, prepareCleanLane } from "../workspace/index.ts";
import { changedBy } from "./changed.ts";
import { type Checker, createChecker } from "./checks/checker.ts";
import { noteFolderLeft } from "./checks/folder.ts";
import { createGuard, type Guard } from "./checks/guard.ts";
import { type Context, capabilityToolsOf, displacedFolder, ownerOf } from "./context.ts";
import { deliver } from "./delivery/deliver.ts";
import { finishWrite, pendingWrite } from "./delivery/folder.ts";
import { commitAttempt } from "./kernel/commit.ts";
import { hasWork } from "./kernel/decide.ts";
import { journal } from "./kernel/journal.ts";
import { claimOf } from "./kernel/judge.ts";
import { isHeld, pendingReceipts } from "./kernel/receipts.ts";
import type { Attempt, Baseline, Change, TurnResult } from "./kernel/records.ts";
import { goalOf } from "./kernel/store.ts";
import { lastChecksOf, workOf } from "./kernel/work.ts";
import { type Desk, openDesk } from "./lanes/desk.ts";
import { withoutDiscards } from "./lanes/discarded.ts";
import { mergeOntoTip } from "./lanes/merge.ts";
import type { Meter } from "./meter.ts";
import { type Findings, fails, proveCandidate, proveGoal } from "./proof.ts";

/** What an attempt is carried out with. */
type Means = {
  /** If its reason is `HANDED_OVER` the attempt stays open, for another process to go on with at no new charge. */
  signal: AbortSignal;
  meter: Meter;
  folderShell(): Shell;
  takeTurn(attempt: Attempt, lane: Lane | undefined): Promise<TurnResult>;
};

type Run = Context & Means & { checker: Checker };

/** Takes an attempt from the phase that its journal has reached to its end: the turn, the landing, and the record. */
export async function carryOut(context: Context, begun: Attempt, means: Means): Promise<void> {
  const run = {
    ...context,
    ...means,
    checker: createChecker(context, begun.goal, means.signal, { attempt: begun, folderShell: means.folderShell }),
  };
  const { store, neighbours } = context;
  context.announce(begun.goal);
  try {
    await finishDelivery(run, begun);
    const attempt = await work(run, begun);
    const claimsDone = isClean(attempt) && !isHeld(store, attempt) && claimOf(attempt).kind === "complete";
    if (!claimsDone) await close(run, attempt);
    else await neighbours.withTip(attempt.goal, async () => close(run, await land(run, attempt)));
  } finally {
    await run.checker.close();
  }
}

/** Locks out the attempt's earlier owner. With `abandons`, it will close with nothing accepted. */
export function takeOver({ store }: Context, attempt: Attempt, abandons = false): Attempt {
  // A call that was on its way is asked about before the model can make it again.
  const ends = abandons || pendingReceipts(store, attempt).length > 0 || isHeld(store, attempt);
  return journal(store, attempt, { epoch: attempt.epoch + 1, ...(ends && interruption(attempt)) });
}

/** A folder that is half written is finished before anything else, even when the goal is being stopped. */
async function finishDelivery(run: Run, { goal: id, action }: Attempt): Promise<void> {
  const goal = goalOf(run.store, id);
  if (action !== "verify" || !workOf(goal) || !pendingWrite(goal)) return;
  const { withTip, withFolder } = run.neighbours;
  await withTip(id, () => withFolder(goal.workspace, undefined, () => finishWrite(run, id, run.checker)));
}

/** The turn, unless it has been taken. Afterwards the guarded files are as they were, and a lane's work is saved. */
async function work(run: Run, begun: Attempt): Promise<Attempt> {
  const { store, signal } = run;
  const needsNoLane = !begun.turn || begun.change || (begun.result && !begun.start);
  if (workOf(goalOf(store, begun.goal)) && needsNoLane) return begun;
  const desk = await openDesk(run, begun, run.checker);
  const start = lastChecksOf(store, begun.goal).length > 0 && desk.attempt.start;
  const prepared = start && prepareCleanLane(ownerOf(run, begun.goal), start.snapshot, signal);
  try {
    let attempt = begun.epoch > 1 ? await revertViolations(run, desk.guard, desk.attempt) : desk.attempt;
    if (attempt.turn && !attempt.result && isClean(attempt)) {
      const result = await run.takeTurn(attempt, desk.lane);
      await (await capabilityToolsOf(run, attempt.goal))?.endTurn(attempt.goal, result.claim.kind);
      attempt = journal(store, attempt, { result, turn_ended_at: Date.now() });
      run.announce(attempt.goal);
    } else if (!desk.lane) {
      return attempt;
    }
    const goesOnElsewhere = signal.reason === HANDED_OVER && claimOf(attempt).kind === "interrupted";
    return goesOnElsewhere ? attempt : await saveWork(run, { ...desk, attempt });
  } finally {
    await Promise.all([desk.lane?.release(), prepared]);
  }
}

async function saveWork(run: Run, { attempt, guard, lane }: Desk): Promise<Attempt> {
  if (!lane) return revertViolations(run, guard, attempt);
  const { first, ...start } = attempt.start as NonNullable<Attempt["start"]>;
  const capture = async (): Promise<Change> => {
    const { snapshot, commit } = await lane.capture();
    return { ...start, snapshot, commit };
  };
  const change = await capture().catch((error: unknown) => {
    if (reportOf(error).code !== "not_found") throw error;
  });
  if (!change) {
    const result: TurnResult = { asks: [], claim: { kind: "unfinished", why: t("evidence.lane_gone") } };
    return journal(run.store, attempt, { change: start, result });
  }
  const guarded = await revertViolations(run, guard, attempt);
  const left = isClean(guarded) ? change : await capture();
  const saved = attempt.may_discard
    ? await withoutDiscards(run, attempt.goal, first ?? start.snapshot, left)
    : { change: left };
  return journal(run.store, guarded, saved);
}

/** Merges and checks what the attempt claims, or for the last one checks and delivers the whole. The caller holds the tip. */
async function land(run: Run, claimed: Attempt): Promise<Attempt> {
  const { store, checker, meter, signal } = run;
  const work = workOf(goalOf(store, claimed.goal));
  if (!work && claimed.checked) return claimed;
  const merged = work && claimed.change ? await mergeOntoTip(run, claimed.goal, claimed.change, work.tip) : {};
  // After a crash all of this is done again, since the tip may have moved.
  const undecided = {
    candidate: undefined,
    conflict: undefined,
    checked: undefined,
    proofs: undefined,
    weighed: undefined,
    conclusion: undefined,
  };
  const attempt = journal(store, claimed, { ...undecided, ...merged, landing_at: Date.now() });
  if (attempt.conflict) return attempt;

  const prove = (): Promise<Findings> =>
    attempt.action === "verify" ? conclude(run, attempt) : proveCandidate(run, attempt, checker);
  const findings = signal.aborted ? undefined : await (attempt.turn ? meter.time(prove) : prove());
  const cutShort = signal.reason === HANDED_OVER ? {} : interruption(attempt);
  const checked = journal(store, attempt, findings ?? cutShort);
  const mayBeTouched = !work && (!findings || !isClean(checked));
  return mayBeTouched ? revertViolations(run, createGuard(ownerOf(run, attempt.goal), attempt.goal), checked) : checked;
}

async function conclude(run: Run, attempt: Attempt): Promise<Findings> {
  const findings = await proveGoal(run, attempt, run.checker);
  // The person may have added a todo while the checks ran.
  const isReady = findings && !fails(findings) && !findings.conclusion && !hasWork(run.store, attempt.goal);
  if (!isReady || !workOf(goalOf(run.store, attempt.goal))) return findings;
  const conclusion = await deliver(run, attempt.goal, run.checker, run.signal);
  return conclusion && { ...findings, conclusion };
}

async function close(run: Run, attempt: Attempt): Promise<void> {
  if (run.signal.reason === HANDED_OVER && !attempt.conclusion) {
    if (claimOf(attempt).kind === "interrupted")
      journal(run.store, attempt, { result: undefined, turn_ended_at: undefined });
    return;
  }
  // A damaged checkpoint must not keep the attempt open. Its evidence then says that the changes were not recorded.
  const changed = await changedBy(run, attempt).catch(() => undefined);
  // Without it, no later edit is taken for the person's.
  if (attempt.action !== "poll" && !workOf(goalOf(run.store, attempt.goal)))
    await noteFolderLeft(run, attempt.goal).catch(() => {});
  commitAttempt(run.store, attempt, Date.now(), changed);
}

/**
 * Restores protected and out-of-scope files. The violation is recorded first, so that a crash in between cannot hide
 * it.
 */
async function revertViolations({ store, home }: Context, guard: Guard, attempt: Attempt): Promise<Attempt> {
  const baseline = attempt.baseline as Baseline;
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
