import { unlinkSync } from "node:fs";
import { type Author, authorOf } from "./author.ts";
import { claimJournal, isBeingWritten, openJournals } from "./claims.ts";
import { type Journal, lastWritten, openJournal, readJournal, type Step } from "./journal.ts";
import { diskPath, type Key, parentOf } from "./names.ts";
import { createObjects } from "./objects.ts";
import { type Site, statsOf } from "./observe.ts";
import { type Scope, storeOf } from "./places.ts";
import { createViewer } from "./present.ts";
import { draftFor } from "./restore.ts";
import { EVERYWHERE, type Found, leftOutOf, scanFolder } from "./scan.ts";
import { isFolder, type Transition } from "./state.ts";
import { loadTree } from "./tree.ts";

/** Closes each journal whose process died, with the changes that it had no time to record. */
export async function recoverCrashed(scope: Scope): Promise<void> {
  const store = storeOf(scope);
  for (const id of openJournals(store)) {
    const claim = (await isBeingWritten(store, id)) ? undefined : await claimJournal(store, id);
    if (!claim) continue;
    try {
      const journal = readJournal(store, id);
      if (journal && !journal.end) await close(scope, journal);
      claim.finish();
    } finally {
      claim.abandon();
    }
  }
}

async function close(scope: Scope, journal: Journal): Promise<void> {
  const store = storeOf(scope);
  const site = { workspace: scope.workspace, objects: createObjects(store) };
  const { start } = journal;
  const steps =
    start.note === "undo"
      ? await stepsOfUndo(site, journal, start.plan)
      : await stepsOfTurn(scope, site, journal, start.tree);
  const file = openJournal(store, journal);
  try {
    file.append({ note: "steps", steps });
    file.append({ note: "end", crashed: true });
  } finally {
    file.close();
  }
}

/** The part of an undo's plan that was carried out, unless that is recorded and only the last line is missing. */
async function stepsOfUndo(site: Site, journal: Journal, plan: Transition[]): Promise<Step[]> {
  if (journal.steps.length > 0) return [];
  const since = journal.start.at;
  const viewer = createViewer(site);
  const steps: Step[] = [];
  for (const { key, from, to } of plan) {
    const draft = draftFor(key, journal.id);
    if (viewer.isReachable(parentOf(key)) && statsOf(site.workspace, draft))
      unlinkSync(diskPath(site.workspace, draft));
    const now = await viewer.stateOf(key);
    // A file and a folder cannot swap in one move, and a folder gets its mode in a second.
    const halfWay = isFolder(from) !== isFolder(to) && (now === "absent" || isFolder(now));
    if (now !== from && (now === to || halfWay)) steps.push({ key, from, to: now, by: "named", since, at: since });
  }
  return steps;
}

async function stepsOfTurn(scope: Scope, site: Site, journal: Journal, tree: string): Promise<Step[]> {
  const { running } = journal;
  if (!running || (running.writers.length === 0 && !running.background)) return [];
  const alive = lastWritten(storeOf(scope), journal);
  const touched = new Set(journal.touched);

  function judge(change: Found): Author {
    const author = authorOf(change, running?.writers ?? [], running?.background ?? false);
    const inTime = change.ctime <= alive || (change.to === "absent" && isUnder(touched, change.key));
    return inTime || author.by === "other" ? author : { by: "unclear" };
  }

  const changes = await unrecordedChanges(scope, site, journal, tree);
  const period = { since: running.at, at: alive };
  return changes.map((change) => ({ key: change.key, from: change.from, to: change.to, ...judge(change), ...period }));
}

function isUnder(keys: ReadonlySet<Key>, key: Key): boolean {
  return key !== "" && (keys.has(key) || isUnder(keys, parentOf(key)));
}

/** How the disk differs from the turn's first checkpoint with its recorded steps applied. */
async function unrecordedChanges(scope: Scope, site: Site, journal: Journal, tree: string): Promise<Found[]> {
  const found: Found[] = [];
  const root = await loadTree(site.objects, tree).catch(() => undefined);
  // A power cut can take the checkpoint with it. The recorded steps still stand.
  if (!root) return [];
  await scanFolder({ ...site, leftOut: leftOutOf(scope), now: 0, found }, root, EVERYWHERE);

  const changes = new Map(found.map((change) => [change.key, change]));
  for (const { key, from, to } of journal.steps) {
    // A path that the scan passed over is as it was before its first step.
    const change = changes.get(key) ?? { key, from, to: from, ctime: ctimeOf(site, key) };
    changes.set(key, { ...change, from: to });
  }
  return [...changes.values()].filter(({ from, to }) => from !== to);
}

function ctimeOf(site: Site, key: Key): number {
  return statsOf(site.workspace, key)?.ctimeMs ?? (key ? ctimeOf(site, parentOf(key)) : Date.now());
}
