/** Something that checkpoints do not hold, so that undo cannot restore it. */
export type Gap = { path: string; why: GapCause };

export const GAP_CAUSES = {
  regenerable: "a folder that tools rebuild",
  repository: "a nested repository's history",
  large: "too large to save",
  special: "not a regular file",
  unreadable: "cannot be read",
  outside: "outside the workspace",
};

export type GapCause = keyof typeof GAP_CAUSES;

/** Why undo leaves a path as it is. */
export const CONFLICT_CAUSES = {
  changed_since: "it has changed since",
  clash: "someone else changed it between two of the agent's changes",
  unclear: "it is unclear who changed it",
  other_session: "another session or turn may have made this change",
  unsaved: "it was not saved, being too large, unreadable or not a regular file",
  last_copy: "it may hold all that is left of a file that cannot come back",
  blocked: "its folder is gone, or something else is in the way",
  failed: "it could not be written, or its saved copy is damaged",
};

export type ConflictCause = keyof typeof CONFLICT_CAUSES;

export type Conflict = { path: string; why: ConflictCause; message?: string };

/** `path` is relative to the workspace, with forward slashes. */
export type PathChange = {
  path: string;
  kind: "file" | "link" | "folder" | "unsaved";
  change: "added" | "edited" | "deleted";
};

export type FileChange = PathChange & {
  /** In order. `call_id` is absent where commands overlapped, or where none was running. */
  by: { turn_id: string; call_id?: string }[];
  doubt?: "clash" | "unclear";
};

/** What a turn did to the workspace. An undo is listed like a turn, and can be undone like one. */
export type TurnChanges = {
  turn_id: string;
  kind: "turn" | "undo";
  at: number;
  state: "running" | "finished" | "crashed";
  undone: boolean;
  files: FileChange[];
  gaps: Gap[];
};

export type SessionChanges = { turns: TurnChanges[]; total: FileChange[] };

/** `diff` is absent for what has no lines to show: folders, binary files and very large ones. */
export type FileDiff = FileChange & {
  diff?: string;
  /** An edited file's whole text afterwards, for the lines that the diff leaves out. */
  text?: string;
  added: number;
  removed: number;
  modes?: [string, string];
};

/** All that a session did after a moment. `turn_ids` are the turns that its ledger shows writing since. */
export type Rewind = { since: number; turn_ids: string[] };

export type UndoRequest = {
  /** By default, the latest turn that changed files and is not yet undone. */
  turn_id?: string;
  /** Only this file or folder. */
  file?: string;
  /** In place of one turn. */
  rewind?: Rewind;
  /** Also restores files in conflict. What they hold now is saved first. */
  force?: boolean;
};

/** `restored` says what the undo does to each path. `undo_id` is present once it has changed something. */
export type UndoReport = {
  turn_ids: string[];
  restored: PathChange[];
  conflicts: Conflict[];
  gaps: Gap[];
  undo_id?: string;
  /** In the preview of a rewind, how many turns have no checkpoint any more. */
  lost_turns?: number;
};
