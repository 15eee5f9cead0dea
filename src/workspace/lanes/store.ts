import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { identityOf } from "../../system/index.ts";
import { createObjects, lastCleaning, type Objects, saveTogether } from "../snapshots/objects.ts";
import { tryRead } from "../snapshots/observe.ts";
import { pinWhole, withoutCleaning } from "../snapshots/pins.ts";
import { type Scope, storeOf } from "../snapshots/places.ts";
import type { SnapshotId } from "../snapshots/whole.ts";

/** A goal or a session. Its snapshots, commits and lanes' work are kept until it is forgotten. The name holds no dot. */
export type Owner = Scope & { owner: string };

/** The last one used, since reading the tables of a large store's packs takes a while. */
let handle: { store: string; cleaning: string; objects: Objects } | undefined;

export function objectsIn(store: string): Objects {
  const cleaning = lastCleaning(store);
  if (handle?.store !== store || handle.cleaning !== cleaning)
    handle = { store, cleaning, objects: createObjects(store) };
  return handle.objects;
}

/** For work that saves copies. Any number of these run at once. */
export function whileSaving<Result>(store: string, work: (objects: Objects) => Promise<Result>): Promise<Result> {
  function save(): Promise<Result> {
    const objects = objectsIn(store);
    return saveTogether(objects, () => work(objects));
  }
  return withoutCleaning(store, "lanes", save, randomUUID());
}

/** Pins the snapshot that `make` gives, once all of it is on disk. */
export function pinned(owner: Owner, make: (objects: Objects) => Promise<SnapshotId>): Promise<SnapshotId> {
  const store = storeOf(owner);
  return whileSaving(store, async (objects) => {
    const id = await saveTogether(objects, () => make(objects));
    pinWhole(store, owner.owner, id);
    return id;
  });
}

/** What is kept for an owner beside its pin. */
export function folderOfOwner(owner: Owner): string {
  return join(storeOf(owner), "owners", owner.owner);
}

/** One of our own files, which are written whole or not at all. */
export function readRecord<Record>(path: string): Record | undefined {
  return tryRead(() => JSON.parse(readFileSync(path, "utf8")));
}

export function identityAt(path: string): string | undefined {
  // Without true birth times, the one that a system gives changes with each new file.
  const identity = identityOf(path);
  return identity && `${identity.inode}@${identity.born ?? ""}`;
}
