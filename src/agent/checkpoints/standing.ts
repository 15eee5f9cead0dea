import type { Journal } from "./journal.ts";
import type { Key } from "./names.ts";
import { netChanges } from "./net.ts";
import { REPOSITORY } from "./repository.ts";
import { netOfRepository } from "./repository-undo.ts";
import { isByProduct } from "./state.ts";

/** How far a turn is undone. `by` is its latest undo, and `left` holds the paths where its changes still are. */
export type Standing = { by: Journal; left: Key[]; tried: boolean };

/**
 * Of each turn or undo that has an undo which was not itself taken back. `tried` says that an undo of the whole of it
 * ran to its end. Takes all of a session's journals, oldest first.
 */
export function standingsOf(journals: readonly Journal[]): Map<string, Standing> {
  const standings = new Map<string, Standing>();
  const undos = journals.filter(({ start, end }) => start.note === "undo" && end);
  const stillHolds = new Map<string, Set<Key>>();
  const holds = (undo: Journal, key: Key): boolean => {
    const left = stillHolds.get(undo.id);
    return !left || left.has(key) || (left.size > 0 && !changed(undo, key));
  };

  // An undo comes after what it undoes, so going backwards its own standing is known in time.
  for (const journal of journals.toReversed()) {
    const own = undos.filter((undo) => undoes(undo).includes(journal.id) && stillHolds.get(undo.id)?.size !== 0);
    const by = own.at(-1);
    if (!by) continue;
    const isSettled = (key: Key, at: number): boolean => {
      const undo = own.findLast((each) => at <= each.start.at && finished(each, key) && holds(each, key));
      return undo !== undefined && !cameBack(key, journal, undo, journals, holds);
    };
    const left = lastChanges(journal).flatMap(([key, at]) => (isSettled(key, at) ? [] : [key]));
    // What could not be written, on a full disk say, is still to undo.
    const tried = own.some(
      ({ start, end }) => start.note === "undo" && start.whole && !end?.crashed && !end?.kept?.includes("failed"),
    );
    standings.set(journal.id, { by, left, tried });
    if (journal.start.note === "undo") stillHolds.set(journal.id, new Set(left));
  }
  return standings;
}

function undoes({ start }: Journal): string[] {
  return start.note === "undo" ? start.undoes : [];
}

/** Each path with when the journal last changed it. */
function lastChanges(journal: Journal): [Key, number][] {
  const nets = netChanges([journal]).filter((net) => !isByProduct(net));
  const files = nets.map(({ key, steps }): [Key, number] => [key, steps.at(-1)?.since ?? 0]);
  return netOfRepository([journal]) ? [...files, [REPOSITORY, 0]] : files;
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

/** Undoing a later turn afterwards puts back the file as that turn found it, with this one's change in it. */
function cameBack(
  key: Key,
  turn: Journal,
  undo: Journal,
  journals: readonly Journal[],
  holds: (undo: Journal, key: Key) => boolean,
): boolean {
  const [turnAt, undoAt] = [journals.indexOf(turn), journals.indexOf(undo)];
  return journals.slice(undoAt + 1).some((later) => {
    const state = later.start.note === "undo" && holds(later, key) && outcomeOf(later).moved.get(key);
    if (!state || state === turn.steps.find((step) => step.key === key)?.from) return false;
    const between = journals.slice(turnAt + 1, undoAt).filter(({ id }) => undoes(later).includes(id));
    return between.some(
      ({ start, steps }) => start.note === "turn" && steps.some((step) => step.key === key && step.from === state),
    );
  });
}
