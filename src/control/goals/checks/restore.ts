import { chmodSync, cpSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { extract, type Objects } from "../../../agent/checkpoints/objects.ts";
import type { FileRecord } from "../kernel/records.ts";
import { firstNonFolder, statsAt } from "./survey.ts";

// All that the guard removes from a workspace, or puts back in it.

/** Removes what Python has compiled from the paths, since it can be forged to stand in for them. */
export function dropCompiled(workspace: string, paths: string[]): void {
  const caches = paths.filter((path) => path.endsWith(".py")).map((path) => posix.join(dirname(path), "__pycache__"));
  for (const cache of new Set(caches)) {
    // Nothing is removed through a link.
    const obstacle = firstNonFolder(workspace, cache);
    if ((obstacle ?? cache) !== cache || !statsAt(workspace, cache)) continue;
    try {
      unlockFolders(workspace, `${cache}/`);
      rmSync(join(workspace, cache), { recursive: true });
    } catch {
      // It is another user's, such as a container's, so the agent could not write there either.
    }
  }
}

/** Clears the path, or whatever stands where one of its folders should be. */
export function displace(workspace: string, path: string, keepIn: string): void {
  unlockFolders(workspace, path);
  const obstacle = firstNonFolder(workspace, path) ?? path;
  const stats = statsAt(workspace, obstacle);
  if (!stats) return;
  const source = join(workspace, obstacle);
  // Links are not kept: a later copy could be written through one.
  if (stats.isDirectory() || (stats.isFile() && stats.mode & 0o400)) {
    const filter = (file: string): boolean => !statsAt(file, "")?.isSymbolicLink();
    cpSync(source, join(keepIn, obstacle), { recursive: true, filter });
  }
  rmSync(source, { recursive: true, force: true });
}

/** Making a folder read-only must not be a way to keep a change. */
function unlockFolders(workspace: string, path: string): void {
  let folder = "";
  for (const name of path.split("/")) {
    const stats = statsAt(workspace, folder);
    if (!stats?.isDirectory()) return;
    if ((stats.mode & 0o200) === 0) chmodSync(join(workspace, folder), stats.mode | 0o200);
    folder = join(folder, name);
  }
}

export async function putBack(path: string, entry: FileRecord | undefined, objects: Objects): Promise<void> {
  if (!entry || "unreadable" in entry) return;
  mkdirSync(dirname(path), { recursive: true });
  if ("link" in entry) return symlinkSync(entry.link, path);
  await extract(objects, entry.sha256, path);
  chmodSync(path, entry.mode);
}
