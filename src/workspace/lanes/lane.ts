import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { LaneView } from "../../system/index.ts";
import { unpin } from "../snapshots/pins.ts";
import { storeOf } from "../snapshots/places.ts";
import type { SnapshotId } from "../snapshots/whole.ts";
import { cleanIfDue } from "../undo/clean.ts";
import { git } from "../undo/git.ts";
import { recoverCrashed } from "../undo/recovery.ts";
import { bringSlot, placeIn } from "./bring.ts";
import { type Commit, gitIn, keptCommits, refsIn, sendCommits } from "./commits.ts";
import { forEachIdle, hasCleanSlot, reclaimLanes, slotsIn, takeSlot } from "./pool.ts";
import { type Copy, captureSlot, copyIn, note, type Slot, savedWork, type Work } from "./slot.ts";
import { folderOfOwner, type Owner, objectsIn } from "./store.ts";
import { layoutOf } from "./survey.ts";

/** A private, complete copy of a workspace. It is only a cache: its work is in the store before it is used again. */
export type Lane = LaneView & {
  /** What this holder's lane held when it was last captured, released or killed. */
  left?: Work;
  /** Makes the files exactly those of the snapshot. It comes before any other use. */
  bring(snapshot: SnapshotId, options?: BringOptions): Promise<void>;
  /** `quick` trusts the watcher, which misses a write through a memory mapping. */
  capture(options?: { quick: boolean }): Promise<Work>;
  /** Captures a holder's lane, and gives it back to the pool. */
  release(): Promise<void>;
};

type BringOptions = {
  /** HEAD and the index move there. */
  commit?: Commit;
  /** Installs the dependencies. It is called when those in the lane are not for the snapshot's manifests. */
  setup?(): Promise<void>;
  signal?: AbortSignal;
};

/** By store: the clean lane that is being made ahead of its first use. */
const preparing = new Map<string, Promise<void>>();

/**
 * With a name, that holder's lane, which keeps what was installed and committed in it. Without one, a clean lane,
 * whose dependencies and repository are the person's again each time that it is brought to a snapshot.
 */
export async function takeLane(owner: Owner, name?: string): Promise<Lane> {
  if (name === undefined) await preparing.get(storeOf(owner));
  return lend(owner, name);
}

/** Where the files of the lane that one of these holders used last are, to look at. Undefined if none has work on disk. */
export function lanePath(owner: Owner, names: string[]): string | undefined {
  const slot = slotsIn({ home: owner.home, store: storeOf(owner) }).findLast(
    ({ record: { holder, isSpare } }) => holder?.owner === owner.owner && names.includes(holder.name) && !isSpare,
  );
  return slot && copyIn(slot)?.path;
}

/** Makes a clean lane unless the pool has one, so that no check waits for a first copy. Its first user meets any failure. */
export function prepareCleanLane(owner: Owner, snapshot: SnapshotId, signal?: AbortSignal): Promise<void> {
  const store = storeOf(owner);
  async function prepare(): Promise<void> {
    const lane = await lend(owner, undefined);
    await lane.bring(snapshot, { signal }).finally(lane.release);
  }
  if (preparing.has(store) || hasCleanSlot(owner)) return Promise.resolve();
  const prepared = prepare()
    .catch(() => {})
    .finally(() => preparing.delete(store));
  preparing.set(store, prepared);
  return prepared;
}

async function lend(owner: Owner, name: string | undefined): Promise<Lane> {
  const layout = await layoutOf(owner.workspace);
  const { slot, release } = await takeSlot(owner, name);
  const holder = name === undefined ? "" : `${owner.owner}.${name}`;
  const { path, top } = placeIn(slot, layout);
  let releasing: Promise<void> | undefined;

  async function bring(snapshot: SnapshotId, { commit, setup, signal }: BringOptions = {}): Promise<void> {
    const isFirst = !copyIn(slot);
    const { copy, manifests } = await bringSlot({
      slot,
      layout,
      snapshot,
      holder,
      left: name === undefined ? undefined : savedWork(owner, name),
      owner,
      canSetUp: !!setup,
      signal,
    });
    if (commit) await moveHead(owner, copy, commit);
    if (setup && manifests !== undefined) await install(owner, slot, manifests, setup);
    if (isFirst) await reclaimLanes(owner.home);
  }

  async function giveBack(): Promise<void> {
    if (!copyIn(slot)) return;
    if (name !== undefined && slot.record.brought) await captureSlot(slot, owner, !isCaptured);
    note(slot, { usedAt: Date.now() });
  }

  let isCaptured = false;
  return {
    path,
    number: slot.number,
    workspace: owner.workspace,
    top: { path: top, original: layout.top },
    shownAt: layout.isShown ? owner.workspace : undefined,
    left: name === undefined ? undefined : savedWork(owner, name),
    bring(snapshot, options) {
      isCaptured = false;
      return bring(snapshot, options);
    },
    async capture({ quick } = { quick: false }) {
      const work = await captureSlot(slot, owner, !quick);
      isCaptured = true;
      return work;
    },
    release: () => (releasing ??= giveBack().finally(release)),
  };
}

async function install(owner: Owner, slot: Slot, manifests: string, setup: () => Promise<void>): Promise<void> {
  const noteInstalled = (installed: Copy["installed"]): void =>
    slot.record.copy && note(slot, { copy: { ...slot.record.copy, installed } });
  noteInstalled(undefined);
  await setup();
  const { snapshot, brought } = await captureSlot(slot, owner);
  noteInstalled({ manifests, bySetup: true, makesFiles: snapshot !== brought });
}

async function moveHead(owner: Owner, copy: Copy, commit: Commit): Promise<void> {
  const folder = join(copy.top, ".git");
  if (!existsSync(folder)) await git(copy.top, ["init", "-q"]);
  if ((await refsIn(folder)).HEAD === commit) return;
  await sendCommits(await keptCommits(owner, commit), folder, [commit], Object.values(copy.refs));
  await gitIn(folder, ["update-ref", "HEAD", commit]);
  await gitIn(folder, ["read-tree", commit]);
}

/** For an owner whose work is done: its lanes are the first to go to others. What it has saved stays. */
export async function freeLanes(owner: Owner): Promise<void> {
  await forEachIdle(owner, (slot) => note(slot, { isSpare: true }));
  await tidy(owner);
}

/** Drops the owner's snapshots, commits and unfinished work. */
export async function forgetOwner(owner: Owner): Promise<void> {
  await forEachIdle(owner, (slot) => {
    const copy = slot.record.copy && { ...slot.record.copy, furnishedFor: undefined };
    note(slot, { holder: undefined, brought: undefined, copy });
  });
  rmSync(folderOfOwner(owner), { recursive: true, force: true });
  unpin(storeOf(owner), owner.owner);
  await tidy(owner);
}

async function tidy(owner: Owner): Promise<void> {
  const store = storeOf(owner);
  const objects = objectsIn(store);
  await reclaimLanes(owner.home);
  await recoverCrashed(owner);
  await cleanIfDue(store, objects.added);
  objects.added = 0;
}
