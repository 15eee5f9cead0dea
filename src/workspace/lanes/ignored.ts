import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findProgram } from "../../system/index.ts";
import { childOf, diskPath, foldersAbove, type Key, keyOf, parentOf } from "../snapshots/names.ts";
import { readObject } from "../snapshots/objects.ts";
import { tryRead } from "../snapshots/observe.ts";
import { type Scope, storeOf } from "../snapshots/places.ts";
import { parseState } from "../snapshots/state.ts";
import { type SnapshotId, statesIn } from "../snapshots/whole.ts";
import { git } from "../undo/git.ts";
import type { Repository } from "../undo/repository.ts";
import { repositoryOf } from "./original.ts";
import { objectsIn } from "./store.ts";

/**
 * Makes a scratch working tree with the files of this name, such as `.gitignore`, that bear on `keys`: the snapshot's,
 * and the person's above it. `prefix` leads from its top to the workspace's place in it.
 */
export async function withRuleFiles<Result>(
  { scope, repository, id }: { scope: Scope; repository?: Repository; id: SnapshotId },
  name: string,
  keys: Key[],
  work: (top: string, prefix: Key) => Promise<Result>,
): Promise<Result> {
  const objects = objectsIn(storeOf(scope));
  const stateOf = statesIn(objects, id);
  const prefix = (repository && keyOf(repository.root, scope.workspace)) ?? "";
  const top = mkdtempSync(join(tmpdir(), "longhaul-git-"));
  function write(key: Key, bytes: Buffer | undefined): void {
    mkdirSync(diskPath(top, parentOf(key)), { recursive: true });
    if (bytes) writeFileSync(diskPath(top, key), bytes);
  }
  try {
    for (const folder of repository && prefix ? ["", ...foldersAbove(prefix)] : []) {
      const key = childOf(folder, name);
      write(
        key,
        tryRead(() => readFileSync(diskPath(repository?.root ?? "", key))),
      );
    }
    for (const folder of new Set(["", ...keys.flatMap(foldersAbove)])) {
      const state = parseState(stateOf(childOf(folder, name)));
      if (state.kind === "file") write(childOf(prefix, childOf(folder, name)), readObject(objects, state.object));
    }
    return await work(top, prefix);
  } finally {
    rmSync(top, { recursive: true, force: true });
  }
}

/** Those of the files that git would ignore in this snapshot. One that the person's repository tracks never is. */
export async function ignoredIn(scope: Scope, id: SnapshotId, keys: Key[]): Promise<Set<Key>> {
  if (keys.length === 0 || !findProgram("git")) return new Set();
  const repository = await repositoryOf(scope.workspace);
  return withRuleFiles({ scope, repository, id }, ".gitignore", keys, async (top, prefix) => {
    if (!repository) await git(top, ["init", "-q", "--template="]);
    const place = [`--git-dir=${repository?.own ?? join(top, ".git")}`, `--work-tree=${top}`];
    const paths = new Map(keys.map((key) => [`./${childOf(prefix, key)}`, key]));
    const input = [...paths.keys()].map((path) => `${path}\0`).join("");
    // It fails where nothing is ignored. With the index it would also fail for any path in a submodule.
    const matched = await git(top, [...place, "check-ignore", "--no-index", "-z", "--stdin"], { input }).catch(
      () => "",
    );
    const listed = matched && repository ? await git(top, [...place, "ls-files", "-z"]) : "";
    const tracked = new Set(listed.split("\0").map((path) => `./${path}`));
    return new Set(matched.split("\0").flatMap((path) => (tracked.has(path) ? [] : (paths.get(path) ?? []))));
  });
}
