import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Gap } from "../../protocol/index.ts";
import { renameWithRetry } from "../../system/index.ts";
import { baseOf, childOf, type Key, parentOf, shown } from "./names.ts";
import { type Objects, readObject, saveBytes } from "./objects.ts";
import { shouldYield, yieldToEventLoop } from "./pace.ts";
import { isUnsaved, parseState, type State } from "./state.ts";

/** A path as it was last seen. While its times and size stay the same, it need not be read again. */
export type TreeNode = { name: string; state: State; ctime: number; mtime: number; size: number; folder?: Folder };

/** A checkpoint is a tree of these. `id` names the saved copy, and is dropped when anything below changes. */
export type Folder = { id?: string; entries: Map<string, TreeNode> };

type Row = [name: string, state: State, ctime: number, mtime: number, size: number, folder?: string];

export function emptyFolder(): Folder {
  return { entries: new Map() };
}

/** Writes only the folders that have changed. */
async function saveTree(objects: Objects, folder: Folder): Promise<string> {
  if (folder.id) return folder.id;
  const rows: Row[] = [];
  for (const { name, state, ctime, mtime, size, folder: child } of folder.entries.values()) {
    const row: Row = [name, state, ctime, mtime, size];
    if (child) row.push(await saveTree(objects, child));
    rows.push(row);
  }
  if (shouldYield()) await yieldToEventLoop();
  folder.id = saveBytes(objects, JSON.stringify(rows));
  return folder.id;
}

export async function loadTree(objects: Objects, id: string): Promise<Folder> {
  const entries = new Map<string, TreeNode>();
  const rows: Row[] = JSON.parse(readObject(objects, id).toString());
  for (const [name, state, ctime, mtime, size, child] of rows) {
    entries.set(name, { name, state, ctime, mtime, size, folder: child ? await loadTree(objects, child) : undefined });
  }
  if (shouldYield()) await yieldToEventLoop();
  return { id, entries };
}

/** The latest checkpoint. It only saves work, so one that cannot be read counts as none. */
export async function loadLatest(store: string, objects: Objects): Promise<Folder | undefined> {
  const path = join(store, "latest");
  return existsSync(path) ? loadTree(objects, readFileSync(path, "utf8")).catch(() => undefined) : undefined;
}

export async function saveLatest(store: string, objects: Objects, root: Folder): Promise<string> {
  const id = await saveTree(objects, root);
  const draft = join(objects.folder, `latest-${process.pid}`);
  writeFileSync(draft, id, { mode: 0o600 });
  renameWithRetry(draft, join(store, "latest"));
  return id;
}

export function nodeAt(root: Folder, key: Key): TreeNode | undefined {
  const parent = parentOf(key);
  return (parent === "" ? root : nodeAt(root, parent)?.folder)?.entries.get(baseOf(key));
}

export function gapsIn(folder: Folder, key: Key = "", gaps: Gap[] = []): Gap[] {
  for (const { name, state, folder: child } of folder.entries.values()) {
    if (child) gapsIn(child, childOf(key, name), gaps);
    else if (isUnsaved(state)) gaps.push(...gapAt(childOf(key, name), state));
  }
  return gaps;
}

export function gapAt(key: Key, state: State): Gap[] {
  const parsed = parseState(state);
  return parsed.kind === "unsaved" ? [{ path: shown(key), why: parsed.why }] : [];
}
