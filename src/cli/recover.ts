import { listRemoved, recoverRemoved } from "../agent/checkpoints/removed.ts";
import { shownPath } from "../agent/checkpoints/targets.ts";
import { realWorkspace } from "../agent/ledger/sessions.ts";
import { homeFolder } from "../system/home.ts";
import { EXIT } from "./exit.ts";
import { printable } from "./terminal.ts";

type Options = { workspace: string; recover?: string | true; turn?: string };

/** Lists what undos removed or replaced in the workspace or, given a path, writes that back. */
export async function recover({ workspace, recover: path, turn }: Options): Promise<number> {
  const scope = { workspace: realWorkspace(workspace), home: homeFolder() };
  if (typeof path === "string") {
    console.log(printable(`Wrote ${await recoverRemoved(scope, shownPath(scope.workspace, path), turn)}`));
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
