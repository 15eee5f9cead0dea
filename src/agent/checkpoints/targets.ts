import { resolve } from "node:path";
import type { Rewind, UndoRequest } from "../../protocol/changes.ts";
import { Failure } from "../../protocol/failure.ts";
import { wholeRecords } from "../../system/jsonl.ts";
import { readLedger } from "../ledger/ledger.ts";
import { sessionFolder } from "../ledger/sessions.ts";
import { type Journal, readJournals } from "./journal.ts";
import { isBelow, keyOf, shown } from "./names.ts";
import { type Net, netChanges, undoneIds } from "./net.ts";
import { type SessionScope, storeOf } from "./places.ts";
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
    throw new Failure("not_found", `Turn ${turn_id} has no checkpoint here. Old ones are removed as the store fills.`);
  }
  return [];
}

/** Cut down to their later steps. A fork's early turns are in its parent's journals. */
function journalsSince(scope: SessionScope, own: Journal[], { since, turn_ids }: Rewind): Journal[] {
  const inherited = readJournals(
    storeOf(scope),
    ({ id, sessionId }) => sessionId !== scope.sessionId && turn_ids.includes(id),
  );
  return [...inherited, ...own]
    .map((journal) => ({ ...journal, steps: journal.steps.filter((step) => step.since >= since && step.at > since) }))
    .filter(({ id, steps }) => steps.length > 0 || turn_ids.includes(id));
}

function latestUndoable(
  { workspace }: SessionScope,
  journals: Journal[],
  { file, force }: UndoRequest,
): Journal | undefined {
  const undone = undoneIds(journals);
  // Whoever adds force after an undo that met conflicts means those, and not the turn before.
  const last = journals.at(-1);
  if (force && last?.start.note === "undo" && last.end?.kept?.length) {
    for (const id of last.start.undoes) undone.delete(id);
  }
  return journals.findLast(
    (journal) =>
      journal.start.note === "turn" &&
      !undone.has(journal.id) &&
      (narrowTo(workspace, netChanges([journal]), file).length > 0 ||
        journal.gaps.some(({ why }) => why === "outside")),
  );
}

/** A turn that only read has no journal, and nor has one that was cleaned away. */
function hasWritten({ sessionId, ...scope }: SessionScope, turnId: string): boolean {
  const all = [...wholeRecords(readLedger(sessionFolder(scope, sessionId), "trace"))];
  const traces = all.filter((trace) => trace.turn_id === turnId);
  if (!traces[0]) throw new Failure("not_found", `Session ${sessionId} has no turn "${turnId}".`);
  return traces.some((trace) => trace.event === "tool_call" && trace.class === "write");
}

/** The changes at or below `file`, with the lost folders above it that it needs in order to come back. */
export function narrowTo(workspace: string, nets: Net[], file: string | undefined): Net[] {
  if (file === undefined) return nets;
  const key = keyOf(workspace, resolve(workspace, file));
  if (key === undefined) throw new Failure("bad_input", `${file} is outside the workspace, where undo does not reach.`);
  if (key === "") return nets;
  const path = shown(key);
  const chosen = new Set(nets.filter((net) => shown(net.key) === path || isBelow(path, shown(net.key))));
  const isNeeded = (net: Net): boolean => isFolder(net.from) && !isFolder(net.to) && isBelow(shown(net.key), path);
  return chosen.size === 0 ? [] : nets.filter((net) => chosen.has(net) || isNeeded(net));
}
