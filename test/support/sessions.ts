import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { markOwn } from "../../src/agent/ledger/places.ts";
import { findSessions } from "../../src/agent/ledger/sessions.ts";
import type { Scope } from "../../src/agent/ledger/workspaces.ts";
import { writeFiles } from "./folder.ts";

const RELEASED = join(import.meta.dirname, "../formats/releases/0.1.0/sessions");

export const [OLD_SESSION] = readdirSync(RELEASED);

/** The folders of a workspace's sessions, latest first. */
export function sessionFolders({ workspace, home }: Scope) {
  return findSessions({ workspace, home }).map(({ folder }) => folder);
}

/** Every file below a folder with its bytes, apart from the claims of locks. */
export function filesIn(folder: string) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => !name.startsWith("lock-") && statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name))]));
}

/** Lays a session in `.agent` as version 0.1.0 did, and gives its files. Without `home`, it came from elsewhere. */
export function plantOldSession({ workspace, home }: { workspace: string; home?: string }) {
  const files = filesIn(join(RELEASED, OLD_SESSION));
  writeFiles(join(workspace, ".agent/sessions", OLD_SESSION), files);
  writeFiles(workspace, { ".agent/.gitignore": "*\n" });
  if (home) markOwn(home, OLD_SESSION);
  return files;
}
