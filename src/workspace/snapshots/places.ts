import { join } from "node:path";
import { register, type Scope } from "../../system/index.ts";

export type { Scope };
export type SessionScope = Scope & { sessionId: string };

/** A change of format gets a new folder, so that no version misreads another's. */
const FORMAT = "v1";

/** Each workspace has a store of its own, which follows it when it is renamed. */
export function storeOf(scope: Scope): string {
  return join(storesIn(scope.home), register(scope).store);
}

export function storesIn(home: string): string {
  return join(home, "checkpoints", FORMAT);
}

/** Holds a mark for each undo that the session's model has not heard of. */
export function untoldFolder(scope: SessionScope): string {
  return join(storeOf(scope), "untold", scope.sessionId);
}
