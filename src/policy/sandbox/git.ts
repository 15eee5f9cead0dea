import { type Dirent, existsSync, lstatSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

type Repository = {
  /** The folder of objects and refs, where it may lie outside the workspace. */
  data: string[];
  /** A `.git` that is a file, and says where the real one is. */
  pointers: string[];
  /** Each folder from which git takes hooks and settings, or would once it exists. */
  gitFolders: string[];
};

export function findRepository(workdir: string): Repository {
  const own = join(workdir, ".git");
  const dotGit = nearestDotGit(workdir) ?? own;
  const isFile = lstatSync(dotGit, { throwIfNoEntry: false })?.isFile() ?? false;
  const data = isFile ? pointedAt(dotGit) : plainFolder(dotGit);
  return {
    data: data ? [data] : [],
    pointers: isFile ? [dotGit] : [],
    gitFolders: [...new Set([own, ...(data ? withNested(data) : [])])],
  };
}

/** What lies in these is fetched or built, and must stay easy to delete. */
const DISPOSABLE = /^(\..*|node_modules|vendor|deps|venv|dist|build|target)$/;
const MOST_FOLDERS = 1000;

/** The git folders of other repositories that lie one or two levels down in the workspace. */
export function findNestedGitFolders(workdir: string): string[] {
  const children = foldersIn(workdir).slice(0, MOST_FOLDERS);
  return [...children, ...children.flatMap(foldersIn).slice(0, MOST_FOLDERS)]
    .map((folder) => join(folder, ".git"))
    .filter((dotGit) => existsSync(join(dotGit, "HEAD")) && plainFolder(dotGit))
    .flatMap(withNested);
}

function foldersIn(folder: string): string[] {
  const isKept = (entry: Dirent): boolean => entry.isDirectory() && !DISPOSABLE.test(entry.name);
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter(isKept)
      .map(({ name }) => join(folder, name));
  } catch {
    return [];
  }
}

function nearestDotGit(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return join(folder, ".git");
  return dirname(folder) === folder ? undefined : nearestDotGit(dirname(folder));
}

/** A command can make `.git` a link to any folder, so a link's target is not made writable. */
function plainFolder(path: string): string | undefined {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ? path : undefined;
}

/** A command can also write a `.git` file, so the repository counts only if it names this folder in return. */
function pointedAt(dotGit: string): string | undefined {
  const folder = pathIn(dotGit, /^gitdir: (.+)/);
  if (!folder) return undefined;
  if (pathIn(join(folder, "config"), /^\s*worktree = (.+)/m) === dirname(dotGit)) return folder;
  const common = resolve(folder, "../..");
  const isWorktree = basename(dirname(folder)) === "worktrees" && existsSync(join(common, "objects"));
  return isWorktree && pathIn(join(folder, "gitdir"), /(.+)/) === dotGit ? common : undefined;
}

/** The real path that `file` names, if both exist. */
function pathIn(file: string, pattern: RegExp): string | undefined {
  try {
    const path = readFileSync(file, "utf8").match(pattern)?.[1];
    return path && realpathSync(resolve(dirname(file), path));
  } catch {
    return undefined;
  }
}

/** A git folder, with those of its worktrees and submodules. */
function withNested(folder: string): string[] {
  return [folder, ...["worktrees", "modules"].flatMap((name) => gitFoldersUnder(join(folder, name)))];
}

function gitFoldersUnder(folder: string): string[] {
  if (!plainFolder(folder)) return [];
  if (existsSync(join(folder, "HEAD"))) return withNested(folder);
  return readdirSync(folder).flatMap((name) => gitFoldersUnder(join(folder, name)));
}
