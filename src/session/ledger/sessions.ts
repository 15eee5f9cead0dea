import { randomBytes } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { SessionMeta } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import { homeFolder, type Scope, wholeRecords, workspaceState } from "../../system/index.ts";
import { type LedgerName, ledgerPath, readLedger } from "./ledger.ts";
import { readMeta } from "./meta.ts";
import {
  chosenPlace,
  isMarkedOwn,
  markOwn,
  prepareWorkspaceRoot,
  type Root,
  refuseLinks,
  rootsOf,
  SESSION_ID,
  sessionIdsIn,
} from "./places.ts";

/** `readOnly` marks a session in the workspace that this home folder did not make. */
export type Located = { folder: string; root: Root; readOnly: boolean };

export type FoundSession = Located & { meta: SessionMeta };

/** The real path of the folder that the person named. */
export function realWorkspace(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Failure("not_found", t("workspace.not_a_folder", { path }));
  }
  return realpathSync.native(path);
}

/** The home folder with which this process last opened a session of each workspace. */
export const homesInUse = new Map<string, string>();

/** Most recently used first. */
export function listSessions(workspace: string, given?: string): SessionMeta[] {
  const real = existsSync(workspace) ? realpathSync.native(workspace) : workspace;
  const home = given ?? homesInUse.get(real) ?? homeFolder();
  return findSessions({ workspace: real, home }).map(({ meta }) => meta);
}

/** Most recently used first, wherever each one is. */
export function findSessions(scope: Scope): FoundSession[] {
  const found = new Map<string, FoundSession>();
  // The last root first, so that a session which moves to the home folder meanwhile is still met.
  for (const root of rootsOf(scope).reverse()) {
    for (const id of sessionIdsIn(root.path)) {
      const located = locatedIn(root, id, scope);
      try {
        found.set(id, { ...located, meta: { ...readMeta(located.folder), workspace: scope.workspace } });
      } catch (error) {
        if (existsSync(located.folder)) throw error;
      }
    }
  }
  return [...found.values()].sort((a, b) => b.meta.updated_at - a.meta.updated_at);
}

/**
 * Never one of a folder that was here before, which may have been another project. To go on with, the person's `own`
 * comes before that of a goal's agent, which may be at work in another terminal.
 */
export function latestSession(scope: Scope, { own = false } = {}): string {
  // A run that could not even record its prompt leaves an empty session, which nobody means to continue.
  const has = (folder: string, name: LedgerName): boolean =>
    Boolean(statSync(ledgerPath(folder, name), { throwIfNoEntry: false })?.size);
  const all = findSessions(scope).filter(({ meta }) => meta.runtime !== "attached");
  const sessions = all.filter(({ root }) => !root.earlier);
  const isUsed = ({ folder }: FoundSession): boolean => has(folder, "messages") || has(folder, "inbox");
  const latest =
    sessions.find((found) => isUsed(found) && !(own && isAgents(found))) ?? sessions.find(isUsed) ?? sessions[0];
  if (latest) return latest.meta.id;
  const remedy = all[0]
    ? `The folder that was here before it had some. To use its latest, add: --session ${all[0].meta.id}`
    : 'Start one with: longhaul run "your task"';
  throw new Failure("not_found", `${scope.workspace} has no session yet. ${remedy}`);
}

function isAgents({ folder }: FoundSession): boolean {
  const [first] = wholeRecords(readLedger(folder, "inbox"));
  return first?.op === "enqueue" && first.origin === "goal";
}

/** Every copy of a session. The first is the one that counts. */
export function copiesOf(scope: Scope, id: string): Located[] {
  if (!SESSION_ID.test(id)) return [];
  const isThere = (folder: string): boolean => existsSync(folder) && lstatSync(folder).isDirectory();
  return rootsOf(scope)
    .filter(({ path }) => isThere(join(path, id)))
    .map((root) => locatedIn(root, id, scope));
}

export function locateSession(scope: Scope, id: string): Located {
  const [located] = copiesOf(scope, id);
  if (!located) {
    throw new Failure("not_found", `${scope.workspace} has no session "${id}". List them with: longhaul sessions`);
  }
  refuseLinks(located.folder);
  return located;
}

/** The folder of a session that exists. */
export function sessionFolder(scope: Scope, id: string): string {
  return locateSession(scope, id).folder;
}

/** Returns the new session's id. */
function newSessionId(): string {
  return `${new Date().toISOString().slice(0, 10).replaceAll("-", "")}-${randomBytes(6).toString("hex")}`;
}

export async function createSession(workspace: string, home: string, id = newSessionId()): Promise<string> {
  const inWorkspace = (await chosenPlace(home)) === "workspace";
  const root = inWorkspace ? prepareWorkspaceRoot(workspace) : join(workspaceState({ workspace, home }), "sessions");
  if (inWorkspace) markOwn(home, id);
  mkdirSync(join(root, id), { recursive: true, mode: 0o700 });
  return id;
}

function locatedIn(root: Root, id: string, { home }: Scope): Located {
  return { folder: join(root.path, id), root, readOnly: root.place === "workspace" && !isMarkedOwn(home, id) };
}
