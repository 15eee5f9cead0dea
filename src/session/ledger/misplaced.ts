import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { LedgerPlace } from "../../protocol/index.ts";
import { recognize, type Scope, stateOf } from "../../system/index.ts";
import { isMarkedOwn, sessionIdsIn, workspaceRoot } from "./places.ts";

/** Whether any session has to be moved. Every start calls this, so it must be cheap. */
export function isMoveDue(scope: Scope, place: LedgerPlace): boolean {
  return misplaced(scope, place).length > 0 || existsSync(moveNotes(scope)) || isLeftEmpty(scope, place);
}

export function rootAt(scope: Scope, place: LedgerPlace): string | undefined {
  return place === "home" ? join(stateOf(scope.home, recognize(scope).id), "sessions") : workspaceRoot(scope.workspace);
}

/** Exists from the start of a move to its end, so that the next process finishes one that was killed. */
export function moveNotes(scope: Scope): string {
  return join(stateOf(scope.home, recognize(scope).id), "moving");
}

/** The sessions that belong in `place` and are only in the other. */
export function misplaced(scope: Scope, place: LedgerPlace): string[] {
  const [from, to] = [rootAt(scope, otherThan(place)), rootAt(scope, place)];
  if (!from || !to) return [];
  const own = sessionIdsIn(from).filter((id) => place === "workspace" || isMarkedOwn(scope.home, id));
  return own.filter((id) => !existsSync(join(to, id)));
}

export function otherThan(place: LedgerPlace): LedgerPlace {
  return place === "home" ? "workspace" : "home";
}

/** Whether an empty `.agent/sessions` is left, as when every session in it was deleted. */
function isLeftEmpty({ workspace }: Scope, place: LedgerPlace): boolean {
  const root = place === "home" ? workspaceRoot(workspace) : undefined;
  try {
    return root !== undefined && readdirSync(root).length === 0;
  } catch {
    return false;
  }
}
