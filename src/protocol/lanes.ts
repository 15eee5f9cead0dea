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
