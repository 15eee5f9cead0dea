import { randomBytes } from "node:crypto";
import { chmodSync, chownSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { renameWithRetry } from "./rename.ts";

type Owner = { uid: number; gid: number };

/** After a crash or a full disk the file holds its old bytes or its new ones, never a part. */
export function writeAtomically(path: string, content: string | Uint8Array, mode?: number, owner?: Owner): void {
  replace(path, (draft) => {
    writeFileSync(draft, content, { flag: "wx", flush: true, mode });
    if (owner) giveTo(draft, owner);
    if (mode !== undefined) chmodSync(draft, mode);
  });
}

/** For a private file that is made again if it is damaged, and so is not worth a wait for the disk. */
export function writeCache(path: string, content: string): void {
  replace(path, (draft) => writeFileSync(draft, content, { flag: "wx", mode: 0o600 }));
}

function replace(path: string, write: (draft: string) => void): void {
  const draft = join(dirname(path), `.longhaul-${randomBytes(6).toString("hex")}.tmp`);
  try {
    write(draft);
    renameWithRetry(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Clears away what a crash in the middle of a write left in a folder. */
export function removePartialWrites(folder: string): void {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  for (const name of readdirSync(folder))
    if (/^\.longhaul-[0-9a-f]{12}\.tmp$/.test(name)) rmSync(join(folder, name), { force: true });
}

function giveTo(path: string, { uid, gid }: Owner): void {
  try {
    chownSync(path, -1, gid);
    chownSync(path, uid, -1);
  } catch {
    // Only root may give a file away, and some disks keep no owners. The content matters more.
  }
}
