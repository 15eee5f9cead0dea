import { hash, randomBytes } from "node:crypto";
import type { Conflict } from "../../protocol/index.ts";
import { mergeText, type OnOverlap, type Versions } from "./merge.ts";
import { foldersAbove, type Key, parentOf } from "./names.ts";
import { type Objects, readObject, saveBytes, saveTogether, sizeOf } from "./objects.ts";
import { observe, type Site, statsOf } from "./observe.ts";
import { shouldYield, yieldToEventLoop } from "./pace.ts";
import { restore } from "./restore.ts";
import { EVERYWHERE, type Found, scanFolder } from "./scan.ts";
import { isFolder, isUnsaved, parseState, type State, type Transition } from "./state.ts";
import { emptyFolder } from "./tree.ts";

// Capture, diff, materialize and merge. A `Site` pairs any folder with any store, so what is captured from one folder
// can be materialized in another.

/** The state of some paths at one moment. The files' contents are in a store. */
export type Snapshot = Map<Key, State>;

const NEW_FOLDER: State = "folder 755";
const LARGEST_MERGE = 8 * 1024 ** 2;

/** Captures just these paths. One that is missing, or lies behind a link, is `absent`. */
export function capture(site: Site, keys: Iterable<Key>): Promise<Snapshot> {
  const reachable = new Map<Key, boolean>([["", true]]);
  function isReachable(folder: Key): boolean {
    const answer =
      reachable.get(folder) ?? (isReachable(parentOf(folder)) && !!statsOf(site.workspace, folder)?.isDirectory());
    reachable.set(folder, answer);
    return answer;
  }
  return saveTogether(site.objects, async () => {
    const snapshot: Snapshot = new Map();
    for (const key of keys) {
      snapshot.set(key, isReachable(parentOf(key)) ? await observe(site, key) : "absent");
      if (shouldYield()) await yieldToEventLoop();
    }
    return snapshot;
  });
}

/** Captures all that lies below a folder, by default the site's own. */
export async function captureFolder(site: Site, key: Key = ""): Promise<Snapshot> {
  const found: Found[] = [];
  const scan = { ...site, leftOut: new Set<Key>(), added: [], now: 0, found };
  await saveTogether(site.objects, () => scanFolder(scan, emptyFolder(), EVERYWHERE, key));
  return new Map(found.map((each) => [each.key, each.to]));
}

/** Captures all that `materialize` could replace: the snapshot's paths, those above them, and folders in their way. */
export async function captureReplaced(site: Site, snapshot: Snapshot): Promise<Snapshot> {
  const keys = [...snapshot.keys()];
  const present = await capture(site, new Set([...keys, ...keys.flatMap(foldersAbove)]));
  for (const [key, state] of snapshot) {
    if (!isFolder(present.get(key) ?? "absent") || isFolder(state)) continue;
    for (const inner of await captureFolder(site, key)) present.set(...inner);
  }
  return present;
}

/** In order of path, so that a folder comes before what it holds. A path that one side lacks is `absent` there. */
export function diff(before: Snapshot, after: Snapshot): Transition[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((key): Transition => ({ key, from: before.get(key) ?? "absent", to: after.get(key) ?? "absent" }))
    .filter(({ from, to }) => from !== to)
    .sort((a, b) => (a.key < b.key ? -1 : 1));
}

/**
 * Makes the snapshot's paths as it has them, whatever stands in their way, and never writes through a link. A path of
 * which it has no copy is left alone. Returns the paths that could not be written.
 */
export async function materialize(site: Site, snapshot: Snapshot): Promise<Conflict[]> {
  const wanted = new Map([...snapshot].filter(([, state]) => !isUnsaved(state)));
  const present = await captureReplaced({ ...site, hashOnly: true, verbatim: true }, wanted);
  const isCleared = (key: Key): boolean =>
    foldersAbove(key).some((folder) => !isFolder(wanted.get(folder) ?? NEW_FOLDER));
  const target = new Map([...[...present].filter(([key]) => !isCleared(key)), ...wanted]);
  for (const folder of [...wanted].flatMap(([key, state]) => (state === "absent" ? [] : foldersAbove(key)))) {
    if (!isFolder(target.get(folder) ?? "absent")) target.set(folder, NEW_FOLDER);
  }
  const id = randomBytes(4).toString("hex");
  return [...(await restore({ ...site, id, overwrite: true }, diff(present, target))).conflicts.values()];
}

/**
 * Merges into `ours` what changed from `base` to `theirs`, in a text file and its mode, and saves the result. An absent
 * `theirs` counts as empty. Undefined if it cannot be merged.
 */
export async function merge(
  objects: Objects,
  versions: Versions<State>,
  onOverlap: OnOverlap,
): Promise<State | undefined> {
  const [base, ours, theirs] = [parseState(versions.base), parseState(versions.ours), parseState(versions.theirs)];
  if (base.kind !== "file" || ours.kind !== "file") return undefined;
  if (theirs.kind !== "file" && theirs.kind !== "absent") return undefined;
  const other = theirs.kind === "file" ? theirs : undefined;
  const ids = [base.object, ours.object, ...(other ? [other.object] : [])];
  if (ids.some((id) => (sizeOf(objects, id) ?? Number.POSITIVE_INFINITY) > LARGEST_MERGE)) return undefined;
  const [common, own, incoming = Buffer.alloc(0)] = ids.map((id) => readChecked(objects, id));
  const bytes =
    common && own && incoming && (await mergeText({ base: common, ours: own, theirs: incoming }, onOverlap));
  const mode = other && ours.mode === base.mode ? other.mode : ours.mode;
  return bytes ? `file ${mode} ${saveBytes(objects, bytes)}` : undefined;
}

/** Null if a power cut has damaged it. */
function readChecked(objects: Objects, id: string): Buffer | null {
  const bytes = readObject(objects, id);
  return hash("sha256", bytes) === id ? bytes : null;
}
