import { join, relative } from "node:path";

/** The files that the person has given a session. Each lies in a folder with a random name of 32 hex digits. */
export function attachmentsFolder(home: string, session: string): string {
  return join(home, "attachments", session);
}

/** Only a session that was told the random name can spell this, since the folders above it stay closed. */
export function isAttachedFile(home: string, path: string): boolean {
  return /^attachments[\\/][\w-]+[\\/][0-9a-f]{32}([\\/]|$)/.test(relative(home, path));
}
