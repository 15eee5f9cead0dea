import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { writeAtomically } from "../../system/index.ts";
import { awaitClaim } from "../undo/claims.ts";
import type { Key } from "./names.ts";
import { createObjects, objectsOf } from "./objects.ts";
import type { Site } from "./observe.ts";
import { contentsOf, packsIn } from "./packs.ts";
import { storesIn } from "./places.ts";
import { capture, type Snapshot } from "./snapshot.ts";
import { objectsOfState } from "./state.ts";
import { addObjectsOf, type SnapshotId } from "./whole.ts";

// A pin keeps copies from being cleaned away, for an owner that has no journal. It is a file in the store that lists
// their ids, one a line. A line can also name a whole snapshot, and then stands for all in it. The owner's name holds
// no dot.

const WHOLE = "whole ";
const OBJECT_ID = /^[0-9a-f]{64}$/;

/** Captures the paths, and keeps the copies until `unpin`. It copies only what the owner has not pinned before. */
export async function capturePinned(
  site: Omit<Site, "objects">,
  { store, owner }: { store: string; owner: string },
  keys: Key[],
): Promise<Snapshot> {
  const objects = createObjects(store);
  const snapshot = await capture({ ...site, objects, hashOnly: true }, keys);
  const pinned = new Set(idsIn(pinPath(store, owner)));
  const unpinned = [...snapshot].filter(([, state]) => objectsOfState(state).some((id) => !pinned.has(id)));
  if (unpinned.length === 0) return snapshot;
  return withoutCleaning(store, owner, async () => {
    const saved = await capture({ ...site, objects }, new Map(unpinned).keys());
    pin(store, owner, [...saved.values()].flatMap(objectsOfState));
    return new Map([...snapshot, ...saved]);
  });
}

/** Moves all copies of the store `from` into this one, and pins them. Run again after a kill, it moves the rest. */
export async function takeOverObjects(store: string, owner: string, from: string): Promise<void> {
  const source = objectsOf(from);
  if (!existsSync(source.folder) && !existsSync(source.packs)) return;
  await withoutCleaning(store, owner, async () => {
    const target = createObjects(store);
    const loose = namesIn(source.folder).filter((name) => OBJECT_ID.test(name));
    const packs = packsIn(source.packs);
    pin(store, owner, [...loose, ...packs.flatMap((pack) => [...contentsOf(pack).keys()])]);
    mkdirSync(target.packs, { recursive: true, mode: 0o700 });
    for (const pack of packs) renameSync(pack, join(target.packs, basename(pack)));
    for (const id of loose) renameSync(join(source.folder, id), join(target.folder, id));
    for (const folder of [source.packs, source.folder]) rmSync(folder, { recursive: true, force: true });
  });
}

/** The store in which the owner has a pin. It is not the workspace's own if that folder has since been replaced. */
export function storePinnedBy(home: string, owner: string): string | undefined {
  const stores = storesIn(home);
  return namesIn(stores)
    .map((name) => join(stores, name))
    .find((store) => existsSync(pinPath(store, owner)));
}

export function unpin(store: string, owner: string): void {
  rmSync(pinPath(store, owner), { force: true });
}

export function pinnedObjects(store: string): Set<string> {
  const lines = namesIn(join(store, "pins")).flatMap((owner) => idsIn(pinPath(store, owner)));
  const objects = objectsOf(store);
  const pinned = new Set(lines.filter((line) => !line.startsWith(WHOLE)));
  const seen = new Set<SnapshotId>();
  for (const line of lines) if (line.startsWith(WHOLE)) addObjectsOf(objects, line.slice(WHOLE.length), pinned, seen);
  return pinned;
}

/** From now on the owner's pin holds only these. */
export function repin(store: string, owner: string, ids: SnapshotId[]): void {
  writeAtomically(pinPath(store, owner), [...new Set(ids)].map((id) => `\n${WHOLE}${id}`).join(""), 0o600);
}

export function pinWhole(store: string, owner: string, id: SnapshotId): void {
  if (!idsIn(pinPath(store, owner)).includes(WHOLE + id)) pin(store, owner, [WHOLE + id]);
}

function pin(store: string, owner: string, ids: string[]): void {
  mkdirSync(join(store, "pins"), { recursive: true, mode: 0o700 });
  // The line end comes first, so that a line which a crash cut short cannot spoil the next.
  appendFileSync(pinPath(store, owner), ids.map((id) => `\n${id}`).join(""), { mode: 0o600, flush: true });
}

/** For work with copies that are not pinned, or not yet. */
export async function withoutCleaning<Result>(
  store: string,
  owner: string,
  work: () => Promise<Result>,
  id = "pin",
): Promise<Result> {
  const claim = await awaitClaim(store, { sessionId: owner, id });
  return work().finally(claim.finish);
}

function pinPath(store: string, owner: string): string {
  return join(store, "pins", owner);
}

function idsIn(path: string): string[] {
  return existsSync(path) ? readFileSync(path, "latin1").split("\n") : [];
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).filter((name) => !name.startsWith(".")) : [];
}
