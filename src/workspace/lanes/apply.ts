import type { Conflict } from "../../protocol/index.ts";
import { baseOf, foldersAbove, type Key, parentOf, shown } from "../snapshots/names.ts";
import { createObjects } from "../snapshots/objects.ts";
import { namesIn, type Site } from "../snapshots/observe.ts";
import { storeOf } from "../snapshots/places.ts";
import { restore } from "../snapshots/restore.ts";
import { capture } from "../snapshots/snapshot.ts";
import { isFolder, type Transition } from "../snapshots/state.ts";
import { diffWhole, type SnapshotId } from "../snapshots/whole.ts";
import { awaitClaim } from "../undo/claims.ts";
import { type JournalId, openJournal, readJournal } from "../undo/journal.ts";
import { recoverCrashed } from "../undo/recovery.ts";
import type { Owner } from "./store.ts";

/** `stale`: a path had changed since `from`, and nothing was written. `partial`: these could not be, and the rest were. */
export type Applied = { state: "applied" } | { state: "stale" | "partial"; conflicts: Conflict[] };

/**
 * Writes to the person's folder what changed between two snapshots, as a journal that undo can take back. It replaces
 * only bytes that `from` holds. Run again after a kill or a failure, it does the rest.
 */
export async function applySnapshot(
  owner: Owner,
  { from, to, ...id }: JournalId & { from: SnapshotId; to: SnapshotId },
): Promise<Applied> {
  const store = storeOf(owner);
  await recoverCrashed(owner);
  const claim = await awaitClaim(store, id);
  try {
    const site = { workspace: owner.workspace, objects: createObjects(store), unlimited: true, skips: () => false };
    const hasBegun = (readJournal(store, id)?.steps.length ?? 0) > 0;
    const { plan, conflicts } = await planOf(site, await diffWhole(site.objects, from, to), hasBegun);
    const isStale = conflicts.length > 0 && !hasBegun;
    if (!isStale && plan.length > 0) conflicts.push(...(await carryOut(site, store, id, plan)));
    claim.finish();
    return conflicts.length === 0 ? { state: "applied" } : { state: isStale ? "stale" : "partial", conflicts };
  } finally {
    claim.abandon();
  }
}

async function planOf(
  site: Site,
  changes: Transition[],
  hasBegun: boolean,
): Promise<{ plan: Transition[]; conflicts: Conflict[] }> {
  const keys = changes.map(({ key }) => key);
  const above = new Set(changes.flatMap(({ key, to }) => (to === "absent" ? [] : foldersAbove(key))));
  const present = await capture({ ...site, hashOnly: true }, new Set([...keys, ...above]));
  const isListed = listedTest(site.workspace);
  for (const key of present.keys()) if (!isListed(key)) present.set(key, "absent");
  const changing = new Set(keys);
  const moved = [...above].filter((key) => !changing.has(key) && !isFolder(present.get(key) ?? "absent"));
  const plan: Transition[] = [];
  const going = new Set<Key>();
  for (const { key, from, to } of changes.toReversed()) {
    const now = present.get(key) ?? "absent";
    if (now === to) continue;
    // A file and a folder cannot swap in one move, and a folder gets its mode in a second.
    const isHalfWay = hasBegun && isFolder(from) !== isFolder(to) && (now === "absent" || isFolder(now));
    // What no snapshot holds, such as its node_modules or a file that has just come, keeps a folder in place.
    const isFilled =
      isFolder(now) && !isFolder(to) && namesIn(site.workspace, key)?.some((name) => !going.has(`${key}/${name}`));
    if (isFilled && to === "absent") continue;
    if (isFilled || (now !== from && !isHalfWay)) moved.push(key);
    else {
      plan.push({ key, from: now, to });
      going.add(key);
    }
  }
  return { plan: plan.reverse(), conflicts: moved.sort().map((key) => ({ path: shown(key), why: "changed_since" })) };
}

/** Where letter case is ignored, a file answers to both names of a rename such as `a` to `A`. It has only one. */
function listedTest(workspace: string): (key: Key) => boolean {
  const listings = new Map<Key, Set<string>>();
  return (key) =>
    [key, ...foldersAbove(key)].every((each) => {
      const names = listings.get(parentOf(each)) ?? new Set(namesIn(workspace, parentOf(each)));
      listings.set(parentOf(each), names);
      return names.has(baseOf(each));
    });
}

/** The whole plan is on disk before the first file moves. */
async function carryOut(site: Site, store: string, id: JournalId, plan: Transition[]): Promise<Conflict[]> {
  const journal = openJournal(store, id);
  try {
    const since = Date.now();
    journal.append({ note: "turn", at: since, tree: "", gaps: [], plan });
    journal.sync();
    const { done, conflicts } = await restore({ ...site, id: id.id }, plan);
    const at = Date.now();
    journal.append({ note: "steps", steps: done.map((move) => ({ ...move, by: "named", since, at })) });
    journal.append({ note: "end", crashed: false });
    return [...conflicts.values()];
  } finally {
    journal.close();
  }
}
