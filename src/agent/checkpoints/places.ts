import { createHash } from "node:crypto";
import { join } from "node:path";

export type Scope = { workspace: string; home: string };
export type SessionScope = Scope & { sessionId: string };

/** A change of format gets a new folder, so that no version misreads another's. */
const FORMAT = "v1";

/** Each workspace has a store of its own. */
export function storeOf({ workspace, home }: Scope): string {
  return join(home, "checkpoints", FORMAT, createHash("sha256").update(workspace).digest("hex").slice(0, 24));
}

/** Holds a mark for each undo that the session's model has not heard of. */
export function untoldFolder(scope: SessionScope): string {
  return join(storeOf(scope), "untold", scope.sessionId);
}
