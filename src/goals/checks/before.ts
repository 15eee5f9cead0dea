import { type Grant, t } from "../../protocol/index.ts";
import type { Shell } from "../../session/index.ts";
import { type SnapshotId, snapshotFolder } from "../../workspace/index.ts";
import { type Context, ownerOf } from "../context.ts";
import { beforeOf, keepBefore, keptBefore } from "../kernel/before.ts";
import { checkGate, openGate } from "../kernel/gates.ts";
import type { Checked } from "../kernel/records.ts";
import { goalOf, openAttempts } from "../kernel/store.ts";
import { lastChecksOf, whyInPlace, workOf } from "../kernel/work.ts";
import { obstacleOf } from "../lanes/place.ts";
import { type Checker, createChecker } from "./checker.ts";
import { folderNow, lookAtFolder, noteFolderRun, takeEdits } from "./folder.ts";
import { noteInstalled } from "./installed.ts";

// Each check first runs on the files as they were before the goal.

type Means = { signal: AbortSignal; grant?: Grant; folderShell?: () => Shell };

/** For the grant to show. Once the work has begun, its attempts see to this. */
export async function tryChecks(context: Context, id: string, means: Means): Promise<void> {
  const { store, neighbours } = context;
  const isUntouched = (): boolean => goalOf(store, id).used.attempts + openAttempts(store, id).length === 0;
  const goal = goalOf(store, id);
  if (!isUntouched() || lastChecksOf(store, id).length === 0) return;
  store.results.remove("goal = ? AND doc ->> '$.checked.status' = 'broken'", id);
  if (!whyInPlace(store, { ...goal, obstacle: await obstacleOf(context, goal) }))
    return runMissing(context, id, await snapshotFolder(ownerOf(context, id)), means);
  await neighbours.withFolder(goal.workspace, means.signal, async () => {
    if (!isUntouched()) return;
    await lookAtFolder(context, id, goal.activation === "new");
    await runMissing(context, id, undefined, means);
  });
}

/** Before an attempt. The check may depend on more than the files, so it cannot wait until the turn is over. */
export async function prepareProof(
  context: Context,
  id: string,
  check: string | undefined,
  means: Means,
): Promise<void> {
  const { store } = context;
  const goal = goalOf(store, id);
  const origin = workOf(goal)?.origin;
  const lines =
    goal.used.attempts === 0 ? lastChecksOf(store, id) : [check, goal.check].filter((line) => line !== undefined);
  if (!origin && (goal.seen || lines.length > 0)) await lookAtFolder(context, id);
  if (lines.some((line) => !beforeOf(store, goal, line, origin))) await runMissing(context, id, origin, means);
  if (!origin && lines.length > 0) await noteInstalled(context, id);
}

/** A relative path in the place of a program. */
const OWN_PROGRAM = /(^|[;&|(])\s*[\w.-]+[\\/]/;

/**
 * Where nobody has read the grant, a check that cannot start is asked about once, before the first attempt is charged. One that
 * runs a file of the folder may only be waiting for the work.
 */
export function askAboutBroken({ store }: Context, id: string, check: string | undefined): boolean {
  const goal = goalOf(store, id);
  const wasAsked = (): boolean => store.gates.count("goal = ? AND kind = 'check' AND state = 'approved'", id) > 0;
  if (goal.used.attempts > 0 || goal.review_plan || wasAsked()) return false;
  for (const line of [check, goal.check].filter((line) => line !== undefined)) {
    const checked = keptBefore(store, id, line)?.checked;
    const isUnwritten = store.guarded.count(`goal = ? AND kind = 'unwritten' AND "check" = ?`, id, line) > 0;
    if (checked?.status !== "broken" || isUnwritten || OWN_PROGRAM.test(line)) continue;
    openGate(store, id, checkGate(t("check.ended", { cause: checked.ending }), line, checked.tail), Date.now());
    return true;
  }
  return false;
}

/** In a clean lane at `origin`, or without one in the folder. */
function runMissing(context: Context, id: string, origin: SnapshotId | undefined, means: Means): Promise<void> {
  const { store, neighbours } = context;
  // The grant's runs may still be going when the work is started.
  return neighbours.withTip(`${id} before`, async () => {
    const { signal, folderShell, grant = goalOf(store, id).grant } = means;
    const checker = createChecker(context, id, signal, { folderShell, grant });
    const ran: Checked[] = [];
    try {
      for (const line of lastChecksOf(store, id)) {
        if (signal.aborted || beforeOf(store, { id, grant }, line, origin)) continue;
        const checked = await runBefore(context, { id, grant }, line, origin, checker);
        if (checked) ran.push(checked);
      }
    } finally {
      await checker.close();
    }
    const { seen } = origin || ran.length === 0 ? { seen: undefined } : goalOf(store, id);
    if (!seen) return;
    // What the checks wrote is no work of an agent's.
    const snapshot = await folderNow(context, id, seen.is_partial);
    if (!seen.is_shared) await takeEdits(context, id, snapshot);
    for (const checked of ran) await noteFolderRun(context, id, { snapshot }, checked);
  });
}

export async function runBefore(
  { store, announce }: Context,
  goal: { id: string; grant?: Grant },
  line: string,
  origin: SnapshotId | undefined,
  { check }: Checker,
): Promise<Checked | undefined> {
  const proof = await check(line, origin ? { snapshot: origin } : undefined);
  if (proof) keepBefore(store, goal, { ...proof.checked, line }, origin);
  announce(goal.id);
  return proof?.checked;
}
