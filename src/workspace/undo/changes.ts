import type { FileDiff, SessionChanges, TurnChanges } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import type { EncodingChoice } from "../../system/index.ts";
import { type Compared, compareVersions, LARGEST_COMPARED, NOT_COMPARED } from "../documents/versions.ts";
import { KEY_ENCODING, type Key, shown } from "../snapshots/names.ts";
import { type Objects, objectsOf, readObject, sizeOf } from "../snapshots/objects.ts";
import { type SessionScope, storeOf } from "../snapshots/places.ts";
import { parseState, type State } from "../snapshots/state.ts";
import { idOfHunk } from "./hunks.ts";
import {
  CLOCK_SLACK_MS,
  type Journal,
  type JournalId,
  journalIds,
  lastWritten,
  readJournals,
  UNDO_PREFIX,
} from "./journal.ts";
import { describeChange, describeChanges, describeJournal, type NetChange, netChanges } from "./net-change.ts";
import { recoverCrashed } from "./recovery.ts";
import { findRenames } from "./renames.ts";
import { revert } from "./revert.ts";
import { withoutApplies } from "./targets.ts";
import { type UndoStatus, undoStatusesOf } from "./undo-status.ts";

/** A call, or else a turn, that changed a file, and when it last did. */
export type Touch = { turn_id: string; call_id?: string; at: number };

/** `inherited` is a turn that a fork has from its parent, whose checkpoints they are. */
export type TurnRecord = { changes: TurnChanges; inherited: boolean; status?: UndoStatus };

/** Oldest first, with those that a crash left open closed. */
export async function sessionJournals(scope: SessionScope): Promise<Journal[]> {
  await recoverCrashed(scope);
  return readJournals(storeOf(scope), ({ sessionId }) => sessionId === scope.sessionId);
}

/** By turn, oldest first, and in total. A running turn shows what its finished calls changed. */
export async function listChanges(scope: SessionScope): Promise<SessionChanges> {
  const journals = await sessionJournals(scope);
  const statuses = undoStatusesOf(journals);
  const listed = journals.filter(
    ({ start, steps, repository }) => start.note === "turn" || steps.length + repository.length > 0,
  );
  return {
    turns: listed.map((journal) => describeJournal(journal, statuses.get(journal.id)?.left)),
    total: describeChanges(netChanges(withoutApplies(journals))),
  };
}

/** What these turns did, whether or not it was undone since. Other turns are read only if there was an undo. */
export async function changesOfTurns(scope: SessionScope, turnIds: string[]): Promise<TurnRecord[]> {
  await recoverCrashed(scope);
  const store = storeOf(scope);
  const turns = readJournals(store, ({ id }) => turnIds.includes(id));
  if (turns.length === 0) return [];
  const isOwn = ({ sessionId }: JournalId): boolean => sessionId === scope.sessionId;
  const hasUndo = journalIds(store).some((id) => isOwn(id) && id.id.startsWith(UNDO_PREFIX));
  const since = turns[0]?.start.at ?? 0;
  const isRelevant = (id: JournalId): boolean => isOwn(id) && lastWritten(store, id) >= since - CLOCK_SLACK_MS;
  const statuses = undoStatusesOf(hasUndo ? readJournals(store, isRelevant) : []);
  return turns.map((journal) => ({
    changes: describeJournal(journal),
    inherited: !isOwn(journal),
    status: statuses.get(journal.id),
  }));
}

/** One file's change in a turn or, without `turn_id`, in the whole session. */
export async function diffOf(
  scope: SessionScope,
  { path, turn_id }: { path: string; turn_id?: string },
  choice: EncodingChoice = {},
): Promise<{ diff: FileDiff; touches: Touch[] }> {
  const all = await sessionJournals(scope);
  const journals = turn_id === undefined ? withoutApplies(all) : all.filter(({ id }) => id === turn_id);
  const { change, source, compared, ...view } = await viewOf(objectsOf(storeOf(scope)), journals, path, choice);
  const [from, to] = [parseState(view.from), parseState(change.to)];
  const modeChanged = "mode" in from && "mode" in to && from.mode !== to.mode;
  const modes: FileDiff["modes"] = modeChanged ? [from.mode, to.mode] : undefined;
  const undone = undoneHunks(all, journals, change.key);
  const hunks = compared.hunks?.map(idOfHunk).map((id) => ({ id, undone_by: undone.get(id) }));
  return {
    diff: { ...describeChange(change), renamed_from: source && shown(source), ...compared, modes, hunks },
    touches: touchesOf(change, journals),
  };
}

/** What these journals did to a file, as it is shown. Only a file that was there before and after has `hunks`. */
export async function viewOf(
  objects: Objects,
  journals: Journal[],
  path: string,
  choice: EncodingChoice,
): Promise<{ change: NetChange; from: State; source?: Key; compared: Compared }> {
  const changes = netChanges(journals);
  const change = changes.find(({ key }) => shown(key) === path);
  if (!change) throw new Failure("not_found", t("undo.not_on_record", { path }));

  const source = findRenames(changes).get(change.key);
  const renamed = change.from === "absent" ? changes.find(({ key }) => key === source) : undefined;
  // What someone else wrote between two of the changes is no part of them.
  const { state, stuck } = await revert(objects, change.runs, change.to, false);
  const from = renamed?.from ?? (stuck ? change.from : state);
  const [before, after] = [sideOf(objects, from), sideOf(objects, change.to)];
  const compared = before && after ? await compareVersions(path, [before.bytes, after.bytes], choice) : NOT_COMPARED;
  const areFiles = [from, change.to].every((each) => parseState(each).kind === "file");
  return { change, from, source, compared: areFiles ? compared : { ...compared, hunks: undefined } };
}

/** The undo of each hunk that was taken back and stays so. A diff that counts that undo has lost the hunk anyway. */
function undoneHunks(all: Journal[], shownJournals: Journal[], key: Key): Map<string, string> {
  const statuses = undoStatusesOf(all);
  return new Map(
    all.flatMap((undo): [string, string][] => {
      const { id, start, steps } = undo;
      if (start.note !== "undo" || !start.hunk || steps[0]?.key !== key || shownJournals.includes(undo)) return [];
      const isOfShown = shownJournals.some((journal) => start.undoes.includes(journal.id));
      return isOfShown && statuses.get(id)?.left.length !== 0 ? [[start.hunk.id, id]] : [];
    }),
  );
}

function touchesOf(change: NetChange, journals: Journal[]): Touch[] {
  return change.by.map((by) => {
    const steps = journals.find(({ id }) => id === by.turn_id)?.steps;
    return { ...by, at: steps?.findLast(({ key, callId }) => key === change.key && callId === by.call_id)?.at ?? 0 };
  });
}

/** Undefined for what cannot be shown. A path that does not exist has a side, with no bytes. */
function sideOf(objects: Objects, side: State): { bytes?: Buffer } | undefined {
  const state = parseState(side);
  if (state.kind === "absent") return {};
  if (state.kind === "link") return { bytes: Buffer.from(`${state.target}\n`, KEY_ENCODING) };
  if (state.kind !== "file" || (sizeOf(objects, state.object) ?? 0) > LARGEST_COMPARED) return undefined;
  return { bytes: readObject(objects, state.object) };
}
