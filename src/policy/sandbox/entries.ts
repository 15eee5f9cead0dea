import { lstatSync, readdirSync, type Stats } from "node:fs";
import { join, sep } from "node:path";

/** Marks an empty file or folder that we made for bubblewrap to mount something on. */
export const MOUNT_POINT_MODE = 0o1700;

export function isMountPoint(path: string): boolean {
  return ((entryStats(path)?.mode ?? 0) & 0o7777) === MOUNT_POINT_MODE;
}

/** What lies directly in `folder` and is, or holds, `path`. */
export function entryHolding(folder: string, path: string): string | undefined {
  const prefix = folder.endsWith(sep) ? folder : folder + sep;
  const name = path.startsWith(prefix) && path.slice(prefix.length).split(sep)[0];
  return name ? prefix + name : undefined;
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || entryHolding(folder, path) !== undefined;
}

/** The paths of what lies directly in a folder. None if it cannot be read. */
export function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Does not follow a link. Undefined if the path is missing or cannot be read. */
export function entryStats(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The inode with the birth time, since a file system reuses the inode of a deleted file. */
export function identityOf(path: string, stats = entryStats(path)): string | undefined {
  return stats && `${stats.ino} ${stats.birthtimeMs}`;
}
