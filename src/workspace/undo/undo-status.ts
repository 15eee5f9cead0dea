import type { Key } from "../snapshots/names.ts";
import { isByProduct, isLoss } from "../snapshots/state.ts";
import type { Journal } from "./journal.ts";
import { netChanges } from "./net-change.ts";
import { REPOSITORY } from "./repository.ts";
import { repositoryChangeOf } from "./repository-undo.ts";

/**
 * How far a turn is undone. `by` is its latest undo, and `left` holds the paths where its changes still are.
 * `tried` says that an undo of the whole turn ran to its end, and that no later turn's undo has changed what it left.
 */
export type UndoStatus = { by: Journal; left: Key[]; tried: boolean };

/**
 * The status, by id, of each journal that was undone. An undo can be undone too, and then no longer counts.
 * Takes all of a session's journals, oldest first.
 */
export function undoStatusesOf(journals: readonly Journal[]): Map<string, UndoStatus> {
  const statuses = new Map<string, UndoStatus>();
  const undos = journals.filter(({ start, end }) => start.note === "undo" && end);
  // For each undo that was itself undone, the paths where it is still in effect.
  const inEffect = new Map<string, Set<Key>>();
  const isInEffect = (undo: Journal, key: Key): boolean => {
    const left = inEffect.get(undo.id);
    return !left || left.has(key) || (left.size > 0 && !changed(undo, key));
  };

  // An undo comes after what it undoes, so going backwards its own status is known in time.
  for (const journal of journals.toReversed()) {
    const own = undos.filter((undo) => undoes(undo).includes(journal.id) && inEffect.get(undo.id)?.size !== 0);
    const by = own.at(-1);
    if (!by) continue;
    const isSettled = (key: Key, at: number): boolean => {
      const undo = own.findLast((each) => at <= each.start.at && finished(each, key) && isInEffect(each, key));
      return undo !== undefined && !cameBack(key, journal, undo, journals, isInEffect);
    };
    const left = lastChanges(journal).flatMap(([key, at]) => (isSettled(key, at) ? [] : [key]));
    // What could not be written, on a full disk say, is still to undo.
    const tried = own.some(
      ({ start, end }) => start.note === "undo" && start.whole && !end?.crashed && !end?.kept?.includes("failed"),
    );
    const later = new Set(
      journals.slice(journals.indexOf(journal) + 1).flatMap(({ id, start }) => (start.note === "turn" ? id : [])),
    );
    const isFreed = undos
      .slice(undos.indexOf(by) + 1)
      .some((undo) => undoes(undo).some((id) => later.has(id)) && left.some((key) => changed(undo, key)));
    statuses.set(journal.id, { by, left, tried: tried && !isFreed });
    if (journal.start.note === "undo") inEffect.set(journal.id, new Set(left));
  }
  return statuses;
}

function undoes({ start }: Journal): string[] {
  return start.note === "undo" ? start.undoes : [];
}

/** Each path with when the journal last changed it. */
function lastChanges(journal: Journal): [Key, number][] {
  const changes = netChanges([journal]).filter((change) => !isByProduct(change) || isLoss(change));
  const files = changes.map(({ key, steps }): [Key, number] => [key, steps.at(-1)?.since ?? 0]);
  return repositoryChangeOf([journal]) ? [...files, [REPOSITORY, 0]] : files;
}

type Outcome = { moved: Map<Key, string>; only?: Set<Key>; left?: Set<Key> };

const outcomes = new WeakMap<Journal, Outcome>();

function outcomeOf(undo: Journal): Outcome {
  const { start, end, steps, repository } = undo;
  let outcome = outcomes.get(undo);
  if (outcome) return outcome;
  const moved = new Map<Key, string>(steps.map(({ key, to }) => [key, to]));
  if (repository.length > 0) moved.set(REPOSITORY, "");
  // An undo that was killed, or that 0.1.0 made, may not say which paths it left. Then only those that it moved count.
  const isWhole = start.note === "undo" && start.whole;
  const left = end?.left ?? (isWhole && !end?.crashed && !end?.kept?.length ? [] : undefined);
  outcome = {
    moved,
    left: left && new Set(left),
    only: start.note === "undo" && start.only ? new Set(start.only) : undefined,
  };
  outcomes.set(undo, outcome);
  return outcome;
}

function changed(undo: Journal, key: Key): boolean {
  return outcomeOf(undo).moved.has(key);
}

function finished(undo: Journal, key: Key): boolean {
  const { only, left } = outcomeOf(undo);
  return left ? !left.has(key) && (only?.has(key) ?? true) : !undo.end?.crashed && changed(undo, key);
}

/** Whether an undone change returned: undoing a later turn restores the file as that turn found it, change included. */
function cameBack(
  key: Key,
  turn: Journal,
  undo: Journal,
  journals: readonly Journal[],
  isInEffect: (undo: Journal, key: Key) => boolean,
): boolean {
  const [turnAt, undoAt] = [journals.indexOf(turn), journals.indexOf(undo)];
  return journals.slice(undoAt + 1).some((later) => {
    const state = later.start.note === "undo" && isInEffect(later, key) && outcomeOf(later).moved.get(key);
    if (!state || state === turn.steps.find((step) => step.key === key)?.from) return false;
    const between = journals.slice(turnAt + 1, undoAt).filter(({ id }) => undoes(later).includes(id));
    return between.some(
      ({ start, steps }) => start.note === "turn" && steps.some((step) => step.key === key && step.from === state),
    );
  });
}
