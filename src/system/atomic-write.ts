import { randomBytes } from "node:crypto";
import { chmodSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** After a crash or a full disk the file holds its old bytes or its new ones, never a part. */
export function writeAtomically(path: string, content: string | Uint8Array, mode?: number): void {
  const draft = join(dirname(path), `.longhaul-${randomBytes(6).toString("hex")}.tmp`);
  try {
    writeFileSync(draft, content, { flag: "wx", flush: true, mode });
    if (mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
