import { baseOf, childOf, type Key, parentOf } from "./names.ts";
import { type Objects, readObject, saveSmall } from "./objects.ts";
import { tryRead } from "./observe.ts";
import { shouldYield, yieldToEventLoop } from "./pace.ts";
import type { Snapshot } from "./snapshot.ts";
import { isFolder, isUnsaved, objectsOfState, type State, type Transition } from "./state.ts";
import type { Folder } from "./tree.ts";

// A whole folder's snapshot is a tree of listings, each saved under its own hash. It holds no times, so equal files give
// an equal id wherever they lie, and two snapshots are compared without reading the folders that they share.

export type SnapshotId = string;

type Entry = { state: State; folder?: SnapshotId };
type Listing = Map<string, Entry>;
type Row = [name: string, state: State, folder?: SnapshotId];

const NEW_FOLDER: State = process.platform === "win32" ? "folder 666" : "folder 755";

function readListing(objects: Objects, id: SnapshotId | undefined): Listing {
  const rows: Row[] = id ? JSON.parse(readObject(objects, id).toString()) : [];
  return new Map(rows.map(([name, state, folder]) => [name, { state, folder }]));
}

function saveListing(objects: Objects, listing: Listing): SnapshotId {
  const rows = [...listing].map(([name, { state, folder }]): Row => (folder ? [name, state, folder] : [name, state]));
  return saveSmall(objects, Buffer.from(JSON.stringify(rows.sort((a, b) => (a[0] < b[0] ? -1 : 1)))));
}

/** Saves a scanned folder, without what the scan passed over. Each folder remembers its id until it changes. */
export async function saveWhole(objects: Objects, folder: Folder): Promise<SnapshotId> {
  if (folder.id) return folder.id;
  const listing: Listing = new Map();
  for (const { name, state, folder: inner } of folder.entries.values()) {
    if (!isUnsaved(state)) listing.set(name, { state, folder: inner && (await saveWhole(objects, inner)) });
  }
  if (shouldYield()) await yieldToEventLoop();
  folder.id = saveListing(objects, listing);
  return folder.id;
}

/** In order of path, so that a folder comes before what it holds. Without `from` it lists all that `to` holds. */
export async function diffWhole(objects: Objects, from: SnapshotId | undefined, to: SnapshotId): Promise<Transition[]> {
  const changes: Transition[] = [];
  async function compare(parent: Key, before?: SnapshotId, after?: SnapshotId): Promise<void> {
    const [old, next] = [readListing(objects, before), readListing(objects, after)];
    for (const name of new Set([...old.keys(), ...next.keys()])) {
      const [one, other, key] = [old.get(name), next.get(name), childOf(parent, name)];
      if (one?.state !== other?.state)
        changes.push({ key, from: one?.state ?? "absent", to: other?.state ?? "absent" });
      if (one?.folder !== other?.folder) await compare(key, one?.folder, other?.folder);
    }
    if (shouldYield()) await yieldToEventLoop();
  }
  if (from !== to) await compare("", from, to);
  return changes.sort((a, b) => (a.key < b.key ? -1 : 1));
}

/** Gives the look-up of a path's state. It reads each folder once. */
export function statesIn(objects: Objects, id: SnapshotId): (key: Key) => State {
  const listings = new Map<Key, Listing>([["", readListing(objects, id)]]);
  function entryAt(key: Key): Entry | undefined {
    const parent = parentOf(key);
    const listing = listings.get(parent) ?? readListing(objects, entryAt(parent)?.folder);
    listings.set(parent, listing);
    return listing.get(baseOf(key));
  }
  return (key) => entryAt(key)?.state ?? "absent";
}

/** Sets paths to these states. Folders are made where they are needed, and one that goes takes all that it holds. */
export function editWhole(objects: Objects, id: SnapshotId | undefined, edits: Snapshot): SnapshotId {
  const listing = readListing(objects, id);
  const deeper = new Map<string, Snapshot>();
  for (const [key, state] of edits) {
    const [name = "", ...rest] = key.split("/");
    if (rest.length > 0) deeper.set(name, (deeper.get(name) ?? new Map()).set(rest.join("/"), state));
    else if (state === "absent" || isUnsaved(state)) listing.delete(name);
    else if (!isFolder(state)) listing.set(name, { state });
    else listing.set(name, { state, folder: listing.get(name)?.folder ?? saveListing(objects, new Map()) });
  }
  for (const [name, inner] of deeper) {
    const old = listing.get(name);
    if (!old?.folder && [...inner.values()].every((state) => state === "absent")) continue;
    listing.set(name, { state: old?.folder ? old.state : NEW_FOLDER, folder: editWhole(objects, old?.folder, inner) });
  }
  return saveListing(objects, listing);
}

/** Adds the ids of all its listings and files. `seen` are the listings that need no second visit. */
export function addObjectsOf(objects: Objects, id: SnapshotId, ids: Set<string>, seen: Set<SnapshotId>): void {
  if (seen.has(id)) return;
  seen.add(id);
  ids.add(id);
  for (const { state, folder } of tryRead(() => readListing(objects, id))?.values() ?? []) {
    if (folder) addObjectsOf(objects, folder, ids, seen);
    for (const object of objectsOfState(state)) ids.add(object);
  }
}
