import { statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { RuntimeKind, SessionMeta, SessionStatus, SessionSummary } from "../../protocol/index.ts";
import { Failure, modeOf, t } from "../../protocol/index.ts";
import type { FoundSession } from "../../session/index.ts";
import {
  createManagedSession,
  createSession,
  findSessions,
  ledgerPath,
  readMeta,
  realWorkspace,
  relocateSessions,
  rootsOf,
  sessionFolder,
  sessionIdsIn,
  titleFrom,
  writeMeta,
} from "../../session/index.ts";
import type { Scope } from "../../system/index.ts";
import { configPath, holderOf, sha256 } from "../../system/index.ts";
import type { Bus } from "../bus.ts";
import type { WorkspaceEntry, Workspaces } from "../workspaces.ts";
import { haltOf, unsentIn } from "./unfinished.ts";

/** The sessions of all listed workspaces. It tells the front ends whenever a summary changes. */
export type Catalog = {
  list(): SessionSummary[];
  summaryOf(id: string): SessionSummary;
  /** The folder of the session, or of one of its threads. */
  folderOf(id: string, thread?: string): string;
  create(workspace: string, runtime?: RuntimeKind): Promise<SessionSummary>;
  /** To be called when the session's status may have changed, or with `meta` when this engine wrote to it. */
  announce(id: string, meta?: SessionMeta): void;
  /** Looks for what has changed on disk. Never rejects. */
  refresh(): Promise<void>;
};

type Parts = {
  home: string;
  bus: Bus;
  workspaces: Workspaces;
  activityOf(id: string): SessionStatus | undefined;
  backgroundOf(id: string): number;
  isUnread(id: string): boolean;
  isAwaited(id: string): boolean;
};

type CatalogEntry = FoundSession & { demo: boolean; busy: boolean; size: number; published?: SessionSummary };

export function sessionId(workspace: string, name: string): string {
  return `${name}.${sha256(workspace).slice(0, 8)}`;
}

export function createCatalog(parts: Parts): Catalog {
  const { home, bus, workspaces } = parts;
  const entries = new Map<string, CatalogEntry>();
  const fingerprints = new Map<string, string>();

  function entryOf(id: string): CatalogEntry {
    const entry = entries.get(id);
    if (!entry) throw new Failure("not_found", t("session.not_found", { id }));
    return entry;
  }

  const summaryOf = (id: string): SessionSummary => summarize(id, entryOf(id), parts);

  function announce(id: string, meta?: SessionMeta): void {
    const entry = entries.get(id);
    if (!entry) return;
    if (meta) Object.assign(entry, { meta, size: traceSize(entry.folder), busy: false });
    const summary = summaryOf(id);
    if (isDeepStrictEqual(summary, entry.published)) return;
    entry.published = summary;
    bus.publish({ type: "session", summary });
  }

  function forget(isGone: (meta: SessionMeta) => boolean): void {
    for (const [session, { meta }] of entries) {
      if (!isGone(meta)) continue;
      entries.delete(session);
      bus.publish({ type: "session_removed", session });
    }
  }

  /** A session's id changes with its workspace's path. */
  function relist(from: string, to: string): void {
    for (const [session, entry] of [...entries].filter(([, { meta }]) => meta.workspace === from)) {
      const moved_to = sessionId(to, entry.meta.id);
      entries.set(moved_to, { ...entry, meta: { ...entry.meta, workspace: to } });
      announce(moved_to);
      entries.delete(session);
      bus.publish({ type: "session_removed", session, moved_to });
    }
  }

  /** Gives the ids of the workspace's sessions if any may have changed. */
  async function scanWorkspace({ path, demo }: WorkspaceEntry): Promise<string[]> {
    const scope = { workspace: path, home };
    if (fingerprints.get(path) === fingerprintOf(scope)) return [];
    await relocateSessions(scope).catch(() => {});
    if (!workspaces.entries().some((entry) => entry.path === path)) return [];
    fingerprints.set(path, fingerprintOf(scope));
    const found = sessionsIn(scope);
    const names = new Set(found.map(({ meta }) => meta.id));
    forget((meta) => meta.workspace === path && !names.has(meta.id));
    return found.map((session) => {
      const id = sessionId(path, session.meta.id);
      const entry = entries.get(id) ?? { ...session, demo, busy: false, size: traceSize(session.folder) };
      entries.set(id, Object.assign(entry, session));
      return id;
    });
  }

  async function inspect(id: string): Promise<void> {
    const entry = entries.get(id);
    if (!entry) return;
    const before = entry.busy;
    entry.busy = await isHeldElsewhere(entry.folder);
    const size = traceSize(entry.folder);
    if (size !== entry.size || before !== entry.busy) bus.publish({ type: "outdated", session: id });
    entry.size = size;
    announce(id);
  }

  function hasRunningWork(workspace: string): boolean {
    const isBusy = (id: string): boolean => Boolean(parts.activityOf(id) ?? parts.backgroundOf(id));
    return [...entries].some(([id, { meta }]) => meta.workspace === workspace && isBusy(id));
  }

  async function refresh(): Promise<void> {
    try {
      for (const [from, to] of workspaces.followMoves(hasRunningWork)) relist(from, to);
    } catch {
      // The disk is full, say. The next look tries again.
    }
    const listed = new Set(workspaces.entries().map(({ path }) => path));
    forget((meta) => !listed.has(meta.workspace));
    for (const path of fingerprints.keys()) if (!listed.has(path)) fingerprints.delete(path);
    // A process that is killed leaves no trace of having gone.
    const busy = [...entries].filter(([, entry]) => entry.busy).map(([id]) => id);
    const changed = await Promise.all(workspaces.entries().map(scanWorkspace));
    await Promise.all([...new Set([...busy, ...changed.flat()])].map(inspect));
  }

  return {
    list: () => [...entries.keys()].map(summaryOf).sort((a, b) => b.updated_at - a.updated_at),
    summaryOf,
    folderOf(id, thread) {
      const { meta } = entryOf(id);
      const folder = sessionFolder({ workspace: meta.workspace, home }, meta.id);
      return thread ? join(folder, "threads", thread) : folder;
    },
    async create(path, runtime = "builtin") {
      const workspace = realWorkspace(workspaces.get(path).path);
      const name = await (runtime === "builtin"
        ? createSession(workspace, home)
        : createManagedSession(workspace, home, runtime));
      const folder = sessionFolder({ workspace, home }, name);
      writeMeta(folder, readMeta(folder));
      await refresh();
      return summaryOf(sessionId(path, name));
    },
    announce,
    refresh,
  };
}

function summarize(id: string, { meta, folder, demo, busy, readOnly }: CatalogEntry, parts: Parts): SessionSummary {
  const { activityOf, backgroundOf, isUnread, isAwaited } = parts;
  const { workspace, model, created_at, updated_at, forked_from: origin } = meta;
  // A session that waits for a slot has a message, but no turn that would name it.
  const [first] = meta.title ? [] : unsentIn(folder);
  const title = first ? titleFrom(first.text) : meta.title;
  const activity = activityOf(id) ?? (busy ? "busy" : undefined);
  const atRest = isUnread(id) ? "unread" : "idle";
  return {
    ...{ id, name: meta.id, workspace, title, model, created_at, updated_at, demo },
    runtime: meta.runtime,
    mode: modeOf(meta),
    ...(meta.lane && { lane: true }),
    choice: meta.choice,
    unused: !title && !model && !first,
    status: activity ?? atRest,
    halt: !activity && isAwaited(id) ? haltOf(folder) : undefined,
    background: backgroundOf(id),
    read_only: readOnly,
    forked_from: origin && { session: sessionId(workspace, origin.session_id), message_id: origin.message_id },
  };
}

/** Changes when a session of the workspace is made, removed, locked, unlocked or summed up anew, or may have to move. */
function fingerprintOf(scope: Scope): string {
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
function sessionsIn(scope: Scope): FoundSession[] {
  try {
    return findSessions(scope);
  } catch {
    return [];
  }
}

/** Grows with all that a session does. */
function traceSize(folder: string): number {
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
