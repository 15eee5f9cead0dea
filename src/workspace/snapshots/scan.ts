import { realpathSync, type Stats } from "node:fs";
import { join } from "node:path";
import { addedKey, childOf, type Key, keyOf } from "./names.ts";
import { namesIn, observe, type Site, SMALL_FILE, statsOf } from "./observe.ts";
import { shouldYield, yieldToEventLoop } from "./pace.ts";
import type { Scope } from "./places.ts";
import { isFolder, type State, type Transition } from "./state.ts";
import { emptyFolder, type Folder, type TreeNode } from "./tree.ts";

/** Where a scan looks: at the names listed, and with `deep` at everything below as well. */
export type Focus = { deep: boolean; names: Map<string, Focus> };

/** `ctime` is when the path last changed or, for one that is gone, when its folder did. */
export type Found = Transition & { ctime: number };

export type Scan = Site & {
  leftOut: ReadonlySet<Key>;
  /** The added folders that the checkpoint holds. */
  added: readonly Key[];
  /** Given a file that is not small, in place of saving it. */
  putOff?(key: Key, size: number): void;
  /** The file system's time before the scan. A file stamped that late could change again and keep its stamp. */
  now: number;
  found: Found[];
  signal?: AbortSignal;
  /** Told of a folder before all of it is read, and of one that has gone. */
  watcher?: { add(key: Key): void; remove(key: Key): void };
};

/** Matches no file, so the path is read again by the next scan. */
const NO_STAMP = { ctime: -1, mtime: 0, size: 0 };

export const EVERYWHERE: Focus = { deep: true, names: new Map() };

export function addToFocus(focus: Focus, key: Key, deep: boolean): void {
  let node = focus;
  for (const name of key.split("/")) {
    const child = node.names.get(name) ?? { deep: false, names: new Map() };
    node.names.set(name, child);
    node = child;
  }
  node.deep ||= deep;
}

/** What is no part of a checkpoint. The home folder may lie in the workspace or be it, and any folder in an added one. */
export function leftOutOf({ workspace, home }: Scope, added: readonly string[] = []): Set<Key> {
  const realHome = realpathSync.native(home);
  const own = [realHome, ...["checkpoints", "workspaces", "lanes"].map((name) => join(realHome, name))];
  const keysIn = (folder: string, paths: string[]): Key[] => paths.flatMap((path) => keyOf(folder, path) || []);
  const inAdded = added.flatMap((folder) =>
    [".git", ".agent", ...keysIn(folder, [...own, workspace, ...added])].map((key) => childOf(addedKey(folder), key)),
  );
  return new Set([".git", ".agent", ...keysIn(workspace, own), ...inAdded]);
}

/** Scans for the small files and then for ever larger ones, so that a limit on the total falls on the largest. */
export async function scanSmallFirst(scan: Scan, root: Folder, focus: Focus): Promise<void> {
  const bySize = new Map<number, Focus>();
  function putOff(key: Key, size: number): void {
    const order = Math.ceil(Math.log2(size));
    const later = bySize.get(order) ?? { deep: false, names: new Map() };
    bySize.set(order, later);
    addToFocus(later, key, false);
  }
  await scanFolder({ ...scan, putOff }, root, focus);
  for (const [, later] of [...bySize].sort((a, b) => a[0] - b[0])) await scanFolder(scan, root, later);
}

/** Brings `folder` up to date with the disk, and adds each difference to `scan.found`. False if it cannot be listed. */
export async function scanFolder(scan: Scan, folder: Folder, focus: Focus, key: Key = ""): Promise<boolean> {
  if (focus.deep) scan.watcher?.add(key);
  const known = isListedAlready(folder, focus);
  const names = known ? [...focus.names.keys()] : namesAt(scan, key);
  if (!names) return false;
  let listed = 0;
  for (const name of names) {
    const old = folder.entries.get(name);
    const named = focus.names.get(name);
    if (focus.deep || named) {
      const child = childOf(key, name);
      const stats = scan.leftOut.has(child) ? undefined : statsOf(scan.workspace, child);
      if (!stats) forget(scan, folder, key, name);
      else if (named || !old || !isUnchanged(old, stats)) {
        if (scan.putOff && stats.isFile() && stats.size > SMALL_FILE) scan.putOff(child, stats.size);
        else await update(scan, folder, { key: child, name, stats }, narrow(focus, named));
      }
      if (shouldYield()) await yieldToEventLoop();
    }
    if (folder.entries.has(name)) listed++;
  }
  if (!known && listed < folder.entries.size) forgetUnlisted(scan, folder, key, new Set(names));
  return true;
}

function namesAt({ workspace, crowded, added }: Scan, key: Key): string[] | undefined {
  if (key !== "") return namesIn(workspace, key);
  return (crowded?.has(key) ? [] : namesIn(workspace, key))?.concat(added);
}

/** Whatever adds, removes or renames a path asks for a deep look at it. Without one, the folder's names are as they were. */
function isListedAlready(folder: Folder, focus: Focus): boolean {
  return !focus.deep && [...focus.names].every(([name, { deep }]) => !deep && folder.entries.has(name));
}

function isUnchanged(old: TreeNode, stats: Stats): boolean {
  return old.ctime === stats.ctimeMs && old.mtime === stats.mtimeMs && old.size === stats.size;
}

function narrow(focus: Focus, named: Focus | undefined): Focus {
  if (!named) return EVERYWHERE;
  return focus.deep ? { ...named, deep: true } : named;
}

type Sighting = { key: Key; name: string; stats: Stats };

async function update(scan: Scan, parent: Folder, { key, name, stats }: Sighting, focus: Focus): Promise<void> {
  scan.signal?.throwIfAborted();
  const old = parent.entries.get(name);
  let state = await observe(scan, key, stats);
  // A large file that was saved keeps its copy until it changes.
  if (state.startsWith("unsaved large") && old?.state.startsWith("file") && isUnchanged(old, stats)) return;
  let folder = isFolder(state) ? (old?.folder ?? emptyFolder()) : undefined;
  // A folder that is new, or has another mode, may show other names than before.
  const inside = state === old?.state ? focus : { ...focus, deep: true };
  try {
    if (folder && !(await scanFolder(scan, folder, inside, key))) [state, folder] = ["unsaved unreadable -", undefined];
  } finally {
    if (folder && !folder.id) parent.id = undefined;
  }
  if (state === "absent") return forget(scan, parent, key.slice(0, -name.length - 1), name);
  // What lies in a folder that is no longer saved has not gone: it is only out of sight.
  if (old?.folder && !stats.isDirectory()) forgetUnlisted(scan, old.folder, key, new Set());
  if (old?.folder && !folder) scan.watcher?.remove(key);

  const trusted = !stats.isDirectory() && stats.ctimeMs < scan.now;
  const stamp = trusted ? { ctime: stats.ctimeMs, mtime: stats.mtimeMs, size: stats.size } : NO_STAMP;
  if (state !== old?.state || stamp.ctime !== old.ctime) parent.id = undefined;
  parent.entries.set(name, { name, state, ...stamp, folder });
  report(scan, key, old?.state ?? "absent", state, stats.ctimeMs);
}

function forgetUnlisted(scan: Scan, folder: Folder, key: Key, listed: Set<string>): void {
  for (const name of folder.entries.keys()) if (!listed.has(name)) forget(scan, folder, key, name);
}

function forget(scan: Scan, parent: Folder, parentKey: Key, name: string, since?: number): void {
  const old = parent.entries.get(name);
  if (!old) return;
  const key = childOf(parentKey, name);
  const ctime = since ?? statsOf(scan.workspace, parentKey)?.ctimeMs ?? scan.now;
  if (old.folder) {
    for (const inner of old.folder.entries.keys()) forget(scan, old.folder, key, inner, ctime);
    scan.watcher?.remove(key);
  }
  parent.entries.delete(name);
  parent.id = undefined;
  report(scan, key, old.state, "absent", ctime);
}

function report(scan: Scan, key: Key, from: State, to: State, ctime: number): void {
  if (from !== to) scan.found.push({ key, from, to, ctime });
}
