import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { ShellKind } from "../../protocol/config.ts";
import { Failure } from "../../protocol/failure.ts";
import { type Runner, startRunner } from "./runner.ts";
import { createSandbox, type Sandbox } from "./sandbox.ts";
import { findNestedGitFolders } from "./sandbox-git.ts";
import { type Folders, sandboxRules } from "./sandbox-rules.ts";

type RunnerKind = { shell: ShellKind; sandboxed: boolean; offline: boolean };

/** A session's runners. One is kept waiting, so that the next command pays for no start. */
export type Pool = {
  acquire(kind: RunnerKind): Runner;
  /** Offers an idle runner for the next command. Without one, a new one is started for it. */
  prepareNext(kind: RunnerKind, idle?: Runner): void;
  close(): Promise<void>;
};

/** A waiting PowerShell holds tens of megabytes, which a session that has gone quiet gives back. */
const SPARE_MS = 5 * 60_000;

export function createPool(folders: Folders): Pool {
  const runners = new Set<Runner>();
  let spare: { kind: RunnerKind; runner: Runner; timer: NodeJS.Timeout } | undefined;
  let nestedGitFolders: string[] | undefined;

  function sandbox(offline: boolean): Sandbox {
    // Looked for once: a repository that the session clones is its own to change and to delete.
    nestedGitFolders ??= findNestedGitFolders(folders.workspace);
    return createSandbox(sandboxRules(folders, nestedGitFolders), offline);
  }

  function start({ shell, sandboxed, offline }: RunnerKind): Runner {
    const runner = startRunner(shell, folders.workspace, sandboxed ? sandbox(offline) : undefined);
    runners.add(runner);
    void runner.gone.then(() => runners.delete(runner));
    return runner;
  }

  function acquire(kind: RunnerKind): Runner {
    if (!existsSync(folders.workspace)) {
      throw new Failure("not_found", `The workspace ${folders.workspace} no longer exists.`);
    }
    if (!spare) return start(kind);
    const { kind: spareKind, runner, timer } = spare;
    spare = undefined;
    clearTimeout(timer);
    if (isDeepStrictEqual(spareKind, kind) && runner.usable()) return runner;
    void runner.end();
    return start(kind);
  }

  function prepareNext(kind: RunnerKind, idle?: Runner): void {
    if (spare) return void idle?.end();
    const runner = idle ?? start(kind);
    spare = { kind, runner, timer: setTimeout(runner.end, SPARE_MS).unref() };
  }

  async function close(): Promise<void> {
    clearTimeout(spare?.timer);
    await Promise.all([...runners].map((runner) => runner.end()));
  }

  return { acquire, prepareNext, close };
}
