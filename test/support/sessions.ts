import { findSessions } from "../../src/agent/ledger/sessions.ts";

/** The folders of a workspace's sessions, latest first. */
export function sessionFolders({ workspace, home }: { workspace: string; home: string }) {
  return findSessions({ workspace, home }).map(({ folder }) => folder);
}
