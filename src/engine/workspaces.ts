import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, isAbsolute } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { Workspace } from "../protocol/index.ts";
import { Failure, reportOf, t } from "../protocol/index.ts";
import { listSessions, realWorkspace } from "../session/index.ts";
import { follow } from "../system/index.ts";
import type { Bus } from "./bus.ts";
import { openStored } from "./stored.ts";

const entrySchema = z.object({ path: z.string(), demo: z.boolean(), folder: z.string().optional() });

export type WorkspaceEntry = z.infer<typeof entrySchema>;

/** The folders that the person has chosen. */
export type Workspaces = {
  entries(): WorkspaceEntry[];
  list(): Workspace[];
  /** Fails unless the folder is on the list. */
  get(path: string): WorkspaceEntry;
  add(path: string, kind?: { demo: boolean }): Workspace;
  remove(path: string): void;
  /**
   * Follows the folders that have moved, once no work is going on there, and gives their new paths by their old. Tells
   * the front ends of those, and of any that has gone or come back.
   */
  followMoves(isAtWork: (path: string) => boolean): Map<string, string>;
};

export async function openWorkspaces(
  home: string,
  bus: Bus,
  onMove: (from: string, to: string) => void,
): Promise<Workspaces> {
  const stored = await openStored(home, "workspaces", z.object({ entries: z.array(entrySchema).default([]) }));
  const entries = (): WorkspaceEntry[] => stored.get().entries;
  const find = (path: string): WorkspaceEntry | undefined => entries().find((entry) => entry.path === path);
  const list = (): Workspace[] => entries().map((entry) => describe(entry, home));
  const missingNow = (): string =>
    entries()
      .map(({ path }) => (existsSync(path) ? "" : path))
      .join("");
  let missing = missingNow();

  function publish(): void {
    missing = missingNow();
    bus.publish({ type: "workspaces", workspaces: list() });
  }

  function save(changed: WorkspaceEntry[]): void {
    stored.set({ entries: changed });
    publish();
  }

  /** A new folder at the old path stays on the list, beside the one that moved. */
  function followEntry(entry: WorkspaceEntry, moves: Map<string, string>): WorkspaceEntry[] {
    const now = { ...entry, ...follow(home, entry) };
    if (now.path === entry.path) return [now.folder === entry.folder ? entry : now];
    moves.set(entry.path, now.path);
    onMove(entry.path, now.path);
    return existsSync(entry.path) ? [{ ...entry, ...follow(home, { path: entry.path }) }, now] : [now];
  }

  return {
    entries,
    list,
    get(path) {
      const entry = find(path);
      if (!entry) throw new Failure("not_found", t("workspace.not_listed", { path }));
      return entry;
    },
    add(typed, { demo } = { demo: false }) {
      const path = typedFolder(typed);
      const known = find(path);
      if (!known) save([...entries(), { ...follow(home, { path }), demo }]);
      return describe(known ?? { path, demo }, home);
    },
    remove: (path) => save(entries().filter((entry) => entry.path !== path)),
    followMoves(isAtWork) {
      const moves = new Map<string, string>();
      const followed = entries().flatMap((entry) => (isAtWork(entry.path) ? [entry] : followEntry(entry, moves)));
      const unique = followed.filter(({ path }, index) => followed.findIndex((each) => each.path === path) === index);
      if (!isDeepStrictEqual(unique, entries())) save(unique);
      else if (missingNow() !== missing) publish();
      return moves;
    },
  };
}

/** The real path of a folder as a person types it, with `~`, or pastes it from Explorer, in quotes. */
export function typedFolder(typed: string): string {
  return realWorkspace(typedPath(typed));
}

export function typedPath(typed: string): string {
  const path = typed.replace(/^"(.*)"$/, "$1").replace(/^~(?=$|[\\/])/, homedir);
  if (!isAbsolute(path)) throw new Failure("bad_input", t("workspace.relative_path", { path: typed }));
  return path;
}

function describe({ path, demo }: WorkspaceEntry, home: string): Workspace {
  const workspace = { path, name: basename(path) || path, demo };
  try {
    listSessions(realWorkspace(path), home);
    return workspace;
  } catch (error) {
    const { message: problem, i18n } = reportOf(error);
    return { ...workspace, problem, i18n };
  }
}
