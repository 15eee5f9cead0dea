import {
  type Dirent,
  existsSync,
  lstatSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { dirname, join, posix, relative, resolve, sep } from "node:path";
import { Failure, t } from "../../protocol/index.ts";
import { isInside } from "../../system/index.ts";
import { globMatcher, listFiles } from "../../workspace/index.ts";
import type { Baseline } from "../kernel/records.ts";

// Paths here are relative to the workspace, with forward slashes.

const MAX_FILES = 20_000;
const MAX_LINKS = 40;
const NEVER_ENTERED = /^\.(git|agent)$/i;
/** Entered only by a glob that names them. */
const INSTALLED = /^(node_modules|\.?venv)$/i;

/** `base` is its folders before the first wildcard. */
type Glob = { matches(path: string): boolean; base: string };

/** The files and links that the rules cover now, with the links that lead to them and what those lead to. */
export async function survey(
  workspace: string,
  { files, globs }: Baseline["rules"],
  mayFollow = (_link: string): boolean => true,
): Promise<Set<string>> {
  const wanted = await Promise.all(globs.filter((glob) => !glob.startsWith("!")).map(compile));
  const isLifted = await liftedBy(globs);
  const found = new Set<string>();
  const followed = new Set<string>();
  const folders = new Set<string>();
  const unmet = new Set(files);

  function keep(path: string): void {
    refuseTooMany(found.add(path).size, "goal.too_many_protected");
  }

  /** Adds a file or all of a folder. Behind a link it goes on with what the link leads to. */
  function add(path: string, linksLeft = MAX_LINKS): void {
    if (isLifted(path)) return;
    const entry = firstNonFolder(workspace, path, folders);
    if (entry === undefined) {
      for (const { name } of entriesOf(workspace, path)) add(`${path}/${name}`, linksLeft);
      return;
    }
    if (followed.has(path)) return;
    followed.add(path);
    keep(entry);
    const target = linksLeft > 0 && mayFollow(entry) ? linkTarget(workspace, entry) : undefined;
    if (target !== undefined) add(target + path.slice(entry.length), linksLeft - 1);
  }

  function walk(folder: string): void {
    for (const entry of entriesOf(workspace, folder)) {
      const path = folder + entry.name;
      const mayHold = (): boolean => wanted.some((glob) => leadsInto(glob, path, entry.name));
      if (entry.isDirectory()) {
        if (mayHold()) walk(`${path}/`);
      } else if (entry.isFile() && unmet.delete(path)) {
        // The listing has told all that `add` would ask the disk.
        if (!isLifted(path)) keep(path);
      } else if (wanted.some(({ matches }) => matches(path))) {
        add(path);
      } else if (entry.isSymbolicLink() && isFolder(join(workspace, path)) && mayHold()) {
        found.add(path);
        for (const { base } of wanted)
          if (base.startsWith(`${path.toLowerCase()}/`)) add(path + base.slice(path.length, -1));
      }
    }
  }

  if (wanted.length > 0) walk("");
  for (const path of unmet) add(spelledAsOnDisk(workspace, path, folders));
  return found;
}

/** The files that git would not ignore, and that lie outside a write scope. */
export async function outsideScope(workspace: string, scope: string[]): Promise<Set<string>> {
  if (scope.includes(".")) return new Set();
  const all = await listFiles(workspace, new AbortController().signal);
  const outside = all.filter((path) => !isInScope(workspace, scope, path));
  refuseTooMany(outside.length, "goal.too_many_outside");
  return new Set(outside);
}

/** Another letter case counts only where the disk takes it for the same file or folder. */
export function isInScope(workspace: string, scope: string[], path: string): boolean {
  return scope.some((entry) => {
    const start = path.split("/", entry.split("/").length).join("/");
    if (entry === "." || start === entry) return true;
    if (start.toLowerCase() !== entry.toLowerCase()) return false;
    // If the entry is yet to be made, the workspace's own name shows how the disk treats case.
    return existsSync(join(workspace, entry))
      ? isSameEntry(join(workspace, entry), join(workspace, start))
      : isSameEntry(workspace.toLowerCase(), workspace.toUpperCase());
  });
}

function isSameEntry(one: string, other: string): boolean {
  const inodeOf = (path: string): bigint => lstatSync(path, { bigint: true }).ino;
  return existsSync(one) && existsSync(other) && inodeOf(one) === inodeOf(other);
}

export function liftedBy(globs: string[]): Promise<(path: string) => boolean> {
  return matcherOf(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
}

/** Whether one of the globs covers a path, and no `!glob` lifts it. */
export async function matcherOf(globs: string[]): Promise<(path: string) => boolean> {
  const wanted = await Promise.all(globs.filter((glob) => !glob.startsWith("!")).map(compile));
  const isLifted = wanted.length < globs.length ? await liftedBy(globs) : undefined;
  return (path) => wanted.some(({ matches }) => matches(path)) && !isLifted?.(path);
}

/** A glob that names a folder covers all that is in it. */
async function compile(glob: string): Promise<Glob> {
  const anywhere = glob.includes("/") ? glob : `**/${glob}`;
  const tests = await Promise.all([anywhere, `${anywhere}/**`].map(globMatcher));
  const base = /^([^*?[{/]+\/)*/.exec(`${anywhere}/`)?.[0] ?? "";
  return { matches: (path) => tests.some((test) => test(path)), base: base.toLowerCase() };
}

function leadsInto({ base }: Glob, path: string, name: string): boolean {
  const folder = `${path.toLowerCase()}/`;
  return base.startsWith(folder) || (folder.startsWith(base) && !NEVER_ENTERED.test(name) && !INSTALLED.test(name));
}

/**
 * The path itself, or the file or link that stands where one of its folders should be. Undefined if there is neither.
 * `folders` are those already seen to be folders, so that one pass over many paths looks at each once.
 */
function firstNonFolder(workspace: string, path: string, folders = new Set<string>()): string | undefined {
  let route = "";
  for (const name of path.split("/")) {
    route += route ? `/${name}` : name;
    if (folders.has(route)) continue;
    const stats = statsAt(workspace, route);
    if (!stats?.isDirectory()) return stats && route;
    folders.add(route);
  }
  return undefined;
}

/** Undefined unless only folders lie on the way to it. */
export function ownStatsAt(workspace: string, path: string, folders?: Set<string>): Stats | undefined {
  const parent = posix.dirname(path);
  const isReached = parent === "." || firstNonFolder(workspace, parent, folders) === undefined;
  return isReached ? statsAt(workspace, path) : undefined;
}

function statsAt(workspace: string, path: string): Stats | undefined {
  return lstatSync(join(workspace, path), { throwIfNoEntry: false });
}

/** Where letter case is ignored, `makefile` and `Makefile` must not count as two files. Links stay as they are named. */
function spelledAsOnDisk(workspace: string, path: string, folders: Set<string>): string {
  if (!ownStatsAt(workspace, path, folders)?.isFile()) return path;
  return relative(realpathSync.native(workspace), realpathSync.native(join(workspace, path))).replaceAll(sep, "/");
}

/** Undefined unless it is a link to somewhere inside the workspace. */
function linkTarget(workspace: string, path: string): string | undefined {
  if (!statsAt(workspace, path)?.isSymbolicLink()) return undefined;
  const link = join(workspace, path);
  const target = resolve(dirname(link), readlinkSync(link));
  return isInside(workspace, target) && !isInside(target, link)
    ? relative(workspace, target).replaceAll(sep, "/")
    : undefined;
}

export function entriesOf(workspace: string, folder: string): Dirent[] {
  try {
    return readdirSync(join(workspace, folder), { withFileTypes: true });
  } catch {
    // What we cannot list, the check cannot either. A protected file in it counts as deleted.
    return [];
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function refuseTooMany(count: number, key: "goal.too_many_protected" | "goal.too_many_outside"): void {
  if (count > MAX_FILES) throw new Failure("too_large", t(key, { count: MAX_FILES }));
}
