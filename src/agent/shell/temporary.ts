import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";

/** A session's temporary files. Nothing is made until it is needed. */
export type Temporary = {
  /** Whether a real path outside the workspace is, or would be, one of them. */
  owns(realPath: string, access: "read" | "write"): Promise<boolean>;
  /** Notes the temporary paths that an allowed write names, so that they stay the session's own once they exist. */
  claim(realPaths: string[]): void;
};

export function createTemporary(_session: { home: string; id?: string }): Temporary {
  const claimed = new Set<string>();
  const isNew = (path: string): boolean => ["/tmp", "/var/tmp", tmpdir()].includes(dirname(path)) && !existsSync(path);
  return {
    owns: async (path) => claimed.has(path) || isNew(path),
    claim(paths) {
      for (const path of paths) claimed.add(path);
    },
  };
}
