import { resolve, sep } from "node:path";
import type { Rewind, UndoRequest } from "../../protocol/index.ts";
import { foldersAbove, keyOf, parentOf, shown } from "../snapshots/names.ts";
import { type SessionScope, storeOf } from "../snapshots/places.ts";
import { isFolder } from "../snapshots/state.ts";
import { type Journal, readJournals } from "./journal.ts";
import { type NetChange, netChanges } from "./net-change.ts";
import { findRenames } from "./renames.ts";
import { repositoryChangeOf } from "./repository-undo.ts";
import { undoStatusesOf } from "./undo-status.ts";

/** The journals that a request is about, oldest first. */
export function chooseJournals(scope: SessionScope, journals: Journal[], request: UndoRequest): Journal[] {
  const { turn_id, rewind } = request;
  if (rewind) return journalsSince(scope, journals, rewind);
  if (request.all_turns) {
    const own = withoutApplies(journals);
    const keys = new Set(narrowTo(scope.workspace, netChanges(own), request.file).map(({ key }) => key));
    return own.filter(({ steps }) => steps.some(({ key }) => keys.has(key)));
  }
  const named =
    turn_id === undefined ? latestUndoable(scope, journals, request) : journals.find(({ id }) => id === turn_id);
  return named ? [named] : [];
}

/** An apply repeats in the workspace what turns did in a lane, so a total leaves it out, and its undo too. */
export function withoutApplies(journals: Journal[]): Journal[] {
  const ids = new Set<string>();
  for (const { id, start } of journals) {
    if (start.note === "turn" ? start.plan : start.undoes.some((undone) => ids.has(undone))) ids.add(id);
  }
  return journals.filter(({ id }) => !ids.has(id));
}

/** The journals of a rewind, each cut down to its steps since then. A fork's early turns are in its parent's journals. */
function journalsSince(scope: SessionScope, own: Journal[], { since, turn_ids }: Rewind): Journal[] {
  const inherited = readJournals(
    storeOf(scope),
    ({ id, sessionId }) => sessionId !== scope.sessionId && turn_ids.includes(id),
  );
  const isLater = (step: { since: number; at: number }): boolean => step.since >= since && step.at > since;
  return [...inherited, ...own]
    .map((journal) => ({
      ...journal,
      steps: journal.steps.filter(isLater),
      repository: journal.repository.filter(isLater),
    }))
    .filter(({ id, steps, repository }) => steps.length + repository.length > 0 || turn_ids.includes(id));
}

function latestUndoable(
  { workspace }: SessionScope,
  journals: Journal[],
  { file, force, include }: UndoRequest,
): Journal | undefined {
  const statuses = undoStatusesOf(journals);
  // Right after a partial undo, `force` or `include` refers to what that undo left, not to the turn before.
  const last = journals.at(-1);
  const isOpen = ({ id }: Journal): boolean => {
    const { by, left = [], tried } = statuses.get(id) ?? {};
    return !by || (left.length > 0 && (!tried || (by === last && (force === true || include !== undefined))));
  };
  const hasChanges = (journal: Journal): boolean =>
    narrowTo(workspace, netChanges([journal]), file).length > 0 ||
    (file === undefined && repositoryChangeOf([journal]) !== undefined) ||
    journal.gaps.some(({ why }) => why === "outside");
  const isPartlyUndone = ({ id }: Journal): boolean => (statuses.get(id)?.left.length ?? 0) > 0;
  const turns = journals.filter(({ start }) => start.note === "turn");
  return (
    turns.findLast((turn) => isOpen(turn) && hasChanges(turn)) ??
    turns.findLast((turn) => isPartlyUndone(turn) && hasChanges(turn))
  );
}

/** The changes at or below `files`, each rename whole, with the lost folders that they need in order to come back. */
export function narrowTo(workspace: string, changes: NetChange[], files: string | string[] | undefined): NetChange[] {
  const paths = [files ?? "."].flat().map((file) => listedPath(workspace, file));
  if (paths.includes("")) return changes;
  const wanted = new Set(paths);
  const isWanted = (path: string): boolean => path !== "" && (wanted.has(path) || isWanted(parentOf(path)));
  const chosen = new Set(changes.map(({ key }) => key).filter((key) => isWanted(shown(key))));
  for (const pair of findRenames(changes))
    if (pair.some((key) => chosen.has(key))) for (const key of pair) chosen.add(key);
  const above = new Set([...chosen].flatMap(foldersAbove));
  return changes.filter(({ key, from, to }) => chosen.has(key) || (above.has(key) && isFolder(from) && !isFolder(to)));
}

/** As changes are listed: relative to the workspace, and absolute beyond it. */
export function listedPath(workspace: string, file: string): string {
  const path = resolve(workspace, file);
  const key = keyOf(workspace, path);
  return key === undefined ? path.replaceAll(sep, "/") : shown(key);
}
