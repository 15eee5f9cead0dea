import { randomBytes } from "node:crypto";
import type { Conflict, Gap, UndoReport, UndoRequest } from "../../protocol/index.ts";
import { causeOf, Failure, t, worded } from "../../protocol/index.ts";
import type { EncodingChoice } from "../../system/index.ts";
import { type Key, shown } from "../snapshots/names.ts";
import { createObjects, saveTogether } from "../snapshots/objects.ts";
import type { Site } from "../snapshots/observe.ts";
import { laneOf, type SessionScope, storeOf } from "../snapshots/places.ts";
import { restore } from "../snapshots/restore.ts";
import { describeTransition, isFolder, isUnsaved } from "../snapshots/state.ts";
import { sessionJournals, viewOf } from "./changes.ts";
import { awaitClaim, openJournals } from "./claims.ts";
import { findConcurrent } from "./concurrent.ts";
import { type HunkUndo, planHunk } from "./hunks.ts";
import { type Journal, type OpenJournal, openJournal, UNDO_PREFIX } from "./journal.ts";
import { describeChanges, type NetChange, netChanges } from "./net-change.ts";
import { markUntold } from "./notice.ts";
import { needsRepository, type Plan, planUndo } from "./plan.ts";
import { recoverCrashed } from "./recovery.ts";
import { asRenames, findRenames } from "./renames.ts";
import { REPOSITORY } from "./repository.ts";
import {
  commandsFor,
  planRepository,
  putBack,
  type RepositoryPlan,
  repositoryChangeOf,
  stagedFilesOf,
} from "./repository-undo.ts";
import { chooseJournals, listedPath, narrowTo } from "./targets.ts";
import { undoStatusesOf } from "./undo-status.ts";

/** The encoding is the one with which the hunk's diff was made. */
type Request = UndoRequest & EncodingChoice;

type Prepared = {
  site: Site;
  targets: Journal[];
  changes: NetChange[];
  plan: Plan;
  repository?: RepositoryPlan;
} & Partial<Pick<HunkUndo, "hunk" | "partial">>;

/** What `applyUndo` would do now. `turn_ids` is empty if there is nothing to undo. */
export async function previewUndo(scope: SessionScope, request: Request = {}): Promise<UndoReport> {
  const prepared = await prepare(scope, request);
  const lost = request.rewind?.turn_ids.filter((id) => !prepared.targets.some((target) => target.id === id));
  return { ...describePlan(prepared), ...(lost?.length && { lost_turns: lost.length }) };
}

/** Whether what the request is about was done in a lane, which the undo then needs as its scope. */
export async function wasInLane(scope: SessionScope, request: UndoRequest): Promise<boolean> {
  return chooseJournals(scope, await sessionJournals(scope), request).some(({ start }) => start.lane !== undefined);
}

/** Restores what it safely can and leaves the rest. Run again after a kill, it goes on from where it was. */
export async function applyUndo(scope: SessionScope, request: Request = {}): Promise<UndoReport> {
  await recoverCrashed(scope);
  const undoId = `${UNDO_PREFIX}${randomBytes(4).toString("hex")}`;
  const claim = await awaitClaim(storeOf(scope), { sessionId: scope.sessionId, id: undoId });
  try {
    const prepared = await prepare(scope, request, undoId).catch((error: unknown) => {
      claim.finish();
      throw error;
    });
    const report =
      prepared.targets.length > 0 ? await carryOut(scope, prepared, undoId, request) : describePlan(prepared);
    claim.finish();
    return report;
  } finally {
    claim.abandon();
  }
}

async function prepare(scope: SessionScope, request: Request, undoId?: string): Promise<Prepared> {
  const { workspace, sessionId } = scope;
  const store = storeOf(scope);
  const journals = await sessionJournals(scope);
  if (openJournals(store).some((open) => open.sessionId === sessionId && open.id !== undoId)) {
    throw new Failure("session_busy", t("undo.session_busy"));
  }

  const isHere = ({ start }: Journal): boolean => (start.lane === undefined) === (laneOf(scope) === undefined);
  const targets = chooseJournals(scope, journals, request).filter(isHere);
  const all = narrowTo(workspace, netChanges(targets), request.file);
  if (request.file !== undefined && all.length === 0) {
    throw new Failure("not_found", t("undo.no_change", { path: request.file }));
  }
  const statuses = undoStatusesOf(journals);
  // Of all the turns that changed a file, the undo is recorded against those whose change is still there.
  const isOwed = ({ id, start }: Journal): boolean =>
    start.note === "turn" && all.some(({ key }) => statuses.get(id)?.left.includes(key) ?? true);
  const owed = request.all_turns && targets.some(isOwed) ? targets.filter(isOwed) : targets;
  if (request.hunk !== undefined) return prepareHunk(scope, { targets, owed }, { ...request, hunk: request.hunk });

  // Of a turn that is partly undone only the rest is left to do. A folder may have stayed for the sake of that.
  const left = request.rewind || request.all_turns ? undefined : statuses.get(targets[0]?.id ?? "")?.left;
  const rest = new Set(left);
  const isLeft = (key: Key): boolean => rest.size === 0 || rest.has(key);
  const changes = all.filter(({ key, to }) => isLeft(key) || isFolder(to));
  const isChosen = choiceOf(workspace, all, request.include);

  const cutShort = journals.filter(
    ({ start, end }) => start.note === "undo" && end?.crashed && targets.some(({ id }) => start.undoes.includes(id)),
  );
  // Whatever an undo replaces is saved, however large.
  const restorable = new Set(changes.filter(({ from }) => !isUnsaved(from)).map(({ key }) => key));
  const site = { workspace, objects: createObjects(store), insists: (key: Key) => restorable.has(key) };
  const changed = request.file === undefined && isLeft(REPOSITORY) ? repositoryChangeOf(targets) : undefined;
  const stagedFiles = await stagedFilesOf(site, changed);
  const options = {
    force: request.force ?? false,
    rewinding: request.rewind !== undefined,
    isChosen,
    isContested: findConcurrent(store, targets),
    merging: stagedFiles.merging,
    halfWay: new Map(cutShort.flatMap(({ steps }) => steps.map(({ key, to }) => [key, to]))),
  };
  const plan = await saveTogether(site.objects, () => planUndo(site, changes, options));
  const needed = needsRepository(plan, stagedFiles);
  return {
    site,
    targets: owed,
    changes,
    plan,
    repository: changed && (await planRepository(site, changed, { chosen: isChosen(REPOSITORY), needed })),
  };
}

async function prepareHunk(
  scope: SessionScope,
  { targets, owed }: { targets: Journal[]; owed: Journal[] },
  { file = "", hunk: id, legacyEncoding }: Request & { hunk: string },
): Promise<Prepared> {
  const { workspace } = scope;
  const site = { workspace, objects: createObjects(storeOf(scope)), insists: () => true };
  return saveTogether(site.objects, async () => {
    const { change, from, compared } = await viewOf(site.objects, targets, listedPath(workspace, file), {
      legacyEncoding,
    });
    const diff = { change: { ...change, from }, hunks: compared.hunks };
    const { move, ...undo } = await planHunk(site, owed, diff, { id, legacyEncoding });
    return { ...undo, site, changes: [change], plan: { moves: [move], conflicts: new Map(), meanwhile: [], gaps: [] } };
  });
}

function choiceOf(
  workspace: string,
  changes: NetChange[],
  include: UndoRequest["include"] = [],
): (key: Key) => boolean {
  if (include === "all") return () => true;
  const files = include.filter((file) => listedPath(workspace, file) !== REPOSITORY);
  const chosen = new Set(narrowTo(workspace, changes, files).map(({ key }) => key));
  const paths = new Set([...chosen].map(shown));
  const unknown = files.find(
    (file) => !paths.has(listedPath(workspace, file)) && narrowTo(workspace, changes, file).length === 0,
  );
  if (unknown !== undefined) throw new Failure("not_found", t("undo.no_change", { path: unknown }));
  return (key) => chosen.has(key) || (key === REPOSITORY && files.length < include.length);
}

/** Decides, records, then acts: the whole plan is on disk before the first file moves. */
async function carryOut(
  scope: SessionScope,
  prepared: Prepared,
  id: string,
  request: UndoRequest,
): Promise<UndoReport> {
  const { site, targets, changes, plan, hunk, partial } = prepared;
  const journal = openJournal(storeOf(scope), { sessionId: scope.sessionId, id });
  try {
    const since = Date.now();
    // A rewind into the middle of a turn leaves the rest of that turn to undo.
    const undoes = targets.filter(({ start }) => start.at >= (request.rewind?.since ?? 0)).map((target) => target.id);
    const only = request.file === undefined ? undefined : changes.map(({ key }) => key);
    journal.append({
      note: "undo",
      at: since,
      undoes,
      whole: !only,
      only,
      hunk,
      plan: plan.moves,
      lane: laneOf(scope),
    });
    journal.sync();
    // Taking back an apply leaves the model's own files, in its lane, as they are.
    if (!targets.some(({ start }) => start.note === "turn" && start.plan)) markUntold(scope, id);

    const { done, conflicts: unforeseen } = await restore({ ...site, id }, plan.moves);
    const at = Date.now();
    journal.append({ note: "steps", steps: done.map((move) => ({ ...move, by: "named", since, at })) });
    const repository = await moveRepository(prepared, journal);
    const report = describePlan({ ...prepared, plan: { ...plan, moves: done }, repository }, [...unforeseen.values()]);
    const left = [...plan.conflicts.keys(), ...unforeseen.keys(), ...plan.meanwhile.map(({ key }) => key)];
    if (partial) left.push(...done.map(({ key }) => key));
    if (repository?.report.kept) left.push(REPOSITORY);
    journal.append({ note: "end", crashed: false, kept: [...new Set(report.conflicts.map(({ why }) => why))], left });
    return done.length > 0 || repository?.move ? { ...report, undo_id: id } : report;
  } finally {
    journal.close();
  }
}

async function moveRepository(
  { site, repository: plan }: Prepared,
  journal: OpenJournal,
): Promise<RepositoryPlan | undefined> {
  if (!plan?.move) return plan;
  const { repository, change } = plan.move;
  const since = Date.now();
  try {
    await putBack(site, repository, change);
  } catch (error) {
    return { report: { ...plan.report, kept: "failed", ...worded(causeOf(error)), commands: commandsFor(change) } };
  }
  const step = { from: change.to, to: change.from, staged: change.staged, meanwhile: false, since, at: Date.now() };
  journal.append({ note: "repository", step });
  return plan;
}

function describePlan({ targets, changes, plan, repository }: Prepared, unforeseen: Conflict[] = []): UndoReport {
  const conflicts = [...[...plan.conflicts].map(([key, why]) => ({ path: shown(key), why })), ...unforeseen];
  const byPath = new Map<string, Gap>(
    [...targets.flatMap((target) => target.gaps), ...plan.gaps].map((gap) => [gap.path, gap]),
  );
  for (const { path } of conflicts) byPath.delete(path);
  const ends = new Map(plan.moves.map(({ key, to }) => [key, to]));
  const renamedBack = [...findRenames(changes)].filter(([to, from]) => ends.get(to) === "absent" && ends.has(from));
  const meanwhile = describeChanges(plan.meanwhile).map(({ by: _, doubt: __, ...change }) => change);
  return {
    turn_ids: targets.map(({ id }) => id),
    restored: asRenames(plan.moves, new Map(renamedBack.map(([to, from]) => [from, to])), describeTransition),
    conflicts,
    ...(meanwhile.length > 0 && { meanwhile }),
    ...(repository && { repository: repository.report }),
    gaps: [...byPath.values()],
  };
}
