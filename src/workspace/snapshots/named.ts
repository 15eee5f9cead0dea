import { accessSync, constants, type Stats, statfsSync } from "node:fs";
import type { Gap, GapCause } from "../../protocol/index.ts";
import { holdsOver, MOST_PATHS } from "./crowds.ts";
import { childOf, diskPath, foldersAbove, type Key, keyOf, parentOf, shown } from "./names.ts";
import { isRepository, isSkippedFolder, LARGEST_FILE, LARGEST_NAMED, namesIn, SMALL_FILE, statsOf } from "./observe.ts";
import { shouldYield, yieldToEventLoop } from "./pace.ts";
import type { Scope } from "./places.ts";
import { leftOutOf } from "./scan.ts";

// What a call names is saved before it runs, whatever the limits on a whole checkpoint.

/** `large` holds the files that are to be saved although a checkpoint may have passed over them. */
export type Survey = { keys: Key[]; large: Key[]; gaps: Gap[] };

/** Saving never takes the last of the disk. */
const SPARE_ROOM = 256 * 1024 ** 2;

/** Of what these real paths hold, what cannot be saved. It copies nothing. */
export async function unsavable(scope: Scope, targets: string[], added: string[]): Promise<Gap[]> {
  const keys = targets.flatMap((path) => keyOf(scope.workspace, path, added) ?? []);
  return (await survey(scope, added, keys)).gaps;
}

/** Lists all that lies at or below `roots`. */
export async function survey(scope: Scope, added: string[], roots: Key[]): Promise<Survey> {
  const { workspace } = scope;
  const found: Survey = { keys: [], large: [], gaps: [] };
  const sizes = new Map<Key, number>();
  let leftOut: Set<Key> | undefined;
  const miss = (key: Key, why: GapCause): void => void found.gaps.push({ path: shown(key) || ".", why });

  async function visit(key: Key, isRoot: boolean): Promise<void> {
    if (shouldYield()) await yieldToEventLoop();
    const stats = statsOf(workspace, key);
    if (stats && isRepository(key)) return miss(key, "repository");
    if (stats?.isDirectory()) return visitFolder(key, isRoot);
    found.keys.push(key);
    if (!stats?.isFile()) return;
    if (!isReadable(workspace, key, stats)) miss(key, "unreadable");
    else if (stats.size > SMALL_FILE) sizes.set(key, stats.size);
  }

  async function visitFolder(key: Key, isRoot: boolean): Promise<void> {
    if (isSkippedFolder(workspace, key)) return;
    leftOut ??= leftOutOf(scope, added);
    if (isRoot && (await holdsOver({ workspace, leftOut }, key, MOST_PATHS.workspace))) return miss(key, "crowded");
    const names = namesIn(workspace, key);
    if (!names) return miss(key, "unreadable");
    found.keys.push(key);
    for (const name of names) if (!leftOut.has(childOf(key, name))) await visit(childOf(key, name), false);
  }

  for (const root of new Set(roots)) if (!foldersAbove(root).some(isRepository)) await visit(root, true);
  let room: number | undefined;
  for (const [key, size] of [...sizes].sort((a, b) => a[1] - b[1])) {
    if (size > LARGEST_FILE) room = (room ?? roomIn(scope.home)) - size;
    if (room !== undefined && room < 0) miss(key, "large");
    else found.large.push(key);
  }
  return found;
}

export function liesInSkipped(workspace: string, key: Key): boolean {
  const parent = parentOf(key);
  return parent !== "" && (isSkippedFolder(workspace, parent) || liesInSkipped(workspace, parent));
}

function isReadable(workspace: string, key: Key, { size }: Stats): boolean {
  try {
    if (size > 0) accessSync(diskPath(workspace, key), constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

export function roomIn(home: string): number {
  const { bavail, bsize } = statfsSync(home);
  return Math.min(LARGEST_NAMED, bavail * bsize - SPARE_ROOM);
}
