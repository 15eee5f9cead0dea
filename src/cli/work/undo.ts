import type { PathChange, RepositoryReport, UndoReport, UndoRequest } from "../../protocol/index.ts";
import { CONFLICT_CAUSES, GAP_CAUSES, isPartial, REPOSITORY_CAUSES, yieldsToForce } from "../../protocol/index.ts";
import {
  latestSession,
  openSession,
  realWorkspace,
  relocateSessions,
  requireUndoable,
  sessionFolder,
} from "../../session/index.ts";
import { homeFolder } from "../../system/index.ts";
import {
  applyUndo,
  listedPath,
  listRemoved,
  previewUndo,
  recoverRemoved,
  type SessionScope,
  wasInLane,
} from "../../workspace/index.ts";
import { confirm } from "../ask.ts";
import { EXIT } from "../exit.ts";
import { hasTerminal, oneLine, plural, printable, tell } from "../terminal.ts";
import { describeRepositoryChange } from "./repository.ts";

type Options = {
  workspace: string;
  session?: string;
  turn?: string;
  file?: string;
  force?: boolean;
  include?: string[];
  includeAll?: boolean;
  recover?: string | true;
  dryRun?: boolean;
  yes?: boolean;
};

const PATH_WIDTH = 300;
const MOST_GAPS = 20;
const ACTIONS = { added: "bring back", edited: "restore   ", deleted: "remove    " };

export async function undo(options: Options): Promise<number> {
  if (options.recover !== undefined) return recover(options);
  const place = { workspace: realWorkspace(options.workspace), home: homeFolder() };
  await relocateSessions(place);
  const sessionId = options.session ?? latestSession(place);
  sessionFolder(place, sessionId);
  const scope = { ...place, sessionId };
  const include = options.includeAll ? "all" : options.include;
  const file = options.file && (listedPath(place.workspace, options.file) || ".");
  const request: UndoRequest = { turn_id: options.turn, file, force: options.force, include };

  requireUndoable(scope, options.turn);
  if (!(await wasInLane(scope, request))) return undoIn(scope, request, options);
  const session = await openSession({ ...place, id: sessionId });
  return session.forUndo(request, (copy) => undoIn(copy, request, options)).finally(session.close);
}

async function undoIn(scope: SessionScope, request: UndoRequest, options: Options): Promise<number> {
  const { sessionId } = scope;
  const preview = await previewUndo(scope, request);
  const [turnId] = preview.turn_ids;
  if (turnId === undefined) {
    console.log(`Nothing to undo in session ${sessionId}. For another: longhaul undo --session ID`);
    return EXIT.done;
  }
  console.log(`Undo of ${turnId}${scope.original ? ", in the session's copy" : ""}:\n${describeReport(preview)}`);
  if (options.dryRun) return statusOf(preview);
  if (!options.yes && !(await confirm("Go ahead?"))) {
    tell(`Nothing was changed.${hasTerminal() ? "" : " Add --yes to go ahead without being asked."}`);
    return EXIT.needsPerson;
  }

  const report = await applyUndo(scope, { ...request, turn_id: turnId });
  const foreseen = new Set(preview.conflicts.map(({ path }) => path));
  for (const conflict of report.conflicts) if (!foreseen.has(conflict.path)) console.log(conflictRow(conflict));
  const lost = report.conflicts.filter(({ why }) => why === "lost").length;
  const kept = report.conflicts.length - lost;
  const rest = `${kept > 0 ? `; ${kept} kept in conflict` : ""}${lost > 0 ? `; ${lost} lost` : ""}`;
  console.log(`Restored ${plural(report.restored.length, "path")}${rest}.`);
  if (report.repository?.message) console.log(repositoryRows(report.repository).join("\n"));
  if (isPartial(report)) console.log(describeRest(report, `longhaul undo --session ${sessionId} --turn ${turnId}`));
  if (report.undo_id) console.log(`To take this back: longhaul undo --session ${sessionId} --turn ${report.undo_id}`);
  return statusOf(report);
}

function statusOf(report: UndoReport): number {
  if (report.conflicts.some(({ why }) => why === "failed") || report.repository?.kept === "failed") return EXIT.failed;
  return isPartial(report) ? EXIT.needsPerson : EXIT.done;
}

function describeRest({ conflicts, meanwhile = [], repository }: UndoReport, again: string): string {
  const left = new Set([...conflicts, ...meanwhile].map(({ path }) => path)).size + (repository?.kept ? 1 : 0);
  const canChoose = meanwhile.length > 0 || repository?.kept === "meanwhile";
  const canForce = conflicts.some(({ why }) => yieldsToForce(why));
  const isAllLost = !repository?.kept && conflicts.every(({ why }) => why === "lost");
  return [
    `Partly undone: ${plural(left, "path")} left.`,
    ...(canChoose ? [`To undo what changed while it ran too: ${again} --include-all (or --include PATH)`] : []),
    ...(canForce ? [`To restore the files in conflict too: ${again} --force`] : []),
    ...(canChoose || canForce || isAllLost ? [] : [`Once that is settled: ${again}`]),
  ].join("\n");
}

function describeReport({ restored, conflicts, meanwhile = [], repository, gaps }: UndoReport): string {
  const rows = [
    ...restored.map((each) => row(each.renamed_from ? "rename    " : ACTIONS[each.change], pathOf(each))),
    ...conflicts.map(conflictRow),
    ...meanwhile.map((each) =>
      row("keep      ", pathOf(each), `changed while it ran: ${each.renamed_from ? "renamed" : each.change}`),
    ),
    ...(repository ? repositoryRows(repository) : []),
    ...gaps.slice(0, MOST_GAPS).map(({ path, why }) => row("not saved ", path, GAP_CAUSES[why])),
    ...(gaps.length > MOST_GAPS ? [row("not saved ", `and ${gaps.length - MOST_GAPS} more`)] : []),
  ];
  return rows.join("\n") || "  Its files are already as they were.";
}

function pathOf({ path, kind, renamed_from }: PathChange): string {
  return renamed_from ? `${renamed_from} -> ${path}` : kind === "folder" ? `${path}/` : path;
}

function repositoryRows({ changes, kept, message, commands = [], pushed }: RepositoryReport): string[] {
  const rows = changes.map((change) =>
    row(kept ? "keep      " : "put back  ", ".git", describeRepositoryChange(change)),
  );
  if (pushed) rows.push(`  The remote keeps what was pushed: ${oneLine(pushed.join(", "), PATH_WIDTH)}`);
  if (!kept) return rows;
  const why = oneLine(message ?? REPOSITORY_CAUSES[kept], PATH_WIDTH);
  const byHand = commands.map((command) => `    ${oneLine(command, PATH_WIDTH)}`);
  return [...rows, `  The repository is kept, because ${why}. To put it back by hand:`, ...byHand];
}

function conflictRow({ path, why, message }: UndoReport["conflicts"][number]): string {
  if (why === "lost") return row("lost      ", path, CONFLICT_CAUSES.lost);
  return row("conflict  ", path, `kept: ${message ?? CONFLICT_CAUSES[why]}`);
}

function row(action: string, path: string, why?: string): string {
  return `  ${action}  ${oneLine(path, PATH_WIDTH)}${why ? `  (${oneLine(why, PATH_WIDTH)})` : ""}`;
}

/** Lists what undos removed or replaced in the workspace or, given a path, writes that back. */
async function recover({ workspace, recover: path, turn }: Options): Promise<number> {
  const scope = { workspace: realWorkspace(workspace), home: homeFolder() };
  if (typeof path === "string") {
    console.log(printable(`Wrote ${await recoverRemoved(scope, listedPath(scope.workspace, path), turn)}`));
    return EXIT.done;
  }
  const removed = (await listRemoved(scope)).filter(({ undo_id }) => turn === undefined || undo_id === turn);
  for (const { at, undo_id, path } of removed)
    console.log(printable(`${new Date(at).toLocaleString()}  ${undo_id}  ${path}`));
  console.log(
    removed.length > 0
      ? "To get one back: longhaul undo --recover PATH [--turn UNDO]"
      : "No undo on record removed or replaced a file here.",
  );
  return EXIT.done;
}
