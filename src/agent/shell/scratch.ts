import { existsSync, lstatSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "../../protocol/failure.ts";

/** Stands in for /tmp, which is outside the workspace. It exists only while a session that has named it is open. */
export const SCRATCH = ".longhaul-tmp";

export const SCRATCH_ADVICE = `Put logs and scratch files in ${SCRATCH}/ at the top of the workspace. It is made when you name it, and deleted when the session closes.`;

/** Sessions share the folder. Each leaves a mark in it, so that the last to close removes it. */
const MARK = /^\.used-by-(\d+)-/;

function markOf(sessionId: string): string {
  return `.used-by-${process.pid}-${sessionId}`;
}

/** Makes the folder if a call's arguments name it. */
export function prepareScratch(workspace: string, sessionId: string, args: unknown): void {
  if (!Object.values(args ?? {}).some((value) => typeof value === "string" && value.includes(SCRATCH))) return;
  const folder = join(workspace, SCRATCH);
  if (!lstatSync(folder, { throwIfNoEntry: false })) mkdirSync(folder, { recursive: true });
  if (!isPlainFolder(folder)) return;
  createOnce(join(folder, ".gitignore"), "*\n");
  createOnce(join(folder, markOf(sessionId)), "");
}

/** Removes the folder unless another session still uses it. That also clears what a killed one left. */
export async function releaseScratch(workspace: string, sessionId: string): Promise<void> {
  const folder = join(workspace, SCRATCH);
  if (!existsSync(folder) || !isPlainFolder(folder)) return;
  try {
    // A folder of this name that no session has marked is somebody else's.
    if (!readdirSync(folder).some((name) => MARK.test(name))) return;
    const { rm } = await import("node:fs/promises");
    await rm(join(folder, markOf(sessionId)), { force: true });
    if (!readdirSync(folder).some(isLiveMark)) await rm(folder, { recursive: true, force: true });
  } catch {
    // A locked file must not keep the session from closing. The next one tries again.
  }
}

/** A link may lead anywhere, so nothing is written or removed behind one. */
function isPlainFolder(path: string): boolean {
  return lstatSync(path).isDirectory();
}

function createOnce(path: string, text: string): void {
  try {
    writeFileSync(path, text, { flag: "wx" });
  } catch (error) {
    if (systemCode(error) !== "EEXIST") throw error;
  }
}

function isLiveMark(name: string): boolean {
  const pid = MARK.exec(name)?.[1];
  try {
    return pid !== undefined && process.kill(Number(pid), 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}
