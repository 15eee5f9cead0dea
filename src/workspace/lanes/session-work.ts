import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { type ApplyReport, type CopyConflict, type CopyStatus, Failure, t } from "../../protocol/index.ts";
import { writeAtomically, writeJsonFile } from "../../system/index.ts";
import { namesIn } from "../snapshots/observe.ts";
import { repin } from "../snapshots/pins.ts";
import { type SessionScope, storeOf } from "../snapshots/places.ts";
import { materialize } from "../snapshots/snapshot.ts";
import type { SnapshotId } from "../snapshots/whole.ts";
import { sessionJournals } from "../undo/changes.ts";
import { lastWritten } from "../undo/journal.ts";
import { markUntold } from "../undo/notice.ts";
import { undoStatusesOf } from "../undo/undo-status.ts";
import { type Applied, applySnapshot } from "./apply.ts";
import { writeBranch } from "./branch.ts";
import { branchOf } from "./commits.ts";
import { writeNestedBranches } from "./history.ts";
import { forgetOwner, freeLanes, type Lane, lanePath, takeLane } from "./lane.ts";
import { type MergeConflict, mergeSnapshots } from "./merge.ts";
import { snapshotFolder } from "./original.ts";
import { changesBetween, leftOutOfPatch, patchBetween } from "./patch.ts";
import { forEachIdle } from "./pool.ts";
import { proposeSetup, touchesManifest } from "./setup.ts";
import { rescue, savedWork } from "./slot.ts";
import { diffSnapshots, readSnapshotFile } from "./snapshots.ts";
import { folderOfOwner, type Owner, objectsIn, pinned, readRecord } from "./store.ts";

// The work of a session that has a lane of its own. All but a turn needs only the snapshots, and not the lane.

type WorkRecord = {
  /** The session's work is what differs from this. */
  base: SnapshotId;
  /** What the lane is to hold from its next use, in place of what it has. */
  next?: SnapshotId;
  /** Files that were given conflict markers. */
  marked?: string[];
  /** An apply that has yet to end: its journal, the work, and the folder before and after. */
  applying?: { id: string; work: SnapshotId; from: SnapshotId; to: SnapshotId };
  applies: { id: string; base: SnapshotId; work: SnapshotId; isUndone: boolean }[];
};

type Standing = { record: WorkRecord; work: SnapshotId };

const HOLDER = "session";
const OWNER_PREFIX = "session-";
/** As long as undo keeps an apply. */
const SETTLED_MS = 30 * 24 * 60 * 60 * 1000;
const LABELS = { ours: "the user's folder", theirs: "this copy" };
const MARKER = `<<<<<<< ${LABELS.ours}`;
/** The person may be typing. */
const MOST_TRIES = 3;

function ownerOf({ workspace, home, sessionId }: SessionScope): Owner {
  return { workspace, home, owner: OWNER_PREFIX + sessionId };
}

function recordPath(scope: SessionScope): string {
  return join(folderOfOwner(ownerOf(scope)), "session.json");
}

/** Undefined until its first turn. It takes in what was done in the lane since, and what undo did to an apply. */
async function standingOf(scope: SessionScope): Promise<Standing | undefined> {
  const owner = ownerOf(scope);
  const record = readRecord<WorkRecord>(recordPath(scope));
  if (!record) return undefined;
  await forEachIdle(owner, (slot) => rescue(slot, false));
  const statuses = undoStatusesOf(record.applying || record.applies.length > 0 ? await sessionJournals(scope) : []);
  const flipped = record.applies.filter(({ id, isUndone }) => statuses.has(id) !== isUndone && hasJournal(scope, id));
  if (record.applying && statuses.has(record.applying.id)) record.applying = undefined;
  // The latest is taken back first, and put back last.
  for (const apply of [
    ...flipped.filter((each) => !each.isUndone).reverse(),
    ...flipped.filter((each) => each.isUndone),
  ]) {
    const [base, theirs] = apply.isUndone ? [apply.base, apply.work] : [apply.work, apply.base];
    record.base = (await mergeSnapshots(owner, { base, ours: record.base, theirs })).snapshot;
    apply.isUndone = !apply.isUndone;
  }
  return { record, work: record.next ?? savedWork(owner, HOLDER)?.snapshot ?? record.base };
}

function hasJournal(scope: SessionScope, id: string): boolean {
  return lastWritten(storeOf(scope), { sessionId: scope.sessionId, id }) > 0;
}

/** Brings the lane to the session's work. With `follows`, one that holds none starts again from the person's folder. */
export async function resumeWork(
  scope: SessionScope,
  lane: Lane,
  follows: boolean,
  signal?: AbortSignal,
): Promise<void> {
  const owner = ownerOf(scope);
  let standing = await standingOf(scope);
  const isIdle = follows && standing?.work === standing?.record.base;
  if (!standing || isIdle) {
    const base = await snapshotFolder(owner);
    standing = { record: { applies: [], ...standing?.record, base, next: base }, work: base };
    writeJsonFile(recordPath(scope), standing.record);
  }
  const commit = isIdle && !savedWork(owner, HOLDER)?.commit ? (await branchOf(scope))?.head : undefined;
  // With no mount, an environment that names the person's folder is not copied.
  const line = lane.shownAt ? undefined : proposeSetup(scope.workspace);
  const advise = async (): Promise<void> =>
    markUntold(scope, "copy-setup", `If dependencies are missing from your copy, this installs them: ${line}`);
  await lane.bring(standing.work, { commit, signal, setup: line ? advise : undefined });
  const { snapshot } = await lane.capture({ quick: true });
  const { base, applying, applies, next } = standing.record;
  if (next) writeJsonFile(recordPath(scope), { ...standing.record, next: undefined });
  // What earlier turns left is undo's to keep, for as long as it does.
  const forApplies = applies.flatMap((apply) => [apply.base, apply.work]);
  if (!applying) repin(storeOf(scope), owner.owner, [base, standing.work, snapshot, ...forApplies]);
}

export async function copyStatus(scope: SessionScope): Promise<CopyStatus> {
  const standing = await standingOf(scope);
  const changes = standing ? await changesBetween(scope, standing.record.base, standing.work) : [];
  const applied = standing?.record.applies.findLast(({ isUndone }) => !isUndone)?.id;
  return { changes, applied };
}

export async function copyPatch(scope: SessionScope, paths?: string[]): Promise<Buffer> {
  const standing = await standingOf(scope);
  return standing ? patchBetween(scope, standing.record.base, standing.work, { paths }) : Buffer.alloc(0);
}

/** Merges the work into the person's folder as one change that can be undone. At any conflict it writes nothing. */
export async function applyCopy(scope: SessionScope): Promise<ApplyReport> {
  const owner = ownerOf(scope);
  const standing = await standingOf(scope);
  if (!standing) return { state: "applied", changes: [] };
  const { record, work } = standing;
  const unresolved = record.marked?.filter((path) => readSnapshotFile(scope, work, path)?.includes(MARKER)) ?? [];
  if (unresolved.length > 0) return { state: "unresolved", paths: unresolved };
  const id = record.applying?.id ?? `apply-${randomBytes(4).toString("hex")}`;
  const write = ({ from, to }: { from: SnapshotId; to: SnapshotId }): Promise<Applied> =>
    applySnapshot(owner, { from, to, sessionId: scope.sessionId, id });

  // One that was cut short is finished first, or its half would pass for the person's edits.
  const earlier = record.applying && hasJournal(scope, id) ? record.applying : undefined;
  const finished = earlier && (await write(earlier));
  if (finished?.state === "partial" && finished.conflicts.some(({ why }) => why === "failed")) {
    return { state: "unfinished", left: finished.conflicts, undo_id: id };
  }
  const base = earlier && finished?.state === "applied" ? earlier.work : record.base;

  for (let tries = 1; ; tries++) {
    const from = await snapshotFolder(owner);
    const { snapshot: to, conflicts } = await mergeSnapshots(
      owner,
      { base, ours: from, theirs: work },
      { ignored: "ours" },
    );
    if (conflicts.length > 0) return { state: "conflict", conflicts: conflicts.map(describeConflict) };
    const applying = { id, work, from, to };
    if (from !== to) writeJsonFile(recordPath(scope), { ...record, applying });
    const written = await write(applying);
    if (written.state === "applied") return closeApply(scope, record, { ...applying, from: earlier?.from ?? from });
    if (written.state === "partial" || tries === MOST_TRIES) {
      return { state: "unfinished", left: written.conflicts, undo_id: hasJournal(scope, id) ? id : undefined };
    }
  }
}

async function closeApply(
  scope: SessionScope,
  record: WorkRecord,
  { id, work, from, to }: NonNullable<WorkRecord["applying"]>,
): Promise<ApplyReport> {
  const owner = ownerOf(scope);
  const commit = savedWork(owner, HOLDER)?.commit;
  const hasCommits = commit !== undefined && (await branchOf(scope)) !== undefined;
  const branch = hasCommits ? await writeBranch(owner, { name: `longhaul/${scope.sessionId}`, commit }) : undefined;
  const nested = await writeNestedBranches(owner, `longhaul/${scope.sessionId}`);
  const undo_id = hasJournal(scope, id) ? id : undefined;
  const applies = [...record.applies, ...(undo_id ? [{ id, base: record.base, work, isUndone: false }] : [])];
  writeJsonFile(recordPath(scope), { base: work, next: record.next, applies });
  await freeLanes(owner);
  await forgetSettled(scope);
  const setup = touchesManifest(await diffSnapshots(scope, from, to)) ? proposeSetup(scope.workspace) : undefined;
  return { state: "applied", changes: await changesBetween(scope, from, to), undo_id, branch, nested, setup };
}

/** Lets go of the snapshots of the workspace's sessions that have long had nothing to apply. */
async function forgetSettled({ workspace, home }: SessionScope): Promise<void> {
  for (const name of namesIn(storeOf({ workspace, home }), "owners") ?? []) {
    const scope = { workspace, home, sessionId: name.slice(OWNER_PREFIX.length) };
    const stats = name.startsWith(OWNER_PREFIX) && statSync(recordPath(scope), { throwIfNoEntry: false });
    const standing = stats && Date.now() - stats.mtimeMs > SETTLED_MS && (await standingOf(scope));
    if (!standing || standing.work !== standing.record.base) continue;
    const { refs, nested } = savedWork(ownerOf(scope), HOLDER) ?? {};
    if (!refs && !nested) await forgetCopy(scope);
  }
}

function describeConflict({ path, kind, text }: MergeConflict): CopyConflict {
  return { path, kind, text };
}

/** Merges the person's later edits into the work, with markers where the two conflict, and tells the model. */
export async function updateCopy(scope: SessionScope): Promise<CopyConflict[]> {
  const owner = ownerOf(scope);
  const standing = await standingOf(scope);
  if (!standing) return [];
  const { record, work } = standing;
  const base = await snapshotFolder(owner);
  const ids = { base: record.base, ours: base, theirs: work };
  const { snapshot: next, conflicts } = await mergeSnapshots(owner, ids, { markers: LABELS, ignored: "ours" });
  const marked = [...(record.marked ?? []), ...conflicts.filter(({ kind }) => kind === "text").map(({ path }) => path)];
  writeJsonFile(recordPath(scope), { ...record, base, next, marked, applying: undefined });
  const rows = conflicts.map(
    ({ path, kind }) =>
      `- ${JSON.stringify(path)}: ${kind === "text" ? "has conflict markers" : `${kind} conflict, this copy's side was kept`}`,
  );
  const note = ["The user's later edits were merged into your copy. Read a file again before you change it.", ...rows];
  markUntold(scope, "copy-updated", note.join("\n"));
  return conflicts.map(describeConflict);
}

/** Where discarded work is kept: a patch, and a folder with the files that no patch holds. */
type Discarded = { patch?: string; files?: string };

/** The next turn starts from the person's folder. What is dropped is kept in `folder`. */
export async function discardCopy(scope: SessionScope, folder: string): Promise<Discarded> {
  const standing = await standingOf(scope);
  const kept = standing ? await keepDiscarded(scope, standing, join(folder, `discarded-${Date.now()}`)) : {};
  await forgetCopy(scope);
  markUntold(scope, "copy-discarded", "The user discarded your unapplied changes. The files are theirs again.");
  return kept;
}

async function keepDiscarded(scope: SessionScope, { record, work }: Standing, path: string): Promise<Discarded> {
  const patch = await patchBetween(scope, record.base, work);
  if (patch.length > 0) writeAtomically(`${path}.patch`, patch, 0o600);
  const rest = await leftOutOfPatch(scope, record.base, work);
  if (rest.size > 0) {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    const [failed] = await materialize({ workspace: path, objects: objectsIn(storeOf(scope)) }, rest);
    if (failed) throw new Failure("disk", t("lane.not_written", { path: failed.path, cause: failed.message ?? "" }));
  }
  return { patch: patch.length > 0 ? `${path}.patch` : undefined, files: rest.size > 0 ? path : undefined };
}

export async function forgetCopy(scope: SessionScope): Promise<void> {
  if (existsSync(folderOfOwner(ownerOf(scope)))) await forgetOwner(ownerOf(scope));
}

/** Gives a fork the work as it now is, so that the two go on apart. */
export async function forkCopy(scope: SessionScope, sessionId: string): Promise<void> {
  const standing = await standingOf(scope);
  if (!standing) return;
  const { record, work } = standing;
  const fork = { ...scope, sessionId };
  for (const id of [record.base, work]) await pinned(ownerOf(fork), async () => id);
  writeJsonFile(recordPath(fork), { base: record.base, next: work, marked: record.marked, applies: [] });
}

export function takeSessionLane(scope: SessionScope): Promise<Lane> {
  return takeLane(ownerOf(scope), HOLDER);
}

export function sessionLanePath(scope: SessionScope): string | undefined {
  return lanePath(ownerOf(scope), [HOLDER]);
}
