import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { Failure } from "../../protocol/index.ts";
import { withHome, withRealNames } from "./meant-path.ts";
import type { Walk } from "./ripgrep.ts";
import { namesPackages, printedPath, ripgrep } from "./ripgrep.ts";

export const GLOB_ADVICE =
  "A glob starts at path and fits files, not folders: dir/** or *.{js,ts}. Ignored files are left out unless their folder is named.";

/**
 * Moves the folders that a glob begins with to the path that it starts at. There the policy judges them, and an ignored
 * one such as `node_modules/x` is entered.
 */
export async function startOfGlob(workdir: string, path = "", glob: string): Promise<{ path: string; glob: string }> {
  const slashed = process.platform === "win32" ? withHome(glob).replaceAll("\\", "/") : withHome(glob);
  const [, folders, rest] = /^([^*?[{!\\\0]*\/)(.+)$/s.exec(slashed) ?? [];
  if (!folders) return { path, glob };
  const start = isAbsolute(folders) ? folders : join(withHome(path), folders);
  const moved = { path: start, glob: `./${rest}` };
  if (isAbsolute(start) || start.startsWith("..")) return moved;
  // A folder in another letter case still fits the glob.
  return existsSync(resolve(workdir, await withRealNames(workdir, start))) ? moved : { path, glob };
}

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

/** Ignored files count where the glob names installed packages, or where all that a named folder holds is ignored. */
export async function globFiles(walk: Walk, pattern: string, max: number): Promise<string[]> {
  const fits = await globMatcher(pattern);
  const found = await findFiles({ ...walk, ignored: !pattern.startsWith("!") && namesPackages(pattern) }, fits, max);
  if (found.length > 0 || walk.folder === walk.workdir) return found;
  const showsAny = (await findFiles(walk, (path) => !/(^|\/)\.git\w+$/.test(path), 1)).length > 0;
  return showsAny ? [] : findFiles({ ...walk, ignored: true }, fits, max);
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
