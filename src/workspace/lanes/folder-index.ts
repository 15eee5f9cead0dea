import { renameSync, writeFileSync } from "node:fs";
import pLimit from "p-limit";
import { childOf, type Key } from "../snapshots/names.ts";
import { lastCleaning, type Objects, saveTogether, sizeOf } from "../snapshots/objects.ts";
import type { Site } from "../snapshots/observe.ts";
import { type Found, scanFolder } from "../snapshots/scan.ts";
import { objectsOfState, type State } from "../snapshots/state.ts";
import { emptyFolder, type Folder, type TreeNode } from "../snapshots/tree.ts";
import { openWatcher } from "../snapshots/watcher.ts";
import { type SnapshotId, saveWhole } from "../snapshots/whole.ts";
import { readRecord } from "./store.ts";

/** What a folder held at the last look, so that the next one reads only what has changed. */
export type FolderIndex = {
  root: Folder;
  /** Gives the folder's snapshot, unpinned. Unless it is `thorough`, it looks only where the watcher saw a change. */
  look(objects: Objects, options?: LookOptions): Promise<SnapshotId>;
  close(): void;
};

type LookOptions = Pick<Site, "written"> & { thorough?: boolean; signal?: AbortSignal };

type Place = {
  folder: string;
  store: string;
  /** Where the index is kept between processes. It only saves work: one that is stale or lost gives the same result. */
  file: string;
  leftOut: ReadonlySet<Key>;
  skips(key: Key): boolean;
};

type Row = [name: string, state: State, ctime: number, mtime: number, size: number, folder?: Row[]];

/** Reading this many files again costs less than writing a large index. */
const WORTH_KEEPING = { files: 200, bytes: 8 * 1024 ** 2 };

export function openIndex({ folder, store, file, leftOut, skips }: Place): FolderIndex {
  const kept = readRecord<{ cleaning: string; rows: Row[] }>(file);
  const root = folderFrom(kept?.rows ?? []);
  const watcher = openWatcher({ workspace: folder, store }, leftOut, () => {});
  const inOrder = pLimit(1);
  let cleaning = kept?.cleaning;
  // Until a look has run to its end, nothing says where the next should look.
  let behind = true;
  let unkept = { files: 0, bytes: 0 };

  async function look(objects: Objects, { thorough, written, signal }: LookOptions = {}): Promise<SnapshotId> {
    const { focus, now } = await watcher.take();
    const wasCleaned = cleaning !== lastCleaning(store);
    if (wasCleaned) forgetCleaned(objects, root);
    cleaning = lastCleaning(store);
    const deep = focus.deep || behind || wasCleaned || thorough === true;
    const found: Found[] = [];
    const site = { workspace: folder, objects, unlimited: true, skips, written };
    const added = objects.added;
    behind = true;
    await scanFolder({ ...site, leftOut, added: [], now, found, watcher, signal }, root, { ...focus, deep });
    behind = false;
    unkept = { files: unkept.files + found.length, bytes: unkept.bytes + objects.added - added };
    return saveWhole(objects, root);
  }

  function keep(): void {
    if (unkept.files < WORTH_KEEPING.files && unkept.bytes < WORTH_KEEPING.bytes) return;
    unkept = { files: 0, bytes: 0 };
    writeFileSync(`${file}.${process.pid}`, JSON.stringify({ cleaning, rows: rowsOf(root) }), { mode: 0o600 });
    renameSync(`${file}.${process.pid}`, file);
  }

  return {
    root,
    look: (objects, options) =>
      inOrder(async () => {
        try {
          const id = await saveTogether(objects, () => look(objects, options));
          keep();
          return id;
        } catch (error) {
          // A full disk may have taken copies that the index counts on.
          cleaning = undefined;
          throw error;
        }
      }),
    close: watcher.close,
  };
}

/** Has the next scan read again each file whose copy is no longer in the store. */
function forgetCleaned(objects: Objects, folder: Folder): void {
  folder.id = undefined;
  for (const node of folder.entries.values()) {
    if (node.folder) forgetCleaned(objects, node.folder);
    else if (objectsOfState(node.state).some((id) => sizeOf(objects, id) === undefined)) node.ctime = -1;
  }
}

function rowsOf(folder: Folder): Row[] {
  return [...folder.entries.values()].map(({ name, state, ctime, mtime, size, folder: inner }) =>
    inner ? [name, state, ctime, mtime, size, rowsOf(inner)] : [name, state, ctime, mtime, size],
  );
}

function folderFrom(rows: Row[]): Folder {
  const folder = emptyFolder();
  for (const [name, state, ctime, mtime, size, inner] of rows) {
    folder.entries.set(name, { name, state, ctime, mtime, size, folder: inner && folderFrom(inner) });
  }
  return folder;
}

/** The paths whose last known state passes the test. */
export function keysWhere(folder: Folder, test: (node: TreeNode) => boolean, key: Key = "", keys: Key[] = []): Key[] {
  for (const node of folder.entries.values()) {
    if (test(node)) keys.push(childOf(key, node.name));
    if (node.folder) keysWhere(node.folder, test, childOf(key, node.name), keys);
  }
  return keys;
}

export function dependenciesIn({ root }: FolderIndex): Key[] {
  return keysWhere(root, ({ state }) => state.startsWith("unsaved regenerable"));
}

/** The `.git` of each submodule or other repository below the folder's own. */
export function repositoriesIn({ root }: FolderIndex): Key[] {
  return keysWhere(root, ({ state }) => state.startsWith("unsaved repository"));
}
