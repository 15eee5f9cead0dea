import { hash } from "node:crypto";
import { closeSync, openSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import {
  createObjects,
  type Objects,
  readObject,
  saveFile,
  saveTogether,
  sizeOf,
} from "../../../agent/checkpoints/objects.ts";
import { systemCode } from "../../../protocol/failure.ts";
import type { Baseline, FileRecord, Violations } from "../kernel/records.ts";
import { runsTheSame } from "./manifest.ts";
import { displace, putBack } from "./restore.ts";
import { outsideScope, ownStatsAt, survey } from "./survey.ts";

/** Keeps a workspace's guarded files as they were before an attempt. */
export type Guard = {
  takeBaseline(rules: Baseline["rules"], scope: string[]): Promise<Baseline>;
  /** What differs from the baseline. */
  inspect(baseline: Baseline): Promise<Violations>;
  /** Puts the paths back. What stood there goes to `keepIn` first, since it may be a person's edit. */
  restore(baseline: Baseline, paths: string[], keepIn: string): Promise<void>;
  /**
   * For a workspace that has just been found to match the baseline. Gives a function that lists the protected files
   * added or written to since, even those changed and changed back.
   */
  watch(baseline: Baseline): () => Promise<string[]>;
};

type Entries = Record<string, FileRecord>;

type Likeness = (was: FileRecord, is: FileRecord | undefined, path: string) => boolean;

/** Running tests leaves these beside them. They can stand in for a protected file, so they go, but they are no offence. */
const CACHE = /(^|\/)(__pycache__|\.pytest_cache)\/|\.DS_Store$/;

/** `store` is a folder that no command can reach. It is opened anew for each use, since other guards add to it. */
export function createGuard(workspace: string, store: string): Guard {
  /** A link that is new since `before` is not followed, or all that it leads to would count as added and be removed. */
  async function protectedNow(rules: Baseline["rules"], before?: Entries): Promise<string[]> {
    const isOld = (link: string): boolean => !before || isIdentical(before[link], entryAt(workspace, link));
    const paths = [...(await survey(workspace, rules, isOld))];
    for (const path of paths.filter((path) => CACHE.test(path))) rmSync(join(workspace, path), { force: true });
    return paths.filter((path) => !CACHE.test(path));
  }

  function differences(before: Entries, present: Iterable<string>, isSame: Likeness): string[] {
    const folders = new Set<string>();
    const changed = Object.entries(before).filter(
      ([path, was]) => !isSame(was, entryAt(workspace, path, folders), path),
    );
    return [...addedTo(before, present), ...changed.map(([path]) => path)].sort();
  }

  function isHarmless(was: FileRecord, is: FileRecord | undefined, path: string): boolean {
    if (isIdentical(was, is)) return true;
    if (basename(path) !== "package.json" || !is || !("sha256" in was && "sha256" in is)) return false;
    return runsTheSame(readObject(createObjects(store), was.sha256), readFileSync(join(workspace, path)));
  }

  return {
    async takeBaseline(rules, scope) {
      const objects = createObjects(store);
      return saveTogether(objects, async () => ({
        rules,
        scope,
        outside: await saveEntries(workspace, await outsideScope(workspace, scope), objects),
        protected: await saveEntries(workspace, await protectedNow(rules), objects),
      }));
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
      const objects = createObjects(store);
      const before = new Map(Object.entries({ ...baseline.outside, ...baseline.protected }));
      // With no copy to put back, to clear the path would only take the file away.
      const restorable = paths.filter((path) => !("unreadable" in (before.get(path) ?? {})));
      for (const path of restorable) displace(workspace, path, keepIn);
      for (const path of restorable) await putBack(join(workspace, path), before.get(path), objects);
    },
    watch({ rules, protected: entries }) {
      const paths = Object.keys(entries);
      const before = stampsOf(workspace, paths);
      return async () => {
        const added = addedTo(entries, await protectedNow(rules, entries));
        const after = stampsOf(workspace, paths);
        return [...paths.filter((_, index) => before[index] !== after[index]), ...added];
      };
    },
  };
}

function addedTo(before: Entries, present: Iterable<string>): string[] {
  return [...present].filter((path) => !Object.hasOwn(before, path));
}

async function saveEntries(workspace: string, paths: Iterable<string>, objects: Objects): Promise<Entries> {
  const folders = new Set<string>();
  const entries: [string, FileRecord][] = [];
  for (const path of paths) {
    const entry = entryAt(workspace, path, folders);
    if (!entry) continue;
    const needsCopy = "sha256" in entry && sizeOf(objects, entry.sha256) === undefined;
    entries.push([path, needsCopy ? { ...entry, sha256: await saveCopy(join(workspace, path), objects) } : entry]);
  }
  return Object.fromEntries(entries);
}

async function saveCopy(path: string, objects: Objects): Promise<string> {
  const file = openSync(path, "r");
  return saveFile(objects, file).finally(() => closeSync(file));
}

/** Undefined for a folder, and for what is missing or lies behind a link. */
function entryAt(workspace: string, path: string, folders?: Set<string>): FileRecord | undefined {
  const stats = ownStatsAt(workspace, path, folders);
  if (!stats || stats.isDirectory()) return undefined;
  if (stats.isSymbolicLink()) return { link: readlinkSync(join(workspace, path)) };
  if (!stats.isFile() || (stats.mode & 0o400) === 0) return { unreadable: true };
  try {
    return { sha256: hash("sha256", readFileSync(join(workspace, path))), mode: stats.mode & 0o777 };
  } catch (error) {
    // It is another user's, such as a container's.
    if (systemCode(error) === "EACCES") return { unreadable: true };
    throw error;
  }
}

/** Making a script executable changes nothing that it does. */
function isIdentical(was: FileRecord | undefined, is: FileRecord | undefined): boolean {
  if (!was || !is) return false;
  if ("unreadable" in was) return "unreadable" in is;
  return "link" in was ? "link" in is && is.link === was.link : "sha256" in is && is.sha256 === was.sha256;
}

/** No program can set the time of the last change of status. */
function stampsOf(workspace: string, paths: string[]): string[] {
  const folders = new Set<string>();
  return paths.map((path) => {
    const stats = ownStatsAt(workspace, path, folders);
    return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
  });
}
