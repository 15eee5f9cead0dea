import type { SessionScope } from "../../workspace/index.ts";
import type { Sessions } from "../sessions/sessions.ts";

/** Checkpoints know a session by its folder's name. */
export function scopeOf({ home, catalog }: Pick<Sessions, "home" | "catalog">, id: string): SessionScope {
  const { workspace, name } = catalog.summaryOf(id);
  return { workspace, home, sessionId: name };
}
