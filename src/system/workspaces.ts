import { hash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Identity, identityOf, isOnSameDevice, isSameFolder, steadyIdentity } from "./folder-identity.ts";
import { writeJsonFile } from "./json-file.ts";

export type Scope = { workspace: string; home: string };

/** What the home folder knows of one folder. It is kept as `folder.json` in the folder's state. */
export type KnownFolder = {
  id: string;
  /** Where it was last seen. */
  path: string;
  identity: Identity;
  /** The name of its checkpoint store. */
  store: string;
  /** The folders that were at its path before it, such as the one that it is a fresh clone of. */
  earlier: string[];
};

/**
 * The place in the home folder for what belongs to this very folder. It follows a rename, and a new folder never
 * inherits it, not even at the same path.
 */
export function workspaceState(scope: Scope): string {
  return stateOf(scope.home, register(scope).id);
}

export function stateOf(home: string, id: string): string {
  return join(home, "workspaces", id);
}

/** Like `recognize`, but a folder that is new is written down. */
export function register(scope: Scope): KnownFolder {
  const known = recognize(scope);
  if (readKnown(stateOf(scope.home, known.id)) || !existsSync(scope.workspace)) return known;
  steadyIdentity(scope.workspace);
  const steady = recognize(scope);
  save(scope.home, steady);
  return steady;
}

/** Finds the folder among the known ones, and notes its path if it has moved. */
export function recognize({ workspace: path, home }: Scope): KnownFolder {
  const identity = identityOf(path);
  if (!identity) return lastSeenAt(home, path) ?? newFolder(home, path, { inode: "0" }, path);
  const known = candidates(home, identity).find((each) => isSameFolder(each.identity, identity));
  if (!known) return newFolder(home, path, identity);
  if (known.path === path || !isSameFolder(identity, identityOf(known.path)))
    return update(home, known, path, identity);
  // It is in two places: mounted twice, or else this is a snapshot of its disk, and so a copy.
  if (isOnSameDevice(path, known.path)) return known;
  return readKnown(stateOf(home, idOf(identity, path))) ?? newFolder(home, path, identity, path);
}

/** Leaves out those that have since turned up somewhere else. */
export function earlierFolders(home: string, { earlier, path }: KnownFolder): KnownFolder[] {
  return earlier.flatMap((id) => readKnown(stateOf(home, id)) ?? []).filter((each) => each.path === path);
}

export function knownFolders(home: string, prefix = ""): KnownFolder[] {
  const root = join(home, "workspaces");
  const ids = existsSync(root) ? readdirSync(root) : [];
  return ids.filter((id) => id.startsWith(prefix)).flatMap((id) => readKnown(join(root, id)) ?? []);
}

export function readKnown(state: string): KnownFolder | undefined {
  try {
    const known: KnownFolder = JSON.parse(readFileSync(join(state, "folder.json"), "utf8"));
    return known.id && known.path && known.identity && known.store && known.earlier ? known : undefined;
  } catch {
    return undefined;
  }
}

/** Where the folder is now: where it was last seen, or beside that under another name. */
export function locate(home: string, known: KnownFolder): string | undefined {
  const isIt = (path: string): boolean => isSameFolder(known.identity, identityOf(path));
  if (isIt(known.path)) return known.path;
  const found = foldersIn(dirname(known.path)).find(isIt);
  return found && update(home, known, found, known.identity).path;
}

/** A saved path, and the id of the folder that was there when it was last checked. */
export type Bookmark = { path: string; folder?: string };

/**
 * Updates a bookmark if its folder has moved. If the folder is gone, the bookmark keeps its path, whatever is there
 * now.
 */
export function follow(home: string, bookmark: Bookmark): Bookmark {
  const here = existsSync(bookmark.path) ? register({ workspace: bookmark.path, home }).id : undefined;
  const known = bookmark.folder && bookmark.folder !== here ? readKnown(stateOf(home, bookmark.folder)) : undefined;
  const path = known && locate(home, known);
  return path ? { path, folder: known.id } : { path: bookmark.path, folder: here ?? bookmark.folder };
}

function foldersIn(parent: string): string[] {
  try {
    const folders = readdirSync(parent, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    return folders.map(({ name }) => join(parent, name));
  } catch {
    return [];
  }
}

/** Two processes that meet a folder at once give it the same id. */
function idOf({ inode, born, witnesses }: Identity, salt = ""): string {
  return `${inode}-${hash("sha256", `${born ?? witnesses}${salt}`).slice(0, 12)}`;
}

function candidates(home: string, identity: Identity): KnownFolder[] {
  if (!identity.born) return knownFolders(home, `${identity.inode}-`);
  const known = readKnown(stateOf(home, idOf(identity)));
  return known ? [known] : [];
}

function lastSeenAt(home: string, path: string): KnownFolder | undefined {
  return latestOf(knownFolders(home).filter((known) => known.path === path));
}

function latestOf(folders: KnownFolder[]): KnownFolder | undefined {
  return folders.find(({ id }) => !folders.some(({ earlier }) => earlier.includes(id)));
}

/**
 * Describes a folder seen for the first time. One that replaces a deleted folder inherits its checkpoints, since it may
 * be a restored copy.
 */
function newFolder(home: string, path: string, identity: Identity, salt?: string): KnownFolder {
  const id = idOf(identity, salt);
  const others = knownFolders(home).filter((known) => known.id !== id);
  const earlier = others.filter((known) => known.path === path && (locate(home, known) ?? path) === path);
  const isFree = (name: string): boolean => !others.some((known) => known.store === name);
  const store =
    latestOf(earlier)?.store ?? [...storesOfOldSessions(home, path), storeNamedAfter(path)].find(isFree) ?? id;
  return { id, path, identity, store, earlier: earlier.map((known) => known.id) };
}

/** Version 0.1.0 named every store so, and the first folder that is met at a path still has that store. */
function storeNamedAfter(path: string): string {
  return hash("sha256", path).slice(0, 24);
}

/**
 * Version 0.1.0 kept sessions in the folder, and each names the path that the folder had. If the session is still
 * there too, this folder is a copy. The store must hold the session's turns, since anyone can write such a name.
 */
function storesOfOldSessions(home: string, path: string): string[] {
  const sessions = join(".agent", "sessions");
  const latestFirst = foldersIn(join(path, sessions)).sort().reverse();
  return latestFirst.flatMap((session) => {
    try {
      const id = basename(session);
      const former: string = JSON.parse(readFileSync(join(session, "meta.json"), "utf8")).workspace;
      const store = storeNamedAfter(former);
      const journals = readdirSync(join(home, "checkpoints", "v1", store, "journals"));
      const isOwn = journals.some((name) => name.startsWith(`${id}.`));
      const isCopy = former !== path && existsSync(join(former, sessions, id));
      return isOwn && !isCopy ? [store] : [];
    } catch {
      return [];
    }
  });
}

export function isFirstAtItsPath({ path, store, earlier }: KnownFolder): boolean {
  return earlier.length === 0 && store === storeNamedAfter(path);
}

function update(home: string, known: KnownFolder, path: string, identity: Identity): KnownFolder {
  const now = { ...known, path, identity };
  if (JSON.stringify(now) === JSON.stringify(known)) return known;
  if (path !== known.path) for (const each of earlierFolders(home, known)) save(home, { ...each, path });
  save(home, now);
  return now;
}

function save(home: string, known: KnownFolder): void {
  writeJsonFile(join(stateOf(home, known.id), "folder.json"), known);
}
