import { mkdirSync, readFileSync } from "node:fs";
import { basename, join, posix } from "node:path";
import type { Conflict } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import type { Site } from "../../workspace/index.ts";
import {
  capture,
  capturePinned,
  captureReplaced,
  cleanNow,
  diff,
  isFolder,
  isUnsaved,
  KEY_ENCODING,
  keyFrom,
  materialize,
  objectsOf,
  parseState,
  readObject,
  type Scope,
  type Snapshot,
  type State,
  shown,
  storeOf,
  storePinnedBy,
  type Transition,
  takeOverObjects,
  unpin,
  withoutCleaning,
} from "../../workspace/index.ts";
import { goalFolder } from "../context.ts";
import type { Baseline, FileRecord, Violations } from "../kernel/records.ts";
import { graftFor } from "./sections.ts";
import { outsideScope, ownStatsAt, survey } from "./survey.ts";

/** Keeps a workspace's guarded files as they were before an attempt. */
export type Guard = {
  takeBaseline(rules: Baseline["rules"], scope: string[]): Promise<Baseline>;
  /** What differs from the baseline. */
  inspect(baseline: Baseline): Promise<Violations>;
  /** Puts the paths back. What stood there goes to `keepIn` first, since it may be a person's edit. */
  restore(baseline: Baseline, paths: string[], keepIn: string): Promise<void>;
  /** Removes what Python has compiled from the paths, since it can be forged to stand in for them. */
  dropCompiled(paths: string[]): Promise<void>;
  /**
   * For a workspace that has just been found to match the baseline. Gives a function that lists the protected files
   * added or written to since, even those changed and changed back.
   */
  watch(baseline: Baseline): () => Promise<string[]>;
};

type Records = Record<string, FileRecord>;

/** Running tests leaves these beside them. They can stand in for a protected file, so they go, but they are no offence. */
export const CACHE = /(^|\/)(__pycache__|\.pytest_cache)\/|\.DS_Store$/;

/** The copies lie in the workspace's snapshot store, pinned until the goal is deleted. It guards the workspace or a lane. */
export function createGuard(scope: Scope, goal: string, workspace = scope.workspace): Guard {
  const { home } = scope;
  let opened: string | undefined;

  async function openStore(): Promise<string> {
    if (opened) return opened;
    const store = storePinnedBy(home, goal) ?? storeOf(scope);
    // Version 0.1.0 kept the copies in the goal's folder.
    await takeOverObjects(store, goal, goalFolder(home, goal));
    opened = store;
    return store;
  }

  /** Opened anew for each use, since others add to the store and clean it. */
  async function openSite(): Promise<Site> {
    return { workspace, objects: objectsOf(await openStore()), verbatim: true };
  }

  async function save(paths: string[]): Promise<Records> {
    if (paths.length === 0) return {};
    const pin = { store: await openStore(), owner: goal };
    return recordsOf(await capturePinned({ workspace, verbatim: true }, pin, paths.map(keyFrom)));
  }

  async function remove(paths: string[]): Promise<Conflict[]> {
    return paths.length > 0 ? materialize(await openSite(), snapshotOf({}, paths)) : [];
  }

  /** The guarded paths whose content differs now. Making a script executable changes nothing that it does. */
  async function changesTo(records: Records, paths = Object.keys(records)): Promise<Transition[]> {
    if (paths.length === 0) return [];
    const before = snapshotOf(records, paths);
    const now = await capture({ ...(await openSite()), hashOnly: true }, before.keys());
    return diff(before, now).filter(({ from, to }) => contentOf(from) !== contentOf(to));
  }

  /** A link that is new since `before` is not followed, or all that it leads to would count as added and be removed. */
  async function protectedNow(rules: Baseline["rules"], before?: Records): Promise<string[]> {
    const links = Object.entries(before ?? {}).flatMap(([path, record]) => ("link" in record ? [path] : []));
    const relinked = pathsOf(await changesTo(before ?? {}, links));
    const unchanged = new Set(links.filter((link) => !relinked.includes(link)));
    const paths = [...(await survey(workspace, rules, (link) => !before || unchanged.has(link)))];
    requireWritten(await remove(paths.filter((path) => CACHE.test(path))));
    return paths.filter((path) => !CACHE.test(path));
  }

  /** A `package.json` that 0.1.0 protected by itself may change in what does not decide how the check runs. */
  async function isHarmless({ key, from, to }: Transition): Promise<boolean> {
    const was = parseState(from);
    if (basename(key) !== "package.json" || was.kind !== "file" || parseState(to).kind !== "file") return false;
    const [old, now] = [readObject((await openSite()).objects, was.object), readFileSync(join(workspace, shown(key)))];
    const graft = await graftFor("package.json");
    return graft?.(`${now}`, `${old}`) === graft?.(`${now}`, `${now}`);
  }

  return {
    async takeBaseline(rules, scope) {
      const outside = await save([...(await outsideScope(workspace, scope))]);
      return { rules, scope, outside, protected: await save(await protectedNow(rules)) };
    },
    async inspect({ rules, scope, protected: guarded, outside }) {
      const tampered = addedTo(guarded, await protectedNow(rules, guarded));
      for (const change of await changesTo(guarded)) {
        if (!rules.files.includes(shown(change.key)) || !(await isHarmless(change))) tampered.push(shown(change.key));
      }
      const strayed = [...addedTo(outside, await outsideScope(workspace, scope)), ...pathsOf(await changesTo(outside))];
      return { tampered: tampered.sort(), strayed: strayed.filter((path) => !tampered.includes(path)).sort() };
    },
    async restore(baseline, paths, keepIn) {
      const site = await openSite();
      const before = snapshotOf({ ...baseline.outside, ...baseline.protected }, paths);
      const restorable = new Map([...before].filter(([, state]) => !isUnsaved(state)));
      await withoutCleaning(await openStore(), goal, async () => {
        // Links are not kept, since what they lead to is no copy.
        const files = [...(await captureReplaced(site, restorable))].filter(([, state]) => state.startsWith("file"));
        if (files.length > 0) mkdirSync(keepIn, { recursive: true });
        requireWritten(await materialize({ ...site, workspace: keepIn }, new Map(files)));
      });
      requireWritten(await materialize(site, restorable));
    },
    async dropCompiled(paths) {
      const sources = paths.filter((path) => path.endsWith(".py"));
      // What cannot be removed is another user's, such as a container's, so the agent could not write there either.
      await remove([...new Set(sources.map((path) => posix.join(path, "../__pycache__")))]);
    },
    watch({ rules, protected: guarded }) {
      const paths = Object.keys(guarded);
      const before = stampsOf(workspace, paths);
      return async () => {
        const added = addedTo(guarded, await protectedNow(rules, guarded));
        const after = stampsOf(workspace, paths);
        return [...paths.filter((_, index) => before[index] !== after[index]), ...added];
      };
    },
  };
}

/** Removes the copies that only this goal needed. */
export async function releaseCopies(home: string, goal: string): Promise<void> {
  const store = storePinnedBy(home, goal);
  if (!store) return;
  unpin(store, goal);
  await cleanNow(store);
}

function addedTo(before: Records, present: Iterable<string>): string[] {
  return [...present].filter((path) => !Object.hasOwn(before, path));
}

function pathsOf(changes: Transition[]): string[] {
  return changes.map(({ key }) => shown(key));
}

function contentOf(state: State): string {
  const parsed = parseState(state);
  return parsed.kind === "file" ? parsed.object : isUnsaved(state) ? "unsaved" : isFolder(state) ? "absent" : state;
}

function requireWritten([conflict]: Conflict[]): void {
  if (!conflict) return;
  const { path, message, i18n, why } = conflict;
  throw new Failure("disk", t("goal.not_restored", { path, cause: i18n ?? message ?? why }));
}

/** No program can set the time of the last change of status. */
function stampsOf(workspace: string, paths: string[]): string[] {
  const folders = new Set<string>();
  return paths.map((path) => {
    const stats = ownStatsAt(workspace, path, folders);
    return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
  });
}

/** A snapshot as a baseline stores it, without folders and missing paths. */
function recordsOf(snapshot: Snapshot): Records {
  const records = [...snapshot].flatMap(([key, state]): [string, FileRecord][] => {
    const parsed = parseState(state);
    if (parsed.kind === "file")
      return [[shown(key), { sha256: parsed.object, mode: Number.parseInt(parsed.mode, 8) & 0o777 }]];
    if (parsed.kind === "link") return [[shown(key), { link: Buffer.from(parsed.target, KEY_ENCODING).toString() }]];
    return parsed.kind === "unsaved" ? [[shown(key), { unreadable: true }]] : [];
  });
  return Object.fromEntries(records);
}

function snapshotOf(records: Records, paths: string[]): Snapshot {
  return new Map(
    paths.map((path) => [keyFrom(path), stateOf(Object.hasOwn(records, path) ? records[path] : undefined)]),
  );
}

function stateOf(record: FileRecord | undefined): State {
  if (!record) return "absent";
  if ("unreadable" in record) return "unsaved unreadable -";
  return "link" in record ? `link ${keyFrom(record.link)}` : `file ${record.mode.toString(8)} ${record.sha256}`;
}
