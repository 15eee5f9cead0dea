import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { keepOnly, type Objects, objectsOf, sizeOf } from "../snapshots/objects.ts";
import { shouldYield, yieldToEventLoop } from "../snapshots/pace.ts";
import { pinnedObjects } from "../snapshots/pins.ts";
import { objectsOfState } from "../snapshots/state.ts";
import { type Folder, loadLatest } from "../snapshots/tree.ts";
import { whileUnused } from "./claims.ts";
import {
  DELETED_SESSION,
  type Journal,
  journalIds,
  journalPath,
  lastWritten,
  readJournal,
  UNDO_PREFIX,
} from "./journal.ts";

type Limits = { bytes: number; days: number };

const LIMITS: Limits = { bytes: 2 * 1024 ** 3, days: 30 };
const MOST_COUNTED = LIMITS.bytes / 4;
const DAY_MS = 24 * 60 * 60 * 1000;
const CLEAN_AFTER_BYTES = 256 * 1024 ** 2;

/** Cleans once a day, or sooner if much was added. The file `growth` holds the last time, then each addition since. */
export async function cleanIfDue(store: string, addedBytes: number): Promise<void> {
  const path = join(store, "growth");
  appendFileSync(path, existsSync(path) ? ` ${addedBytes}` : `${Date.now()}`, { mode: 0o600 });
  const [cleanedAt = 0, ...additions] = readFileSync(path, "utf8").split(" ").map(Number);
  const added = additions.reduce((total, bytes) => total + bytes, 0);
  if (Date.now() - cleanedAt < DAY_MS && added < CLEAN_AFTER_BYTES) return;
  await cleanStore(store, LIMITS);
  await removeAbandoned(dirname(store));
}

/** If a turn is writing to the store, it cleans when it ends. */
export async function cleanNow(store: string): Promise<void> {
  writeFileSync(join(store, "growth"), "0", { mode: 0o600 });
  await cleanStore(store, LIMITS);
}

/** Drops the oldest journals until the rest fit, and then every copy that no journal or pin names. */
export function cleanStore(store: string, limits: Limits): Promise<void> {
  return whileUnused(store, async () => {
    const objects = objectsOf(store);
    // Pinned copies do not count against the limit, since dropping journals would not free them.
    const kept = pinnedObjects(store);
    // With no turn left to undo, no copy of the workspace is kept.
    const isUsed = journalIds(store).some(({ sessionId }) => sessionId !== DELETED_SESSION);
    const latest = isUsed ? await loadLatest(store, objects) : undefined;
    if (!latest) rmSync(join(store, "latest"), { force: true });
    let bytes = await keep(objects, kept, latest ? objectsIn(latest) : []);

    const dated = journalIds(store).map((id) => ({ id, at: lastWritten(store, id) }));
    for (const [index, { id, at }] of dated.sort((a, b) => b.at - a.at).entries()) {
      const journal = readJournal(store, id);
      const needed = new Set(journal ? objectsNamedBy(journal).filter((object) => !kept.has(object)) : []);
      bytes += statSync(journalPath(store, id)).size + (await keep(objects, kept, needed));
      // The turn that has just ended stays undoable, whatever it takes. What an undo removed may be nowhere else.
      const isLatest = index === 0 && id.sessionId !== DELETED_SESSION;
      const fits = bytes <= limits.bytes || id.id.startsWith(UNDO_PREFIX);
      if (isLatest || (fits && Date.now() - at < limits.days * DAY_MS)) continue;
      rmSync(journalPath(store, id));
      for (const object of needed) kept.delete(object);
    }

    await keepOnly(objects, kept);
    writeFileSync(join(store, "growth"), `${Date.now()}`, { mode: 0o600 });
  });
}

/** Gives the size of what was not yet kept. */
async function keep(objects: Objects, kept: Set<string>, ids: Iterable<string>): Promise<number> {
  let bytes = 0;
  for (const id of ids) {
    // One video that a call named must not push out every other turn.
    if (!kept.has(id)) bytes += Math.min(sizeOf(objects, id) ?? 0, MOST_COUNTED);
    kept.add(id);
    if (shouldYield()) await yieldToEventLoop();
  }
  return bytes;
}

function* objectsIn(folder: Folder): Generator<string> {
  if (folder.id) yield folder.id;
  for (const entry of folder.entries.values())
    yield* entry.folder ? objectsIn(entry.folder) : objectsOfState(entry.state);
}

function objectsNamedBy({ steps, repository }: Journal): string[] {
  const files = steps
    .filter(({ by }) => by !== "other")
    .flatMap(({ from, to }) => [...objectsOfState(from), ...objectsOfState(to)]);
  return [...files, ...repository.flatMap(({ from, to }) => [from, to].flatMap(({ index }) => index || []))];
}

/** Empties the stores of workspaces in which nothing has been written for a long time. */
async function removeAbandoned(stores: string): Promise<void> {
  const isRecent = (at: number): boolean => Date.now() - at < LIMITS.days * DAY_MS;
  for (const name of readdirSync(stores).filter((each) => !each.startsWith("."))) {
    const store = join(stores, name);
    const latest = statSync(join(store, "latest"), { throwIfNoEntry: false });
    if (latest ? isRecent(latest.mtimeMs) : journalIds(store).length === 0) continue;
    // An undo writes only its journal, and what it replaced may be nowhere else.
    if (journalIds(store).some((id) => isRecent(lastWritten(store, id)))) continue;
    await whileUnused(store, async () => {
      for (const part of ["latest", "journals", "untold"]) rmSync(join(store, part), { recursive: true, force: true });
      await keepOnly(objectsOf(store), pinnedObjects(store));
    });
  }
}
