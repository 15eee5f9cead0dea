import { applyUndo, previewUndo } from "../agent/checkpoints/undo.ts";
import { latestSession, realWorkspace, sessionFolder } from "../agent/ledger/sessions.ts";
import { settleSessions } from "../agent/ledger/settle.ts";
import { CONFLICT_CAUSES, GAP_CAUSES, type UndoReport } from "../protocol/changes.ts";
import { homeFolder } from "../system/home.ts";
import { confirm } from "./ask.ts";
import { EXIT } from "./exit.ts";
import { oneLine, plural, tell } from "./terminal.ts";

type Options = {
  workspace: string;
  session?: string;
  turn?: string;
  file?: string;
  force?: boolean;
  dryRun?: boolean;
  yes?: boolean;
};

const PATH_WIDTH = 300;
const MOST_GAPS = 20;
const ACTIONS = { added: "bring back", edited: "restore   ", deleted: "remove    " };

export async function undo(options: Options): Promise<number> {
  const place = { workspace: realWorkspace(options.workspace), home: homeFolder() };
  await settleSessions(place);
  const sessionId = options.session ?? latestSession(place);
  sessionFolder(place, sessionId);
  const scope = { ...place, sessionId };
  const request = { turn_id: options.turn, file: options.file, force: options.force };

  const preview = await previewUndo(scope, request);
  const [turnId] = preview.turn_ids;
  if (turnId === undefined) {
    console.log(`Nothing to undo in session ${sessionId}. For another: longhaul undo --session ID`);
    return EXIT.done;
  }
  console.log(`Undo of ${turnId}:\n${describeReport(preview)}`);
  if (options.dryRun) return statusOf(preview);
  if (!options.yes && !(await confirm("Go ahead?"))) {
    tell("Nothing was changed. Add --yes to go ahead without being asked.");
    return EXIT.needsPerson;
  }

  const report = await applyUndo(scope, { ...request, turn_id: turnId });
  const foreseen = new Set(preview.conflicts.map(({ path }) => path));
  for (const conflict of report.conflicts) if (!foreseen.has(conflict.path)) console.log(conflictRow(conflict));
  console.log(`Restored ${plural(report.restored.length, "path")}; ${report.conflicts.length} kept in conflict.`);
  if (report.undo_id) console.log(`To take this back: longhaul undo --session ${sessionId} --turn ${report.undo_id}`);
  return statusOf(report);
}

function statusOf({ conflicts }: UndoReport): number {
  if (conflicts.some(({ why }) => why === "failed")) return EXIT.failed;
  return conflicts.length > 0 ? EXIT.needsPerson : EXIT.done;
}

function describeReport({ restored, conflicts, gaps }: UndoReport): string {
  const rows = [
    ...restored.map(({ change, path, kind }) => row(ACTIONS[change], kind === "folder" ? `${path}/` : path)),
    ...conflicts.map(conflictRow),
    ...gaps.slice(0, MOST_GAPS).map(({ path, why }) => row("not saved ", path, GAP_CAUSES[why])),
    ...(gaps.length > MOST_GAPS ? [row("not saved ", `and ${gaps.length - MOST_GAPS} more`)] : []),
  ];
  return rows.join("\n") || "  Its files are already as they were.";
}

function conflictRow({ path, why, message }: UndoReport["conflicts"][number]): string {
  return row("conflict  ", path, `kept: ${message ?? CONFLICT_CAUSES[why]}`);
}

function row(action: string, path: string, why?: string): string {
  return `  ${action}  ${oneLine(path, PATH_WIDTH)}${why ? `  (${oneLine(why, PATH_WIDTH)})` : ""}`;
}
