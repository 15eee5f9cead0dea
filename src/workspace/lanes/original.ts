import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { Failure, t } from "../../protocol/index.ts";
import type { Key } from "../snapshots/names.ts";
import { type Scope, storeOf } from "../snapshots/places.ts";
import { leftOutOf } from "../snapshots/scan.ts";
import type { SnapshotId } from "../snapshots/whole.ts";
import { git } from "../undo/git.ts";
import { findRepository, type Repository } from "../undo/repository.ts";
import { dependencyTest } from "./dependencies.ts";
import { type FolderIndex, openIndex } from "./folder-index.ts";
import { keptWarm } from "./kept-warm.ts";
import { identityAt, type Owner, pinned } from "./store.ts";

/** The person's folder, of which lanes are copies. */
export type Original = {
  index: FolderIndex;
  leftOut: ReadonlySet<Key>;
  isDependency(folder: string, key: Key): boolean;
  close(): void;
};

const originals = keptWarm<Original>();

export function withOriginal<Result>(scope: Scope, work: (original: Original) => Promise<Result>): Promise<Result> {
  const { workspace } = scope;
  if (!existsSync(workspace)) throw new Failure("not_found", t("workspace.gone", { path: workspace }));
  const store = storeOf(scope);
  mkdirSync(store, { recursive: true, mode: 0o700 });
  const key = [workspace, store, identityAt(workspace), identityAt(store)].join("\n");
  return originals.use(key, () => openOriginal(scope, store), work);
}

async function openOriginal(scope: Scope, store: string): Promise<Original> {
  const folder = scope.workspace;
  const leftOut = leftOutOf(scope);
  const isDependency = await dependencyTest(folder);
  const skips = (key: Key): boolean => isDependency(folder, key);
  const index = openIndex({ folder, store, file: join(store, "index.json"), leftOut, skips });
  return { index, leftOut, isDependency, close: index.close };
}

/** The person's folder as it is now. */
export async function snapshotFolder(owner: Owner): Promise<SnapshotId> {
  return withOriginal(owner, ({ index }) => pinned(owner, (objects) => index.look(objects, { thorough: true })));
}

/** The repository that the workspace is part of. One that ignores it, or that keeps a user's dotfiles, is not. */
export async function repositoryOf(workspace: string): Promise<Repository | undefined> {
  const repository = findRepository(workspace);
  if (!repository || !existsSync(join(repository.own, "HEAD"))) return undefined;
  if (repository.root === workspace) return repository;
  const ignored = await git(repository.root, ["check-ignore", "--", workspace]).catch(() => "");
  return ignored || repository.root === homedir() ? undefined : repository;
}
