import type { Conflict } from "./changes.ts";

/** One file's change between two snapshots. The lines are not counted in one that git ignores. */
export type SnapshotChange = {
  path: string;
  change: "added" | "edited" | "deleted" | "renamed";
  /** The old name of one that was renamed. */
  from?: string;
  ignored: boolean;
  binary: boolean;
  added: number;
  removed: number;
};

/** `text` shows the lines that both sides changed, between markers. */
export type CopyConflict = { path: string; kind: "text" | "binary" | "deleted" | "renamed" | "type"; text?: string };

/** What a session has done in its copy and not applied. `applied` is its latest apply, which undo takes as a turn. */
export type CopyStatus = { changes: SnapshotChange[]; applied?: string };

export type ApplyReport =
  /**
   * `branch` holds the copy's commits, and `nested` those in submodules and other repositories inside the folder. `setup` is
   * the line to run now that a manifest has changed.
   */
  | {
      state: "applied";
      changes: SnapshotChange[];
      undo_id?: string;
      branch?: string;
      nested?: { path: string; branch: string }[];
      setup?: string;
    }
  /** For these two nothing was written. The second's files still have conflict markers. */
  | { state: "conflict"; conflicts: CopyConflict[] }
  | { state: "unresolved"; paths: string[] }
  /** These could not be written. Another apply does the rest. */
  | { state: "unfinished"; left: Conflict[]; undo_id?: string };
