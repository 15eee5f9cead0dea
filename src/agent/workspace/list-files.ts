import { printedPath, ripgrep, type Walk } from "./ripgrep.ts";

const MAX_LISTED_FILES = 200_000;

/** The workspace's files, sorted, relative and with forward slashes. Leaves out what is ignored, and all past 200,000. */
export function listFiles(workspace: string, signal: AbortSignal): Promise<string[]> {
  return findFiles({ workspace, folder: workspace, signal }, () => true, MAX_LISTED_FILES);
}

/** Stops walking at `max` files. */
export async function findFiles(walk: Walk, isWanted: (path: string) => boolean, max: number): Promise<string[]> {
  const found: string[] = [];
  for await (const records of ripgrep(["--files", "./"], "\0", walk)) {
    for (const path of records.map(printedPath)) if (isWanted(path)) found.push(path);
    if (found.length >= max) break;
  }
  return found.slice(0, max).sort();
}
