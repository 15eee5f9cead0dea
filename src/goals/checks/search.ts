import { readFileSync, statSync } from "node:fs";
import { dirname, relative, sep } from "node:path";
import { decodeText, isInside, resolvePath } from "../../system/index.ts";
import type { Guarded } from "../kernel/records.ts";

// What the search for a check's files keeps as it goes.

/** Besides what is guarded: a file that is only `watched`, and a `root` from which Python imports. */
export type Finding = { kind: Guarded["kind"] | "watched" | "root"; path: string };

export type Search = {
  workspace: string;
  /** It follows `cd`. */
  folder: string;
  found: Finding[];
  /** It keeps scripts that call each other from being read for ever. */
  followed: Set<string>;
  /** What the check may import from outside the test folders. */
  imported: Set<string>;
  /** The names in the check's own code that may be of functions that judge the work. */
  verdicts: Set<string>;
};

const LARGEST_SCRIPT_BYTES = 1_000_000;

export function note(kind: Finding["kind"], named: string, { workspace, found }: Search): void {
  // The person may know the workspace by a path that leads through a link.
  const path = isInside(workspace, named) ? named : resolvePath(workspace, named);
  if (isInside(workspace, path)) found.push({ kind, path: inWorkspace(workspace, path) });
}

export function inWorkspace(workspace: string, path: string): string {
  return relative(workspace, path).replaceAll(sep, "/");
}

/** Empty for a file that has been followed already. The usual names for a script's own folder are filled in. */
export async function firstRead(path: string, search: Search): Promise<string> {
  if (!isNew(path, search) || !isInside(search.workspace, path) || statSync(path).size > LARGEST_SCRIPT_BYTES)
    return "";
  const { text } = await decodeText(readFileSync(path), {});
  const here = dirname(path).replaceAll(sep, "/");
  return text
    .replaceAll("\r\n", "\n")
    .replace(/^@(?=[a-z])/gim, "")
    .replace(/(?<=^|\s)(\$PSScriptRoot|%~dp0)[^\s;|)}"]*/g, '"$&"')
    .replaceAll("%~dp0", () => `${here}/`)
    .replace(/\$\(dirname "?\$\{?(0|BASH_SOURCE[^}"]*)\}?"?\)|\$PSScriptRoot/g, () => here);
}

export function isNew(key: string, { followed }: Search): boolean {
  return !followed.has(key) && Boolean(followed.add(key));
}

export function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}
