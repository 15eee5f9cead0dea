import type { ConflictCause, Gap } from "../../protocol/index.ts";
import { childOf, isBelow, type Key, parentOf } from "../snapshots/names.ts";
import type { Site } from "../snapshots/observe.ts";
import { isByProduct, isFolder, isLoss, isUnsaved, type State, type Transition } from "../snapshots/state.ts";
import { gapAt } from "../snapshots/tree.ts";
import { databasesAmong, isOpen } from "./databases.ts";
import { createDiskView, type DiskView } from "./disk-view.ts";
import { combineSteps, type NetChange } from "./net-change.ts";
import { findRenames, resemblesAny } from "./renames.ts";
import type { StagedFiles } from "./repository-undo.ts";
import { revert } from "./revert.ts";

/** `moves` is in order of path. `meanwhile` is what changed while a command ran, and is kept as it was not chosen. */
export type Plan = { moves: Transition[]; conflicts: Map<Key, ConflictCause>; meanwhile: NetChange[]; gaps: Gap[] };

export type UndoOptions = {
  force: boolean;
  /** An earlier rewind, in this session's parent, may have left a path at any of the agent's versions. */
  rewinding: boolean;
  /** Whether the person chose to undo what happened to this path while a command ran. */
  isChosen(key: Key): boolean;
  /** Whether another session may have made this change. */
  isContested(change: NetChange): boolean;
  /** The files of a merge, cherry-pick or revert that the turn left open. */
  merging: ReadonlySet<Key>;
  /** Where an earlier undo that was cut short left each path. */
  halfWay: ReadonlyMap<Key, State>;
};

/** A plan in the making. */
type Draft = Omit<Plan, "moves"> & { site: Site; disk: DiskView; moves: Map<Key, Transition> };

/** A smaller file is unlikely to hold, even packed, one that was too large to save. */
const SMALLEST_ARCHIVE = 64 * 1024;

/** Decides, for each change, between taking it back and leaving it. It changes nothing in the workspace. */
export async function planUndo(site: Site, changes: readonly NetChange[], options: UndoOptions): Promise<Plan> {
  const draft: Draft = {
    site,
    disk: createDiskView(site),
    moves: new Map(),
    conflicts: new Map(),
    meanwhile: [],
    gaps: [],
  };
  const unseen = changes.filter(({ from }) => isUnsaved(from));
  for (const change of changes) {
    // What lies in a folder that was not saved only seems new.
    if (!unseen.some(({ key }) => isBelow(key, change.key))) await planChange(draft, change, options);
  }
  await keepDatabasesWhole(draft);
  keepFilledFolders(draft);
  leaveWithoutFolder(draft);
  keepRenamedFolders(draft, unseen);
  keepLastCopies(draft, changes);
  keepRenamesWhole(draft, changes);
  keepMergeWhole(draft, options.merging);
  // Those files need their folders too.
  keepFilledFolders(draft);

  const { moves, conflicts, meanwhile, gaps } = draft;
  return { moves: [...moves.values()], conflicts, meanwhile, gaps };
}

async function planChange(draft: Draft, whole: NetChange, options: UndoOptions): Promise<void> {
  const { key } = whole;
  const now = await draft.disk.stateOf(key);
  if (now === whole.from && whole.runs.length === 1) return;
  // A folder such as `node_modules` that was removed counts as lost until it is rebuilt.
  if (isByProduct(whole) && !(isLoss(whole) && now === "absent")) {
    draft.gaps.push(...gapAt(key, whole.from), ...gapAt(key, whole.to));
    return;
  }
  const steps = options.isChosen(key) ? whole.steps : whole.steps.filter(({ by }) => by !== "meanwhile");
  const keepsSome = steps.length < whole.steps.length;
  if (keepsSome) draft.meanwhile.push(whole);
  const reached = options.rewinding ? steps.findLastIndex(({ to }) => to === now) : -1;
  const change = combineSteps(reached < 0 ? steps : steps.slice(0, reached + 1), whole.by);
  if (!change) return;
  if (change.runs.some(isLoss)) return leave(draft, key, "lost");
  if (isUnsaved(now) || change.runs.some(({ from }) => isUnsaved(from))) return leave(draft, key, "unsaved");

  // Force does not stand for the choice of what changed while a command ran.
  const force = options.force && !keepsSome;
  const isHalfWay = options.halfWay.get(key) === now && (now === "absent" || isFolder(now));
  const start = isHalfWay || draft.disk.isStill(key, change.to) ? change.to : now;
  const { state, stuck } = await revert(draft.site.objects, change.runs, start, force);
  const why = stuck ?? (state === now || force || isHalfWay ? undefined : doubtAbout(change, options));
  if (why) leave(draft, key, why);
  else if (state !== now) draft.moves.set(key, { key, from: now, to: state });
}

function doubtAbout(change: NetChange, { isContested }: UndoOptions): ConflictCause | undefined {
  if (change.steps.some(({ by }) => by === "unclear")) return "unclear";
  return isContested(change) ? "other_session" : undefined;
}

/** A database's files go back together or not at all, and never under a program that has it open. */
async function keepDatabasesWhole(draft: Draft): Promise<void> {
  const { site, disk, moves, conflicts } = draft;
  const kept = new Set([...conflicts.keys(), ...draft.meanwhile.map(({ key }) => key)]);
  for (const files of databasesAmong(site.workspace, [...moves.keys(), ...conflicts.keys()])) {
    const [main = "", log = ""] = files;
    const holdsLater =
      files.some((key) => kept.has(key)) || (!moves.has(log) && moves.has(main) && disk.sizeOf(log) > 0);
    const isLive = await isOpen(site.workspace, main);
    for (const key of files) {
      if (isLive && (moves.has(key) || conflicts.has(key))) leave(draft, key, "in_use");
      else if (holdsLater && moves.has(key)) leave(draft, key, "changed_since");
    }
  }
}

/** Bringing back the old name while the new one is kept would leave two copies. */
function keepRenamesWhole(draft: Draft, changes: readonly NetChange[]): void {
  for (const [newKey, oldKey] of findRenames(changes)) {
    if (draft.conflicts.has(newKey) && draft.moves.get(oldKey)?.from === "absent") leave(draft, oldKey, "renamed");
  }
}

/** A merge that lost some of its files could still be committed, and would then drop their changes. */
function keepMergeWhole(draft: Draft, merging: ReadonlySet<Key>): void {
  const kept = [...draft.conflicts.keys(), ...draft.meanwhile.map(({ key }) => key)];
  if (!kept.some((key) => merging.has(key))) return;
  for (const key of merging) if (draft.moves.has(key)) leave(draft, key, "merging");
}

function leave({ moves, conflicts }: Draft, key: Key, why: ConflictCause): void {
  moves.delete(key);
  conflicts.set(key, why);
}

/** A folder that holds something to be kept stays for its sake. */
function keepFilledFolders(draft: Draft): void {
  const { disk, moves } = draft;
  for (const { key, from, to } of [...moves.values()].reverse()) {
    if (!isFolder(from) || isFolder(to)) continue;
    if ([...disk.namesIn(key)].every((name) => moves.get(childOf(key, name))?.to === "absent")) continue;
    if (to === "absent") moves.delete(key);
    else leave(draft, key, "blocked");
  }
}

function leaveWithoutFolder(draft: Draft): void {
  const { disk, moves } = draft;
  for (const { key, to } of moves.values()) {
    const parent = moves.get(parentOf(key));
    const hasFolder = parent ? isFolder(parent.to) : disk.isReachable(parentOf(key));
    if (to !== "absent" && !hasFolder) leave(draft, key, "blocked");
  }
}

/** After `mv node_modules old`, all of `old` seems new, and nothing was saved that could take its place. */
function keepRenamedFolders(draft: Draft, unseen: readonly NetChange[]): void {
  const { disk, moves } = draft;
  const unsaved = unseen.map(({ from }) => from);
  for (const { key, from } of moves.values()) {
    if (!isFolder(from) || !disk.isOneOf(key, unsaved)) continue;
    for (const inner of moves.keys()) if (isBelow(key, inner)) moves.delete(inner);
    leave(draft, key, "last_copy");
    for (const old of unseen)
      if (draft.conflicts.has(old.key) && disk.isOneOf(key, [old.from])) leave(draft, old.key, "unsaved");
  }
}

/** Where a file was renamed or packed and cannot come back, removing the new one would lose what it held. */
function keepLastCopies(draft: Draft, changes: readonly NetChange[]): void {
  const { disk, moves, conflicts, meanwhile } = draft;
  const kept = [...changes.filter(({ key }) => conflicts.has(key)), ...meanwhile.filter(({ key }) => !moves.has(key))];
  const removals = kept.flatMap(({ steps }) => steps.filter(({ to }) => to === "absent"));
  const lostFiles = new Set(removals.map(({ from }) => from).filter((state) => state.startsWith("file")));
  const lostLarge = removals.some(({ from }) => from.startsWith("unsaved large"));
  const resemblesLost = resemblesAny(draft.site.objects, lostFiles);
  for (const { key, steps } of changes) {
    const move = moves.get(key);
    if (!move || move.from === "absent" || isFolder(move.from)) continue;
    const mayBeArchive = lostLarge && move.to === "absent" && disk.sizeOf(key) > SMALLEST_ARCHIVE;
    const isRenamed = steps.some(({ to }) => lostFiles.has(to)) || (move.to === "absent" && resemblesLost(move.from));
    if (mayBeArchive || isRenamed) leave(draft, key, "last_copy");
  }
}

/** Whether the plan leaves an open merge or a staged rename in place, which then needs the repository as it is. */
export function needsRepository({ conflicts, meanwhile }: Plan, { staged, merging }: StagedFiles): boolean {
  return (
    meanwhile.some(({ key }) => merging.has(key)) ||
    [...conflicts].some(([key, why]) => merging.has(key) || (why === "renamed" && staged.has(key)))
  );
}
