import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished } from "vitest";
import { settleSessions } from "../../src/agent/ledger/settle.ts";
import { workspaceState } from "../../src/agent/ledger/workspaces.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { filesIn, OLD_SESSION, plantOldSession, sessionFolders } from "../support/sessions.ts";

export const oldFolder = ({ workspace }) => join(workspace, ".agent/sessions", OLD_SESSION);
export const newFolder = (scope) => join(workspaceState(scope), "sessions", OLD_SESSION);

/** On Linux this is another file system, which no rename reaches. */
export function folderOnAnotherDisk() {
  const folder = mkdtempSync(join(existsSync("/dev/shm") ? "/dev/shm" : tmpdir(), "longhaul-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Kills a move after its first change to the disk, another `stride` changes later, and so on. Gives the number of kills. */
export async function killMoves(newHome: () => string, stride: number) {
  const cli = await startCli();
  const NODE_OPTIONS = `--require "${resolve("test/support/kill-after-change.cjs")}"`;
  for (let kills = 0; ; kills++) {
    const scope = { workspace: scratchFolder(), home: newHome() };
    const files = plantOldSession(scope);
    const env = { NODE_OPTIONS, KILL_AT: `${1 + kills * stride}`, LONGHAUL_HOME: scope.home };
    const { status, stderr } = await cli.run(["sessions", "--workspace", scope.workspace], { env });
    expect(stderr).toBe("");
    expect(sessionFolders(scope).map(filesIn)).toEqual([files]);

    await settleSessions(scope);
    expect(filesIn(newFolder(scope))).toEqual(files);
    expect(readdirSync(join(newFolder(scope), ".."))).toEqual([OLD_SESSION]);
    expect(readdirSync(scope.workspace)).toEqual([]);
    if (status === 0) return kills;
  }
}
