import { type Key, keyFrom, shown } from "../snapshots/names.ts";
import { readObject, saveBytes } from "../snapshots/objects.ts";
import { type Scope, storeOf } from "../snapshots/places.ts";
import { capture, type Snapshot } from "../snapshots/snapshot.ts";
import { parseState, type State, type Transition } from "../snapshots/state.ts";
import { diffWhole, editWhole, type SnapshotId, statesIn } from "../snapshots/whole.ts";
import { type Owner, objectsIn, pinned } from "./store.ts";

// Whole snapshots, for those who know a workspace and not its store.

/** Folders too, in order of path. */
export function diffSnapshots(scope: Scope, from: SnapshotId, to: SnapshotId): Promise<Transition[]> {
  return diffWhole(objectsIn(storeOf(scope)), from, to);
}

export async function readSnapshot(
  scope: Scope,
  id: SnapshotId,
  wanted: (path: string) => boolean = () => true,
): Promise<Snapshot> {
  const all = await diffWhole(objectsIn(storeOf(scope)), undefined, id);
  return new Map(all.filter(({ key }) => wanted(shown(key))).map(({ key, to }) => [key, to]));
}

export function readSnapshotFile(scope: Scope, id: SnapshotId, path: string): Buffer | undefined {
  const objects = objectsIn(storeOf(scope));
  const state = parseState(statesIn(objects, id)(keyFrom(path)));
  return state.kind === "file" ? readObject(objects, state.object) : undefined;
}

/** The snapshot with these paths set to these states, and those of `texts` to plain files that hold them. */
export function editSnapshot(
  owner: Owner,
  id: SnapshotId,
  edits: Snapshot,
  texts?: Map<Key, string>,
): Promise<SnapshotId> {
  return pinned(owner, async (objects) => {
    const written = [...(texts ?? [])].map(([key, text]): [Key, State] => [
      key,
      `file 644 ${saveBytes(objects, text)}`,
    ]);
    return editWhole(objects, id, new Map([...edits, ...written]));
  });
}

/** A snapshot of only these files of the workspace. */
export function snapshotFiles(owner: Owner, paths: string[]): Promise<SnapshotId> {
  return pinned(owner, async (objects) =>
    editWhole(objects, undefined, await capture({ workspace: owner.workspace, objects }, paths.map(keyFrom))),
  );
}
