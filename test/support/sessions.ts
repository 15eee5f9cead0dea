import { findSessions } from "../../src/session/ledger/sessions.ts";
import type { Scope } from "../../src/system/workspaces.ts";

/** The folders of a workspace's sessions, latest first. */
export function sessionFolders({ workspace, home }: Scope) {
  return findSessions({ workspace, home }).map(({ folder }) => folder);
}
