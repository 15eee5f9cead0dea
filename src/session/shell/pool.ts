import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { AllowedPath, PrivateNetwork, Temporary } from "../../policy/index.ts";
import { createSandbox, findNestedGitFolders } from "../../policy/index.ts";
import type { ShellKind } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import { attachmentsFolder, type LaneView, moveUnder } from "../../system/index.ts";
import { type Runner, startRunner } from "./runner.ts";

type RunnerKind = {
  shell: ShellKind;
  sandboxed: boolean;
  offline: boolean;
  network?: PrivateNetwork;
  reach: AllowedPath[];
  claimed: string[];
  lane?: LaneView;
};

/** A session's runners. One is kept waiting, so that the next command pays for no start. */
export type Pool = {
  acquire(kind: RunnerKind): Runner;
  /** Offers an idle runner for the next command. Without one, a new one is started for it. */
  prepareNext(kind: RunnerKind, idle?: Runner): void;
  close(): Promise<void>;
};

/** A waiting PowerShell holds tens of megabytes, so the spare runner ends after this long unused. */
const SPARE_MS = 5 * 60_000;

export function createPool(setup: { workdir: string; home: string; id?: string }, temporary: Temporary): Pool {
  const runners = new Set<Runner>();
  let spare: { kind: RunnerKind; runner: Runner; timer: NodeJS.Timeout } | undefined;
  const nested = new Map<string, string[]>();

  /** Looked for once: a repository that the session clones is its own to change and to delete. */
  function nestedGitFolders(folder: string): string[] {
    const found = nested.get(folder) ?? findNestedGitFolders(folder);
    nested.set(folder, found);
    return found;
  }

  function start({ shell, sandboxed, offline, network, reach, claimed, lane }: RunnerKind): Runner {
    const workdir = lane?.path ?? setup.workdir;
    const attachments = setup.id && attachmentsFolder(setup.home, setup.id);
    const layout = {
      workdir,
      lane,
      home: setup.home,
      attachments,
      temporary: temporary.open(),
      claimed,
      reach,
      nestedGitFolders,
    };
    const sandbox = sandboxed ? createSandbox(layout, offline, network) : undefined;
    const files = sandbox?.hasOwnTmp ? "/tmp" : join(layout.temporary, "tmp");
    const folder = (sandboxed && lane?.shownAt) || workdir;
    const runner = startRunner(
      shell,
      folder,
      { ...(lane && variablesOf(lane, folder)), ...network?.variables, TMPDIR: files, TEMP: files, TMP: files },
      sandbox,
    );
    runners.add(runner);
    void runner.gone.then(() => runners.delete(runner));
    return runner;
  }

  function acquire(kind: RunnerKind): Runner {
    const path = kind.lane?.path ?? setup.workdir;
    if (!existsSync(path)) throw new Failure("not_found", t(kind.lane ? "lane.gone" : "workspace.gone", { path }));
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

/** `folder` is where its commands see the lane. If that is its real path, no variable may lead back to the person's. */
export function variablesOf({ number, path, top }: LaneView, folder: string): NodeJS.ProcessEnv {
  const own = {
    LONGHAUL_LANE: String(number),
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: undefined,
  };
  if (folder !== path) return own;
  const moved = Object.entries(process.env)
    .filter(([name, value]) => value?.includes(top.original) && !name.startsWith("LONGHAUL_"))
    .map(([name, value = ""]) => [
      name,
      value
        .split(delimiter)
        .map((part) => moveUnder(top.original, top.path, part))
        .join(delimiter),
    ]);
  return { ...Object.fromEntries(moved), ...own, GIT_CEILING_DIRECTORIES: dirname(top.path) };
}
