import { readdirSync } from "node:fs";
import { childOf, diskPath, isInAdded, KEY_ENCODING, type Key } from "./names.ts";
import { isSkippedFolder } from "./observe.ts";
import { shouldYield, yieldToEventLoop } from "./pace.ts";

/** The most paths that are saved of the workspace, and of an added folder, which is likely to be only read. */
export const MOST_PATHS = { workspace: 200_000, added: 20_000 };

type Place = { workspace: string; leftOut: ReadonlySet<Key> };

/** The folders to leave out so that the rest of `root` can be saved. That may be `root` itself. */
export async function crowdedIn(place: Place, root: Key): Promise<Key[]> {
  const most = isInAdded(root) ? MOST_PATHS.added : MOST_PATHS.workspace;
  if (!(await holdsOver(place, root, most))) return [];
  const crowded: Key[] = [];

  /** How many paths are left to save in a folder. */
  async function count(key: Key): Promise<number> {
    const limit = key === root ? most : most / 4;
    let { paths, folders } = await listing(place, key);
    for (const folder of folders) {
      if (paths > limit) break;
      const inner = await count(folder);
      // At the top, only the folders that no longer fit are left out.
      if (key === root && paths + inner > limit) crowded.push(folder);
      else paths += inner;
    }
    if (paths <= limit) return paths;
    crowded.push(key);
    return 0;
  }

  await count(root);
  return crowded;
}

/** Stops counting once it knows, so that a whole home folder takes a moment. */
export async function holdsOver(place: Place, root: Key, most: number): Promise<boolean> {
  const waiting = [root];
  let count = 0;
  for (const key of waiting) {
    const { paths, folders } = await listing(place, key);
    count += paths;
    if (count > most) return true;
    for (const folder of folders) waiting.push(folder);
  }
  return false;
}

async function listing({ workspace, leftOut }: Place, key: Key): Promise<{ paths: number; folders: Key[] }> {
  if (shouldYield()) await yieldToEventLoop();
  try {
    const entries = readdirSync(diskPath(workspace, key), { encoding: KEY_ENCODING, withFileTypes: true });
    const inner = entries.filter((entry) => entry.isDirectory()).map((entry) => childOf(key, entry.name));
    const folders = inner.filter((child) => !leftOut.has(child) && !isSkippedFolder(workspace, child));
    return { paths: entries.length, folders };
  } catch {
    // The scan names it as a gap.
    return { paths: 0, folders: [] };
  }
}
