import { keyFrom, shown } from "../snapshots/names.ts";
import { readObject } from "../snapshots/objects.ts";
import { type Scope, storeOf } from "../snapshots/places.ts";
import type { Snapshot } from "../snapshots/snapshot.ts";
import { parseState, type Transition } from "../snapshots/state.ts";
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

/** The snapshot with these paths set to these states. */
export function editSnapshot(owner: Owner, id: SnapshotId, edits: Snapshot): Promise<SnapshotId> {
  return pinned(owner, async (objects) => editWhole(objects, id, edits));
}
