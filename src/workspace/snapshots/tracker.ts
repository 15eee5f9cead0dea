import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Gap } from "../../protocol/index.ts";
import { crowdedIn } from "./crowds.ts";
import { affordableIn } from "./large.ts";
import { liesInSkipped, roomIn } from "./named.ts";
import { addedKey, isAddedFolder, isInAdded, isWithin, type Key, shown } from "./names.ts";
import { createObjects, lastCleaning, saveTogether } from "./objects.ts";
import type { Site } from "./observe.ts";
import { laneNotes, laneOf, type SessionScope, storeOf } from "./places.ts";
import { addToFocus, EVERYWHERE, type Focus, type Found, leftOutOf, scanSmallFirst } from "./scan.ts";
import type { State } from "./state.ts";
import { emptyFolder, gapsIn, loadLatest, nodeAt, saveLatest } from "./tree.ts";
import { openWatcher } from "./watcher.ts";

/** Keeps a checkpoint in step with the workspace. Each look adds to `found`, even one that fails half way. */
export type Tracker = {
  site: Site;
  found: Found[];
  /** Looks at what was touched since the last look, and at `keys`. Gives the file system's time before it looked. */
  lookAtTouched(keys?: Key[], signal?: AbortSignal): Promise<{ now: number; quiet: boolean }>;
  /** Finds what the watcher cannot see, such as a write through a hard link or from another machine. */
  lookEverywhere(): Promise<void>;
  /** How long that takes. */
  scanMs(): number;
  /** Takes these added folders into the checkpoint. False if it held them all already. */
  take(folders: string[], signal?: AbortSignal): Promise<boolean>;
  /** False in a crowded folder, inside one such as `node_modules`, and in an added one that was not taken. */
  covers(key: Key): boolean;
  /** Saves these files from now on, however large. Gives those that had been passed over. */
  insistOn(keys: Key[], signal?: AbortSignal): Promise<[Key, State][]>;
  /** Saves the large files that there is room for, and gives them. One that keeps changing is saved only once. */
  saveLarge(signal?: AbortSignal): Promise<[Key, State][]>;
  /** Leaves out what `saveLarge` will save. */
  gaps(): Gap[];
  /** What a scan needs in order to cover the same paths. */
  reach(): { added: string[]; crowded: Key[] };
  /** Returns the checkpoint's id. */
  save(): Promise<string>;
  stopWatching(): void;
};

export async function openTracker(
  scope: SessionScope,
  stillAdded: string[],
  onTouch: (key: Key) => void,
): Promise<Tracker> {
  const { workspace } = scope;
  const store = storeOf(scope);
  const objects = createObjects(store);
  const leftOut = leftOutOf(scope);
  // A lane's latest checkpoint is noted beside it. Cleaning does not keep its copies, so it holds until the next one.
  const notes = laneOf(scope) ? join(laneNotes(scope), `checkpoint-${lastCleaning(store)}`) : store;
  mkdirSync(notes, { recursive: true });
  const root = (await loadLatest(notes, objects)) ?? emptyFolder();
  // An added folder's last checkpoint is set aside until a command may change it.
  const aside = new Map([...root.entries].filter(([name]) => isAddedFolder(name)));
  for (const name of aside.keys()) {
    root.entries.delete(name);
    root.id = undefined;
    if (!stillAdded.map(addedKey).includes(name)) aside.delete(name);
  }
  const mayBeCrowded = root.entries.size === 0 || gapsIn(root).some(({ why }) => why === "crowded");
  const crowded = new Set(mayBeCrowded ? await crowdedIn({ workspace, leftOut }, "") : []);
  const insisted = new Set<Key>();
  const site: Site = { workspace, objects, crowded, insists: (key) => insisted.has(key) };
  const watcher = openWatcher({ workspace, store }, leftOut, onTouch);
  const added: string[] = [];
  const found: Found[] = [];
  let now = 0;
  let scanMs = 0;
  // Until a scan has run to its end, nothing says where the next should look.
  let behind = true;
  const triedLarge = new Set<Key>();
  let hasNewLarge = true;
  const affordable = (): Key[] => affordableIn(root, triedLarge, () => roomIn(scope.home));

  async function look(focus: Focus, signal?: AbortSignal): Promise<void> {
    const started = performance.now();
    const whole = behind || focus.deep;
    behind = true;
    const scan = { ...site, leftOut, added: added.map(addedKey), now, found, watcher, signal };
    await saveTogether(objects, () => scanSmallFirst(scan, root, { ...focus, deep: whole }));
    behind = false;
    hasNewLarge ||= found.some(({ key, to }) => to.startsWith("unsaved large") && !triedLarge.has(key));
    if (whole) scanMs = performance.now() - started;
  }

  /** Looks at `keys`, and takes out of `found` what `isNoChange`. */
  async function lookAnew(keys: Key[], isNoChange: (change: Found) => boolean, signal?: AbortSignal): Promise<Found[]> {
    const focus: Focus = { deep: false, names: new Map() };
    for (const key of keys) addToFocus(focus, key, true);
    try {
      if (keys.length > 0) await look(focus, signal);
      return found.filter(isNoChange);
    } finally {
      for (const change of found.splice(0)) if (!isNoChange(change)) found.push(change);
    }
  }

  async function takeOne(folder: string, signal?: AbortSignal): Promise<void> {
    const key = addedKey(folder);
    for (const inner of leftOutOf(scope, [...added, folder])) leftOut.add(inner);
    for (const inner of await crowdedIn({ workspace, leftOut }, key)) crowded.add(inner);
    const last = aside.get(key);
    if (last) root.entries.set(key, last);
    root.id = undefined;
    aside.delete(key);
    added.push(folder);
    hasNewLarge = true;
    try {
      await lookAnew([key], (change) => isWithin(key, change.key), signal);
    } catch (error) {
      // The rest of a folder that is half saved would seem new to the next look.
      added.pop();
      root.entries.delete(key);
      throw error;
    }
  }

  async function insistOn(keys: Key[], signal?: AbortSignal): Promise<[Key, State][]> {
    for (const key of keys) insisted.add(key);
    const passedOver = new Set(keys.filter((key) => nodeAt(root, key)?.state.startsWith("unsaved large")));
    const saved = await lookAnew([...passedOver], ({ key, to }) => passedOver.has(key) && to !== "absent", signal);
    return saved.map(({ key, to }) => [key, to]);
  }

  async function saveLarge(signal?: AbortSignal): Promise<[Key, State][]> {
    const keys = hasNewLarge ? affordable().filter((key) => !insisted.has(key)) : [];
    try {
      const saved = await insistOn(keys, signal);
      for (const key of keys) triedLarge.add(key);
      hasNewLarge = false;
      return saved;
    } finally {
      for (const key of keys) insisted.delete(key);
    }
  }

  function gaps(): Gap[] {
    const all = gapsIn(root);
    const toSave = new Set(all.some(({ why }) => why === "large") ? affordable().map(shown) : []);
    const lasting = all.filter(({ path }) => !toSave.has(path));
    return crowded.has("") ? [{ path: ".", why: "crowded" }, ...lasting] : lasting;
  }

  return {
    site,
    found,
    async lookAtTouched(keys = [], signal) {
      const taken = await watcher.take();
      now = taken.now;
      const quiet = taken.focus.names.size === 0 && !behind;
      for (const key of keys) addToFocus(taken.focus, key, false);
      if (!watcher.seesAdded) for (const folder of added) addToFocus(taken.focus, addedKey(folder), true);
      if (behind || taken.focus.deep || taken.focus.names.size > 0) await look(taken.focus, signal);
      return { now, quiet };
    },
    lookEverywhere: () => look(EVERYWHERE),
    scanMs: () => scanMs,
    async take(folders, signal) {
      const fresh = folders.filter((folder) => !added.includes(folder));
      for (const folder of fresh) await takeOne(folder, signal);
      return fresh.length > 0;
    },
    covers: (key) =>
      (!isInAdded(key) || added.some((folder) => isWithin(addedKey(folder), key))) &&
      ![...crowded].some((folder) => isWithin(folder, key)) &&
      !liesInSkipped(workspace, key),
    insistOn,
    saveLarge,
    gaps,
    reach: () => ({ added: [...added], crowded: [...crowded] }),
    save: () => saveLatest(notes, objects, aside.size > 0 ? { entries: new Map([...root.entries, ...aside]) } : root),
    stopWatching: watcher.close,
  };
}
