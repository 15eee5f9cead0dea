import type { SessionScope } from "../../agent/checkpoints/places.ts";
import type { Core } from "../core.ts";

/** Checkpoints know a session by its folder's name. */
export function scopeOf({ home, catalog }: Core, id: string): SessionScope {
  const { workspace, name } = catalog.summaryOf(id);
  return { workspace, home, sessionId: name };
}
