import { execFile } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { createRecorder } from "../../src/workspace/undo/recorder.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";

export function scratchScope(files = {}) {
  return { workspace: scratchFolder(files), home: scratchFolder(), sessionId: "s1" };
}

type Naming = { targets?: string[]; mentions?: string[]; altered?: string[]; git?: string[]; during?: string };

/** Moves the clock on, which keeps running. */
function skipTime(ms: number) {
  const now = Date.now;
  Date.now = () => now() + ms;
  onTestFinished(() => {
    Date.now = now;
  });
}

/** A turn whose calls are made by the test. Their ids are c1, c2 and so on. */
export function beginTurn(scope, turnId = "t1", options = {}) {
  const recorder = createRecorder({ ...scope, turnId, ...options });
  let calls = 0;
  const call = (run, paths?) =>
    recorder.around({ callId: `c${++calls}`, paths: paths?.map((path) => resolve(scope.workspace, path)) }, async () =>
      run(),
    );
  const real = (paths = []) => paths.map((path) => resolve(scope.workspace, path));
  /** A command that names some paths. `during` is what the person does in the three seconds that it then lasts. */
  const command = (line, { targets, mentions, altered, git, during }: Naming = {}) =>
    recorder.around(
      { callId: `c${++calls}`, targets: real(targets), mentions: real(mentions), altered: real(altered), git },
      async () => {
        await bash(scope.workspace, line);
        if (during === undefined) return;
        await bash(scope.workspace, during);
        skipTime(3000);
      },
    );
  return {
    ...recorder,
    command,
    call,
    shell: (line) => call(() => bash(scope.workspace, line)),
    write: (path, content) => call(() => writeFiles(scope.workspace, { [path]: content }), [path]),
  };
}

export async function shellTurn(scope, turnId, line) {
  const turn = beginTurn(scope, turnId);
  await turn.shell(line);
  return turn.finish();
}

export async function commandTurn(scope, turnId, line, naming: Naming) {
  const turn = beginTurn(scope, turnId);
  await turn.command(line, naming);
  return turn.finish();
}

export function bash(cwd, line) {
  return promisify(execFile)("bash", ["-c", line], { cwd });
}

export function read(scope, path) {
  return readFileSync(join(scope.workspace, path), "utf8");
}

/** Every path with its kind, mode and bytes, read without any of the product's code. */
export function picture(root, folder = "", found = {}) {
  const onDisk = (path) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, "latin1")]);
  for (const name of readdirSync(onDisk(folder), "latin1")) {
    const path = folder ? `${folder}/${name}` : name;
    const stats = lstatSync(onDisk(path));
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) found[path] = `link ${readlinkSync(onDisk(path), "latin1")}`;
    else if (stats.isFile()) found[path] = `file ${mode} ${readFileSync(onDisk(path), "latin1")}`;
    else if (stats.isDirectory()) picture(root, path, Object.assign(found, { [path]: `folder ${mode}` }));
  }
  return found;
}
