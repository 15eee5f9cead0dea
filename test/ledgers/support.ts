import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished } from "vitest";
import { markOwn } from "../../src/session/ledger/places.ts";
import { relocateSessions } from "../../src/session/ledger/settle.ts";
import { workspaceState } from "../../src/system/workspaces.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { sessionFolders } from "../support/sessions.ts";

const RELEASED = join(import.meta.dirname, "../formats/releases/0.1.0/sessions");

export const [OLD_SESSION] = readdirSync(RELEASED);

export const oldFolder = ({ workspace }) => join(workspace, ".agent/sessions", OLD_SESSION);
export const newFolder = (scope) => join(workspaceState(scope), "sessions", OLD_SESSION);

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

    await relocateSessions(scope);
    expect(filesIn(newFolder(scope))).toEqual(files);
    expect(readdirSync(join(newFolder(scope), ".."))).toEqual([OLD_SESSION]);
    expect(readdirSync(scope.workspace)).toEqual([]);
    if (status === 0) return kills;
  }
}
