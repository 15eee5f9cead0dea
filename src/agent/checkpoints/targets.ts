import { resolve, sep } from "node:path";
import type { Rewind, UndoRequest } from "../../protocol/changes.ts";
import { Failure } from "../../protocol/failure.ts";
import { t } from "../../protocol/text.ts";
import { wholeRecords } from "../../system/jsonl.ts";
import { readLedger } from "../ledger/ledger.ts";
import { sessionFolder } from "../ledger/sessions.ts";
import { type Journal, readJournals } from "./journal.ts";
import { type Key, keyOf, parentOf, shown } from "./names.ts";
import { type Net, netChanges } from "./net.ts";
import { type SessionScope, storeOf } from "./places.ts";
import { findRenames } from "./renames.ts";
import { netOfRepository } from "./repository-undo.ts";
import { standingsOf } from "./standing.ts";
import { isFolder } from "./state.ts";

/** The journals that a request is about, oldest first. */
export function chooseJournals(scope: SessionScope, journals: Journal[], request: UndoRequest): Journal[] {
  const { turn_id, rewind } = request;
  if (rewind) return journalsSince(scope, journals, rewind);
  const named =
    turn_id === undefined ? latestUndoable(scope, journals, request) : journals.find(({ id }) => id === turn_id);
  if (named) return [named];
  if (turn_id === undefined) return [];

  if (hasWritten(scope, turn_id)) {
    throw new Failure("not_found", t("undo.no_checkpoint", { id: turn_id }));
  }
  return [];
}

/** Cut down to their later steps. A fork's early turns are in its parent's journals. */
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
  const standings = standingsOf(journals);
  // Whoever adds force or a choice after an undo that left something means that, and not the turn before.
  const last = journals.at(-1);
  const isOpen = ({ id }: Journal): boolean => {
    const { by, left = [], tried } = standings.get(id) ?? {};
    return !by || (left.length > 0 && (!tried || (by === last && (force === true || include !== undefined))));
  };
  const hasChanges = (journal: Journal): boolean =>
    narrowTo(workspace, netChanges([journal]), file).length > 0 ||
    (file === undefined && netOfRepository([journal]) !== undefined) ||
    journal.gaps.some(({ why }) => why === "outside");
  return journals.findLast((journal) => journal.start.note === "turn" && isOpen(journal) && hasChanges(journal));
}

/** A turn that only read has no journal, and nor has one that was cleaned away. */
function hasWritten({ sessionId, ...scope }: SessionScope, turnId: string): boolean {
  const all = [...wholeRecords(readLedger(sessionFolder(scope, sessionId), "trace"))];
  const traces = all.filter((trace) => trace.turn_id === turnId);
  if (!traces[0]) throw new Failure("not_found", t("undo.no_turn", { session: sessionId, turn: turnId }));
  return traces.some((trace) => trace.event === "tool_call" && trace.class === "write");
}

/** The changes at or below `files`, each rename whole, with the lost folders that they need in order to come back. */
export function narrowTo(workspace: string, nets: Net[], files: string | string[] | undefined): Net[] {
  const paths = [files ?? "."].flat().map((file) => shownPath(workspace, file));
  if (paths.includes("")) return nets;
  const wanted = new Set(paths);
  const isWanted = (path: string): boolean => path !== "" && (wanted.has(path) || isWanted(parentOf(path)));
  const chosen = new Set(nets.map(({ key }) => key).filter((key) => isWanted(shown(key))));
  for (const pair of findRenames(nets))
    if (pair.some((key) => chosen.has(key))) for (const key of pair) chosen.add(key);
  const above = new Set<Key>();
  for (const key of chosen) for (let at = parentOf(key); at !== ""; at = parentOf(at)) above.add(at);
  return nets.filter(({ key, from, to }) => chosen.has(key) || (above.has(key) && isFolder(from) && !isFolder(to)));
}

/** As changes are listed: relative to the workspace, and absolute beyond it. */
export function shownPath(workspace: string, file: string): string {
  const path = resolve(workspace, file);
  const key = keyOf(workspace, path);
  return key === undefined ? path.replaceAll(sep, "/") : shown(key);
}
