import { savedRules } from "../../policy/index.ts";
import type { FilesPlace } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import { isAttachedFile, isInside, moveUnder, resolvePath } from "../../system/index.ts";
import { copyStatus, type FilePath, filePathOf, sessionLanePath, shownPath } from "../../workspace/index.ts";
import { scopeOf } from "../changes/scope.ts";
import type { GoalService } from "../goals/service.ts";
import type { Sessions } from "../sessions/sessions.ts";

export type FolderParts = Pick<Sessions, "home" | "catalog"> & { goals: Pick<GoalService, "agentIn"> };

/** The folder in which a session works: its lane if it has one on disk, else its workspace. */
export async function rootOf(parts: FolderParts, session: string): Promise<string> {
  const summary = parts.catalog.summaryOf(session);
  const lane = summary.lane
    ? sessionLanePath(scopeOf(parts, session))
    : (await parts.goals.agentIn(summary))?.lanePath();
  return lane ?? summary.workspace;
}

export async function placeOf(parts: FolderParts, session: string): Promise<FilesPlace> {
  const { workspace, lane } = parts.catalog.summaryOf(session);
  if ((await rootOf(parts, session)) !== workspace) return "copy";
  return lane && (await copyStatus(scopeOf(parts, session))).changes.length > 0 ? "put_away" : "workspace";
}

/** Follows links first, and refuses what then lies outside the session's folders. */
export async function locate(parts: FolderParts, session: string, path: string): Promise<FilePath> {
  const { workspace } = parts.catalog.summaryOf(session);
  const root = await rootOf(parts, session);
  // A model may know its lane by the workspace's path.
  const { real } = filePathOf(root, moveUnder(workspace, root, moveUnder(root, workspace, path)));
  const home = resolvePath(parts.home, ".");
  // A folder that happens to hold our home folder does not open it: keys and other sessions are there.
  const opens = (folder: string): boolean => isInside(folder, real) && isInside(home, folder) === isInside(home, real);
  const isOwn = opens(root) || opens(workspace) || isAttachedFile(home, real);
  const rules = isOwn ? [] : await savedRules({ home: parts.home, workspace });
  if (isOwn || rules.some((rule) => rule.kind === "folder" && opens(rule.path)))
    return { path: shownPath(root, real), real };
  throw new Failure("refused", t("preview.outside", { path }));
}
