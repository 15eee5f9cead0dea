import { existsSync, mkdirSync, opendirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { childOf, diskPath, KEY_ENCODING, type Key } from "../snapshots/names.ts";
import { tryRead } from "../snapshots/observe.ts";
import { shouldYield, yieldToEventLoop } from "../snapshots/pace.ts";

// A lane is deleted file by file, and the half that is left must not pass for an agent's work.

const MOST_TRIES = 1000;
/** Longer than a busy machine keeps a program waiting. */
const PAUSE_MS = 60;

/**
 * Makes a folder, and beside it a file that a delete of both reaches first, whether it goes by name or in the disk's own
 * order. That is the order of creation on some disks, its reverse on others, and on ext4 that of a hash. Gives its name.
 */
export function makeWithSentinel(folder: string): string {
  const parent = dirname(folder);
  for (const name of readdirSync(parent)) if (name.startsWith("!")) rmSync(join(parent, name));
  for (let tries = 1; ; tries++) {
    const name = `!${tries}`;
    writeFileSync(join(parent, name), "");
    mkdirSync(folder, { recursive: true });
    if (firstListed(parent, [name, basename(folder)]) === name || tries === MOST_TRIES) return name;
    rmSync(join(parent, name));
  }
}

function firstListed(folder: string, names: string[]): string | undefined {
  const listing = opendirSync(folder);
  let entry = listing.readSync();
  while (entry && !names.includes(entry.name)) entry = listing.readSync();
  listing.closeSync();
  return entry?.name;
}

/** Waits for as long as the folder keeps losing files. A delete that starts inside a lane passes no sentinel. */
export async function outlastDeleting(folder: string): Promise<void> {
  let before = Number.POSITIVE_INFINITY;
  for (let now = await countIn(folder); now < before && existsSync(folder); now = await countIn(folder)) {
    before = now;
    await setTimeout(PAUSE_MS);
  }
}

async function countIn(folder: string, key: Key = ""): Promise<number> {
  if (shouldYield()) await yieldToEventLoop();
  const options = { withFileTypes: true, encoding: KEY_ENCODING } as const;
  const entries = tryRead(() => readdirSync(diskPath(folder, key), options)) ?? [];
  let count = entries.length;
  for (const entry of entries) if (entry.isDirectory()) count += await countIn(folder, childOf(key, entry.name));
  return count;
}
