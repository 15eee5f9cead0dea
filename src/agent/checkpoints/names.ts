import { isAbsolute, relative, sep } from "node:path";

/**
 * A path inside the workspace, with forward slashes and one character for each byte of its name,
 * so that a name which is not UTF-8 survives. The workspace itself is "".
 */
export type Key = string;

export const KEY_ENCODING = "latin1";

const BEYOND_ASCII = /[\x80-\xff]/;

export function childOf(folder: Key, name: string): Key {
  return folder ? `${folder}/${name}` : name;
}

export function parentOf(key: Key): Key {
  return key.slice(0, Math.max(0, key.lastIndexOf("/")));
}

export function isBelow(folder: Key, key: Key): boolean {
  return key.startsWith(`${folder}/`);
}

export function diskPath(workspace: string, key: Key): string | Buffer {
  if (!BEYOND_ASCII.test(key)) return `${workspace}/${key}`;
  return Buffer.concat([Buffer.from(`${workspace}/`), Buffer.from(key, KEY_ENCODING)]);
}

/** Undefined for a path outside the workspace. */
export function keyOf(workspace: string, path: string): Key | undefined {
  const parts = relative(workspace, path).split(sep);
  if (parts[0] === ".." || isAbsolute(parts.join(sep))) return undefined;
  return Buffer.from(parts.join("/")).toString(KEY_ENCODING);
}

export function shown(key: Key): string {
  return Buffer.from(key, KEY_ENCODING).toString();
}
