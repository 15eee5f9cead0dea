import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isClaim, renameWithRetry } from "../../system/index.ts";

/** The copy appears whole and on disk, or not at all. */
export function copySession(from: string, to: string): void {
  const draft = join(dirname(to), `.copying-${basename(to)}`);
  try {
    rmSync(draft, { recursive: true, force: true });
    copyFolder(from, draft);
    renameWithRetry(draft, to);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** Modes are not kept: the original may be read-only, or open to other users. */
function copyFolder(from: string, to: string): void {
  mkdirSync(to, { recursive: true, mode: 0o700 });
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory()) copyFolder(source, target);
    else if (entry.isFile() && !isClaim(entry.name)) {
      writeFileSync(target, readFileSync(source), { mode: 0o600, flush: true });
    }
  }
}
