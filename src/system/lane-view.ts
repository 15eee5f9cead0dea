import { sep } from "node:path";

/** A lane, as commands and file tools need to know it. All paths are real. */
export type LaneView = {
  /** The copy of `workspace`. */
  path: string;
  workspace: string;
  /** No other lane of the workspace has it at the same time. */
  number: number;
  /** The folder that holds the lane's `.git`, and the person's that it stands for. They lie higher up for a subfolder. */
  top: { path: string; original: string };
  /** Where the sandbox shows it, if it can: at the workspace's own path. */
  shownAt?: string;
};

/** The data alone, which can be compared. */
export function viewOf({ path, workspace, number, top, shownAt }: LaneView): LaneView {
  return { path, workspace, number, top, shownAt };
}

/** By the lane's real path, which is never given to a lane of another workspace. */
const shownLanes = new Map<string, string>();

/** From now on, paths that start from the lane are resolved as its commands see them. */
export function enterLane({ path, shownAt }: LaneView): void {
  if (shownAt) shownLanes.set(path, shownAt);
  else shownLanes.delete(path);
}

/** The path by which commands and the model know a working folder. */
export function shownFolder(workdir: string): string {
  return shownLanes.get(workdir) ?? workdir;
}

/** An absolute path as commands in this folder spell it, turned into the one that names the same file out here. */
export function onDisk(workdir: string, path: string): string {
  // The lane itself lies in the workspace if the home folder does.
  return moveUnder(shownFolder(workdir), workdir, moveUnder(workdir, shownFolder(workdir), path));
}

/** The same place under another folder, if it lies under `from`. It leaves `..` as it is, since links come first. */
export function moveUnder(from: string, to: string, path: string): string {
  return path === from || path.startsWith(from + sep) ? to + path.slice(from.length) : path;
}
