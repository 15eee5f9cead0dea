import { existsSync } from "node:fs";
import type { Scope } from "../../system/index.ts";
import { isMoveDue } from "./misplaced.ts";
import { chosenPlace } from "./places.ts";

/**
 * Moves a workspace's own sessions to the place that the settings choose. Any that cannot move now are used where they
 * are.
 */
export async function relocateSessions(scope: Scope): Promise<void> {
  const place = existsSync(scope.workspace) ? await chosenPlace(scope.home) : undefined;
  if (place && isMoveDue(scope, place)) await (await import("./move.ts")).moveSessions(scope, place);
}
