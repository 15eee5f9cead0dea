import { copyFileSync, existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { isInside, sha256 } from "../../system/index.ts";
import { namesIn, statsOf, tryRead } from "../snapshots/observe.ts";
import { storeOf } from "../snapshots/places.ts";
import { git } from "../undo/git.ts";
import { findRepository } from "../undo/repository.ts";
import { writeBranch } from "./branch.ts";
import { branchIn, type Commit, gitIn, keptCommits, knownIn, type Refs, refsIn, sendCommits } from "./commits.ts";
import { repositoryOf } from "./original.ts";
import { folderOfOwner, type Owner, readRecord } from "./store.ts";

// Saves what was committed in a lane's repositories, and gives it back to a later lane or to the person.

export type History = {
  /** Its HEAD, if the person's repository lacks that. */
  commit?: Commit;
  /** The refs that moved in it, and the branch that it was on. */
  refs?: Refs;
  branch?: string;
};

/** For submodules and other repositories inside the workspace, by the path of each one's folder. */
export type Nested<Value> = Record<string, Value>;

/** `copied` are its refs as they came from the person. */
export async function keepHistory(owner: Owner, folder: string, copied: Refs): Promise<History> {
  const moved = Object.entries(await refsIn(folder)).filter(([name, commit]) => copied[name] !== commit);
  const [sample, ...others] = moved.map(([, commit]) => commit);
  if (!sample) return {};
  const kept = await keptCommits(owner, sample);
  copyShallow(folder, kept);
  await sendCommits(folder, kept, [sample, ...others], await knownIn(kept, Object.values(copied)));
  const refs = Object.fromEntries(moved);
  const person = await repositoryOf(owner.workspace);
  const isTheirs = person && refs.HEAD && (await knownIn(person.common, [refs.HEAD])).length > 0;
  return { commit: isTheirs ? undefined : refs.HEAD, refs, branch: branchIn(folder) };
}

/** Gives a new copy of the repository in `top` the branches, tags and stash that its holder had made in an earlier one. */
export async function restoreHistory(owner: Owner, top: string, { refs = {}, branch }: History): Promise<void> {
  const folder = join(top, ".git");
  const [sample] = Object.values(refs);
  if (!sample) return;
  if (!existsSync(folder)) await git(top, ["init", "-q"]);
  const kept = await keptCommits(owner, sample);
  await sendCommits(kept, folder, Object.values(refs), Object.values(await refsIn(folder)));
  copyShallow(kept, folder);
  for (const [name, commit] of Object.entries(refs)) {
    await gitIn(folder, ["update-ref", "--no-deref", "--create-reflog", name, commit]);
  }
  if (branch && refs[branch]) await gitIn(folder, ["symbolic-ref", "HEAD", branch]);
  if (refs.HEAD) await gitIn(folder, ["read-tree", refs.HEAD]);
}

/** Without this list, git takes the history of a shallow clone for damaged. A link in its place could name a secret. */
function copyShallow(from: string, to: string): void {
  const isDue = statsOf(from, "shallow")?.isFile() && !statsOf(to, "shallow");
  if (isDue) copyFileSync(join(from, "shallow"), join(to, "shallow"));
}

/** A nested repository's commits are kept like a workspace's, in a folder inside the owner's. */
function ownerWithin(owner: Owner, path: string): Owner & { store: string } {
  const name = join(owner.owner, `nested-${sha256(path).slice(0, 16)}`);
  return { ...owner, store: storeOf(owner), workspace: join(owner.workspace, path), owner: name };
}

export async function keepNested(
  owner: Owner,
  lane: { top: string; path: string; nested?: Nested<Refs> },
  paths: string[],
): Promise<Nested<History> | undefined> {
  const found: [string, History][] = [];
  for (const path of paths) {
    const { root, own = "", common } = findRepository(join(lane.path, path)) ?? {};
    const real = tryRead(() => realpathSync(own));
    // A worktree's branches are saved with its repository, and a `.git` file can name any place.
    if (root !== join(lane.path, path) || own !== common || !real || !isInside(realpathSync(lane.top), real)) continue;
    const copied = lane.nested?.[path];
    if (!copied && !(await hasOwnCommits(own))) continue;
    const history = await keepHistory(ownerWithin(owner, path), own, copied ?? {});
    if (history.refs) found.push([path, history]);
  }
  return found.length > 0 ? Object.fromEntries(found) : undefined;
}

/** A mere clone, which may be huge, can be made again. */
async function hasOwnCommits(folder: string): Promise<boolean> {
  const args = ["rev-list", "-1", "--exclude=refs/tags/*", "--all", "--not", "--remotes"];
  return (await gitIn(folder, args).catch(() => "")) !== "";
}

export async function restoreNested(owner: Owner, lanePath: string, nested: Nested<History> = {}): Promise<void> {
  for (const [path, history] of Object.entries(nested)) {
    // The snapshot may lack the folder, or have a link in its place.
    const isThere = tryRead(() => realpathSync(join(lanePath, path))) === join(realpathSync(lanePath), path);
    if (isThere && statSync(join(lanePath, path)).isDirectory())
      await restoreHistory(ownerWithin(owner, path), join(lanePath, path), history);
  }
}

/**
 * Makes a branch in each of the person's nested repositories in which the owner's lanes have commits. Without it, a commit
 * that moves a submodule would name one that they lack.
 */
export async function writeNestedBranches(owner: Owner, name: string): Promise<{ path: string; branch: string }[]> {
  const written = new Map<string, { path: string; branch: string }>();
  for (const file of (namesIn(folderOfOwner(owner), "") ?? []).filter((each) => /^work-\w+\.json$/.test(each))) {
    const { nested = {} } = readRecord<{ nested?: Nested<History> }>(join(folderOfOwner(owner), file)) ?? {};
    for (const [path, { commit }] of Object.entries(nested)) {
      const inner = ownerWithin(owner, path);
      if (!commit || (await repositoryOf(inner.workspace))?.root !== inner.workspace) continue;
      written.set(path + commit, { path, branch: await writeBranch(inner, { name, commit }) });
    }
  }
  return [...written.values()];
}
