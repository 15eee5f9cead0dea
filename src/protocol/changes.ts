import type { FailureReport } from "./failure.ts";
import type { Text } from "./text.ts";

/** Something that checkpoints do not hold, so that undo cannot restore it. */
export type Gap = { path: string; why: GapCause };

export const GAP_CAUSES = {
  regenerable: "a folder that tools rebuild",
  repository: "a nested repository's history",
  large: "too large to save",
  crowded: "too many files to save",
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
  lost: "it was removed or overwritten with no copy saved, so undo cannot bring it back",
  last_copy: "it may hold all that is left of a file that cannot come back",
  renamed: "it was renamed, and the file under its new name is kept",
  merging: "it is part of an open merge, another file of which is kept",
  in_use: "it is a database that a program has open; close that first",
  blocked: "its folder is gone, or something else is in the way",
  failed: "it could not be written, or its saved copy is damaged",
};

export type ConflictCause = keyof typeof CONFLICT_CAUSES;

export function yieldsToForce(why: ConflictCause): boolean {
  return ["changed_since", "clash", "unclear", "other_session"].includes(why);
}

export type Conflict = { path: string; why: ConflictCause; message?: string; i18n?: Text };

/** `path` has forward slashes. It is relative to the workspace or, in an added folder, absolute. */
export type PathChange = {
  path: string;
  kind: "file" | "link" | "folder" | "unsaved";
  change: "added" | "edited" | "deleted";
  /** The path that this file had. It is not listed by itself. */
  renamed_from?: string;
};

/** `from` and `to` are a branch or commit, a number of stashes, or an open operation such as "merge". "" is none. */
export type RepositoryChange = {
  part: "head" | "branch" | "tag" | "index" | "stashes" | "operation";
  /** The branch's or the tag's. */
  name?: string;
  from: string;
  to: string;
};

/** Why undo leaves the repository as it is. */
export const REPOSITORY_CAUSES = {
  moved: "it has moved since",
  meanwhile: "it changed while a longer command ran",
  files_kept: "a file of its open merge or staged rename is kept",
  by_hand: "a rebase is open, or the repository is larger than the workspace",
  failed: "it could not be written",
};

/** What the turn did to the repository. Unless it is `kept` that is put back; if it is, `commands` do so by hand. */
export type RepositoryReport = {
  changes: RepositoryChange[];
  kept?: keyof typeof REPOSITORY_CAUSES;
  message?: string;
  i18n?: Text;
  commands?: string[];
  /** The remote branches that keep the turn's commits, whatever undo does here. */
  pushed?: string[];
};

/** A file as it was before an undo removed or replaced it. */
export type Removed = { undo_id: string; at: number; path: string };

export type FileChange = PathChange & {
  /** In order. `call_id` is absent where commands overlapped, or where none was running. */
  by: { turn_id: string; call_id?: string }[];
  /** `meanwhile` changed while a command ran that did not name it. */
  doubt?: "clash" | "unclear" | "meanwhile";
  /** It was removed or overwritten, and no copy had been saved. */
  lost?: true;
};

export type LineSpan = [first: number, last: number];

/** What a turn did to the workspace. An undo is listed like a turn, and can be undone like one. */
export type TurnChanges = {
  turn_id: string;
  kind: "turn" | "undo";
  /** For an undo, the turns that it took back. */
  undoes?: string[];
  /** For an undo of one file, or of one hunk of it. */
  part?: { path: string; lines?: LineSpan };
  at: number;
  state: "running" | "finished" | "crashed";
  undone: boolean;
  /** If it is partly undone, the paths that still hold its changes. */
  left?: string[];
  files: FileChange[];
  repository?: RepositoryChange[];
  gaps: Gap[];
};

export type SessionChanges = { turns: TurnChanges[]; total: FileChange[] };

/** Two versions of a file. `diff` is absent for what has no lines to show: folders, binary files and very large ones. */
export type Comparison = {
  diff?: string;
  /** An edited file's whole text afterwards, for the lines that the diff leaves out. */
  text?: string;
  added: number;
  removed: number;
  /** The lines are those of a document's text, not of the file. */
  document?: true;
  /** Why a document's text could not be read. */
  unreadable?: FailureReport;
  /** As `data:` addresses. */
  images?: { before?: string; after?: string };
  /** The file holds secrets, so its lines are not to be quoted to a model. */
  secret?: boolean;
};

export type FileDiff = FileChange &
  Comparison & {
    modes?: [string, string];
    /** One for each hunk of `diff`, if they can be undone singly. `undone_by` is the undo that took it back. */
    hunks?: { id: string; undone_by?: string }[];
  };

/** All that a session did after a moment. `turn_ids` are the turns that its ledger shows writing since. */
export type Rewind = { since: number; turn_ids: string[] };

export type UndoRequest = {
  /** By default, the latest turn that changed files and is not yet undone. */
  turn_id?: string;
  /** Only this file or folder. */
  file?: string;
  /** With `file`, in place of one turn: all that the session did to it. */
  all_turns?: boolean;
  /** With `file`: only the hunk of its diff that has this id. */
  hunk?: string;
  /** In place of one turn. */
  rewind?: Rewind;
  /** Also restores files in conflict. What they hold now is saved first. */
  force?: boolean;
  /** Of what changed while a command ran, the files and folders to undo as well. ".git" is the repository. */
  include?: string[] | "all";
};

/** `restored` says what the undo does to each path. `undo_id` is present once it has changed something. */
export type UndoReport = {
  turn_ids: string[];
  restored: PathChange[];
  conflicts: Conflict[];
  /** What changed while a command ran and may be the person's. It is kept unless the request includes it. */
  meanwhile?: PathChange[];
  repository?: RepositoryReport;
  gaps: Gap[];
  undo_id?: string;
  /** In the preview of a rewind, how many turns have no checkpoint any more. */
  lost_turns?: number;
};

/** Whether the undo leaves some of the changes in place. */
export function isPartial({ conflicts, meanwhile, repository }: UndoReport): boolean {
  return conflicts.length > 0 || meanwhile !== undefined || repository?.kept !== undefined;
}

/** The draft that holds the unsent comments on a session's or a goal's changes. */
export function commentsKey(id: string): string {
  return `comments ${id}`;
}
