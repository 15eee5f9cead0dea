import { type BigIntStats, chmodSync, lstatSync, readdirSync, statfsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * What tells a folder from every other, whatever it is called. An inode alone does not, since ext4 hands a deleted
 * folder's to the next one. The device is no part of it, since its number can change at a reboot.
 */
export type Identity = {
  inode: string;
  /** The birth time in nanoseconds. Absent on a file system that keeps none. */
  born?: string;
  /**
   * Used where there is no birth time: inodes and change times of the folder and its oldest entries, which no copy can
   * keep.
   */
  witnesses?: string[];
};

const OVERLAYFS = 0x794c7630;
const MOST_WITNESSES = 16;
const MOST_LOOKED_AT = 200;

/** Undefined if no folder is there. */
export function identityOf(path: string): Identity | undefined {
  const stats = statOf(path);
  if (!stats?.isDirectory()) return undefined;
  const inode = String(stats.ino);
  if (stats.birthtimeNs > 0n && hasTrueBirthTimes(path, stats)) return { inode, born: String(stats.birthtimeNs) };
  return { inode, witnesses: [witnessOf(stats), ...oldestIn(path).map(witnessOf)] };
}

/** With no birth time, a folder in which everything has changed counts as another. That errs on the safe side. */
export function isSameFolder(one: Identity, other: Identity | undefined): boolean {
  if (one.inode !== other?.inode || one.born !== other.born) return false;
  return Boolean(one.born ?? one.witnesses?.some((witness) => other.witnesses?.includes(witness)));
}

/**
 * On overlayfs, as in a container, the first write copies a folder to the top layer and gives it a new birth time. A
 * `chmod` to the same mode triggers that copy now, so that the identity does not change later.
 */
export function steadyIdentity(path: string): void {
  try {
    if (process.platform === "linux" && statfsSync(path).type === OVERLAYFS) chmodSync(path, statSync(path).mode);
  } catch {
    // It is read-only, or another user's.
  }
}

export function isOnSameDevice(one: string, other: string): boolean {
  return statOf(one)?.dev === statOf(other)?.dev;
}

function witnessOf({ ino, ctimeNs }: BigIntStats): string {
  return `${ino} ${ctimeNs}`;
}

/** What has not changed for longest is likeliest to stay as it is. */
function oldestIn(folder: string): BigIntStats[] {
  try {
    return readdirSync(folder)
      .slice(0, MOST_LOOKED_AT)
      .flatMap((name) => lstatSync(join(folder, name), { bigint: true, throwIfNoEntry: false }) ?? [])
      .sort((a, b) => Number(a.ctimeNs - b.ctimeNs))
      .slice(0, MOST_WITNESSES);
  } catch {
    return [];
  }
}

function statOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/**
 * Some systems give the time of the last change in place of a birth time. A new folder looks the same, but then one
 * above it shows that the disk tells the two apart.
 */
function hasTrueBirthTimes(path: string, stats: BigIntStats): boolean {
  if (stats.birthtimeNs !== stats.mtimeNs && stats.birthtimeNs !== stats.ctimeNs) return true;
  const parent = dirname(path) === path ? undefined : statOf(dirname(path));
  return parent?.dev === stats.dev && hasTrueBirthTimes(dirname(path), parent);
}
