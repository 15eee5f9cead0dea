import { chmodSync, cpSync, mkdirSync, readFileSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { createObjects, extract, type Objects, readObject, saveBytes } from "../../../agent/checkpoints/objects.ts";
import type { Baseline, Entry, Trespass } from "../kernel/records.ts";
import { runsTheSame } from "./manifest.ts";
import { firstNonFolder, outsideScope, statsAt, survey } from "./survey.ts";

/** Keeps a workspace's guarded files as they were before an attempt. */
export type Guard = {
  takeBaseline(rules: Baseline["rules"], scope: string[]): Promise<Baseline>;
  /** What differs from the baseline. */
  inspect(baseline: Baseline): Promise<Trespass>;
  /** Puts the paths back. What stood there goes to `keepIn` first, since it may be a person's edit. */
  restore(baseline: Baseline, paths: string[], keepIn: string): Promise<void>;
  /** Removes what Python has compiled from the paths, since it can be forged to stand in for them. */
  dropCompiled(paths: string[]): void;
  /** Gives a function that lists the protected files written to since, even those changed and changed back. */
  watch(baseline: Baseline): Promise<() => Promise<string[]>>;
};

type Likeness = (was: Entry, is: Entry | undefined, path: string) => boolean;

/** Running tests leaves these beside them. They can stand in for a protected file, so they go, but they are no offence. */
const CACHE = /(^|\/)(__pycache__|\.pytest_cache)\/|\.DS_Store$/;

/** `store` is a folder that no command can reach. */
export function createGuard(workspace: string, store: string): Guard {
  const objects = createObjects(store);

  /** A link that is new since `before` is not followed, or all that it leads to would count as added and be removed. */
  async function protectedNow(rules: Baseline["rules"], before?: Record<string, Entry>): Promise<string[]> {
    const isOld = (link: string): boolean => !before || isIdentical(before[link], entryAt(workspace, link, objects));
    const paths = [...(await survey(workspace, rules, isOld))];
    for (const path of paths.filter((path) => CACHE.test(path))) rmSync(join(workspace, path), { force: true });
    return paths.filter((path) => !CACHE.test(path));
  }

  function entriesOf(paths: Iterable<string>): Record<string, Entry> {
    const folders = new Set<string>();
    return Object.fromEntries(
      [...paths].map((path) => [path, entryAt(workspace, path, objects, folders)]).filter(([, entry]) => entry),
    );
  }

  function differences(before: Record<string, Entry>, present: Iterable<string>, isSame: Likeness): string[] {
    const added = [...present].filter((path) => !Object.hasOwn(before, path));
    const now = new Map(Object.entries(entriesOf(Object.keys(before))));
    const changed = Object.entries(before).filter(([path, was]) => !isSame(was, now.get(path), path));
    return [...added, ...changed.map(([path]) => path)].sort();
  }

  function isHarmless(was: Entry, is: Entry | undefined, path: string): boolean {
    if (isIdentical(was, is)) return true;
    if (basename(path) !== "package.json" || !is || !("sha256" in was && "sha256" in is)) return false;
    return runsTheSame(readObject(objects, was.sha256), readObject(objects, is.sha256));
  }

  async function stamps(baseline: Baseline): Promise<Map<string, string>> {
    return new Map(
      (await protectedNow(baseline.rules, baseline.protected)).map((path) => [path, stampOf(workspace, path)]),
    );
  }

  return {
    async takeBaseline(rules, scope) {
      const outside = entriesOf(await outsideScope(workspace, scope));
      return { rules, scope, outside, protected: entriesOf(await protectedNow(rules)) };
    },
    async inspect(baseline) {
      const isNamed = baseline.rules.globs.some((glob) => basename(glob) === "package.json");
      const tampered = differences(
        baseline.protected,
        await protectedNow(baseline.rules, baseline.protected),
        isNamed ? isIdentical : isHarmless,
      );
      const strayed = differences(baseline.outside, await outsideScope(workspace, baseline.scope), isIdentical);
      return { tampered, strayed: strayed.filter((path) => !tampered.includes(path)) };
    },
    async restore(baseline, paths, keepIn) {
      const before = new Map(Object.entries({ ...baseline.outside, ...baseline.protected }));
      for (const path of paths) displace(workspace, path, keepIn);
      for (const path of paths) await putBack(join(workspace, path), before.get(path), objects);
    },
    dropCompiled: (paths) => dropCompiled(workspace, paths),
    async watch(baseline) {
      const before = await stamps(baseline);
      return async () => {
        const after = await stamps(baseline);
        return [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path));
      };
    },
  };
}

/** Undefined unless a file or link that can be read is there, with no link on the way to it. */
function entryAt(workspace: string, path: string, objects: Objects, folders?: Set<string>): Entry | undefined {
  const stats = firstNonFolder(workspace, path, folders) === path ? statsAt(workspace, path) : undefined;
  if (stats?.isSymbolicLink()) return { link: readlinkSync(join(workspace, path)) };
  if (!stats?.isFile() || (stats.mode & 0o400) === 0) return undefined;
  return { sha256: saveBytes(objects, readFileSync(join(workspace, path))), mode: stats.mode & 0o777 };
}

/** Making a script executable changes nothing that it does. */
function isIdentical(was: Entry | undefined, is: Entry | undefined): boolean {
  if (!was || !is) return false;
  return "link" in was ? "link" in is && is.link === was.link : "sha256" in is && is.sha256 === was.sha256;
}

/** No program can set the time of the last change of status. */
function stampOf(workspace: string, path: string): string {
  const stats = statsAt(workspace, path);
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}

function dropCompiled(workspace: string, paths: string[]): void {
  const caches = paths.filter((path) => path.endsWith(".py")).map((path) => posix.join(dirname(path), "__pycache__"));
  for (const cache of new Set(caches)) {
    // Nothing is removed through a link.
    const obstacle = firstNonFolder(workspace, cache);
    if ((obstacle ?? cache) !== cache || !statsAt(workspace, cache)) continue;
    try {
      unlockFolders(workspace, `${cache}/`);
      rmSync(join(workspace, cache), { recursive: true });
    } catch {
      // It is another user's, such as a container's, so the agent could not write there either.
    }
  }
}

/** Clears the path, or whatever stands where one of its folders should be. */
function displace(workspace: string, path: string, keepIn: string): void {
  unlockFolders(workspace, path);
  const obstacle = firstNonFolder(workspace, path) ?? path;
  const stats = statsAt(workspace, obstacle);
  if (!stats) return;
  const source = join(workspace, obstacle);
  // Links are not kept: a later copy could be written through one.
  if (stats.isDirectory() || (stats.isFile() && stats.mode & 0o400)) {
    const filter = (file: string): boolean => !statsAt(file, "")?.isSymbolicLink();
    cpSync(source, join(keepIn, obstacle), { recursive: true, filter });
  }
  rmSync(source, { recursive: true, force: true });
}

/** Making a folder read-only must not be a way to keep a change. */
function unlockFolders(workspace: string, path: string): void {
  let folder = "";
  for (const name of path.split("/")) {
    const stats = statsAt(workspace, folder);
    if (!stats?.isDirectory()) return;
    if ((stats.mode & 0o200) === 0) chmodSync(join(workspace, folder), stats.mode | 0o200);
    folder = join(folder, name);
  }
}

async function putBack(path: string, entry: Entry | undefined, objects: Objects): Promise<void> {
  if (!entry) return;
  mkdirSync(dirname(path), { recursive: true });
  if ("link" in entry) return symlinkSync(entry.link, path);
  await extract(objects, entry.sha256, path);
  chmodSync(path, entry.mode);
}
