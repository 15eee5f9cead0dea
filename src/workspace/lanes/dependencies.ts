import { existsSync } from "node:fs";
import { baseOf, childOf, diskPath, foldersAbove, type Key } from "../snapshots/names.ts";
import { isSkippedFolder, namesIn } from "../snapshots/observe.ts";
import { git } from "../undo/git.ts";

// Dependencies are what a package manager installs or a build tool caches in the folder. They are in no snapshot.

/** Gives the test for a folder of dependencies. One in which git tracks a file is the project's own, as a fixture is. */
export async function dependencyTest(workspace: string): Promise<(folder: string, key: Key) => boolean> {
  const listed = await git(workspace, ["ls-files", "-z", "--", ":(glob)**/node_modules/**"]).catch(() => "");
  const tracked = new Set(listed.split("\0").flatMap(foldersAbove));
  return (folder, key) => !tracked.has(key) && (isSkippedFolder(folder, key) || isPythonEnvironment(folder, key));
}

export function isPythonEnvironment(folder: string, key: Key): boolean {
  const holds = (name: string): boolean => existsSync(diskPath(folder, childOf(key, name)));
  return /env|conda|^py/i.test(baseOf(key)) && (holds("pyvenv.cfg") || holds("conda-meta"));
}

/** Python trusts these by a time in whole seconds and a size, so a copy could stand in for a file that was rewritten. */
export function isBytecode(key: Key): boolean {
  return baseOf(key) === "__pycache__";
}

/** Whether it was installed, as opposed to cached by a build. */
export function isInstalled(folder: string, key: Key): boolean {
  return baseOf(key) === "node_modules" || isPythonEnvironment(folder, key);
}

/** The files by which a Python environment finds an editable install. */
export function pathFilesOf(folder: string, environment: Key): Key[] {
  const inside = (key: Key): Key[] => (namesIn(folder, key) ?? []).map((name) => childOf(key, name));
  return [childOf(environment, "Lib"), ...inside(childOf(environment, "lib"))]
    .flatMap((library) => inside(childOf(library, "site-packages")))
    .filter((key) => /\.(pth|egg-link)$|\/__editable__[^/]*\.py$/.test(key));
}
