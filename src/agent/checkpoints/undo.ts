import { randomBytes } from "node:crypto";
import type { Gap, UndoReport, UndoRequest } from "../../protocol/changes.ts";
import { Failure } from "../../protocol/failure.ts";
import { sessionJournals } from "./changes.ts";
import { awaitClaim, openJournals } from "./claims.ts";
import { type Journal, openJournal, UNDO_PREFIX } from "./journal.ts";
import { netChanges } from "./net.ts";
import { markUntold } from "./notice.ts";
import { createObjects, saveTogether } from "./objects.ts";
import type { Site } from "./observe.ts";
import { type SessionScope, storeOf } from "./places.ts";
import { type Plan, planUndo } from "./plan.ts";
import { createViewer } from "./present.ts";
import { recoverCrashed } from "./recovery.ts";
import { restore } from "./restore.ts";
import { findRivals } from "./rivals.ts";
import { describeTransition } from "./state.ts";
import { chooseJournals, narrowTo } from "./targets.ts";

type Prepared = { site: Site; targets: Journal[]; plan: Plan };

/** What `applyUndo` would do now. `turn_ids` is empty if there is nothing to undo. */
export async function previewUndo(scope: SessionScope, request: UndoRequest = {}): Promise<UndoReport> {
  const { targets, plan } = await prepare(scope, request);
  const lost = request.rewind?.turn_ids.filter((id) => !targets.some((target) => target.id === id));
  return { ...describePlan(targets, plan), ...(lost?.length && { lost_turns: lost.length }) };
}

/** Restores what it safely can and leaves the rest. Run again after a kill, it goes on from where it was. */
export async function applyUndo(scope: SessionScope, request: UndoRequest = {}): Promise<UndoReport> {
  await recoverCrashed(scope);
  const undoId = `${UNDO_PREFIX}${randomBytes(4).toString("hex")}`;
  const claim = await awaitClaim(storeOf(scope), { sessionId: scope.sessionId, id: undoId });
  try {
    const prepared = await prepare(scope, request, undoId).catch((error: unknown) => {
      claim.finish();
      throw error;
    });
    const { targets, plan } = prepared;
    const report = targets.length > 0 ? await carryOut(scope, prepared, undoId, request) : describePlan(targets, plan);
    claim.finish();
    return report;
  } finally {
    claim.abandon();
  }
}

async function prepare(scope: SessionScope, request: UndoRequest, undoId?: string): Promise<Prepared> {
  const { workspace, sessionId } = scope;
  const store = storeOf(scope);
  const journals = await sessionJournals(scope);
  if (openJournals(store).some((open) => open.sessionId === sessionId && open.id !== undoId)) {
    throw new Failure(
      "session_busy",
      "A turn or an undo is still running in this session. Stop it or wait, then undo.",
    );
  }

  const targets = chooseJournals(scope, journals, request);
  const nets = narrowTo(workspace, netChanges(targets), request.file);
  if (request.file !== undefined && nets.length === 0) {
    throw new Failure("not_found", `There is no change to ${request.file} to undo.`);
  }
  const cutShort = journals.filter(
    ({ start, end }) => start.note === "undo" && end?.crashed && targets.some(({ id }) => start.undoes.includes(id)),
  );
  const site = { workspace, objects: createObjects(store) };
  const circumstances = {
    force: request.force ?? false,
    rewinding: request.rewind !== undefined,
    isContested: findRivals(store, targets),
    halfWay: new Map(cutShort.flatMap(({ steps }) => steps.map(({ key, to }) => [key, to]))),
  };
  const plan = await saveTogether(site.objects, () => planUndo(createViewer(site), nets, circumstances));
  return { site, targets, plan };
}

/** Decides, records, then acts: the whole plan is on disk before the first file moves. */
async function carryOut(
  scope: SessionScope,
  prepared: Prepared,
  id: string,
  request: UndoRequest,
): Promise<UndoReport> {
  const { site, targets, plan } = prepared;
  const journal = openJournal(storeOf(scope), { sessionId: scope.sessionId, id });
  try {
    const since = Date.now();
    // A rewind into the middle of a turn leaves the rest of that turn to undo.
    const undoes = targets.filter(({ start }) => start.at >= (request.rewind?.since ?? 0)).map((target) => target.id);
    journal.append({ note: "undo", at: since, undoes, whole: request.file === undefined, plan: plan.moves });
    journal.sync();
    markUntold(scope, id);

    const { done, conflicts: unforeseen } = await restore({ ...site, undoId: id }, plan.moves);
    const conflicts = [...plan.conflicts, ...unforeseen];
    const at = Date.now();
    journal.append({ note: "steps", steps: done.map((move) => ({ ...move, by: "named", since, at })) });
    journal.append({ note: "end", crashed: false, kept: [...new Set(conflicts.map(({ why }) => why))] });
    const report = describePlan(targets, { ...plan, moves: done, conflicts });
    return done.length > 0 ? { ...report, undo_id: id } : report;
  } finally {
    journal.close();
  }
}

function describePlan(targets: Journal[], { moves, conflicts, gaps }: Plan): UndoReport {
  const byPath = new Map<string, Gap>(
    [...targets.flatMap((target) => target.gaps), ...gaps].map((gap) => [gap.path, gap]),
  );
  for (const { path } of conflicts) byPath.delete(path);
  return {
    turn_ids: targets.map(({ id }) => id),
    restored: moves.map(describeTransition),
    conflicts,
    gaps: [...byPath.values()],
  };
}
