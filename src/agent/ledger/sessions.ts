import { randomBytes } from "node:crypto";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { Failure } from "../../protocol/failure.ts";
import type { SessionMeta } from "../../protocol/records.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import { homeFolder } from "../../system/home.ts";
import { isInside, resolvePath } from "../policy/paths.ts";
import { type LedgerName, ledgerPath } from "./ledger.ts";
import { readMeta } from "./meta.ts";
import type { Scope } from "./workspaces.ts";

const SESSION_ID = /^\w[\w-]*$/;
const IGNORE_EVERYTHING = "*\n";

/** The real path of the folder that the person named. */
export function realWorkspace(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Failure("not_found", `The workspace ${path} is not a folder.`);
  }
  return realpathSync.native(path);
}

/** Most recently used first. */
export function listSessions(workspace: string, home = homeFolder()): SessionMeta[] {
  const root = sessionsRoot(workspace);
  if (!home || !existsSync(root)) return [];
  return readdirSync(root, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && SESSION_ID.test(entry.name))
    .map((entry) => readMeta(join(root, entry.name)))
    .sort((a, b) => b.updated_at - a.updated_at);
}

export function latestSession({ workspace, home }: Scope): string {
  // A run that could not even record its prompt leaves an empty session, which nobody means to continue.
  const hasInput = (id: string, name: LedgerName): boolean =>
    Boolean(statSync(ledgerPath(join(sessionsRoot(workspace), id), name), { throwIfNoEntry: false })?.size);
  const sessions = listSessions(workspace, home);
  const latest = sessions.find(({ id }) => hasInput(id, "messages") || hasInput(id, "inbox")) ?? sessions[0];
  if (!latest)
    throw new Failure("not_found", `${workspace} has no session yet. Start one with: longhaul run "your task"`);
  return latest.id;
}

/** The folder of a session that exists. */
export function sessionFolder({ workspace }: Scope, id: string): string {
  const folder = join(sessionsRoot(workspace), id);
  if (!SESSION_ID.test(id) || !lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Failure("not_found", `${workspace} has no session "${id}". List them with: longhaul sessions`);
  }
  refuseLinks(folder);
  return folder;
}

/** Returns the new session's id. */
export function createSession(workspace: string, home: string): string {
  const day = new Date().toISOString().slice(0, 10).replaceAll("-", "");
  const id = `${day}-${randomBytes(6).toString("hex")}`;
  const folder = join(sessionsRoot(workspace), id);
  adoptSession(home, id);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return id;
}

/** A cloned repository can ship a session whose history was written to steer the model, so the home folder lists its own. */
export function isOwnSession(home: string, id: string): boolean {
  return existsSync(ownershipMark(home, id));
}

export function adoptSession(home: string, id: string): void {
  const mark = ownershipMark(home, id);
  mkdirSync(dirname(mark), { recursive: true, mode: 0o700 });
  writeFileSync(mark, "");
}

export function hideSessionsFromGit(workspace: string): void {
  const path = join(workspace, ".agent", ".gitignore");
  const inPlace =
    lstatSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path, "utf8") === IGNORE_EVERYTHING;
  if (!inPlace) writeAtomically(path, IGNORE_EVERYTHING);
}

function ownershipMark(home: string, id: string): string {
  return join(home, "own-sessions", id);
}

export function sessionsRoot(workspace: string): string {
  const root = join(workspace, ".agent", "sessions");
  if (![dirname(root), root].every((path) => isInside(workspace, resolvePath(workspace, path)))) {
    throw new Failure(
      "refused",
      `${dirname(root)} links out of the workspace, so Longhaul will not use it. Remove the link.`,
    );
  }
  return root;
}

/** Longhaul makes no links in a session, and one that came with a repository could lead a read or a write anywhere. */
function refuseLinks(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink())
      throw new Failure("refused", `${path} is a link, so Longhaul will not open this session.`);
    if (entry.isDirectory()) refuseLinks(path);
  }
}
