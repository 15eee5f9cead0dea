import { closeSync, constants, existsSync, lstatSync, openSync, readdirSync, readlinkSync, type Stats } from "node:fs";
import { systemCode } from "../../protocol/index.ts";
import { baseOf, childOf, diskPath, isInAdded, KEY_ENCODING, type Key } from "./names.ts";
import { hashFile, type Objects, saveFile } from "./objects.ts";
import type { State } from "./state.ts";

/** A folder to read or write, and the store that holds the copies. Neither implies the other. */
export type Site = {
  workspace: string;
  objects: Objects;
  /** Folders with too many files to save. */
  crowded?: ReadonlySet<Key>;
  /** Whether a file is to be saved beyond the usual limits. */
  insists?(key: Key): boolean;
  /** Nothing is passed over for its size or name, not even `node_modules` or `.git`. */
  verbatim?: boolean;
  /** Files are hashed, and no copies are saved. */
  hashOnly?: boolean;
  /** Every file is saved, whatever its size. */
  unlimited?: boolean;
  /** Decides, in place of the usual names, which folders can be made again and are not saved. */
  skips?(key: Key): boolean;
  /** The state of a file that was just written, which need not be read. */
  written?(key: Key): State | undefined;
};

export const SMALL_FILE = 64 * 1024;
export const LARGEST_FILE = 50 * 1024 ** 2;
/** The most that is saved of the larger files that one call names. */
export const LARGEST_NAMED = 4 * 1024 ** 3;
/** Once a turn has saved this much, it saves only small files. */
export const TURN_BUDGET = { workspace: 1024 ** 3, added: 256 * 1024 ** 2 };

// Not `dist` or `build`: people keep work of their own in those.
const REGENERABLE = new Set([
  ...["node_modules", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".pnpm-store", ".gradle"],
  ...[".venv", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox"],
]);

const GONE = new Set(["ENOENT", "ENOTDIR", "ELOOP"]);
const UNREADABLE = new Set(["EACCES", "EPERM", "EBUSY", "ENAMETOOLONG"]);

// The file may have become a link or a pipe since it was looked at.
const { O_RDONLY, O_NOFOLLOW = 0, O_NONBLOCK = 0 } = constants;

export function statsOf(workspace: string, key: Key): Stats | undefined {
  try {
    return lstatSync(diskPath(workspace, key), { throwIfNoEntry: false });
  } catch (error) {
    stateAfter(error);
    return undefined;
  }
}

/** The names in a folder, or undefined if it cannot be listed. */
export function namesIn(workspace: string, key: Key): string[] | undefined {
  try {
    // Going by way of "." also fails for a folder whose names can be listed but not looked at.
    return readdirSync(diskPath(workspace, childOf(key, ".")), KEY_ENCODING);
  } catch (error) {
    stateAfter(error);
    return undefined;
  }
}

/** The state of a path. A file's content is saved on the way. */
export async function observe(site: Site, key: Key, stats = statsOf(site.workspace, key)): Promise<State> {
  if (!stats) return "absent";
  if (site.verbatim && stats.isDirectory()) return `folder ${modeOf(stats)}`;
  if (!site.verbatim && (stats.isDirectory() || isRepository(key))) return folderState(site, key, stats);
  if (!stats.isFile() && !stats.isSymbolicLink()) return "unsaved special -";
  if (!site.verbatim && !site.unlimited && stats.size > sizeLimit(site, key)) return largeState(stats);
  const written = site.written?.(key);
  if (written) return written;

  const path = diskPath(site.workspace, key);
  let file: number;
  try {
    if (stats.isSymbolicLink()) return `link ${readlinkSync(path, KEY_ENCODING)}`;
    file = openSync(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  } catch (error) {
    return stateAfter(error);
  }
  try {
    return `file ${modeOf(stats)} ${await (site.hashOnly ? hashFile(file) : saveFile(site.objects, file))}`;
  } finally {
    closeSync(file);
  }
}

/** All that is known of a file that is too large to save. */
export function largeState({ size, mtimeMs }: Stats): State {
  return `unsaved large ${size}:${mtimeMs}`;
}

function sizeLimit({ objects, insists }: Site, key: Key): number {
  if (insists?.(key)) return LARGEST_NAMED;
  return objects.added < TURN_BUDGET[isInAdded(key) ? "added" : "workspace"] ? LARGEST_FILE : SMALL_FILE;
}

export function isSkippedFolder(workspace: string, key: Key): boolean {
  const name = baseOf(key);
  if (name === "target") return existsSync(diskPath(workspace, childOf(key, "CACHEDIR.TAG")));
  return REGENERABLE.has(name) || isRepository(key);
}

function folderState({ workspace, crowded, skips }: Site, key: Key, stats: Stats): State {
  if (crowded?.has(key)) return `unsaved crowded ${identityOf(stats)}`;
  if (!(skips ? skips(key) : isSkippedFolder(workspace, key))) return `folder ${modeOf(stats)}`;
  return `unsaved ${isRepository(key) ? "repository" : "regenerable"} ${identityOf(stats)}`;
}

/** What a folder keeps when it is renamed. Its number alone may pass to the next one that is made. */
export function identityOf({ ino, birthtimeMs }: Stats): string {
  return `${ino}@${birthtimeMs}`;
}

export function isRepository(key: Key): boolean {
  return /(^|\/)\.git$/i.test(key);
}

function modeOf(stats: Stats): string {
  return (stats.mode & 0o7777).toString(8);
}

/** Undefined if it cannot be read. */
export function tryRead<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** What a failure to read says about the path. Any other failure is thrown on. */
function stateAfter(error: unknown): State {
  const code = systemCode(error) ?? "";
  if (GONE.has(code)) return "absent";
  if (UNREADABLE.has(code)) return "unsaved unreadable -";
  throw error;
}
