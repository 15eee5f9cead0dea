import { closeSync, openSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { tryRead } from "../snapshots/observe.ts";
import { branchOf, isRef, type Repository, type RepositoryStep, TAGS } from "./repository.ts";

// Whether a command's own git calls can have made a change to the repository, or the person may have.

const MOVE_BRANCH = "commit merge pull rebase reset revert cherry-pick am update-ref filter-branch subtree";
const MOVE_HEAD = "checkout switch rebase pull bisect symbolic-ref branch stash";
const SET_REFS = "branch checkout switch update-ref fetch pull worktree rebase stash filter-branch";
const STAGE = `${MOVE_BRANCH} add stage rm mv restore checkout switch stash apply bisect update-index read-tree submodule`;

/** `subcommands` has one entry for each call. `commits` is how many `git commit` made meanwhile, whoever ran it. */
export function explains(
  subcommands: readonly string[],
  { from, to, staged }: Pick<RepositoryStep, "from" | "to" | "staged">,
  commits: number,
): boolean {
  const runs = (names: string): boolean => names.split(" ").some((name) => subcommands.includes(name));
  const canChange = (part: string): boolean => {
    if (part === "index") return !staged || runs(STAGE);
    if (part === "HEAD") return runs(MOVE_HEAD) || (!branchOf(to) && runs(MOVE_BRANCH));
    if (part === "stashes") return runs("stash");
    if (part.startsWith(TAGS)) return runs("tag update-ref fetch pull filter-branch");
    return runs(MOVE_BRANCH) || runs(isRef(part) ? SET_REFS : "checkout switch");
  };
  const ownCommits = subcommands.filter((name) => /^(commit|merge|rebase|cherry-pick|revert)$/.test(name)).length;
  return commits <= ownCommits && Object.keys(to).every((part) => from[part] === to[part] || canChange(part));
}

/** Gives a function that counts the commits which HEAD's reflog has gained since it was last called. */
export function followCommits({ own }: Repository): () => number {
  const path = join(own, "logs/HEAD");
  let seen: number | undefined;
  return () => {
    const size = tryRead(() => statSync(path).size) ?? 0;
    const start = seen ?? size;
    seen = size;
    const added = size > start ? tryRead(() => readRange(path, start, size)) : undefined;
    return added?.match(/^[^\t\n]*\tcommit[: ]/gm)?.length ?? 0;
  };
}

function readRange(path: string, start: number, end: number): string {
  const bytes = Buffer.alloc(end - start);
  const file = openSync(path, "r");
  try {
    return bytes.toString("latin1", 0, readSync(file, bytes, 0, bytes.length, start));
  } finally {
    closeSync(file);
  }
}
