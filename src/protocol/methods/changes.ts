import * as z from "zod";
import type { FileDiff, Removed, SessionChanges, UndoReport } from "../changes.ts";
import type { PermissionDecision } from "../records.ts";
import type { Summary } from "../summary.ts";
import { recordId, session, takes } from "./method.ts";
import type { SessionSummary } from "./sessions.ts";

/** Where a change came from. With no `call`, only its turn is known; an undo has neither `call` nor `start`. */
export type ChangeOrigin = {
  turn_id: string;
  at: number;
  /** The turn's first event. */
  start?: string;
  /** `thread` is a subagent's. */
  call?: { name: string; target: string; message_id: string; thread?: string };
  /** The record of the yes that let the call run, in the session's own trace. */
  approval?: { id: string; decision: PermissionDecision };
};

/** `origins` holds the latest few, oldest first. */
type FileReview = FileDiff & { origins: ChangeOrigin[] };

/** `files` holds only the first few of `file_count`, and no folders. */
export type ClosingSummary = Summary & {
  file_count: number;
  /**
   * Present if the turn's changes are this session's to undo. `undone_by` is the undo that took them all back.
   * If one took only a part, `left` holds the first few of the `left_count` paths that remain.
   */
  undo?: { turn_id: string; undone_by?: string; left?: string[]; left_count?: number };
};

const force = z.boolean().optional();
const include = z.union([z.array(z.string().min(1)), z.literal("all")]).optional();
const name = z.string().min(1).optional();
/** Without `turn_id`, `file` is undone in every turn. `hunk` is an id from that file's diff. */
const undo = { session, turn_id: name, file: name, hunk: name, force, include };
const rewind = { session, message_id: recordId, force, include };

export const changeMethods = {
  "changes/list": takes({ session }).gives<SessionChanges>(),
  /** One file's change in a turn or, without `turn_id`, in the whole session. */
  "changes/file": takes({ session, path: z.string().min(1), turn_id: z.string().optional() }).gives<FileReview>(),
  "undo/preview": takes(undo).gives<UndoReport>(),
  /** Plans afresh, so what changed since the preview is a conflict. An undo's id is as good as a turn's. */
  "undo/apply": takes(undo).gives<UndoReport>(),
  /** What any undo in the session's workspace removed or replaced, latest first, also in sessions that are deleted. */
  "undo/removed": takes({ session }).gives<Removed[]>(),
  /** Writes one of those back, beside whatever has its name now, and gives its path. */
  "undo/recover": takes({ session, undo_id: z.string().min(1), path: z.string().min(1) }).gives<string>(),
  "rewind/preview": takes(rewind).gives<UndoReport>(),
  /** Forks after an answer, or before the person's message, whose text is then the `draft`. Restores the files. */
  "rewind/apply": takes(rewind).gives<{ report: UndoReport; fork: SessionSummary; draft?: string; images: string[] }>(),
  /** Of the turn that this `done` event ended. */
  "summary/turn": takes({ session, done: recordId }).gives<ClosingSummary>(),
  /** Of the turns that ended while nobody was looking. It is given once. */
  "summary/away": takes({ session }).gives<ClosingSummary | null>(),
};
