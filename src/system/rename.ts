import { renameSync } from "node:fs";
import { Failure, systemCode, t } from "../protocol/index.ts";

const IN_USE = new Set(["EPERM", "EACCES", "EBUSY"]);
const PAUSES_MS = [1, 5, 20, 50, 100, 200, 400, 800];

/**
 * Windows will not rename what is open, nor replace it. Virus scanners, indexers and our own readers hold files
 * for a moment, so there it waits and tries again.
 */
export function renameWithRetry(from: string | Buffer, to: string | Buffer): void {
  for (const pause of [...PAUSES_MS, 0]) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (process.platform !== "win32" || !IN_USE.has(systemCode(error) ?? "")) throw error;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
  }
  throw new Failure("disk", t("file.locked", { path: String(to) }));
}
