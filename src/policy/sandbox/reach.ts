import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { entriesOf, entryStats, isWithin } from "./entries.ts";
import { PRIVATE_FOLDERS } from "./temporary.ts";

/** A real path outside the workspace that a command may use. It need not exist yet. */
export type AllowedPath = { path: string; access: "read" | "write" };

/** Each neighbour costs a mount. Hidden files come first, since other programs read their settings from those. */
const MOST_NEIGHBOURS = 500;

/**
 * What has to be writable for `reach`. Making, replacing or removing a file changes the folder that holds it, so that
 * folder is among the `parents`, and its other entries are the `neighbours` that stay read-only.
 */
export function writablePaths(reach: AllowedPath[]): { folders: string[]; parents: string[]; neighbours: string[] } {
  const paths = reach.filter(({ path, access }) => access === "write" && canOpen(path)).map(({ path }) => path);
  const folders = paths.filter((path) => entryStats(path)?.isDirectory());
  const files = paths.filter((path) => !folders.some((folder) => isWithin(folder, path)));
  const parents = [...new Set(files.map(existingParent))];
  const isHidden = (path: string): number => Number(basename(path).startsWith("."));
  const neighbours = parents.flatMap((parent) =>
    entriesOf(parent)
      .filter((entry) => !paths.includes(entry) && !entryStats(entry)?.isSymbolicLink())
      .sort((a, b) => isHidden(b) - isHidden(a))
      .slice(0, MOST_NEIGHBOURS),
  );
  return { folders, parents, neighbours };
}

/** Whether a command with this reach sees the real /tmp or /var/tmp even under bubblewrap. */
export function opensRealTmp(reach: AllowedPath[]): boolean {
  return reach.some(({ path, access }) => {
    const inTmp = PRIVATE_FOLDERS.has(path) || (PRIVATE_FOLDERS.has(dirname(path)) && !entryStats(path)?.isDirectory());
    return access === "write" && inTmp;
  });
}

/** The sandbox has its own /dev and /proc, which the real ones must not replace. */
function canOpen(path: string): boolean {
  const opened = entryStats(path)?.isDirectory() ? path : existingParent(path);
  return opened !== "/" && !["/dev", "/proc"].some((folder) => isWithin(folder, opened));
}

/** Drops the reads that every sandbox allows, so that they do not cause a new sandbox to be started. */
export function withoutDefaultReads(reach: AllowedPath[]): AllowedPath[] {
  const isOutOfSight = (path: string): boolean => [...PRIVATE_FOLDERS.keys()].some((root) => isWithin(root, path));
  return reach.filter(({ path, access }) => access === "write" || isOutOfSight(path));
}

function existingParent(path: string): string {
  const parent = dirname(path);
  return existsSync(parent) ? parent : existingParent(parent);
}
