import { statSync } from "node:fs";
import { join } from "node:path";
import { ledgerPath } from "../../agent/ledger/ledger.ts";
import { rootsOf, sessionIdsIn } from "../../agent/ledger/places.ts";
import { type FoundSession, findSessions } from "../../agent/ledger/sessions.ts";
import type { Scope } from "../../agent/ledger/workspaces.ts";
import { configPath } from "../../system/config.ts";
import { holderOf } from "../../system/lock.ts";

/** Changes when a session of the workspace is made, removed, locked, unlocked or summed up anew, or may have to move. */
export function fingerprintOf(scope: Scope): string {
  try {
    const folders = rootsOf(scope).flatMap(({ path }) => sessionIdsIn(path).map((id) => join(path, id)));
    return [configPath(scope.home), ...folders]
      .map((path) => `${path} ${statSync(path, { bigint: true, throwIfNoEntry: false })?.mtimeNs}`)
      .join();
  } catch {
    return "unreadable";
  }
}

/** A workspace that cannot be read has none; the list of workspaces says why. */
export function sessionsIn(scope: Scope): FoundSession[] {
  try {
    return findSessions(scope);
  } catch {
    return [];
  }
}

/** Grows with all that a session does. */
export function traceSize(folder: string): number {
  try {
    return statSync(ledgerPath(folder, "trace")).size;
  } catch {
    return 0;
  }
}

export async function isHeldElsewhere(folder: string): Promise<boolean> {
  const holder = await holderOf(folder).catch(() => undefined);
  return holder !== undefined && holder !== process.pid;
}
