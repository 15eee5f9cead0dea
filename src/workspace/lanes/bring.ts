import { existsSync, mkdirSync, utimesSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Failure, t } from "../../protocol/index.ts";
import { isInside, sha256 } from "../../system/index.ts";
import {
  baseOf,
  childOf,
  diskPath,
  foldersAbove,
  type Key,
  keyFrom,
  keyOf,
  parentOf,
  shown,
} from "../snapshots/names.ts";
import type { Objects } from "../snapshots/objects.ts";
import { isRepository } from "../snapshots/observe.ts";
import { lanesIn } from "../snapshots/places.ts";
import { restore } from "../snapshots/restore.ts";
import { isFolder, type State } from "../snapshots/state.ts";
import { type Folder, nodeAt, type TreeNode } from "../snapshots/tree.ts";
import { diffWhole, type SnapshotId } from "../snapshots/whole.ts";
import { findRepository } from "../undo/repository.ts";
import { type Refs, refsIn } from "./commits.ts";
import { isBytecode, isInstalled, isPythonEnvironment } from "./dependencies.ts";
import { dependenciesIn, type FolderIndex, keysWhere, repositoriesIn } from "./folder-index.ts";
import { type Nested, restoreHistory, restoreNested } from "./history.ts";
import { ignoredIn } from "./ignored.ts";
import { makeWithSentinel } from "./intact.ts";
import { type Mirroring, mirror, remove, watchMirror } from "./mirror.ts";
import { type Original, withOriginal } from "./original.ts";
import { copyRepository } from "./repository.ts";
import { isManifest } from "./setup.ts";
import { type Copy, copyIn, note, type Slot, stopWatching, type Watched, type Work, withFiles } from "./slot.ts";
import { identityAt, type Owner, whileSaving } from "./store.ts";
import { freeBytes, type Layout, noRoom, recentSurvey } from "./survey.ts";

export type Bringing = {
  slot: Slot;
  layout: Layout;
  snapshot: SnapshotId;
  /** Whose dependencies and repository may stay. With "" they are the person's again. */
  holder: string;
  owner: Owner;
  /** What the holder last saved. A new copy of a repository gets its commits. */
  left?: Work;
  canSetUp: boolean;
  signal?: AbortSignal;
};

/** `manifests` is given if the dependencies have yet to be installed for them. */
export type Brought = { copy: Copy; manifests?: string };

type Job = Bringing & { workspace: string; original: Original; objects: Objects; copy: Copy; files: Watched };

/** Longer than a tick of the clock that stamps files. */
const TICK_MS = 12;

export function placeIn(slot: Slot, { top, prefix }: Layout): { top: string; path: string } {
  const own = join(slot.folder, "files", basename(top));
  return { top: own, path: join(own, shown(prefix)) };
}

/** Makes the slot's files those of the snapshot, with dependencies and a repository around them. */
export function bringSlot(bringing: Bringing): Promise<Brought> {
  const { slot, layout } = bringing;
  const { workspace } = slot.record;
  return withOriginal({ workspace, home: slot.home }, (original) =>
    whileSaving(slot.store, async (objects) => {
      const old = copyIn(slot);
      const isUsable = old?.path === placeIn(slot, layout).path && old.isShown === layout.isShown;
      note(slot, { brought: undefined });
      const { copy, written } = isUsable
        ? { copy: old, written: undefined }
        : await copyFiles(bringing, original, objects);
      return withFiles(slot, copy, async (files) => {
        const job = { ...bringing, workspace, original, objects, copy, files };
        await writeSnapshot(job, written);
        const brought = await furnish(job);
        note(slot, { copy: brought.copy, brought: bringing.snapshot });
        return brought;
      });
    }),
  );
}

/** The first copy comes straight from the person's files, which is quicker than the store and keeps their times. */
async function copyFiles(
  { slot, layout, signal }: Bringing,
  original: Original,
  objects: Objects,
): Promise<{ copy: Copy; written(key: Key): State | undefined }> {
  const { workspace } = slot.record;
  const { top, path } = placeIn(slot, layout);
  await stopWatching(slot);
  note(slot, { copy: undefined });
  for (const name of ["files", "index.json"]) await remove(slot.folder, name);
  const { bytes, notCopied } = await recentSurvey(workspace, original, layout);
  if (bytes > freeBytes(slot.home)) throw new Failure("disk", noRoom(slot.home, bytes));
  const sentinel = makeWithSentinel(dirname(top));
  mkdirSync(path, { recursive: true });

  await original.index.look(objects, { signal });
  const apart = new Set([...original.leftOut, ...dependenciesIn(original.index), ...repositoriesIn(original.index)]);
  const stamps = new Map<Key, number>();
  const omits = (key: Key): boolean => apart.has(key) || isRepository(key);
  await mirror(
    { from: workspace, to: path, since: 0, omits, onCopy: (key, { ctimeMs }) => stamps.set(key, ctimeMs), signal },
    "",
  );
  await setTimeout(TICK_MS);
  // A file that still has the stamp from before it was copied did not change meanwhile.
  await original.index.look(objects, { signal });
  const states = new Map<Key, State>();
  visitFiles(original.index.root, (key, { ctime, state }) => stamps.get(key) === ctime && states.set(key, state));

  const identity = identityAt(path) ?? "";
  const copy = {
    path,
    top,
    identity,
    sentinel,
    isShown: layout.isShown,
    bytes,
    notCopied,
    mirroredAt: 0,
    repositoriesAt: 0,
    refs: {},
  };
  note(slot, { copy });
  return { copy, written: (key) => states.get(key) };
}

function visitFiles(folder: Folder, visit: (key: Key, node: TreeNode) => unknown, key: Key = ""): void {
  for (const node of folder.entries.values()) {
    if (node.folder) visitFiles(node.folder, visit, childOf(key, node.name));
    else if (node.state.startsWith("file")) visit(childOf(key, node.name), node);
  }
}

/** What is written gets the current time. With its old one, a build tool would take it for what it built last. */
async function writeSnapshot(job: Job, written?: (key: Key) => State | undefined): Promise<void> {
  const { copy, files, objects, snapshot, signal } = job;
  const plan = await diffWhole(objects, await files.index.look(objects, { written, signal }), snapshot);
  if (plan.length === 0) return;
  // A folder may hold more than its snapshot does, and bytecode must not outlive its source.
  const cleared = new Set(plan.filter(({ from, to }) => isFolder(from) && !isFolder(to)).map(({ key }) => key));
  const bytecode = plan
    .filter(({ key }) => key.endsWith(".py"))
    .map(({ key }) => childOf(parentOf(key), "__pycache__"));
  for (const key of new Set(bytecode)) if (nodeAt(files.index.root, key)) await remove(copy.path, key);
  const isInCleared = (key: Key): boolean => foldersAbove(key).some((folder) => cleared.has(folder));
  for (const key of cleared) if (!isInCleared(key)) await remove(copy.path, key);
  const rest = plan
    .filter(({ key }) => !isInCleared(key))
    .map((step) => (cleared.has(step.key) ? { ...step, from: "absent" as const } : step))
    .filter(({ from, to }) => from !== to);

  const { conflicts } = await restore({ workspace: copy.path, objects, id: "lane", overwrite: true }, rest);
  for (const { path, message = "" } of conflicts.values()) {
    throw new Failure("disk", t("lane.not_written", { path: join(copy.path, path), cause: message }));
  }
  await outdateOutput(
    job,
    rest.filter(({ to }) => to.startsWith("file")).map(({ key }) => key),
  );
  const states = new Map(rest.map(({ key, to }) => [key, to]));
  await files.index.look(objects, { written: (key) => states.get(key), signal });
}

/** A build's output may be older than the sources that come with it, so it must not seem newer. */
async function outdateOutput({ workspace, slot, snapshot, copy }: Job, written: Key[]): Promise<void> {
  if (written.length < 2) return;
  const ignored = await ignoredIn({ workspace, home: slot.home }, snapshot, written);
  if (ignored.size === 0) return;
  const now = new Date(await nextTick());
  for (const key of written) if (!ignored.has(key)) utimesSync(diskPath(copy.path, key), now, now);
}

/** Gives it the person's dependencies and repositories, unless it has its own that are to stay. */
async function furnish(job: Job): Promise<Brought> {
  const { slot, holder, original, objects, files, workspace, signal } = job;
  let { copy } = job;
  const manifests = manifestsIn(files.index);
  const isSame = copy.furnishedFor === holder;
  if (holder === "" || !isSame) {
    note(slot, { copy: { ...copy, furnishedFor: undefined } });
    await original.index.look(objects, { signal });
    if (!(isSame && job.canSetUp && copy.installed?.bySetup && copy.installed.manifests === manifests)) {
      await copyDependencies(job, isSame);
      const installed = dependenciesIn(original.index).filter((key) => isInstalled(workspace, key));
      const theirs = { manifests: installed.length > 0 ? manifestsIn(original.index) : "" };
      copy = { ...copy, installed: installed.some((key) => isTied(job, key)) ? undefined : theirs };
      copy.mirroredAt = await nextTick();
    }
    const nested = await copyRepositories(job);
    const refs = await refsIn(join(copy.top, ".git"));
    copy = { ...copy, refs, nested, furnishedFor: holder, repositoriesAt: await nextTick() };
    await restoreHistory(job.owner, copy.top, job.left ?? {});
    await restoreNested(job.owner, copy.path, job.left?.nested);
  }
  const isDue = copy.installed?.manifests !== manifests || (holder === "" && copy.installed.makesFiles);
  return { copy, manifests: isDue ? manifests : undefined };
}

/** A time that no stamp so far exceeds, and every later one does. */
async function nextTick(): Promise<number> {
  const now = Date.now() + 1;
  await setTimeout(TICK_MS);
  return now;
}

/** "" if there are none. */
function manifestsIn({ root }: FolderIndex): string {
  const keys = keysWhere(root, ({ name, folder }) => !folder && isManifest(name)).sort();
  return keys.length > 0 ? sha256(keys.map((key) => `${key} ${nodeAt(root, key)?.state}`).join("\n")) : "";
}

/** A clean lane is mirrored for every check, so it watches both sides. */
function update({ slot, files, holder }: Job, mirroring: Mirroring, roots: Key[]): Promise<void> {
  const { from, to } = mirroring;
  const watched = files.mirrors.get(from + to) ?? watchMirror(from, to, slot.store);
  files.mirrors.set(from + to, watched);
  return watched.update(mirroring, roots).finally(() => {
    if (holder === "") return;
    watched.close();
    files.mirrors.delete(from + to);
  });
}

async function copyDependencies(job: Job, keepsCaches: boolean): Promise<void> {
  const { workspace, original, copy, files, layout, signal } = job;
  const hasPlace = (key: Key): boolean => parentOf(key) === "" || !!nodeAt(files.index.root, parentOf(key))?.folder;
  const roots = dependenciesIn(original.index).filter(
    (key) =>
      hasPlace(key) &&
      !isBytecode(key) &&
      !isTied(job, key) &&
      !copy.notCopied.includes(key) &&
      !isInSnapshot(files.index, key),
  );
  // With no cache of the person's to start from, each check would compile everything.
  const stays = (key: Key): boolean => roots.includes(key) || (keepsCaches && baseOf(key) === "target");
  for (const key of dependenciesIn(files.index)) if (!stays(key)) await remove(copy.path, key);

  let hasCopied = false;
  const mirroring = { since: copy.mirroredAt, onCopy: () => (hasCopied = true), signal };
  await update(job, { ...mirroring, from: workspace, to: copy.path, relink: relinker(job, workspace) }, roots);
  if (hasCopied) outdateBuilds(job);
  if (layout.prefix === "" || layout.isShown) return;
  // With no mount, the rest of the repository has to be there too: its settings, other packages and hoisted dependencies.
  const home = keyOf(layout.top, lanesIn(job.slot.home));
  const leaves = (key: Key): boolean => key === layout.prefix || key === ".git";
  const omits = (key: Key): boolean => isRepository(key) || (home !== undefined && key === (parentOf(home) || home));
  await update(
    job,
    { ...mirroring, from: layout.top, to: copy.top, leaves, omits, relink: relinker(job, layout.top) },
    [""],
  );
}

function isTied({ layout, workspace }: Job, key: Key): boolean {
  return !layout.isShown && isPythonEnvironment(workspace, key);
}

function isInSnapshot({ root }: FolderIndex, key: Key): boolean {
  return !(nodeAt(root, key)?.state ?? "unsaved").startsWith("unsaved");
}

/** With no mount, a link among the dependencies is pointed at the lane's own copy of its target, or at the real one. */
function relinker({ layout, copy }: Job, from: string): Mirroring["relink"] {
  if (layout.isShown) return undefined;
  return (key, target) => {
    const real = resolve(dirname(join(from, shown(key))), shown(target));
    if (!isInside(layout.top, real)) return keyFrom(real);
    return isAbsolute(target) ? keyFrom(join(copy.top, relative(layout.top, real))) : target;
  };
}

/** The person's caches were built from the person's files. Any file that differs, or seems older, must look newer than them. */
function outdateBuilds({ original, files, copy }: Job): void {
  const now = new Date();
  function visit(own: Folder, theirs: Folder | undefined, key: Key): void {
    for (const { name, state, mtime, folder } of own.entries.values()) {
      const other = theirs?.entries.get(name);
      if (folder) visit(folder, other?.folder, childOf(key, name));
      else if (state.startsWith("file") && (other?.state !== state || (mtime > 0 && other.mtime > mtime + 1))) {
        utimesSync(diskPath(copy.path, childOf(key, name)), now, now);
      }
    }
  }
  visit(files.index.root, original.index.root, "");
}

/** Gives the refs of the nested ones. */
async function copyRepositories(job: Job): Promise<Nested<Refs>> {
  const { workspace, original, copy, files, layout, signal } = job;
  const copying = { since: copy.repositoriesAt, signal };
  if (!layout.repository) await remove(copy.top, ".git");
  else
    await copyRepository(layout.repository, copy.top, {
      ...copying,
      update: (mirroring) => update(job, mirroring, [""]),
    });
  if (layout.prefix !== "") await remove(copy.path, ".git");

  const nested = repositoriesIn(original.index).filter((key) => nodeAt(files.index.root, parentOf(key))?.folder);
  for (const key of repositoriesIn(files.index)) if (!nested.includes(key)) await remove(copy.path, key);
  const refs: [string, Refs][] = [];
  for (const folder of nested.map((key) => shown(parentOf(key)))) {
    const repository = findRepository(join(workspace, folder));
    if (!repository || !existsSync(join(repository.own, "HEAD"))) continue;
    await copyRepository(repository, join(copy.path, folder), copying);
    refs.push([folder, await refsIn(join(copy.path, folder, ".git"))]);
  }
  return Object.fromEntries(refs);
}
