import { execFile } from "node:child_process";
import { closeSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from "node:fs";
import { diskPath, type Key } from "../snapshots/names.ts";
import { statsOf, tryRead } from "../snapshots/observe.ts";

// A program that has a database open goes on writing to the file that undo replaced, and all of that is lost.

const SQLITE = Buffer.from("SQLite format 3\0");
const SIDE_FILES = ["-wal", "-shm", "-journal"];
const OTHER_DATABASE = /\.(duckdb|mdb|accdb|realm)$/i;

/** For each database that one of these paths belongs to, all of its files, the main one first. */
export function databasesAmong(workspace: string, keys: Iterable<Key>): Key[][] {
  const mains = new Set([...keys].map((key) => key.replace(/-(wal|shm|journal)$/, "")));
  return [...mains]
    .filter((key) => isDatabase(workspace, key))
    .map((key) => [key, ...SIDE_FILES.map((ending) => key + ending)]);
}

function isDatabase(workspace: string, key: Key): boolean {
  const stats = statsOf(workspace, key);
  if (!stats?.isFile()) return false;
  if (OTHER_DATABASE.test(key)) return true;
  // A SQLite file is a whole number of pages.
  if (stats.size === 0 || stats.size % 512 !== 0) return false;
  const start = Buffer.alloc(SQLITE.length);
  tryRead(() => {
    const file = openSync(diskPath(workspace, key), "r");
    readSync(file, start);
    closeSync(file);
  });
  return start.equals(SQLITE);
}

/** Whether any program has the file open. Windows refuses to replace such a file, so there it need not be asked. */
export async function isOpen(workspace: string, key: Key): Promise<boolean> {
  const path = diskPath(workspace, key).toString();
  if (process.platform === "win32") return false;
  if (process.platform !== "linux") {
    return new Promise((resolve) => execFile("/usr/sbin/lsof", ["-t", "--", path], (_, ids) => resolve(ids !== "")));
  }
  // Another user's open files are hidden, but their locks are not.
  if (tryRead(() => readFileSync("/proc/locks", "utf8"))?.includes(`:${statsOf(workspace, key)?.ino} `)) return true;
  const folders = (tryRead(() => readdirSync("/proc")) ?? []).filter(Number).map((id) => `/proc/${id}/fd`);
  return folders.some((folder) =>
    tryRead(() => readdirSync(folder))?.some((name) => tryRead(() => readlinkSync(`${folder}/${name}`)) === path),
  );
}
