import { randomUUID } from "node:crypto";
import { closeSync, type FSWatcher, fstatSync, mkdirSync, openSync, unlinkSync, watch } from "node:fs";
import { join, sep } from "node:path";
import { systemCode } from "../../protocol/index.ts";
import { isOnSameDevice } from "../../system/index.ts";
import { childOf, diskPath, KEY_ENCODING, type Key } from "./names.ts";
import { addToFocus, type Focus } from "./scan.ts";

/** Tells a scan where to look, so that a quick command does not pay for the whole workspace. */
export type Watcher = {
  add(key: Key): void;
  remove(key: Key): void;
  /** All that was touched since the last take, and the file system's time. `deep` means that some may be missing. */
  take(): Promise<{ focus: Focus; now: number }>;
  /** Whether a take is sure to hold what was touched in an added folder. */
  seesAdded: boolean;
  close(): void;
};

/** Linux watches one folder at a time. The others watch a tree, and on Windows a watched folder cannot be moved. */
const WATCHES_TREES = process.platform !== "linux";
const TICK = ".longhaul-tick-";
/** Well under the length at which the system's queue drops events without a word. */
const MOST_EVENTS = 4000;
const PATIENCE_MS = 1000;

/** All of a process's watchers share that queue, so one's flood can cost another its events. */
const shared = { inBurst: 0, floods: 0 };

function countEvent(): void {
  if (shared.inBurst++ === 0) setImmediate(() => (shared.inBurst = 0)).unref();
  if (shared.inBurst === 2 * MOST_EVENTS) shared.floods++;
}

export function openWatcher(
  { workspace, store }: { workspace: string; store: string },
  leftOut: ReadonlySet<Key>,
  onTouch: (key: Key) => void,
): Watcher {
  const ticks = tickFolder(workspace, store);
  const watches = new Map<Key, FSWatcher>();
  let focus: Focus = { deep: false, names: new Map() };
  let events = 0;
  let blind = false;
  let floods = shared.floods;
  let awaited: { key: Key; arrive(): void } | undefined;

  function onEvent(folder: Key, event: string, name: string | null): void {
    countEvent();
    const key = childOf(folder, name?.replaceAll(sep, "/") ?? "");
    if (key === awaited?.key) awaited.arrive();
    else if (key.startsWith(TICK)) return;
    else if (!name || ++events > MOST_EVENTS) focus.deep = true;
    else if (!leftOut.has(key.split("/", 1)[0] ?? key)) {
      addToFocus(focus, key, event === "rename");
      onTouch(key);
    }
  }

  function add(key: Key, path: string | Buffer = diskPath(workspace, key), folder = key): void {
    if (blind || (WATCHES_TREES && (key !== "" || watches.has(key)))) return;
    try {
      const options = { persistent: false, recursive: WATCHES_TREES, encoding: KEY_ENCODING } as const;
      const fresh = watch(path, options, (event, name) => onEvent(folder, event, name));
      fresh.on("error", goBlind);
      remove(key);
      watches.set(key, fresh);
    } catch (error) {
      if (!["ENOENT", "EACCES"].includes(systemCode(error) ?? "")) goBlind();
    }
  }

  function remove(key: Key): void {
    watches.get(key)?.close();
    watches.delete(key);
  }

  /** From here on every scan is a whole one: slower, and as right. */
  function goBlind(): void {
    blind = true;
    for (const key of watches.keys()) remove(key);
  }

  /** Events come in order, so once that of a file made now has come, so have all the earlier ones. */
  function take(): Promise<{ focus: Focus; now: number }> {
    const name = TICK + randomUUID();
    if (ticks !== workspace) mkdirSync(ticks, { recursive: true });
    const now = tick(ticks, name);
    return new Promise((resolve) => {
      const timer = setTimeout(() => setImmediate(giveUp), PATIENCE_MS);
      const waiting = { key: name, arrive };
      function arrive(): void {
        clearTimeout(timer);
        resolve({ focus: { ...focus, deep: focus.deep || blind || floods !== shared.floods }, now });
        floods = shared.floods;
        [focus, events, awaited] = [{ deep: false, names: new Map() }, 0, undefined];
      }
      function giveUp(): void {
        if (awaited !== waiting) return;
        goBlind();
        arrive();
      }
      awaited = waiting;
      if (blind) arrive();
    });
  }

  add(ticks === workspace ? "" : TICK, ticks, "");
  return { add: (key) => add(key), remove, take, seesAdded: !WATCHES_TREES, close: goBlind };
}

/**
 * A tick needs the workspace's clock and its queue of events. Linux has one queue for all watches, so there any folder
 * on the same disk will do. Otherwise a tick is in the workspace itself, for the instant that it exists.
 */
function tickFolder(workspace: string, store: string): string {
  if (WATCHES_TREES) return workspace;
  const folder = join(store, "ticks");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return isOnSameDevice(folder, workspace) ? folder : workspace;
}

/** Makes a file and removes it. Returns its time, which is on the file system's own clock and as coarse. */
function tick(folder: string, name: string): number {
  const file = openSync(join(folder, name), "wx");
  const { ctimeMs } = fstatSync(file);
  closeSync(file);
  unlinkSync(join(folder, name));
  return ctimeMs;
}
