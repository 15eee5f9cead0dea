import type { Gap } from "../../protocol/changes.ts";
import type { Key } from "./names.ts";
import { createObjects, saveTogether } from "./objects.ts";
import { type Scope, storeOf } from "./places.ts";
import { addToFocus, EVERYWHERE, type Focus, type Found, leftOutOf, refuseHugeWorkspace, scanFolder } from "./scan.ts";
import { emptyFolder, gapsIn, loadLatest, saveLatest } from "./tree.ts";
import { openWatcher } from "./watcher.ts";

/** Keeps a checkpoint in step with the workspace. Each look adds to `found`, even one that fails half way. */
export type Tracker = {
  found: Found[];
  /** Looks at what was touched since the last look, and at `keys`. Gives the file system's time before it looked. */
  lookAtTouched(keys?: Key[], signal?: AbortSignal): Promise<{ now: number; quiet: boolean }>;
  /** Finds what the watcher cannot see, such as a write through a hard link or from another machine. */
  lookEverywhere(): Promise<void>;
  /** How long that takes. */
  scanMs(): number;
  gaps(): Gap[];
  /** Returns the checkpoint's id. */
  save(): Promise<string>;
  addedBytes(): number;
  stopWatching(): void;
};

export async function openTracker(scope: Scope, onTouch: (key: Key) => void): Promise<Tracker> {
  const { workspace } = scope;
  const store = storeOf(scope);
  const objects = createObjects(store);
  const leftOut = leftOutOf(scope);
  const latest = await loadLatest(store, objects);
  if (!latest) await refuseHugeWorkspace(workspace, leftOut);
  const root = latest ?? emptyFolder();
  const watcher = openWatcher({ workspace, store }, leftOut, onTouch);
  const found: Found[] = [];
  let now = 0;
  let scanMs = 0;
  // Until a scan has run to its end, nothing says where the next should look.
  let behind = true;

  async function look(focus: Focus, signal?: AbortSignal): Promise<void> {
    const started = performance.now();
    const whole = behind || focus.deep;
    behind = true;
    const scan = { workspace, objects, leftOut, now, found, watcher, signal };
    await saveTogether(objects, () => scanFolder(scan, root, { ...focus, deep: whole }));
    behind = false;
    if (whole) scanMs = performance.now() - started;
  }

  return {
    found,
    async lookAtTouched(keys = [], signal) {
      const taken = await watcher.take();
      now = taken.now;
      const quiet = taken.focus.names.size === 0 && !behind;
      for (const key of keys) addToFocus(taken.focus, key, false);
      if (behind || taken.focus.deep || taken.focus.names.size > 0) await look(taken.focus, signal);
      return { now, quiet };
    },
    lookEverywhere: () => look(EVERYWHERE),
    scanMs: () => scanMs,
    gaps: () => gapsIn(root),
    save: () => saveLatest(store, objects, root),
    addedBytes: () => objects.added,
    stopWatching: watcher.close,
  };
}
