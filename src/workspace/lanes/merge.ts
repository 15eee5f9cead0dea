import type { CopyConflict } from "../../protocol/index.ts";
import type { Labels, Versions } from "../snapshots/merge.ts";
import { foldersAbove, type Key, shown } from "../snapshots/names.ts";
import { type Objects, readObject, saveBytes } from "../snapshots/objects.ts";
import { merge, type Snapshot } from "../snapshots/snapshot.ts";
import { isFileOrLink, isFolder, parseState, type State, type Transition } from "../snapshots/state.ts";
import { diffWhole, editWhole, type SnapshotId } from "../snapshots/whole.ts";
import { findRenames, markEditedRenames } from "../undo/renames.ts";
import { ignoredIn } from "./ignored.ts";
import { type Owner, pinned } from "./store.ts";

export type MergeConflict = CopyConflict & Versions<State>;

export type MergeOptions = {
  /** Without them a conflict leaves `ours`. With them it leaves markers in text, and otherwise `theirs`. */
  markers?: Labels;
  /** The side that wins in a file that git ignores. */
  ignored?: "ours" | "theirs";
};

/** One file on the three sides. `key` is where it is to end up, and `leaves` where `ours` has it, if that is elsewhere. */
type Item = Versions<State> & { key: Key; leaves?: Key; clash?: MergeConflict["kind"] };

const MOST_TEXT = 4000;
const MARKED = /^<{7} .*?^>{7} [^\n]*/gms;

/** Merges into `ours` what changed from `base` to `theirs`. */
export async function mergeSnapshots(
  owner: Owner,
  ids: Versions<SnapshotId>,
  { markers, ignored: winner = "theirs" }: MergeOptions = {},
): Promise<{ snapshot: SnapshotId; conflicts: MergeConflict[] }> {
  const conflicts: MergeConflict[] = [];
  const snapshot = await pinned(owner, async (objects) => {
    if (ids.ours === ids.base) return ids.theirs;
    const ours = await diffWhole(objects, ids.base, ids.ours);
    const theirs = await diffWhole(objects, ids.base, ids.theirs);
    const theirKeys = new Set(theirs.map(({ key }) => key));
    const both = new Set(ours.map(({ key }) => key).filter((key) => theirKeys.has(key)));

    /** Only those that matter. A copy among the ignored files, as in a build's output, is no new name. */
    async function renamesIn(id: SnapshotId, changes: Transition[]): Promise<Map<Key, Key>> {
      if (!changes.some(({ key, to }) => to === "absent" && both.has(key))) return new Map();
      const ignored = await ignoredIn(
        owner,
        id,
        changes.filter(({ from }) => from === "absent").map(({ key }) => key),
      );
      return newNames(
        objects,
        changes.filter(({ key }) => !ignored.has(key)),
      );
    }

    const items = itemsOf(ours, theirs, await renamesIn(ids.ours, ours), await renamesIn(ids.theirs, theirs));
    const contested = items.filter((item) => item.clash || !obviousResult(item)).map(({ key }) => key);
    const ignored = await ignoredIn(owner, ids[winner], contested);

    const edits: Snapshot = new Map();
    for (const item of items) {
      const { key, leaves, clash, ...sides } = item;
      let state = ignored.has(key) ? item[winner] : clash ? undefined : await mergeItem(objects, item);
      if (!state) {
        const marked = clash
          ? undefined
          : await mergeFiles(objects, item, markers ?? { ours: "ours", theirs: "theirs" });
        const kind = clash ?? (marked ? "text" : kindOf(item));
        conflicts.push({ path: shown(key), kind, ...sides, text: marked && markedLines(objects, marked) });
        state = markers && (marked ?? item.theirs);
      }
      if (state && leaves) edits.set(leaves, "absent");
      if (state) edits.set(key, state);
    }
    return editWhole(objects, ids.ours, keepingFolders(edits, ours));
  });
  return { snapshot, conflicts };
}

/** Each path that `theirs` changed, with what `ours` did to the same file, under whatever name. */
function itemsOf(ours: Transition[], theirs: Transition[], ourNames: Map<Key, Key>, theirNames: Map<Key, Key>): Item[] {
  const own = new Map(ours.map(({ key, to }) => [key, to]));
  const filled = new Set(ours.flatMap(({ key, to }) => (to === "absent" ? [] : foldersAbove(key))));
  const items = new Map<Key, Item>();
  for (const { key, from, to } of theirs) {
    const isUnderFile =
      to !== "absent" && foldersAbove(key).some((folder) => isFileOrLink(own.get(folder) ?? "absent"));
    const clash = isUnderFile || (isFileOrLink(to) && filled.has(key)) ? "type" : undefined;
    items.set(key, { key, base: from, ours: own.get(key) ?? from, theirs: to, clash });
  }

  for (const old of [...items.values()].filter(({ key }) => own.has(key))) {
    const [ourKey, theirKey] = [ourNames.get(old.key), theirNames.get(old.key)];
    const key = theirKey ?? ourKey;
    // A new name that the other side uses for another file is a conflict there, as things stand.
    if (key === undefined || (ourKey !== theirKey && own.has(key) && items.has(key))) continue;
    const moved = items.get(key);
    const item = {
      key,
      base: old.base,
      ours: own.get(ourKey ?? old.key) ?? old.ours,
      theirs: moved?.theirs ?? old.theirs,
    };
    const isDeleted = item.ours === "absent" || item.theirs === "absent";
    const isSplit = ourKey !== undefined && ourKey !== key;
    const clash = isSplit ? "renamed" : isDeleted ? "deleted" : moved?.clash;
    items.delete(old.key);
    items.set(key, { ...item, clash, leaves: ourKey === key ? undefined : (ourKey ?? old.key) });
  }
  return [...items.values()];
}

/** The new name of each file that was renamed, and perhaps edited. */
export function newNames(objects: Objects, changes: Transition[]): Map<Key, Key> {
  const steps = changes
    .filter(({ from, to }) => from === "absent" || to === "absent")
    .map((change) => ({ ...change, by: "named" as const, callId: "", since: 0, at: 0 }));
  const marked = markEditedRenames(objects, steps).map((step) => ({ ...step, steps: [step] }));
  return new Map([...findRenames(marked)].map(([to, from]) => [from, to]));
}

/** Where only one side changed it, or both alike. */
function obviousResult<Value>({ base, ours, theirs }: Versions<Value>): Value | undefined {
  if (ours === base) return theirs;
  return theirs === base || theirs === ours ? ours : undefined;
}

async function mergeItem(objects: Objects, item: Item): Promise<State | undefined> {
  const obvious = obviousResult(item);
  if (obvious) return obvious;
  // Folders differ only in their modes, and what they hold is merged by itself.
  if (!isFileOrLink(item.ours) && !isFileOrLink(item.theirs)) return isFolder(item.ours) ? item.ours : item.theirs;
  const [base, ours, theirs] = [parseState(item.base), parseState(item.ours), parseState(item.theirs)];
  if (ours.kind !== "file" || theirs.kind !== "file") return undefined;
  const common = base.kind === "file" ? base : undefined;
  const object = obviousResult({ base: common?.object, ours: ours.object, theirs: theirs.object });
  if (object) return `file ${ours.mode === common?.mode ? theirs.mode : ours.mode} ${object}`;
  return mergeFiles(objects, item, "fail");
}

function mergeFiles(objects: Objects, item: Item, onOverlap: "fail" | Labels): Promise<State | undefined> | undefined {
  if (item.theirs === "absent") return undefined;
  const base: State = item.base === "absent" ? `file 644 ${saveBytes(objects, "")}` : item.base;
  return merge(objects, { ...item, base }, onOverlap);
}

function kindOf({ ours, theirs }: Item): MergeConflict["kind"] {
  if (ours === "absent" || theirs === "absent") return "deleted";
  return parseState(ours).kind === parseState(theirs).kind ? "binary" : "type";
}

function markedLines(objects: Objects, state: State): string | undefined {
  const parsed = parseState(state);
  const text = parsed.kind === "file" ? readObject(objects, parsed.object).toString() : "";
  return text.match(MARKED)?.join("\n…\n").slice(0, MOST_TEXT);
}

/** A folder that `theirs` removed stays for the sake of what `ours` still has in it. */
function keepingFolders(edits: Snapshot, ours: Transition[]): Snapshot {
  const staying = ours.filter(({ key, to }) => (edits.get(key) ?? to) !== "absent");
  const needed = new Set(staying.flatMap(({ key }) => foldersAbove(key)));
  return new Map([...edits].filter(([key, state]) => state !== "absent" || !needed.has(key)));
}
