import { chmodSync, mkdirSync, rmdirSync, symlinkSync, unlinkSync } from "node:fs";
import type { Conflict } from "../../protocol/index.ts";
import { Failure, reportOf, t } from "../../protocol/index.ts";
import { renameWithRetry } from "../../system/index.ts";
import { childOf, diskPath, KEY_ENCODING, type Key, parentOf, shown } from "./names.ts";
import { extract } from "./objects.ts";
import { observe, type Site, statsOf } from "./observe.ts";
import { shouldYield, yieldToEventLoop } from "./pace.ts";
import { isFolder, parseState, type State, type Transition } from "./state.ts";

/** Without `overwrite`, a path that is no longer as the plan found it is left as a conflict. */
type Target = Site & { id: string; overwrite?: boolean };

const OWNER_MAY_WRITE = 0o200;

/** Named after the undo or other restore, so that two at once do not share one, and recovery can remove what a killed one left. */
export function draftFor(key: Key, id: string): Key {
  return childOf(parentOf(key), `.longhaul-${id}.tmp`);
}

/** Carries out a plan, which is in order of path. Each move is atomic, and one that fails does not stop the rest. */
export async function restore(
  site: Target,
  plan: Transition[],
): Promise<{ done: Transition[]; conflicts: Map<Key, Conflict> }> {
  const reached = new Map<Key, State>();
  const conflicts = new Map<Key, Conflict>();

  async function attempt(step: Transition, to: State): Promise<void> {
    const { key } = step;
    if (conflicts.has(key)) return;
    try {
      await move(site, { key, from: reached.get(key) ?? step.from, to });
      reached.set(key, to);
    } catch (error) {
      const { code, ...cause } = reportOf(error);
      const path = shown(key);
      conflicts.set(key, code === "stale_file" ? { path, why: "changed_since" } : { path, why: "failed", ...cause });
    }
    if (shouldYield()) await yieldToEventLoop();
  }

  for (const step of plan.toReversed()) if (mustGoFirst(step)) await attempt(step, "absent");
  for (const step of plan) if (step.to !== "absent") await attempt(step, step.to);

  const done = plan.map((step) => ({ ...step, to: reached.get(step.key) ?? step.from }));
  return { done: done.filter(({ from, to }) => from !== to), conflicts };
}

function mustGoFirst({ from, to }: Transition): boolean {
  return from !== "absent" && (to === "absent" || isFolder(from) !== isFolder(to));
}

async function move(site: Target, step: Transition): Promise<void> {
  const { workspace } = site;
  const parent = diskPath(workspace, parentOf(step.key));
  const mode = requireFolder(workspace, parentOf(step.key));
  const readOnly = (mode & OWNER_MAY_WRITE) === 0;
  if (readOnly) chmodSync(parent, mode | OWNER_MAY_WRITE);
  try {
    await (step.to === "absent" || isFolder(step.to) ? moveInPlace(site, step) : moveByDraft(site, step));
  } finally {
    if (readOnly) chmodSync(parent, mode);
  }
}

async function moveInPlace(site: Target, step: Transition): Promise<void> {
  const path = diskPath(site.workspace, step.key);
  const target = parseState(step.to);
  await requireUnchanged(site, step);
  if (target.kind !== "folder") return isFolder(step.from) ? rmdirSync(path) : unlinkSync(path);
  if (step.from === "absent") mkdirSync(path, target.mode);
  chmodSync(path, target.mode);
}

/** A rename replaces the name alone: it writes through no link, hard or symbolic. */
async function moveByDraft(site: Target, step: Transition): Promise<void> {
  const draftKey = draftFor(step.key, site.id);
  const draft = diskPath(site.workspace, draftKey);
  const target = parseState(step.to);
  try {
    if (target.kind === "link") symlinkSync(Buffer.from(target.target, KEY_ENCODING), draft);
    if (target.kind === "file") {
      await extract(site.objects, target.object, draft);
      chmodSync(draft, target.mode);
    }
    await requireUnchanged(site, step);
    const path = diskPath(site.workspace, step.key);
    // Windows will not replace a read-only file.
    if (process.platform === "win32" && step.from.startsWith("file 444")) chmodSync(path, 0o666);
    renameWithRetry(draft, path);
  } catch (error) {
    if (statsOf(site.workspace, draftKey)) unlinkSync(draft);
    throw error;
  }
}

/** Looking also saves the content, so that this move can be undone in its turn. */
async function requireUnchanged(site: Target, { key, from }: Transition): Promise<void> {
  if (!site.overwrite && (await observe(site, key)) !== from) throw new Failure("stale_file", t("undo.file_changed"));
}

/** Gives the folder's mode, having made sure that no link leads to it. */
function requireFolder(workspace: string, key: Key): number {
  if (key !== "") requireFolder(workspace, parentOf(key));
  const stats = statsOf(workspace, key);
  if (!stats?.isDirectory()) throw new Failure("stale_file", t("undo.folder_changed"));
  return stats.mode & 0o7777;
}
