import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { LedgerPlace } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import {
  earlierFolders,
  isInside,
  loadConfig,
  recognize,
  resolvePath,
  type Scope,
  stateOf,
  writeAtomically,
} from "../../system/index.ts";

/** A folder that holds sessions. `earlier` marks one whose workspace was at this path before the present one. */
export type Root = { place: LedgerPlace; path: string; earlier: boolean };

export const SESSION_ID = /^\w[\w-]*$/;
const IGNORE_EVERYTHING = "*\n";

/** Undefined while the settings cannot be read. Whatever needs them says why. */
export async function chosenPlace(home: string): Promise<LedgerPlace | undefined> {
  const config = await loadConfig(home).catch(() => undefined);
  return config && (config.ledgers ?? "home");
}

/** Where a workspace's sessions may be. If two hold the same session, the first counts. */
export function rootsOf(scope: Scope): Root[] {
  const known = recognize(scope);
  const inHome = [known, ...earlierFolders(scope.home, known)].map(({ id, identity }): Root => {
    // Some disks number their folders anew at each mount, so only a birth time shows that this was another.
    const earlier = Boolean(identity.born && known.identity.born) && identity.born !== known.identity.born;
    return { place: "home", path: join(stateOf(scope.home, id), "sessions"), earlier };
  });
  const path = workspaceRoot(scope.workspace);
  return path ? [...inHome, { place: "workspace", path, earlier: false }] : inHome;
}

/** Undefined if a link leads it out of the workspace. */
export function workspaceRoot(workspace: string): string | undefined {
  const root = join(workspace, ".agent", "sessions");
  if (!lstatSync(dirname(root), { throwIfNoEntry: false })) return root;
  return [dirname(root), root].every((path) => isInside(workspace, resolvePath(workspace, path))) ? root : undefined;
}

/** Makes `.agent/sessions`, hidden from git. */
export function prepareWorkspaceRoot(workspace: string): string {
  const root = workspaceRoot(workspace);
  if (!root) {
    const link = join(workspace, ".agent");
    throw new Failure("refused", t("workspace.links_out", { path: link }));
  }
  mkdirSync(root, { recursive: true, mode: 0o700 });
  if (!isHiddenFromGit(workspace)) writeAtomically(ignoreFile(workspace), IGNORE_EVERYTHING);
  return root;
}

export function ignoreFile(workspace: string): string {
  return join(workspace, ".agent", ".gitignore");
}

export function isHiddenFromGit(workspace: string): boolean {
  const path = ignoreFile(workspace);
  const isFile = lstatSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  return isFile && readFileSync(path, "utf8") === IGNORE_EVERYTHING;
}

export function sessionIdsIn(root: string): string[] {
  try {
    const entries = readdirSync(root, { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory() && SESSION_ID.test(entry.name)).map(({ name }) => name);
  } catch (error) {
    if (existsSync(root) && lstatSync(root).isDirectory()) throw error;
    return [];
  }
}

/** A cloned repository can ship a session whose history was written to steer the model, so the home folder lists its own. */
export function isMarkedOwn(home: string, id: string): boolean {
  return existsSync(ownershipMark(home, id));
}

export function markOwn(home: string, id: string): void {
  const mark = ownershipMark(home, id);
  mkdirSync(dirname(mark), { recursive: true, mode: 0o700 });
  writeFileSync(mark, "");
}

export function unmarkOwn(home: string, id: string): void {
  rmSync(ownershipMark(home, id), { force: true });
}

function ownershipMark(home: string, id: string): string {
  return join(home, "own-sessions", id);
}

/** Longhaul makes no links in a session, and one that came with a repository could lead a read or a write anywhere. */
export function refuseLinks(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink()) throw new Failure("refused", t("session.is_link", { path }));
    if (entry.isDirectory()) refuseLinks(path);
  }
}
