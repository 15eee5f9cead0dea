import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { entriesOf, entryStats, isWithin } from "./entries.ts";
import { PRIVATE_FOLDERS } from "./temporary.ts";

/** A real path outside the workspace that a command may use. It need not exist yet. */
export type Reach = { path: string; access: "read" | "write" };

/** Each costs a mount. Hidden files come first, since they are the ones that other programs obey. */
const MOST_NEIGHBOURS = 500;

/**
 * What has to be writable for `reach`. Making, replacing or removing a file changes the folder that holds it, so that
 * folder is among the `parents`, and its other entries are the `neighbours` that stay read-only.
 */
export function openingsFor(reach: Reach[]): { folders: string[]; parents: string[]; neighbours: string[] } {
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
export function opensRealTmp(reach: Reach[]): boolean {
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

/** Without what every sandbox can read anyway, so that such a read needs no new one. */
export function significant(reach: Reach[]): Reach[] {
  const isOutOfSight = (path: string): boolean => [...PRIVATE_FOLDERS.keys()].some((root) => isWithin(root, path));
  return reach.filter(({ path, access }) => access === "write" || isOutOfSight(path));
}

function existingParent(path: string): string {
  const parent = dirname(path);
  return existsSync(parent) ? parent : existingParent(parent);
}
