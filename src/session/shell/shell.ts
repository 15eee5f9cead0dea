import {
  type AllowedPath,
  type Allowlist,
  createTemporary,
  opensRealTmp,
  type PrivateNetwork,
  type Temporary,
  withoutDefaultReads,
} from "../../policy/index.ts";
import type { BackgroundCommand, Config, JobEnding, JobReport } from "../../protocol/index.ts";
import { Failure } from "../../protocol/index.ts";
import { adoptLoginPath, type LaneView, sandboxAvailable, viewOf } from "../../system/index.ts";
import { Background, type Watcher } from "./background.ts";
import type { Printed } from "./output.ts";
import type { Pool } from "./pool.ts";
import { shellKind } from "./programs.ts";

export { sandboxAvailable } from "../../system/index.ts";
export { checkShell } from "./check.ts";
export { describeShell } from "./programs.ts";
export type { AllowedPath };

type CallContext = { config: Config; signal: AbortSignal };

type RunOptions = CallContext & {
  /** How long to wait. After that the command is ended, or with `background` left to run. */
  timeoutMs: number;
  background?: boolean;
  leaveSandbox?: boolean;
  /** Has the sandbox take the network away. */
  offline?: boolean;
  /** What an `offline` command reaches all the same. Such commands share one loopback, for as long as the shell is open. */
  allowlist?: Allowlist;
  /** The added folders, and what the person has approved for this one command. */
  reach?: AllowedPath[];
  /** It runs there, and not in the shell's own folder. */
  lane?: LaneView;
};

export type Outcome = Printed & {
  /** The exit code, or why there is none. */
  ending: JobEnding | "running" | "timeout";
  sandboxed: boolean;
  /** Set when the command, or something that it started, runs on. */
  backgroundId?: string;
  /** The hosts that the allowlist has refused since the last outcome. */
  refused?: string[];
};

/**
 * `env` is what the person set for an ACP agent, and `folders` are those that they added to the workspace. Without `env`
 * the program gets only what a command does, and the `opened` paths.
 */
export type AgentNeeds = Pick<RunOptions, "allowlist" | "lane"> & {
  env?: Record<string, string>;
  folders: string[];
  opened?: AllowedPath[];
};

/** How to start a program that has its own shell and file tools. `argv` goes before its command line. */
export type Placement = {
  argv: string[];
  cwd: string;
  variables: NodeJS.ProcessEnv;
  /** Call this once the program has ended. It sets aside what would make git run a program outside the sandbox. */
  disarm(): void;
};

/** Runs a session's commands. Each starts in the workspace with fresh state. */
export type Shell = {
  run(command: string, options: RunOptions): Promise<Outcome>;
  placeAgent(needs: AgentNeeds): Promise<Placement>;
  background(): BackgroundCommand[];
  /** What it printed since the last read, after waiting up to `waitMs` for it to end. */
  readBackground(id: string, options: CallContext & { waitMs: number }): Promise<Outcome>;
  peekBackground(id: string): Promise<JobReport | undefined>;
  stopBackground(id: string): Promise<void>;
  /** Ends everything that was started. */
  close(): Promise<void>;
};

/** Without `temporary` the shell has temporary files of its own, which go when it closes. */
export function createShell(setup: {
  workdir: string;
  home: string;
  id?: string;
  temporary?: Temporary;
  onChange?(): void;
  watcher?: Watcher;
}): Shell {
  const jobs = new Background(() => setup.onChange?.(), setup.watcher);
  const temporary = setup.temporary ?? createTemporary(setup);
  let loading: Promise<Pool> | undefined;
  let opening: Promise<PrivateNetwork> | undefined;
  let closed = false;

  async function run(command: string, options: RunOptions): Promise<Outcome> {
    await adoptLoginPath();
    const sandboxed = !options.leaveSandbox && (await sandboxAvailable());
    const { reach = [] } = options;
    const hasOwnTmp = sandboxed && process.platform === "linux" && !opensRealTmp(reach);
    const sharing = hasOwnTmp ? undefined : temporary.share(command);
    const lent = (sharing?.lent ?? []).map((path): AllowedPath => ({ path, access: "write" }));
    let outcome: Outcome | undefined;
    try {
      outcome = await (sandboxed
        ? executeWatched(command, { ...options, reach: [...reach, ...lent] })
        : execute(command, options, false));
      return await withRefused(outcome);
    } finally {
      sharing?.end(outcome?.backgroundId !== undefined);
    }
  }

  async function placeAgent(needs: AgentNeeds): Promise<Placement> {
    const network = needs.allowlist && (await networkFor(needs.allowlist));
    const { placementOf } = await import("./placement.ts");
    return placementOf({ ...setup, temporary }, needs, network);
  }

  async function networkFor(allowlist: Allowlist): Promise<PrivateNetwork> {
    opening ??= openNetwork();
    const network = await opening;
    await network.allow(allowlist);
    return network;
  }

  async function openNetwork(): Promise<PrivateNetwork> {
    const { openPrivateNetwork } = await import("../../policy/index.ts");
    return openPrivateNetwork().catch((error) => {
      opening = undefined;
      throw error;
    });
  }

  async function withRefused(outcome: Outcome): Promise<Outcome> {
    const refused = (await opening)?.takeRefused() ?? [];
    return refused.length > 0 ? { ...outcome, refused } : outcome;
  }

  async function executeWatched(command: string, options: RunOptions): Promise<Outcome> {
    const { watchForPlantedFiles } = await import("../../policy/index.ts");
    const writable = (options.reach ?? []).filter(({ access }) => access === "write").map(({ path }) => path);
    const own = options.lane ? [options.lane.path, options.lane.top.path] : [setup.workdir];
    const disarmers = [...new Set([...own, ...writable])].map(watchForPlantedFiles);
    const outcome = await execute(command, options, true);
    return { ...outcome, text: outcome.text + disarmers.map((disarm) => disarm()).join("") };
  }

  async function execute(command: string, options: RunOptions, sandboxed: boolean): Promise<Outcome> {
    if (command.includes("\0")) throw new Failure("bad_input", "A command cannot hold a NUL character. Remove it.");
    if (options.background) jobs.assertRoom();
    const { config, signal } = options;
    loading ??= import("./pool.ts").then(({ createPool }) => createPool(setup, temporary));
    const pool = await loading;
    const network = sandboxed && options.allowlist && !closed ? await networkFor(options.allowlist) : undefined;
    if (closed || signal.aborted) return { text: "", dropped: 0, ending: "stopped", sandboxed };

    const { offline = false, reach = [] } = options;
    const confinement = sandboxed
      ? { reach: withoutDefaultReads(reach), claimed: temporary.claimed() }
      : { reach: [], claimed: [] };
    const kind = {
      shell: shellKind(config),
      sandboxed,
      offline,
      network,
      ...confinement,
      lane: options.lane && viewOf(options.lane),
    };
    const runner = pool.acquire(kind);
    const { legacyEncoding } = config;
    const job = { command, started_at: Date.now(), runner, sandboxed, legacyEncoding };
    const exit = runner.run(command);
    const waited = await waitFor(exit, options.timeoutMs, signal);
    const result = closed ? "stopped" : waited;
    const read = (): Promise<Printed> => runner.output.take({ more: false, legacyEncoding });

    if (result === "timeout" && options.background) {
      return { ...(await jobs.adopt(job, exit)), ending: "running", sandboxed };
    }
    if (typeof result === "string") {
      await runner.end();
      return { ...(await read()), ending: result, sandboxed };
    }
    const printed = result.runner === "lingering" ? jobs.adopt(job, exit) : read();
    pool.prepareNext(kind, result.runner === "idle" ? runner : undefined);
    return { ...(await printed), ending: result.code, sandboxed };
  }

  async function readBackground(id: string, options: CallContext & { waitMs: number }): Promise<Outcome> {
    const job = jobs.find(id);
    await waitFor(job.ended, options.waitMs, options.signal);
    const { ending = "running", sandboxed } = job;
    const more = ending === "running";
    const printed = await jobs.take(job);
    return withRefused({ ...printed, ending, sandboxed, backgroundId: more ? id : undefined });
  }

  async function close(): Promise<void> {
    closed = true;
    await Promise.all([loading?.then((pool) => pool.close()), jobs.close()]);
    (await opening?.catch(() => undefined))?.close();
    if (loading && !setup.temporary) await temporary.remove();
  }

  return {
    run,
    placeAgent,
    background: () => jobs.running(),
    readBackground,
    peekBackground: (id) => jobs.peek(id),
    stopBackground: (id) => jobs.stop(id),
    close,
  };
}

function waitFor<T>(event: Promise<T>, ms: number, signal: AbortSignal): Promise<T | "timeout" | "stopped"> {
  return new Promise((resolve) => {
    const timer = setTimeout(settle, ms, "timeout");
    const stop = (): void => settle("stopped");
    function settle(result: T | "timeout" | "stopped"): void {
      clearTimeout(timer);
      signal.removeEventListener("abort", stop);
      resolve(result);
    }
    signal.addEventListener("abort", stop);
    if (signal.aborted) stop();
    void event.then(settle);
  });
}
