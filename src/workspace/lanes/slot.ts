import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure, t } from "../../protocol/index.ts";
import { sha256, writeJsonFile } from "../../system/index.ts";
import { isWithin, type Key, parentOf, shown } from "../snapshots/names.ts";
import type { Objects } from "../snapshots/objects.ts";
import { leftOutOf } from "../snapshots/scan.ts";
import { diffWhole, editWhole, type SnapshotId } from "../snapshots/whole.ts";
import { recoverCrashed } from "../undo/recovery.ts";
import type { Refs } from "./commits.ts";
import { dependencyTest } from "./dependencies.ts";
import { type FolderIndex, keysWhere, openIndex, repositoriesIn } from "./folder-index.ts";
import { type History, keepHistory, keepNested, type Nested } from "./history.ts";
import { outlastDeleting } from "./intact.ts";
import { keptWarm } from "./kept-warm.ts";
import type { WatchedMirror } from "./mirror.ts";
import { folderOfOwner, identityAt, type Owner, pinned, readRecord } from "./store.ts";

// A slot is one numbered folder of a workspace's pool: a lane's files, and the record of whose they are.

export type Slot = { folder: string; number: number; store: string; home: string; record: SlotRecord };

export type SlotRecord = {
  workspace: string;
  usedAt: number;
  /** Whose work it holds. A clean lane has none. */
  holder?: { owner: string; name: string };
  /** Its holder is not expected back. */
  isSpare?: boolean;
  /** Absent until the first copy is complete. */
  copy?: Copy;
  /** The snapshot that it was brought to. Absent while its files are on their way to one, and are nobody's work. */
  brought?: SnapshotId;
};

export type Copy = {
  /** The copy of the workspace, and of the top of its repository. */
  path: string;
  top: string;
  identity: string;
  /** The file in the slot that a delete reaches before it reaches the copy. */
  sentinel: string;
  isShown: boolean;
  bytes: number;
  notCopied: Key[];
  /** When its dependencies, and its repositories, were last made the same as the person's. */
  mirroredAt: number;
  repositoriesAt: number;
  /** Whose dependencies and repository it has: a holder's, or with "" the person's. Absent while they change hands. */
  furnishedFor?: string;
  /** The refs of its repositories as they were copied. */
  refs: Refs;
  nested?: Nested<Refs>;
  /** The manifests that its dependencies are for, and whether `setup` installed them and made other files too. */
  installed?: { manifests: string; bySetup?: boolean; makesFiles?: boolean };
};

export type Work = History & {
  snapshot: SnapshotId;
  /** The snapshot that the lane was last brought to. */
  brought: SnapshotId;
  nested?: Nested<History>;
};

/** What this process knows of a slot's files. */
export type Watched = { index: FolderIndex; mirrors: Map<string, WatchedMirror>; close(): void };

const watched = keptWarm<Watched>();

export function readSlotRecord(folder: string): SlotRecord | undefined {
  return readRecord(join(folder, "lane.json"));
}

export function note(slot: Slot, changes: Partial<SlotRecord>): void {
  slot.record = { ...slot.record, ...changes };
  writeJsonFile(join(slot.folder, "lane.json"), slot.record);
}

/** Undefined if there is none yet, or a delete has begun on it. */
export function copyIn({ folder, record: { copy } }: Slot): Copy | undefined {
  const isWhole = copy?.sentinel && [copy.sentinel, "lane.json"].every((name) => existsSync(join(folder, name)));
  return isWhole && identityAt(copy.path) === copy.identity ? copy : undefined;
}

export function withFiles<Result>(slot: Slot, copy: Copy, work: (files: Watched) => Promise<Result>): Promise<Result> {
  return watched.use(copy.path + copy.identity, () => watch(slot, copy), work);
}

export async function stopWatching({ record: { copy } }: Slot): Promise<void> {
  if (copy) await watched.drop(copy.path + copy.identity);
}

async function watch({ folder, store, home, record: { workspace } }: Slot, { path }: Copy): Promise<Watched> {
  const isDependency = await dependencyTest(workspace);
  const skips = (key: Key): boolean => isDependency(path, key);
  const leftOut = leftOutOf({ workspace, home });
  const index = openIndex({ folder: path, store, file: join(folder, "index.json"), leftOut, skips });
  const mirrors = new Map<string, WatchedMirror>();
  function close(): void {
    for (const each of [index, ...mirrors.values()]) each.close();
  }
  return { index, mirrors, close };
}

function workPath(owner: Owner, name: string): string {
  return join(folderOfOwner(owner), `work-${sha256(name).slice(0, 16)}.json`);
}

/** What this holder's lane held when it was last captured. */
export function savedWork(owner: Owner, name: string): Work | undefined {
  return readRecord(workPath(owner, name));
}

/** Puts all that the lane holds in the store, for `owner`. For a holder it is also noted as theirs. */
export async function captureSlot(slot: Slot, owner: Owner, thorough = true): Promise<Work> {
  const copy = copyIn(slot);
  const { brought, holder } = slot.record;
  const gone = (): Failure => new Failure("not_found", t("lane.gone", { path: slot.folder }));
  if (!copy || !brought) throw gone();
  const saved = holder && savedWork(owner, holder.name);
  const known = saved?.brought === brought ? saved.snapshot : brought;
  const work = await withFiles(slot, copy, async ({ index }): Promise<Work> => {
    const [snapshot, history] = await Promise.all([
      pinned(owner, async (objects) => {
        const seen = await withUnread(objects, index, brought, await index.look(objects, { thorough }));
        if ((await diffWhole(objects, known, seen)).some(({ to }) => to === "absent")) await outlastDeleting(copy.top);
        return seen;
      }),
      keepHistory(owner, join(copy.top, ".git"), copy.refs),
    ]);
    const folders = repositoriesIn(index).map((key) => shown(parentOf(key)));
    return { snapshot, brought, ...history, nested: holder && (await keepNested(owner, copy, folders)) };
  }).catch(async (error: unknown) => {
    await outlastDeleting(copy.top);
    throw copyIn(slot) ? error : gone();
  });
  if (!copyIn(slot)) throw gone();
  const isNew = holder && JSON.stringify(work) !== JSON.stringify(saved);
  if (isNew) writeJsonFile(workPath(owner, holder.name), work);
  return work;
}

/** What cannot be read, as a file that a program has locked, has not been deleted. It stays as it was brought. */
async function withUnread(
  objects: Objects,
  index: FolderIndex,
  brought: SnapshotId,
  seen: SnapshotId,
): Promise<SnapshotId> {
  const unread = keysWhere(
    index.root,
    ({ state }) => state.startsWith("unsaved unreadable") || state.startsWith("unsaved special"),
  );
  if (unread.length === 0) return seen;
  const missing = (await diffWhole(objects, brought, seen)).filter(({ key }) =>
    unread.some((each) => isWithin(each, key)),
  );
  return editWhole(objects, seen, new Map(missing.map(({ key, from }) => [key, from])));
}

/** Saves what a holder left in a slot, before the slot goes to another or is removed. */
export async function rescue(slot: Slot, thorough = true): Promise<void> {
  const { store, home, record } = slot;
  if (!record.holder || !record.brought || !copyIn(slot)) return;
  const owner = { workspace: record.workspace, home, store, owner: record.holder.owner };
  await recoverCrashed(owner);
  await captureSlot(slot, owner, thorough).catch((error: unknown) => {
    // One that was deleted meanwhile has no more to save.
    if (copyIn(slot)) throw error;
  });
}
