import { realpathSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { register, type Scope } from "../../system/index.ts";

export type { Scope };

/** With `original`, the `workspace` is a lane: a copy of that folder, whose store it shares. */
export type SessionScope = Scope & { sessionId: string; original?: string };

/** A change of format gets a new folder, so that no version misreads another's. */
const FORMAT = "v1";

/** Each workspace has a store of its own, which follows it when it is renamed. `store` is for one that may be gone. */
export function storeOf({
  home,
  workspace,
  original = workspace,
  store,
}: Scope & { original?: string; store?: string }): string {
  return store ?? join(storesIn(home), register({ home, workspace: original }).store);
}

export function laneOf({ workspace, original }: SessionScope): string | undefined {
  return original === undefined ? undefined : workspace;
}

/** Holds each workspace's lanes, as `STORE/NUMBER/`. */
export function lanesIn(home: string): string {
  return join(realpathSync.native(home), "lanes");
}

/** The lane's numbered folder, which holds its files and what is noted about them. */
export function laneNotes({ home, workspace }: Scope): string {
  return join(lanesIn(home), ...relative(lanesIn(home), workspace).split(sep, 2));
}

export function storesIn(home: string): string {
  return join(home, "checkpoints", FORMAT);
}

/** Holds a mark for each undo that the session's model has not heard of. */
export function untoldFolder(scope: SessionScope): string {
  return join(storeOf(scope), "untold", scope.sessionId);
}
