import { childOf, isInAdded, type Key } from "./names.ts";
import { SMALL_FILE, TURN_BUDGET } from "./observe.ts";
import type { Folder } from "./tree.ts";

/**
 * Of the files that a scan passed over for their size, those that fit beside what the checkpoint holds, smallest
 * first. Counting what it holds keeps a folder of videos from adding a whole budget to the store in every turn.
 */
export function affordableIn(root: Folder, tried: ReadonlySet<Key>, diskRoom: () => number): Key[] {
  const left = { ...TURN_BUDGET };
  const placeOf = (key: Key): keyof typeof left => (isInAdded(key) ? "added" : "workspace");
  const passedOver: { key: Key; size: number }[] = [];
  function visit(folder: Folder, parent: Key): void {
    for (const { name, state, size, folder: inner } of folder.entries.values()) {
      if (inner) visit(inner, childOf(parent, name));
      else if (size > SMALL_FILE && state.startsWith("file")) left[placeOf(childOf(parent, name))] -= size;
      else if (state.startsWith("unsaved large"))
        passedOver.push({
          key: childOf(parent, name),
          size: Number.parseInt(state.slice("unsaved large ".length), 10),
        });
    }
  }
  visit(root, "");

  const untried = passedOver.filter(({ key }) => !tried.has(key)).sort((a, b) => a.size - b.size);
  let room = untried.length > 0 ? diskRoom() : 0;
  const chosen: Key[] = [];
  for (const { key, size } of untried) {
    if (size > Math.min(room, left[placeOf(key)])) continue;
    room -= size;
    left[placeOf(key)] -= size;
    chosen.push(key);
  }
  return chosen;
}
