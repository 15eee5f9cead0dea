import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, isAbsolute } from "node:path";
import * as z from "zod";
import { listSessions, realWorkspace } from "../agent/ledger/sessions.ts";
import { Failure, reportOf } from "../protocol/failure.ts";
import type { Workspace } from "../protocol/methods/workspaces.ts";
import type { Bus } from "./bus.ts";
import { openStored } from "./stored.ts";

const entrySchema = z.object({ path: z.string(), demo: z.boolean() });

export type WorkspaceEntry = z.infer<typeof entrySchema>;

/** The folders that the person has chosen. */
export type Workspaces = {
  entries(): WorkspaceEntry[];
  list(): Workspace[];
  /** Fails unless the folder is on the list. */
  get(path: string): WorkspaceEntry;
  add(path: string, kind?: { demo: boolean }): Workspace;
  remove(path: string): void;
  /** Tells the front ends if a folder has gone, or has come back. */
  lookForMissing(): void;
};

export async function openWorkspaces(home: string, bus: Bus): Promise<Workspaces> {
  const stored = await openStored(home, "workspaces", z.object({ entries: z.array(entrySchema).default([]) }));
  const entries = (): WorkspaceEntry[] => stored.get().entries;
  const find = (path: string): WorkspaceEntry | undefined => entries().find((entry) => entry.path === path);
  const list = (): Workspace[] => entries().map(describe);
  const missingNow = (): string =>
    entries()
      .map(({ path }) => (existsSync(path) ? "" : path))
      .join("");
  let missing = missingNow();

  function tell(): void {
    missing = missingNow();
    bus.publish({ type: "workspaces", workspaces: list() });
  }

  function save(changed: WorkspaceEntry[]): void {
    stored.set({ entries: changed });
    tell();
  }

  return {
    entries,
    list,
    get(path) {
      const entry = find(path);
      if (!entry) throw new Failure("not_found", `${path} is not among the workspaces. Add it first.`);
      return entry;
    },
    add(typed, { demo } = { demo: false }) {
      const path = typedFolder(typed);
      const known = find(path);
      if (!known) save([...entries(), { path, demo }]);
      return describe(known ?? { path, demo });
    },
    remove: (path) => save(entries().filter((entry) => entry.path !== path)),
    lookForMissing() {
      if (missingNow() !== missing) tell();
    },
  };
}

/** The real path of a folder as a person types it, with `~`, or pastes it from Explorer, in quotes. */
export function typedFolder(typed: string): string {
  return realWorkspace(typedPath(typed));
}

export function typedPath(typed: string): string {
  const path = typed.replace(/^"(.*)"$/, "$1").replace(/^~(?=$|[\\/])/, homedir);
  if (!isAbsolute(path)) throw new Failure("bad_input", `Give the whole path, not "${typed}".`);
  return path;
}

function describe({ path, demo }: WorkspaceEntry): Workspace {
  const workspace = { path, name: basename(path) || path, demo };
  try {
    listSessions(realWorkspace(path));
    return workspace;
  } catch (error) {
    return { ...workspace, problem: reportOf(error).message };
  }
}
