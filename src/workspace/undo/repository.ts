import { hash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Key } from "../snapshots/names.ts";
import { type Objects, pathOfObject, saveBytes } from "../snapshots/objects.ts";
import { tryRead } from "../snapshots/observe.ts";
import { git } from "./git.ts";

// What a command can leave changed in `.git`. It is read from the files, because it is looked at around every command.

/** `own` holds what belongs to one working tree, and `common` what all of them share. */
export type Repository = { root: string; own: string; common: string };

/**
 * By name: `HEAD`, each branch and tag, `stashes` (their log), `index` (its saved copy) and the files of an
 * open operation. One that does not exist is "".
 */
export type Parts = Record<string, string>;

/** `staged` tells whether the index differs in what it stages. Its bytes change with every `git status`. */
export type RepositoryStep = { from: Parts; to: Parts; staged: boolean; meanwhile: boolean; since: number; at: number };

/** How an undo's request and journal name the repository among their paths. */
export const REPOSITORY = ".git";
export const BRANCHES = "refs/heads/";
export const TAGS = "refs/tags/";
export const STASH_LOG = "logs/refs/stash";
export const OPERATION_FILES = [
  "MERGE_HEAD",
  "MERGE_MSG",
  "MERGE_MODE",
  "CHERRY_PICK_HEAD",
  "REVERT_HEAD",
  "SQUASH_MSG",
];
/** Only whether these exist is kept. */
export const OPERATION_FOLDERS = ["rebase-merge", "rebase-apply", "sequencer"];

/** The one that holds `folder`. */
export function findRepository(folder: string): Repository | undefined {
  const path = join(folder, REPOSITORY);
  if (!existsSync(path)) return dirname(folder) === folder ? undefined : findRepository(dirname(folder));
  const own = resolve(folder, /^gitdir: (.+)/.exec(textOf(path))?.[1] ?? REPOSITORY);
  return { root: folder, own, common: resolve(own, textOf(join(own, "commondir")).trim()) };
}

export function readParts({ own, common }: Repository, objects: Objects): Parts {
  const parts: Parts = { HEAD: textOf(join(own, "HEAD")).trim(), stashes: textOf(join(common, STASH_LOG)) };
  const packed = textOf(join(common, "packed-refs")).matchAll(/^(\w+) (refs\/(?:heads|tags)\/.+)$/gm);
  for (const [, commit = "", name = ""] of packed) parts[name] = commit;
  for (const name of looseRefs(common).files) {
    const commit = textOf(join(common, name)).trim();
    if (/^\w+$/.test(commit)) parts[name] = commit;
  }
  for (const name of OPERATION_FILES) parts[name] = textOf(join(own, name));
  for (const name of OPERATION_FOLDERS) parts[name] = existsSync(join(own, name)) ? "open" : "";
  const index = tryRead(() => readFileSync(join(own, "index")));
  return { ...parts, index: index ? saveBytes(objects, index) : "" };
}

export function isRef(name: string): boolean {
  return name.startsWith(BRANCHES) || name.startsWith(TAGS);
}

/** The branches and tags that have a file of their own, and the folders that hold those. */
function looseRefs(common: string): { files: string[]; folders: string[] } {
  const [files, folders]: [string[], string[]] = [[], [BRANCHES, TAGS]];
  for (const folder of folders) {
    for (const entry of tryRead(() => readdirSync(join(common, folder), { withFileTypes: true })) ?? []) {
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else if (!entry.name.endsWith(".lock")) files.push(folder + entry.name);
    }
  }
  return { files, folders };
}

/** The branches that the repository's other working trees have checked out. They belong to whoever works there. */
export function branchesElsewhere({ own, common }: Repository): string[] {
  const linked = tryRead(() => readdirSync(join(common, "worktrees"))) ?? [];
  const others = [common, ...linked.map((name) => join(common, "worktrees", name))].filter((tree) => tree !== own);
  return others.flatMap((tree) => branchOf({ HEAD: textOf(join(tree, "HEAD")).trim() }) ?? []);
}

/** Undefined if nothing that matters differs. Of the refs it keeps those that changed or were checked out. */
export async function compareParts(
  repository: Repository,
  objects: Objects,
  before: Parts,
  after: Parts,
): Promise<Pick<RepositoryStep, "from" | "to" | "staged"> | undefined> {
  const branches = [before, after].flatMap((parts) => branchOf(parts) ?? []);
  const elsewhere = branchesElsewhere(repository);
  const matters = (name: string): boolean =>
    !isRef(name) || (before[name] !== after[name] && !elsewhere.includes(name));
  const names = [...Object.keys({ ...before, ...after }).filter(matters), ...branches];
  const pick = (parts: Parts): Parts => Object.fromEntries(names.map((name) => [name, parts[name] ?? ""]));
  const [from, to] = [pick(before), pick(after)];
  const staged = !(await stagesTheSame(repository, objects, from.index, to.index));
  return staged || names.some((name) => name !== "index" && from[name] !== to[name]) ? { from, to, staged } : undefined;
}

/** Takes the ids of two saved indexes. */
export async function stagesTheSame({ root }: Repository, objects: Objects, one = "", other = ""): Promise<boolean> {
  if (one === other) return true;
  const digest = async (id: string): Promise<string> => hash("sha256", await listIndex(root, objects, id));
  return Promise.all([digest(one), digest(other)]).then(
    ([first, second]) => first === second,
    () => false,
  );
}

/** The paths that two saved indexes stage differently. None if git cannot read them. */
export async function stagedDifferently(folder: string, objects: Objects, one = "", other = ""): Promise<Key[]> {
  const entriesOf = async (id: string): Promise<Set<string>> =>
    new Set((await listIndex(folder, objects, id)).split("\0"));
  const [first, second] = await Promise.all([entriesOf(one), entriesOf(other)]).catch(() => []);
  if (!first || !second) return [];
  return [...first, ...second]
    .filter((entry) => first.has(entry) !== second.has(entry))
    .map((entry) => entry.slice(entry.indexOf("\t") + 1));
}

async function listIndex(folder: string, objects: Objects, id: string): Promise<string> {
  return id && git(folder, ["ls-files", "--stage", "-z"], { index: pathOfObject(objects, id) });
}

export function branchOf({ HEAD = "" }: Parts): string | undefined {
  return /^ref: (.+)/.exec(HEAD)?.[1];
}

/** A repository that cannot be read must not keep a command from running. */
function textOf(path: string): string {
  return tryRead(() => (statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : "")) ?? "";
}

/** Gives a function that reads the parts, unless they are as it last read them. */
export function followRepository(repository: Repository, objects: Objects): () => Parts | undefined {
  const { own, common } = repository;
  // Git replaces refs and the files at the top by renaming, which shows on their folders. The logs show the rest.
  const signs = [own, common, join(own, "index"), join(own, "logs/HEAD"), join(common, STASH_LOG)];
  let refFolders: string[] = [];
  const stamp = (): string => [...signs, ...refFolders].map(stampOf).join();
  let last: string | undefined;
  return () => {
    if (stamp() === last) return undefined;
    refFolders = looseRefs(common).folders.map((folder) => join(common, folder));
    last = stamp();
    return readParts(repository, objects);
  };
}

function stampOf(path: string): string {
  const stats = tryRead(() => statSync(path, { throwIfNoEntry: false }));
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}
