import { isSecretFile } from "../../policy/index.ts";
import type { UndoReport, UndoRequest } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import { copyImage, readSubagents, requireUndoable } from "../../session/index.ts";
import { loadConfig } from "../../system/index.ts";
import type { SessionScope } from "../../workspace/index.ts";
import {
  applyUndo,
  diffOf,
  forkCopy,
  listChanges,
  listRemoved,
  previewUndo,
  recoverRemoved,
  tellOfRewind,
  wasInLane,
} from "../../workspace/index.ts";
import type { Handlers } from "../handlers.ts";
import { fork } from "../sessions/forks.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { originsOf } from "./origins.ts";
import { rewindPoint } from "./rewind.ts";
import { scopeOf } from "./scope.ts";

type Parts = Pick<Sessions, "home" | "bus" | "catalog" | "turns" | "writers">;

const TASK_CHARS = 100;

export function changeHandlers(parts: Parts): Handlers<"changes/" | "undo/" | "rewind/"> {
  const { home, bus, catalog, turns, writers } = parts;

  /** A turn that has only read so far has no checkpoint open, yet files must not move under it. */
  function idleScope(id: string, turnId?: string): SessionScope {
    const running = turns.activityOf(id) || catalog.summaryOf(id).status === "busy";
    if (running) throw new Failure("session_busy", t("undo.turn_running"));
    const scope = scopeOf(parts, id);
    requireUndoable(scope, turnId);
    return scope;
  }

  /** Only the session's writer can reach its copy. */
  async function inPlace(id: string, request: UndoRequest, work: typeof applyUndo): Promise<UndoReport> {
    const scope = idleScope(id, request.turn_id);
    const { legacyEncoding } = await loadConfig(home);
    const workIn = (own: SessionScope): Promise<UndoReport> => work(own, { ...request, legacyEncoding });
    const isInLane = await wasInLane(scope, request);
    return (isInLane ? writers.use(id, (session) => session.forUndo(request, workIn)) : workIn(scope)).catch(
      (error) => {
        throw namingSubagent(catalog.folderOf(id), error);
      },
    );
  }

  function undo(session: string, request: UndoRequest): Promise<UndoReport> {
    return inPlace(session, request, applyUndo).finally(() => bus.publish({ type: "files_changed", session }));
  }

  return {
    "changes/list": ({ session }) => listChanges(scopeOf(parts, session)),
    async "changes/file"({ session, ...file }) {
      const { legacyEncoding } = await loadConfig(home);
      const { diff, touches } = await diffOf(scopeOf(parts, session), file, { legacyEncoding });
      return { ...diff, secret: isSecretFile(file.path), origins: await originsOf(catalog.folderOf(session), touches) };
    },
    "undo/preview": ({ session, ...request }) => inPlace(session, targetOf(request), previewUndo),
    "undo/apply": ({ session, ...request }) => undo(session, targetOf(request)),
    "undo/removed": ({ session }) => listRemoved(scopeOf(parts, session)),
    "undo/recover": ({ session, path, undo_id }) => recoverRemoved(scopeOf(parts, session), path, undo_id),
    async "rewind/preview"({ session, message_id, ...choices }) {
      const { rewind } = await rewindPoint(catalog.folderOf(session), message_id);
      return inPlace(session, { rewind, ...choices }, previewUndo);
    },
    async "rewind/apply"({ session, message_id, ...choices }) {
      const { rewind, through, draft, images = [] } = await rewindPoint(catalog.folderOf(session), message_id);
      // Whatever can be refused is refused before there is a fork, and the fork before a file moves.
      const { lost_turns } = await inPlace(session, { rewind, ...choices }, previewUndo);
      const forked = await fork(parts, session, through);
      for (const name of images) copyImage(catalog.folderOf(session), catalog.folderOf(forked.id), name);
      const report = await undo(session, { rewind, ...choices });
      if (catalog.summaryOf(session).lane) {
        await writers.use(forked.id, (opened) => opened.workInCopy(true));
        await forkCopy(scopeOf(parts, session), forked.name);
      }
      tellOfRewind(scopeOf(parts, forked.id), { ...report, lost_turns });
      return { fork: catalog.summaryOf(forked.id), draft, images, report };
    },
  };
}

function targetOf(request: UndoRequest): UndoRequest {
  const { turn_id, file, hunk } = request;
  if (!file && (!turn_id || hunk)) throw new Failure("bad_input", t("undo.needs_target"));
  return { ...request, all_turns: !turn_id };
}

/** A worker that outlives its turn keeps that turn's checkpoint open, although the session looks idle. */
function namingSubagent(folder: string, error: unknown): unknown {
  if (!(error instanceof Failure) || error.code !== "session_busy") return error;
  // Until it ends, a subagent is stored as a crash would leave it.
  const task = readSubagents(folder).find(({ type, state }) => type === "worker" && state === "suspended")?.task;
  if (!task) return error;
  const start = task.length > TASK_CHARS ? `${task.slice(0, TASK_CHARS)}…` : task;
  return new Failure("session_busy", t("undo.held_by_subagent", { task: start }));
}
