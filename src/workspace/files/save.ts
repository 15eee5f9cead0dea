import { accessSync, constants, mkdirSync, type Stats, truncateSync, writeFileSync } from "node:fs";
import { dirname, parse, sep } from "node:path";
import { Failure } from "../../protocol/index.ts";
import { writeAtomically } from "../../system/index.ts";
import type { ExistingFile, FilePath } from "./file.ts";

const UNUSABLE_ON_WINDOWS = /^(con|prn|aux|nul|com[1-9]|lpt[1-9])(\.|$)|[<>:"|?*]|[. ]$/i;

/** Node can make such a file, but Explorer, git and most editors can neither open nor delete it. */
export function refuseUnusableName({ real }: FilePath): void {
  if (process.platform !== "win32") return;
  const names = real.slice(parse(real).root.length).split(sep);
  const name = names.find((candidate) => UNUSABLE_ON_WINDOWS.test(candidate));
  if (name) throw new Failure("bad_input", `Windows does not allow the name "${name}". Choose another.`);
}

/** Checked here, since replacing a file by a rename ignores its own permissions, as root does. */
export function refuseReadOnly({ path, real, stats }: ExistingFile): void {
  if ((stats.mode & 0o222) !== 0 && mayWrite(real)) return;
  throw new Failure("refused", `${path} is read-only. Ask the user before changing its permissions.`);
}

export function saveFile(real: string, bytes: Uint8Array, old?: { stats: Stats; bytes: Uint8Array }): void {
  if (!old) {
    mkdirSync(dirname(real), { recursive: true });
    writeAtomically(real, bytes);
  } else if (old.stats.nlink > 1) {
    overwriteShared(real, bytes, old.bytes);
  } else {
    writeAtomically(real, bytes, old.stats.mode & 0o7777, old.stats);
  }
}

/** A rename would part the file from its other hard links. A failed write is put back, but a crash can leave a part. */
function overwriteShared(real: string, bytes: Uint8Array, oldBytes: Uint8Array): void {
  try {
    overwrite(real, bytes);
  } catch (error) {
    overwrite(real, oldBytes);
    throw error;
  }
}

/** Truncates last, so that the old bytes keep their room on a full disk. */
function overwrite(real: string, bytes: Uint8Array): void {
  writeFileSync(real, bytes, { flag: "r+", flush: true });
  truncateSync(real, bytes.length);
}

function mayWrite(real: string): boolean {
  try {
    accessSync(real, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
