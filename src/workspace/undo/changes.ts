import type { FileDiff, SessionChanges, TurnChanges } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import { decodeText, type EncodingChoice, markedEncoding } from "../../system/index.ts";
import { compare } from "../files/diff.ts";
import { KEY_ENCODING, shown } from "../snapshots/names.ts";
import { type Objects, objectsOf, readObject, sizeOf } from "../snapshots/objects.ts";
import { type SessionScope, storeOf } from "../snapshots/places.ts";
import { type Parsed, parseState } from "../snapshots/state.ts";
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
import { type UndoStatus, undoStatusesOf } from "./undo-status.ts";

/** A call, or else a turn, that changed a file, and when it last did. */
export type Touch = { turn_id: string; call_id?: string; at: number };

/** `inherited` is a turn that a fork has from its parent, whose checkpoints they are. */
export type TurnRecord = { changes: TurnChanges; inherited: boolean; status?: UndoStatus };

const LARGEST_DIFF = 2 * 1024 ** 2;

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

/** An apply repeats in the workspace what turns did in a lane, so a total leaves it out, and its undo too. */
function withoutApplies(journals: Journal[]): Journal[] {
  const ids = new Set<string>();
  for (const { id, start } of journals) {
    if (start.note === "turn" ? start.plan : start.undoes.some((undone) => ids.has(undone))) ids.add(id);
  }
  return journals.filter(({ id }) => !ids.has(id));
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
  const changes = netChanges(journals);
  const change = changes.find(({ key }) => shown(key) === path);
  if (!change) throw new Failure("not_found", t("undo.not_on_record", { path }));

  const objects = objectsOf(storeOf(scope));
  const source = findRenames(changes).get(change.key);
  const renamed = change.from === "absent" ? changes.find(({ key }) => key === source) : undefined;
  // What someone else wrote between two of the changes is no part of them.
  const { state, stuck } = await revert(objects, change.runs, change.to, false);
  const [from, to] = [parseState(renamed?.from ?? (stuck ? change.from : state)), parseState(change.to)];
  const [before, after] = [await sideOf(objects, from, choice), await sideOf(objects, to, choice)];
  const lines = before && after ? await compare(path, before.text, after.text) : { added: 0, removed: 0 };
  const modeChanged = "mode" in from && "mode" in to && from.mode !== to.mode;
  const modes: FileDiff["modes"] = modeChanged ? [from.mode, to.mode] : undefined;
  const text = before?.text === undefined ? undefined : after?.text;
  return {
    diff: { ...describeChange(change), renamed_from: source && shown(source), ...lines, modes, text },
    touches: touchesOf(change, journals),
  };
}

function touchesOf(change: NetChange, journals: Journal[]): Touch[] {
  return change.by.map((by) => {
    const steps = journals.find(({ id }) => id === by.turn_id)?.steps;
    return { ...by, at: steps?.findLast(({ key, callId }) => key === change.key && callId === by.call_id)?.at ?? 0 };
  });
}

/** Undefined for what has no lines. A path that does not exist has a side, with no text. */
async function sideOf(objects: Objects, state: Parsed, choice: EncodingChoice): Promise<{ text?: string } | undefined> {
  if (state.kind === "absent") return {};
  if (state.kind === "link") return { text: `${Buffer.from(state.target, KEY_ENCODING)}\n` };
  if (state.kind !== "file" || (sizeOf(objects, state.object) ?? 0) > LARGEST_DIFF) return undefined;
  const bytes = readObject(objects, state.object);
  return bytes.includes(0) && !markedEncoding(bytes) ? undefined : decodeText(bytes, choice);
}
