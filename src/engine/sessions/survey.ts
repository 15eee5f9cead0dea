import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { ledgerPath } from "../../agent/ledger/ledger.ts";
import { listSessions, sessionsRoot } from "../../agent/ledger/sessions.ts";
import type { SessionMeta } from "../../protocol/records.ts";
import { holderOf } from "../../system/lock.ts";

/** Changes when a session of the workspace is made, removed, locked, unlocked or summed up anew. */
export function fingerprintOf(workspace: string): string {
  try {
    const root = sessionsRoot(workspace);
    const names = existsSync(root) ? readdirSync(root) : [];
    return names.map((name) => `${name} ${statSync(join(root, name), { bigint: true }).mtimeNs}`).join();
  } catch {
    return "unreadable";
  }
}

/** A workspace that cannot be read has none; the list of workspaces says why. */
export function sessionsIn(workspace: string): { meta: SessionMeta; folder: string }[] {
  try {
    const root = sessionsRoot(workspace);
    return listSessions(workspace).map((meta) => ({ meta, folder: join(root, meta.id) }));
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
