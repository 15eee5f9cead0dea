import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tryRead } from "../snapshots/observe.ts";
import type { Scope } from "../snapshots/places.ts";
import { git } from "../undo/git.ts";
import { repositoryOf } from "./original.ts";
import { folderOfOwner, type Owner } from "./store.ts";

// What is committed in a lane is kept in a bare repository of its owner's, which borrows the person's objects and is
// never pruned. From there it reaches other lanes, and the person's repository as a branch.

export type Commit = string;

/** By name: `HEAD`, and each branch, tag and the latest stash. */
export type Refs = Record<string, Commit>;

/** What a partial clone has yet to fetch is left out, and not fetched. */
const PARTIAL = ["--missing=allow-promisor"];

/** Runs git on one git folder. It is never left to search for one, since it could find the person's. */
export async function gitIn(folder: string, args: string[], options?: Parameters<typeof git>[2]): Promise<string> {
  return (await git(folder, [`--git-dir=${folder}`, ...args], { timeout: 0, offline: true, ...options })).trimEnd();
}

export async function refsIn(folder: string): Promise<Refs> {
  // It fails where there is no commit yet.
  const listed = existsSync(folder) ? await gitIn(folder, ["show-ref", "--head"]).catch(() => "") : "";
  const own = [...listed.matchAll(/^(\w+) (HEAD|refs\/(?:heads\/.+|tags\/.+|stash))$/gm)];
  return Object.fromEntries(own.map(([, commit, name]) => [name, commit]));
}

/** The full name of the branch that is checked out. */
export function branchIn(folder: string): string | undefined {
  return tryRead(() => /^ref: (.+)/.exec(readFileSync(join(folder, "HEAD"), "utf8"))?.[1]);
}

/** The person's HEAD. Undefined where there is no repository. */
export async function branchOf({ workspace }: Scope): Promise<{ branch?: string; head?: Commit } | undefined> {
  const repository = await repositoryOf(workspace);
  if (!repository) return undefined;
  return { branch: branchIn(repository.own)?.replace("refs/heads/", ""), head: (await refsIn(repository.own)).HEAD };
}

/** Those of the commits that the repository has. */
export async function knownIn(folder: string, commits: Commit[]): Promise<Commit[]> {
  const answers = await gitIn(folder, ["cat-file", "--batch-check"], { input: `${commits.join("\n")}\n` });
  return [...answers.matchAll(/^(\w+) (?:commit|tag) /gm)].map(([, commit = ""]) => commit);
}

/** Copies the commits with all that they need, apart from what `theirs`, which `to` has, already bring. */
export async function sendCommits(from: string, to: string, commits: Commit[], theirs: Commit[]): Promise<void> {
  const known = await knownIn(to, commits);
  const wanted = commits.filter((commit) => !known.includes(commit));
  if (wanted.length === 0) return;
  const shared = await knownIn(from, theirs);
  const input = `${[...wanted, ...shared.map((commit) => `^${commit}`)].join("\n")}\n`;
  // By way of a pipe, since the two may lie on different disks.
  const pack = await git(from, [`--git-dir=${from}`, "pack-objects", "-q", "--revs", "--stdout", ...PARTIAL], {
    input,
    timeout: 0,
    offline: true,
  });
  await gitIn(to, ["index-pack", "--stdin"], { input: pack });
}

/** The owner's repository, made if need be. `sample` is any commit's id, whose length tells the kind of hash. */
export async function keptCommits(owner: Owner, sample: Commit): Promise<string> {
  const folder = join(folderOfOwner(owner), "commits.git");
  if (!existsSync(join(folder, "objects/info"))) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const format = sample.length > 40 ? ["--object-format=sha256"] : [];
    await gitIn(folder, ["init", "-q", "--bare", "--template=", ...format]);
  }
  // Written each time, because the person's folder can move.
  const common = (await repositoryOf(owner.workspace))?.common;
  if (common) writeFileSync(join(folder, "objects/info/alternates"), `${join(common, "objects")}\n`);
  if (common && existsSync(join(common, "shallow"))) copyFileSync(join(common, "shallow"), join(folder, "shallow"));
  return folder;
}

/** Commits as the person, or as Longhaul where git knows no name. */
export async function commitTree(folder: string, tree: string, parents: Commit[], message: string): Promise<Commit> {
  const isKnown = await gitIn(folder, ["var", "GIT_COMMITTER_IDENT"]).catch(() => "");
  const name = isKnown ? [] : ["-c", "user.name=Longhaul", "-c", "user.email=longhaul@localhost"];
  const args = [...name, "commit-tree", "--no-gpg-sign", ...parents.flatMap((parent) => ["-p", parent]), tree];
  return gitIn(folder, args, { input: Buffer.from(`${message}\n`).toString("latin1") });
}

/** A commit that holds both histories: the later of the two, or a merge. Where they clash, its files are `theirs`. */
export async function joinCommits(owner: Owner, ours?: Commit, theirs?: Commit): Promise<Commit | undefined> {
  if (!ours || !theirs || ours === theirs) return ours ?? theirs;
  const kept = await keptCommits(owner, ours);
  const base = await gitIn(kept, ["merge-base", ours, theirs]).catch(() => "");
  if (base === ours) return theirs;
  if (base === theirs) return ours;
  const tree = await gitIn(kept, ["merge-tree", "--write-tree", "--allow-unrelated-histories", ours, theirs]).catch(
    () => `${theirs}^{tree}`,
  );
  return commitTree(kept, tree, [ours, theirs], "Merge parallel work");
}
