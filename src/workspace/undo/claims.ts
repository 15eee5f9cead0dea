import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { systemCode } from "../../protocol/index.ts";
import { holderOf, lockFolder } from "../../system/index.ts";
import { idFrom, type JournalId, nameOf } from "./journal.ts";

/** Marks a journal as being written. One that is abandoned, or whose process dies, is left for recovery. */
export type Claim = { finish(): void; abandon(): void };

const RETRY_MS = 20;

/** Undefined if a live process has it. Waits while the store is being cleaned. */
export async function claimJournal(store: string, id: JournalId): Promise<Claim | undefined> {
  const folder = join(store, "open", nameOf(id));
  const lock = await lockFolder(folder).catch(ignoreRemoved);
  if (lock?.state !== "held") return undefined;
  while (await isHeld(join(store, "cleaning"))) await setTimeout(RETRY_MS);
  return {
    abandon: lock.release,
    finish() {
      lock.release();
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

/** For a journal that is about to begin: only a recovery that looks in can hold it, and not for long. */
export async function awaitClaim(store: string, id: JournalId): Promise<Claim> {
  for (;;) {
    const claim = await claimJournal(store, id);
    if (claim) return claim;
    await setTimeout(RETRY_MS * Math.random());
  }
}

/** Those being written, and those that a crash left. */
export function openJournals(store: string): JournalId[] {
  const folder = join(store, "open");
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => !name.startsWith(".")).map(idFrom);
}

export function isBeingWritten(store: string, id: JournalId): Promise<boolean> {
  return isHeld(join(store, "open", nameOf(id)));
}

/** Runs `clean` only if no journal is open. Each side claims first and looks second, so they never both go on. */
export async function whileUnused(store: string, clean: () => Promise<void>): Promise<void> {
  const lock = await lockFolder(join(store, "cleaning"));
  if (lock.state !== "held") return;
  try {
    if (openJournals(store).length === 0) await clean();
  } finally {
    lock.release();
  }
}

async function isHeld(folder: string): Promise<boolean> {
  return existsSync(folder) && (await holderOf(folder).catch(ignoreRemoved)) !== undefined;
}

/** A claim's folder goes when its holder finishes. */
function ignoreRemoved(error: unknown): undefined {
  if (systemCode(error) !== "ENOENT") throw error;
  return undefined;
}
