import { Failure, type Text, t } from "../../protocol/index.ts";
import { sandboxAvailable } from "../../session/index.ts";
import {
  branchOf,
  changesBetween,
  diffSnapshots,
  editSnapshot,
  laneObstacle,
  mergeSnapshots,
  proposeSetup,
  shown,
  snapshotFolder,
} from "../../workspace/index.ts";
import { rulesOf, testRulesOf } from "../checks/rules.ts";
import { survey } from "../checks/survey.ts";
import { testMatcher } from "../checks/tests.ts";
import { type Context, ownerOf } from "../context.ts";
import type { Goal, Work } from "../kernel/records.ts";
import { changeGoal, goalOf } from "../kernel/store.ts";
import { changeWork, lastChecksOf, moveTip, refuseDeliveryInPlace, whyInPlace, workOf } from "../kernel/work.ts";

// How a goal comes to work in lanes, and what it takes from the person's folder before the delivery.

export function setupOf({ setup, workspace }: Goal): string | undefined {
  return setup === undefined ? proposeSetup(workspace) : (setup ?? undefined);
}

/** Why the folder can have no true lane now. It is not looked into once the goal's place is certain. */
export async function obstacleOf({ store, home }: Context, goal: Goal): Promise<Text | undefined> {
  if (goal.work || whyInPlace(store, { ...goal, obstacle: undefined })) return undefined;
  if (await isTiedToFolder(goal, lastChecksOf(store, goal.id))) return t("place.tied_check");
  return laneObstacle({ workspace: goal.workspace, home }, { setup: setupOf(goal) !== undefined });
}

/** Only the sandbox on Linux shows a lane at the folder's own path. Elsewhere a check that names it would judge the wrong files. */
export async function isTiedToFolder({ workspace }: Goal, lines: string[]): Promise<boolean> {
  const plain = (text: string): string => text.replaceAll("\\", "/").toLowerCase();
  const isNamed = lines.some((line) => plain(line).includes(plain(workspace)));
  return isNamed && !(process.platform === "linux" && (await sandboxAvailable()));
}

export async function requireDeliverable({ store, home }: Context, goal: Goal): Promise<void> {
  refuseDeliveryInPlace(goal, whyInPlace(store, goal));
  if (goal.deliver === "branch" && !(await branchOf({ workspace: goal.workspace, home }))) {
    throw new Failure("bad_input", t("place.needs_git"));
  }
}

export function isPlaced({ work, in_place }: Goal): boolean {
  return work !== undefined || in_place !== undefined;
}

/** Before the first attempt: fixes where the goal works, and for lanes takes the folder as its first tip. */
export async function place(context: Context, id: string): Promise<void> {
  const { store } = context;
  const [owner, before] = [ownerOf(context, id), goalOf(store, id)];
  // A grant that 0.1.0 gave did not look.
  const obstacle = before.parallel === undefined ? await obstacleOf(context, before) : undefined;
  const snapshot = (obstacle ?? whyInPlace(store, before)) ? undefined : await snapshotFolder(owner);
  const git = snapshot ? await branchOf(owner) : undefined;
  changeGoal(store, id, (goal) => {
    goal.in_place = obstacle ?? whyInPlace(store, goal);
    if (snapshot && !goal.in_place) goal.work = { tip: { snapshot }, origin: snapshot, base: snapshot, git };
  });
}

/** Merges into the tip those of the person's edits that it has been asked to. One that conflicts waits for the delivery. */
export async function catchUp(context: Context, id: string): Promise<void> {
  const { store } = context;
  const work = workOf(goalOf(store, id));
  if (!work?.catch_up) return;
  const owner = ownerOf(context, id);
  const folder = await snapshotFolder(owner);
  const isWanted = work.catch_up === "all" ? () => true : await inputsOf(context, id, work, folder);
  const { conflicts } = await mergeSnapshots(owner, { base: work.base, ours: work.tip.snapshot, theirs: folder });
  const isClear = (path: string): boolean => !conflicts.some((conflict) => `${path}/`.startsWith(`${conflict.path}/`));
  const edits = (await diffSnapshots(owner, work.base, folder)).filter(
    ({ key }) => isWanted(shown(key)) && isClear(shown(key)),
  );

  const base = await editSnapshot(owner, work.base, new Map(edits.map(({ key, to }) => [key, to])));
  const { snapshot } = await mergeSnapshots(owner, { base: work.base, ours: work.tip.snapshot, theirs: base });
  const withEdits = async (ours: string): Promise<string> =>
    (await mergeSnapshots(owner, { base: work.tip.snapshot, ours, theirs: snapshot })).snapshot;
  const [origin, adopted] = [await withEdits(work.origin), work.adopted && (await withEdits(work.adopted))];
  const git = work.catch_up === "all" ? await branchOf(owner) : work.git;
  store.transaction(() => {
    moveTip(store, id, { ...work.tip, snapshot });
    changeWork(store, id, () => ({ base, origin, adopted, git, catch_up: undefined }));
  });
}

/** What the person supplies to the work, as against their own work: new files, ignored ones, protected ones and tests. */
async function inputsOf(
  context: Context,
  id: string,
  { base }: Work,
  folder: string,
): Promise<(path: string) => boolean> {
  const goal = goalOf(context.store, id);
  const paths = await survey(goal.workspace, rulesOf(context.store, goal));
  for (const { path, change, ignored } of await changesBetween(ownerOf(context, id), base, folder)) {
    if (change === "added" || ignored) paths.add(path);
  }
  const isTest = await testMatcher(testRulesOf(context.store, goal));
  return (path) => paths.has(path) || isTest(path);
}
