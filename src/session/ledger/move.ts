import { spawnSync } from "node:child_process";
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { LedgerPlace } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import { holderOf, lockFolder, type Scope, workspaceState } from "../../system/index.ts";
import { copySession } from "./copy.ts";
import { misplaced, moveNotes, otherThan, rootAt } from "./misplaced.ts";
import {
  ignoreFile,
  isHiddenFromGit,
  markOwn,
  prepareWorkspaceRoot,
  refuseLinks,
  sessionIdsIn,
  workspaceRoot,
} from "./places.ts";
import { discard } from "./remove.ts";

const RETRY_MS = 40;
const GIT_MS = 10_000;
/** What a kill can leave of a copy or a removal, and of version 0.1.0's writes to `.agent`. */
const LEFTOVERS = /^(\.(copying|deleting)-[\w-]+|tick-[0-9a-f-]{36}|\.longhaul-[0-9a-f]{12}\.tmp)$/;

/**
 * A session is whole in one place at every moment. It is renamed or, failing that, copied under a hidden name and
 * then renamed. A note names each original that has yet to be removed.
 */
export function moveSessions(scope: Scope, place: LedgerPlace): Promise<void> {
  return withMoveLock(scope, async () => {
    const notes = moveNotes(scope);
    mkdirSync(notes, { recursive: true, mode: 0o700 });
    const isTracked = trackedByGit(scope);
    for (const id of misplaced(scope, place)) await ifPossible(() => move(scope, id, place, isTracked));
    for (const note of readdirSync(notes)) await ifPossible(() => removeOriginal(scope, note));
    await ifPossible(() => tidy(scope, place, isTracked));
    if (readdirSync(notes).length === 0) rmdirSync(notes);
  });
}

/** Waits until no other process is moving this workspace's sessions. */
export async function withMoveLock(scope: Scope, work: () => unknown): Promise<void> {
  const release = await awaitLock(join(workspaceState(scope), "mover"));
  try {
    await work();
  } finally {
    release();
  }
}

/** A full disk or a read-only folder must not stop the work. The next start tries again. */
async function ifPossible(step: () => unknown): Promise<void> {
  try {
    await step();
  } catch {}
}

async function awaitLock(folder: string): Promise<() => void> {
  for (;;) {
    const lock = await lockFolder(folder);
    if (lock.state === "held") return lock.release;
    await setTimeout(RETRY_MS * Math.random());
  }
}

async function move(scope: Scope, id: string, place: LedgerPlace, isTracked: (name: string) => boolean): Promise<void> {
  const from = join(rootAt(scope, otherThan(place)) ?? "", id);
  const root = place === "home" ? join(workspaceState(scope), "sessions") : prepareWorkspaceRoot(scope.workspace);
  const to = join(root, id);
  refuseLinks(from);
  if (place === "workspace") markOwn(scope.home, id);
  await whileUnused(from, () => {
    // What git tracks is the person's, and stays.
    if (place === "home" && isTracked(`sessions/${id}/`)) return copySession(from, to);
    try {
      mkdirSync(root, { recursive: true, mode: 0o700 });
      renameSync(from, to);
    } catch {
      writeFileSync(join(moveNotes(scope), `${id}.${place}`), "", { flush: true });
      copySession(from, to);
    }
  });
  // Clears away the claim of our own lock, which a rename takes along.
  await holderOf(to);
}

async function removeOriginal(scope: Scope, note: string): Promise<void> {
  const [id = "", went] = note.split(".");
  const place = went === "home" ? "home" : "workspace";
  const [from, to] = [rootAt(scope, otherThan(place)), rootAt(scope, place)];
  if (from && to && existsSync(join(from, id)) && existsSync(join(to, id))) {
    accessSync(from, constants.W_OK);
    const original = join(from, id);
    await whileUnused(original, () => isContinuedIn(original, join(to, id)) && discard(original));
  }
  rmSync(join(moveNotes(scope), note));
}

/** False if the original has changed since it was copied, as when an older Longhaul continued it. */
function isContinuedIn(original: string, copy: string): boolean {
  const ledgers = readdirSync(original, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".jsonl"),
  );
  return ledgers.every((name) => {
    const bytes = readFileSync(join(original, name));
    return existsSync(join(copy, name)) && readFileSync(join(copy, name)).subarray(0, bytes.length).equals(bytes);
  });
}

/** Fails if a process has the session. */
async function whileUnused(folder: string, work: () => unknown): Promise<void> {
  // A read-only folder can be neither locked nor cleared of dead claims, and nobody can write to it either.
  const pid = await holderOf(folder).catch(() => undefined);
  const lock = pid ? undefined : await lockFolder(folder).catch(() => undefined);
  if (pid || lock?.state === "busy") throw new Failure("session_busy", t("session.folder_in_use", { folder }));
  try {
    await work();
  } finally {
    lock?.release();
  }
}

/** Removes what is ours from `.agent`, and then `.agent` if nothing else is in it. */
function tidy(scope: Scope, place: LedgerPlace, isTracked: (name: string) => boolean): void {
  removeLeftovers(join(workspaceState(scope), "sessions"));
  const root = workspaceRoot(scope.workspace);
  if (!root) return;
  removeLeftovers(root);
  if (place === "workspace" || sessionIdsIn(root).length > 0) return;
  removeLeftovers(dirname(root));
  if (isHiddenFromGit(scope.workspace) && !isTracked(".gitignore")) rmSync(ignoreFile(scope.workspace));
  if (existsSync(root)) rmdirSync(root);
  rmdirSync(dirname(root));
}

function removeLeftovers(folder: string): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (LEFTOVERS.test(name)) rmSync(join(folder, name), { recursive: true, force: true });
  }
}

/** Tells whether git tracks anything in `.agent` that starts with a name. If git cannot say, it may. */
function trackedByGit({ workspace, home }: Scope): (name: string) => boolean {
  if (!isInRepository(workspace)) return () => false;
  // A repository's settings can name a monitor to run, and Windows looks for git in the current folder first.
  const args = ["-C", workspace, "-c", "core.fsmonitor=false", "ls-files", "-z", "--", ".agent"];
  const { status, stdout } = spawnSync("git", args, {
    cwd: home,
    encoding: "utf8",
    timeout: GIT_MS,
    windowsHide: true,
  });
  return (name) => status !== 0 || stdout.split("\0").some((path) => path.startsWith(`.agent/${name}`));
}

function isInRepository(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}
