import { statSync } from "node:fs";
import { join } from "node:path";
import {
  branchOf,
  diffSnapshots,
  editSnapshot,
  laneObstacle,
  listFiles,
  MEGABYTE,
  type SnapshotId,
  snapshotFiles,
  snapshotFolder,
} from "../../workspace/index.ts";
import { type Context, ownerOf } from "../context.ts";
import { type Checked, isAttached, type Seen, type Version } from "../kernel/records.ts";
import { changeGoal, goalOf } from "../kernel/store.ts";
import { SOURCE } from "./helpers.ts";
import { testRulesOf } from "./rules.ts";
import { testMatcher } from "./tests.ts";

// A goal that works in place has no tip. It takes snapshots of the folder, to tell the person's tests from the agent's.

const MOST_FILES = 20_000;

export async function folderNow(context: Context, id: string, isPartial: boolean): Promise<SnapshotId> {
  const owner = ownerOf(context, id);
  if (!isPartial) return snapshotFolder(owner);
  const rules = testRulesOf(context.store, goalOf(context.store, id));
  const [all, isTest] = [await listFiles(owner.workspace, new AbortController().signal), await testMatcher(rules)];
  const wanted = [
    ...rules.scripts,
    ...all.filter(isTest),
    ...all.filter((path) => SOURCE.test(path) || MANIFEST.test(path)),
  ];
  const isSmall = (path: string): boolean =>
    (statSync(join(owner.workspace, path), { throwIfNoEntry: false })?.size ?? Infinity) < 8 * MEGABYTE;
  return snapshotFiles(owner, [...new Set(wanted)].slice(0, MOST_FILES).filter(isSmall));
}

const MANIFEST = /(package|composer)\.json$|\.toml$|requirements.*\.txt$/;

/** Between attempts. What has changed since the last is the person's, unless an attached agent may have changed it. */
export async function lookAtFolder(context: Context, id: string, isPersons = false): Promise<void> {
  const { store } = context;
  const { seen, used, agents } = goalOf(store, id);
  const owner = ownerOf(context, id);
  const is_shared = agents.some(isAttached);
  const keep = (next: Seen): void => void changeGoal(store, id, (goal) => Object.assign(goal, { seen: next }));
  if (seen && !isPersons && (is_shared || seen.is_shared)) return keep({ ...seen, is_shared });

  const is_partial = seen ? seen.is_partial : (await laneObstacle(owner, { setup: true })) !== undefined;
  const now = await folderNow(context, id, is_partial);
  if (!seen || (used.attempts === 0 && now !== seen.left)) {
    store.results.remove("goal = ?", id);
    return keep({ origin: now, accepted: now, tests: now, left: now, is_partial, is_shared });
  }
  await takeEdits(context, id, now);
}

/** Adds what differs from the folder as it was `left` to each of the snapshots. */
export async function takeEdits(context: Context, id: string, now: SnapshotId): Promise<void> {
  const owner = ownerOf(context, id);
  const seen = goalOf(context.store, id).seen as Seen;
  if (seen.left === now) return;
  const edits = new Map((await diffSnapshots(owner, seen.left ?? now, now)).map(({ key, to }) => [key, to]));
  for (const name of ["origin", "accepted", "tests"] as const)
    seen[name] = await editSnapshot(owner, seen[name], edits);
  seen.landed &&= await editSnapshot(owner, seen.landed, edits);
  changeGoal(context.store, id, (goal) => Object.assign(goal, { seen: { ...seen, left: now } }));
}

/** As an attempt ends. */
export async function noteFolderLeft(context: Context, id: string): Promise<void> {
  const { seen } = goalOf(context.store, id);
  if (!seen) return;
  const left = await folderNow(context, id, seen.is_partial);
  changeGoal(context.store, id, (goal) => Object.assign(goal, { seen: { ...seen, left } }));
}

/** Keeps a run's result for the folder as it was at `snapshot`. True if it passed where it had not on those very files. */
export async function noteFolderRun(
  context: Context,
  goal: string,
  { snapshot }: Version,
  checked: Checked,
): Promise<boolean> {
  const { store } = context;
  if (goalOf(store, goal).seen?.is_partial || checked.refused?.length) return false;
  const [line = "", version] = [checked.line, `folder ${snapshot} ${(await branchOf(ownerOf(context, goal)))?.head}`];
  if (checked.status !== "passed") store.results.put({ goal, line, version, checked, tampered: [] });
  return (
    checked.status === "passed" && store.results.count("goal = ? AND line = ? AND version = ?", goal, line, version) > 0
  );
}
