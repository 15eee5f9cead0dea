import { hash } from "node:crypto";
import { closeSync, openSync, readSync, type Stats, statSync } from "node:fs";
import { relative, sep } from "node:path";
import { Failure, systemCode } from "../../protocol/index.ts";
import { isInside, resolvePath } from "../../system/index.ts";

/** `path` is as the model wrote it, for messages. `real` is what the OS opens. */
export type FilePath = { path: string; real: string };

export type ExistingFile = FilePath & { stats: Stats };

export const MEGABYTE = 1024 * 1024;

export function filePathOf(workdir: string, path: string): FilePath {
  if (path.includes("\0")) throw new Failure("bad_input", "A path cannot hold a NUL character.");
  return { path, real: resolvePath(workdir, path) };
}

/** Relative and with forward slashes inside the workspace; absolute outside it. */
export function shownPath(workdir: string, real: string): string {
  return isInside(workdir, real) ? relative(workdir, real).replaceAll(sep, "/") : real;
}

/** Undefined when nothing is there. */
export function statsOf({ path, real }: FilePath): Stats | undefined {
  try {
    return statSync(real);
  } catch (error) {
    const code = systemCode(error);
    if (code === "ENOENT") return undefined;
    if (code === "ENOTDIR") throw new Failure("bad_input", `${path} goes through a file as if it were a folder.`);
    if (code === "ELOOP") throw new Failure("bad_input", `${path} is a link that leads back to itself.`);
    if (code === "ENAMETOOLONG") throw new Failure("bad_input", "The path is too long for this system.");
    throw error;
  }
}

export function requireStats(place: FilePath): Stats {
  const stats = statsOf(place);
  if (!stats) throw missing(place);
  return stats;
}

export function missing({ path }: FilePath): Failure {
  const advice = path.includes("*") ? "A path takes no wildcards; a glob does." : "Look for it with glob or list_dir.";
  return new Failure("not_found", `${path} does not exist. ${advice}`);
}

/** Checked before opening, since opening a pipe or a device can block for ever. */
export function requireFile(place: FilePath, stats = requireStats(place)): ExistingFile {
  if (stats.isFile()) return { ...place, stats };
  if (stats.isDirectory()) throw new Failure("bad_input", `${place.path} is a folder. list_dir shows what it holds.`);
  const kind = stats.isFIFO() ? "a named pipe" : stats.isSocket() ? "a socket" : "a device";
  throw new Failure("bad_input", `${place.path} is ${kind}, not a regular file.`);
}

export function requireFolder(place: FilePath): void {
  if (!requireStats(place).isDirectory()) throw new Failure("bad_input", `${place.path} is not a folder.`);
}

export function readStart(file: ExistingFile, bytes: number): Buffer {
  const buffer = Buffer.allocUnsafe(bytes);
  const descriptor = openSync(file.real, "r");
  try {
    return buffer.subarray(0, readSync(descriptor, buffer));
  } finally {
    closeSync(descriptor);
  }
}

/** Short, because the ledger keeps one with every read. It has to catch accidents, not forgeries. */
export function digestOf(bytes: Uint8Array): string {
  return hash("sha256", bytes, "base64url").slice(0, 11);
}

export function describeSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < MEGABYTE ? `${Math.round(bytes / 1024)} KB` : `${Number((bytes / MEGABYTE).toFixed(1))} MB`;
}
