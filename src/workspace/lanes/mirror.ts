import {
  chmodSync,
  constants,
  copyFile,
  mkdirSync,
  readlinkSync,
  rmSync,
  type Stats,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { promisify } from "node:util";
import { systemCode } from "../../protocol/index.ts";
import { childOf, diskPath, KEY_ENCODING, type Key } from "../snapshots/names.ts";
import { identityOf, namesIn, statsOf, tryRead } from "../snapshots/observe.ts";
import { shouldYield, yieldToEventLoop } from "../snapshots/pace.ts";
import { EVERYWHERE, type Focus } from "../snapshots/scan.ts";
import { openWatcher } from "../snapshots/watcher.ts";

// Copies by differences, with no record of its own: times and sizes tell what is up to date. Files keep their times, so
// that build tools trust the caches that come with them. No copy shares its bytes with the source, as a hard link would.

export type Mirroring = {
  from: string;
  to: string;
  /** When the last mirroring ended. A copy that changed after that is not to be trusted. */
  since: number;
  /** Neither is copied. What `to` has of the first is left as it is. */
  leaves?(key: Key): boolean;
  omits?(key: Key): boolean;
  /** The target for the copy of a link. */
  relink?(key: Key, target: string): string;
  onCopy?(key: Key, source: Stats): void;
  /** Told of each folder before all of it is read. */
  onFolder?(key: Key): void;
  signal?: AbortSignal;
};

type Wanted = { key: Key; source: Stats };

/** A tenth quicker than the one in `fs/promises`. */
const copyOne = promisify(copyFile);
const AT_ONCE = 32;
/** Setting a time rounds it. */
const TIME_SLACK_MS = 0.01;
/** The source went, or is not ours to read. */
const PASSED_OVER = new Set(["ENOENT", "EACCES", "EPERM", "EBUSY"]);

/** Makes `root` in `to` as it is in `from`. */
export async function mirror(job: Mirroring, root: Key, focus: Focus = EVERYWHERE): Promise<void> {
  const { from, to } = job;
  const files: Wanted[] = [];

  async function visit(key: Key, inner: Focus, isNew: boolean): Promise<void> {
    if (job.leaves?.(key)) return;
    if (shouldYield()) await yieldToEventLoop();
    job.signal?.throwIfAborted();
    const source = job.omits?.(key) ? undefined : statsOf(from, key);
    const old = isNew ? undefined : statsOf(to, key);
    if (source?.isDirectory() && old?.isDirectory()) return visitFolder(key, inner, false);
    if (source && old && isCopyOf(source, old, job.since)) return;
    if (old) await remove(to, key);
    if (source?.isSymbolicLink()) copyLink(job, key);
    else if (source?.isDirectory()) {
      mkdirSync(diskPath(to, key), source.mode | 0o700);
      await visitFolder(key, EVERYWHERE, true);
    } else if (source?.isFile()) files.push({ key, source });
  }

  async function visitFolder(key: Key, { deep, names }: Focus, isNew: boolean): Promise<void> {
    if (!deep) {
      for (const [name, inner] of names) await visit(childOf(key, name), inner, false);
      return;
    }
    job.onFolder?.(key);
    const all = new Set([...(namesIn(from, key) ?? []), ...(isNew ? [] : (namesIn(to, key) ?? []))]);
    for (const name of all) await visit(childOf(key, name), EVERYWHERE, isNew);
  }

  await visit(root, focus, false);
  // Each share is a stretch of its own, because threads that add to one folder wait for each other.
  const size = Math.ceil(files.length / AT_ONCE);
  const shares = Array.from({ length: AT_ONCE }, (_, index) => files.slice(index * size, (index + 1) * size));
  for (const result of await Promise.allSettled(shares.map((share) => copyFiles(job, share)))) {
    if (result.status === "rejected") throw result.reason;
  }
}

async function copyFiles({ from, to, onCopy, signal }: Mirroring, files: Wanted[]): Promise<void> {
  for (const { key, source } of files) {
    signal?.throwIfAborted();
    try {
      await copyOne(diskPath(from, key), diskPath(to, key), constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
      utimesSync(diskPath(to, key), source.atimeMs / 1000, source.mtimeMs / 1000);
      onCopy?.(key, source);
    } catch (error) {
      if (!PASSED_OVER.has(systemCode(error) ?? "")) throw error;
    }
  }
}

function isCopyOf(source: Stats, copy: Stats, since: number): boolean {
  if (source.mode !== copy.mode || copy.ctimeMs <= source.ctimeMs || copy.ctimeMs > since) return false;
  if (source.isSymbolicLink()) return true;
  return source.size === copy.size && Math.abs(source.mtimeMs - copy.mtimeMs) < TIME_SLACK_MS;
}

function copyLink({ from, to, relink }: Mirroring, key: Key): void {
  const target = tryRead(() => readlinkSync(diskPath(from, key), KEY_ENCODING));
  // Windows lets anyone make a junction, which is what package managers use there.
  if (target) symlinkSync(Buffer.from(relink?.(key, target) ?? target, KEY_ENCODING), diskPath(to, key), "junction");
}

/** Removes all at and below a path, even read-only folders such as Go's modules. It follows no link. */
export async function remove(folder: string, key: Key): Promise<void> {
  const stats = statsOf(folder, key);
  if (stats?.isDirectory()) {
    if ((stats.mode & 0o700) !== 0o700) chmodSync(diskPath(folder, key), 0o700);
    for (const name of namesIn(folder, key) ?? []) await remove(folder, childOf(key, name));
  }
  if (stats) rmSync(diskPath(folder, key), { recursive: true, force: true, maxRetries: 3 });
  if (shouldYield()) await yieldToEventLoop();
}

export type WatchedMirror = { update(job: Mirroring, roots: Key[]): Promise<void>; close(): void };

/** For copies that are made again and again. After the first time it looks only at what was touched on either side. */
export function watchMirror(from: string, to: string, store: string): WatchedMirror {
  const source = openWatcher({ workspace: from, store }, new Set(), () => {});
  const target = openWatcher({ workspace: to, store }, new Set(), () => {});
  /** A watch stays with a folder that is replaced, so each root is known by which two folders it joined. */
  let watched = new Map<Key, string>();
  const pairAt = (key: Key): string => [statsOf(from, key), statsOf(to, key)].map((s) => s && identityOf(s)).join();

  return {
    async update(job, roots) {
      const touched = [(await source.take()).focus, (await target.take()).focus];
      const before = watched;
      watched = new Map();
      const folders: Key[] = [];
      function onFolder(key: Key): void {
        source.add(key);
        folders.push(key);
      }
      for (const root of roots) {
        const foci =
          before.get(root) === pairAt(root) ? touched.flatMap((focus) => focusAt(focus, root)) : [EVERYWHERE];
        for (const focus of foci.some(({ deep }) => deep) ? [EVERYWHERE] : foci)
          await mirror({ ...job, onFolder }, root, focus);
      }
      // Only now, or the copying itself would overflow the watcher.
      for (const key of folders) target.add(key);
      watched = new Map(roots.map((root) => [root, pairAt(root)]));
    },
    close() {
      source.close();
      target.close();
    },
  };
}

function focusAt(focus: Focus, key: Key): Focus[] {
  let inner: Focus | undefined = focus;
  for (const name of key ? key.split("/") : []) if (inner && !inner.deep) inner = inner.names.get(name);
  return inner ? [inner] : [];
}
