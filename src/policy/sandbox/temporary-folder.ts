import { hash } from "node:crypto";
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Failure, t } from "../../protocol/index.ts";

/** The folder of a session that has run no command for this long is removed. */
const UNUSED_MS = 30 * 24 * 60 * 60_000;

/** Names the home folder that the session belongs to. Its time is that of the last use. */
const OWNER = "owner";

let isSwept = false;

/** Where a session's temporary files lie. The name is short, because programs put sockets in it. */
export function temporaryFolder(home: string, id: string): string {
  const user = process.getuid?.();
  // Unlike /tmp, /var/tmp outlasts a reboot and is not kept in memory.
  const places = user === undefined ? [tmpdir()] : ["/var/tmp", tmpdir()];
  const base = places
    .filter(isWritable)
    .map((place) => join(realpathSync.native(place), `longhaul-${user ?? "sessions"}`))
    .find((path) => {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      return !stats || (stats.isDirectory() && stats.uid === (user ?? stats.uid));
    });
  if (!base) {
    throw new Failure("unavailable", t("workspace.no_temporary_folder", { places: places.join(" or ") }));
  }
  return join(base, hash("sha256", `${resolve(home)}\0${id}`).slice(0, 12));
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Makes the folder if it is missing, and marks it as used. */
export function openFolder(folder: string, home: string): void {
  if (existsSync(join(folder, "tmp")) && existsSync(join(folder, OWNER))) {
    utimesSync(join(folder, OWNER), new Date(), new Date());
  } else {
    mkdirSync(join(folder, "tmp"), { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, OWNER), existsSync(home) ? resolve(home) : "");
    // npm and Node look upward for a package. On Windows that leads through the user's folder.
    if (liesInPackage(folder)) writeFileSync(join(folder, "tmp/package.json"), "{}\n");
  }
  if (!isSwept) void sweep(dirname(folder));
  isSwept = true;
}

function liesInPackage(path: string): boolean {
  const parent = dirname(path);
  if (parent === path) return false;
  return ["package.json", "node_modules"].some((name) => existsSync(join(parent, name))) || liesInPackage(parent);
}

/** Removes the folders that have long been unused, or whose home folder is gone. */
export async function sweep(base: string): Promise<void> {
  const { readdir, readFile, stat } = await import("node:fs/promises");
  for (const name of await readdir(base).catch(() => [])) {
    const folder = join(base, name);
    const home = await readFile(join(folder, OWNER), "utf8").catch(() => "");
    const used = await stat(join(folder, OWNER)).catch(() => lstatSync(folder, { throwIfNoEntry: false }));
    if ((home && !existsSync(home)) || (used && Date.now() - used.mtimeMs > UNUSED_MS)) await discard(folder);
  }
}

export async function discard(path: string): Promise<void> {
  const { rm } = await import("node:fs/promises");
  // A locked file must not fail the caller. A later sweep tries again.
  await rm(path, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
}
