import { baseOf, isAddedFolder, type Key, parentOf } from "../snapshots/names.ts";
import { identityOf, largeState, namesIn, observe, type Site, statsOf } from "../snapshots/observe.ts";
import { shouldYield, yieldToEventLoop } from "../snapshots/pace.ts";
import { isFolder, isUnsaved, type State } from "../snapshots/state.ts";

/** The workspace as it is now. It never looks through a link, and a name counts only in its exact letter case. */
export type DiskView = {
  stateOf(key: Key): Promise<State>;
  sizeOf(key: Key): number;
  /** Whether `key` is still the file that was left unsaved in this state for its size. */
  isStill(key: Key, state: State): boolean;
  /** Whether `key` is the very folder that was left unsaved in one of these states. */
  isOneOf(key: Key, unsaved: readonly State[]): boolean;
  namesIn(folder: Key): ReadonlySet<string>;
  isReachable(folder: Key): boolean;
};

export function createDiskView(site: Site): DiskView {
  const listings = new Map<Key, Set<string>>();

  function list(folder: Key): Set<string> {
    const names = listings.get(folder) ?? new Set(isReachable(folder) ? namesIn(site.workspace, folder) : []);
    listings.set(folder, names);
    return names;
  }

  function exists(key: Key): boolean {
    return isAddedFolder(key) ? statsOf(site.workspace, key) !== undefined : list(parentOf(key)).has(baseOf(key));
  }

  function isReachable(folder: Key): boolean {
    return folder === "" || (exists(folder) && statsOf(site.workspace, folder)?.isDirectory() === true);
  }

  async function stateOf(key: Key): Promise<State> {
    if (shouldYield()) await yieldToEventLoop();
    const state = exists(key) ? await observe(site, key) : "absent";
    return isFolder(state) && !namesIn(site.workspace, key) ? "unsaved unreadable -" : state;
  }

  function isOneOf(key: Key, unsaved: readonly State[]): boolean {
    const stats = statsOf(site.workspace, key);
    return stats !== undefined && unsaved.some((state) => state.endsWith(` ${identityOf(stats)}`));
  }

  function isStill(key: Key, state: State): boolean {
    const stats = isUnsaved(state) && exists(key) ? statsOf(site.workspace, key) : undefined;
    return stats !== undefined && largeState(stats) === state;
  }

  const sizeOf = (key: Key): number => statsOf(site.workspace, key)?.size ?? 0;
  return { stateOf, sizeOf, isStill, isOneOf, namesIn: list, isReachable };
}
