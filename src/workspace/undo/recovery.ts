import { existsSync, unlinkSync } from "node:fs";
import { addedKey, diskPath, isAddedFolder, type Key, parentOf } from "../snapshots/names.ts";
import { createObjects } from "../snapshots/objects.ts";
import { observe, type Site, statsOf } from "../snapshots/observe.ts";
import { type Scope, storeOf } from "../snapshots/places.ts";
import { draftFor } from "../snapshots/restore.ts";
import { EVERYWHERE, type Found, leftOutOf, scanSmallFirst } from "../snapshots/scan.ts";
import { isFolder, type Transition } from "../snapshots/state.ts";
import { loadTree } from "../snapshots/tree.ts";
import { type Author, authorOf } from "./author.ts";
import { claimJournal, isBeingWritten, openJournals } from "./claims.ts";
import { createDiskView } from "./disk-view.ts";
import { type Journal, lastWritten, openJournal, readJournal, type Step } from "./journal.ts";
import { compareParts, findRepository, type RepositoryStep, readParts } from "./repository.ts";

/** Closes each journal whose process died, with the changes that it had no time to record. */
export async function recoverCrashed(scope: Scope & { original?: string }): Promise<void> {
  const store = storeOf(scope);
  for (const id of openJournals(store)) {
    const claim = (await isBeingWritten(store, id)) ? undefined : await claimJournal(store, id);
    if (!claim) continue;
    try {
      const journal = readJournal(store, id);
      if (journal && !journal.end) await close(store, folderOf(scope, journal), journal);
      claim.finish();
    } finally {
      claim.abandon();
    }
  }
}

/** Where the journal's changes were made. A lane's journals are closed before the lane is used again. */
function folderOf({ home, workspace, original = workspace }: Scope & { original?: string }, journal: Journal): Scope {
  return { home, workspace: journal.base?.lane ?? journal.start.lane ?? original };
}

async function close(store: string, scope: Scope, journal: Journal): Promise<void> {
  const site = { workspace: scope.workspace, objects: createObjects(store) };
  const { plan, lane } = journal.base ?? journal.start;
  const isGone = lane !== undefined && !existsSync(lane);
  const unrecorded = (): Promise<Step[]> =>
    plan ? stepsOfPlan({ ...site, unlimited: true }, journal, plan) : stepsOfTurn(store, scope, site, journal);
  const steps = isGone ? [] : await unrecorded();
  const step = isGone ? undefined : await stepOfRepository(site, journal);
  const file = openJournal(store, journal);
  try {
    file.append({ note: "steps", steps });
    if (step) file.append({ note: "repository", step });
    file.append({ note: "end", crashed: true });
  } finally {
    file.close();
  }
}

/** Nothing says whether the command or the person changed it, so undoing it is left to their choice. */
async function stepOfRepository(site: Site, { running, parts }: Journal): Promise<RepositoryStep | undefined> {
  const repository = findRepository(site.workspace);
  if (!repository || !parts || !running?.writers.some(({ keys }) => !keys)) return undefined;
  const change = await compareParts(repository, site.objects, parts, readParts(repository, site.objects));
  return change && { ...change, meanwhile: true, since: running.at, at: running.at };
}

/** The part of a plan that was carried out, unless that is recorded and only the last line is missing. */
async function stepsOfPlan(site: Site, journal: Journal, plan: Transition[]): Promise<Step[]> {
  if ((journal.base?.known.size ?? journal.steps.length) > 0) return [];
  const since = journal.start.at;
  const disk = createDiskView(site);
  const steps: Step[] = [];
  for (const { key, from, to } of plan) {
    const draft = draftFor(key, journal.id);
    if (disk.isReachable(parentOf(key)) && statsOf(site.workspace, draft)) unlinkSync(diskPath(site.workspace, draft));
    const now = await disk.stateOf(key);
    // A file and a folder cannot swap in one move, and a folder gets its mode in a second.
    const halfWay = isFolder(from) !== isFolder(to) && (now === "absent" || isFolder(now));
    if (now !== from && (now === to || halfWay)) steps.push({ key, from, to: now, by: "named", since, at: since });
  }
  return steps;
}

async function stepsOfTurn(store: string, scope: Scope, site: Site, journal: Journal): Promise<Step[]> {
  const { running } = journal;
  if (!running || (running.writers.length === 0 && !running.background)) return [];
  const alive = lastWritten(store, journal);
  const moment = { running: running.writers, background: running.background, at: alive };
  const touched = new Set(journal.touched);

  function judge(change: Found): Author {
    const author = authorOf(change, moment);
    const inTime = change.ctime <= alive || (change.to === "absent" && isUnder(touched, change.key));
    return inTime || author.by === "other" ? author : { by: "unclear" };
  }

  const changes = await unrecordedChanges(scope, site, journal);
  const period = { since: running.at, at: alive };
  return changes.map((change) => ({ key: change.key, from: change.from, to: change.to, ...judge(change), ...period }));
}

function isUnder(keys: ReadonlySet<Key>, key: Key): boolean {
  return key !== "" && (keys.has(key) || isUnder(keys, parentOf(key)));
}

/** How the disk differs from the turn's latest checkpoint, and from what was recorded after it. */
async function unrecordedChanges(scope: Scope, plain: Site, { base }: Journal): Promise<Found[]> {
  const root = base && (await loadTree(plain.objects, base.tree).catch(() => undefined));
  // A power cut can take the checkpoint with it. The recorded steps still stand.
  if (!base || !root) return [];
  const { known } = base;
  const added = base.added?.map(addedKey) ?? [];
  for (const name of root.entries.keys()) if (isAddedFolder(name) && !added.includes(name)) root.entries.delete(name);
  const insists = (key: Key): boolean => known.get(key)?.startsWith("file") ?? false;
  const site = { ...plain, crowded: new Set(base.crowded), insists };
  const found: Found[] = [];
  await scanSmallFirst({ ...site, leftOut: leftOutOf(scope, base.added), added, now: 0, found }, root, EVERYWHERE);

  const changes = found.filter(({ key }) => !known.has(key));
  const disk = createDiskView(site);
  for (const [key, from] of known) {
    const to = disk.isReachable(parentOf(key)) ? await observe({ ...plain, insists }, key) : "absent";
    if (to !== from) changes.push({ key, from, to, ctime: ctimeOf(site, key) });
  }
  return changes;
}

function ctimeOf(site: Site, key: Key): number {
  return statsOf(site.workspace, key)?.ctimeMs ?? (key ? ctimeOf(site, parentOf(key)) : Date.now());
}
