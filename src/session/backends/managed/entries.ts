import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Found } from "./program.ts";

/** A folder whose subfolders, and files that match `files`, are each a skill or an extension. Nothing if it has none. */
export function folderOf(kind: Found["kind"], path: string, files?: RegExp): Found[] {
  const isFolder = (entry: string): boolean => existsSync(entry) && statSync(entry).isDirectory();
  const entries = (isFolder(path) ? readdirSync(path).sort() : [])
    .filter((name) => !name.startsWith(".") && name !== "node_modules")
    .map((name) => ({ name, path: join(path, name) }))
    .filter((entry) => files?.test(entry.name) || isFolder(entry.path));
  return entries.length > 0 ? [{ kind, path, entries }] : [];
}
