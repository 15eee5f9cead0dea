import { isAbsolute, relative, sep } from "node:path";

/**
 * A path inside the workspace, with forward slashes and one character for each byte of its name,
 * so that a name which is not UTF-8 survives. The workspace itself is "".
 * An added folder counts as a child of the workspace, under a name that spells out where it really is.
 */
export type Key = string;

export const KEY_ENCODING = "latin1";

const BEYOND_ASCII = /[\x80-\uffff]/;
/** No file's name holds it. It begins an added folder's name, and stands there for each slash. */
const MARK = "\0";

export function childOf(folder: Key, name: string): Key {
  return folder ? `${folder}/${name}` : name;
}

export function parentOf(key: Key): Key {
  return key.slice(0, Math.max(0, key.lastIndexOf("/")));
}

/** From the nearest to the topmost, without the workspace itself. */
export function foldersAbove(key: Key): Key[] {
  const parent = parentOf(key);
  return parent === "" ? [] : [parent, ...foldersAbove(parent)];
}

export function baseOf(key: Key): string {
  return key.slice(key.lastIndexOf("/") + 1);
}

export function isBelow(folder: Key, key: Key): boolean {
  return key.startsWith(`${folder}/`);
}

export function isWithin(folder: Key, key: Key): boolean {
  return key === folder || (folder === "" ? !isInAdded(key) : isBelow(folder, key));
}

export function addedKey(folder: string): Key {
  return MARK + Buffer.from(folder.replaceAll(sep, MARK)).toString(KEY_ENCODING);
}

export function isInAdded(key: Key): boolean {
  return key.startsWith(MARK);
}

export function isAddedFolder(key: Key): boolean {
  return isInAdded(key) && !key.includes("/");
}

export function diskPath(workspace: string, key: Key): string | Buffer {
  const [root, rest] = isInAdded(key) ? ["", spelled(key)] : [`${workspace}/`, key];
  if (isAscii(rest)) return root + rest;
  return Buffer.concat([Buffer.from(root), Buffer.from(rest, KEY_ENCODING)]);
}

/** Undefined for a path outside the workspace and the added folders. */
export function keyOf(workspace: string, path: string, added: readonly string[] = []): Key | undefined {
  const key = keyIn(workspace, path);
  if (key !== undefined) return key;
  for (const folder of added) {
    const inner = keyIn(folder, path);
    if (inner !== undefined) return inner ? childOf(addedKey(folder), inner) : addedKey(folder);
  }
  return undefined;
}

/** The key of a relative path with forward slashes. */
export function keyFrom(path: string): Key {
  return isAscii(path) ? path : Buffer.from(path).toString(KEY_ENCODING);
}

/** Relative to the workspace or, in an added folder, absolute. */
export function shown(key: Key): string {
  const path = isInAdded(key) ? spelled(key) : key;
  return isAscii(path) ? path : Buffer.from(path, KEY_ENCODING).toString();
}

function keyIn(folder: string, path: string): Key | undefined {
  const parts = relative(folder, path).split(sep);
  if (parts[0] === ".." || isAbsolute(parts.join(sep))) return undefined;
  return keyFrom(parts.join("/"));
}

function isAscii(text: string): boolean {
  return !BEYOND_ASCII.test(text);
}

function spelled(key: Key): string {
  return key.slice(MARK.length).replaceAll(MARK, "/");
}
