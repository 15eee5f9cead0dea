import { isAbsolute } from "node:path";
import { Failure } from "../../protocol/index.ts";
import type { Walk } from "./ripgrep.ts";
import { printedPath, ripgrep } from "./ripgrep.ts";

export const GLOB_ADVICE =
  "A glob starts at path and fits files, not folders: dir/** or *.{js,ts}. Ignored files are left out unless path names their folder.";

/**
 * Tests paths without regard to letter case. A pattern with no slash tests the file's name alone.
 * Ripgrep is never given the pattern, because there a glob overrides `.gitignore`.
 */
export async function globMatcher(pattern: string): Promise<(path: string) => boolean> {
  if (isAbsolute(pattern) || pattern.startsWith("../")) {
    throw new Failure("bad_input", "A glob is relative to path. Give the folder as path, and the rest as the glob.");
  }
  const { default: picomatch } = await import("picomatch");
  const slashed = process.platform === "win32" ? pattern.replaceAll("\\", "/") : pattern;
  // Folders are often named like `(auth)` or `copy (2)`, which picomatch would take for a group.
  const literal = slashed.replace(/(?<!\\)[()]/g, "[$&]");
  return picomatch(literal, { dot: true, nocase: true, basename: !slashed.includes("/"), windows: false });
}

/** Spares ripgrep the files that a glob ending like `*.ts` cannot match. */
export function extensionFlags(pattern: string): string[] {
  const extension = /^[^!].*\.(\w+)$/.exec(pattern)?.[1];
  if (!extension) return [];
  const anyCase = extension.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
  return [`--type-add=wanted:*.${anyCase}`, "--type=wanted"];
}

const MAX_LISTED_FILES = 200_000;

/** The workspace's files, sorted, relative and with forward slashes. Leaves out what is ignored, and all past 200,000. */
export function listFiles(workdir: string, signal: AbortSignal): Promise<string[]> {
  return findFiles({ workdir, folder: workdir, signal }, () => true, MAX_LISTED_FILES);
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
