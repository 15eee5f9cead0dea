import { findSessions } from "../../src/agent/ledger/sessions.ts";
import type { Scope } from "../../src/agent/ledger/workspaces.ts";

/** The folders of a workspace's sessions, latest first. */
export function sessionFolders({ workspace, home }: Scope) {
  return findSessions({ workspace, home }).map(({ folder }) => folder);
}
