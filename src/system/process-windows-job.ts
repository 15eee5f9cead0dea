import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { childEnvironment, WINDOWS_POWERSHELL } from "./process-environment.ts";
import { WINDOWS_KEEPER } from "./process-windows-keeper.ts";

const ARGUMENTS = ["-NoProfile", "-NonInteractive", "-Command", "Add-Type $env:LONGHAUL_KEEPER; [Keeper]::Serve()"];

/** The compiler fails on a missing folder in LIB. PowerShell 7's module path hides Windows PowerShell's own modules. */
const BREAKS_COMPILING = /^(LIB|PSModulePath)$/i;

/** `empty` settles when no process is left in it. */
export type Job = { empty: Promise<unknown>; end(): void };

type Keeper = {
  started: Promise<boolean>;
  say(line: string): void;
  /** True when the keeper writes this line, false if it exits first. */
  heard(line: string): Promise<boolean>;
  forget(line: string): void;
};

/** One serves every tree, since it is slow to start and to compile. */
let running: Keeper | undefined;
let jobCount = 0;

/** Gives no job if the program has exited, if the keeper cannot run, or if Windows refuses. */
export async function holdInJob(program: ChildProcess): Promise<Job | undefined> {
  running ??= startKeeper();
  const { started, say, heard, forget } = running;
  // Windows soon gives a dead program's id to another, which must not be held in its place.
  if (!(await started) || !isRunning(program)) return undefined;

  const id = ++jobCount;
  const empty = heard(`released ${id}`);
  say(`hold ${id} ${program.pid}`);
  const held = await Promise.race([heard(`held ${id}`), empty.then(() => false)]);
  forget(`held ${id}`);
  return held ? { empty, end: () => say(`end ${id}`) } : undefined;
}

export function isRunning({ pid, exitCode, signalCode }: ChildProcess): boolean {
  return pid !== undefined && exitCode === null && signalCode === null;
}

function startKeeper(): Keeper {
  const inherited = Object.entries(childEnvironment()).filter(([name]) => !BREAKS_COMPILING.test(name));
  const keeper = spawn(WINDOWS_POWERSHELL, ARGUMENTS, {
    // The compiler looks for libraries in its current folder, which must not be a workspace.
    cwd: dirname(WINDOWS_POWERSHELL),
    env: { ...Object.fromEntries(inherited), LONGHAUL_KEEPER: WINDOWS_KEEPER },
    stdio: ["pipe", "pipe", "ignore"],
    windowsHide: true,
  });
  const output = keeper.stdout as Socket;
  const awaited = new Map<string, (came: boolean) => void>();

  /** The keeper keeps this process running only while a line is awaited. */
  function heard(line: string): Promise<boolean> {
    output.ref();
    return new Promise((resolve) => awaited.set(line, resolve));
  }

  function settle(line: string, came: boolean): void {
    awaited.get(line)?.(came);
    awaited.delete(line);
    if (awaited.size === 0) output.unref();
  }

  keeper.unref();
  // A failure to start or to write ends with the output closing.
  for (const emitter of [keeper, keeper.stdin]) emitter.on("error", () => {});
  createInterface(output).on("line", (line) => settle(line, true));
  output.on("close", () => {
    running = undefined;
    for (const line of awaited.keys()) settle(line, false);
  });

  return {
    started: heard("started"),
    say: (line) => keeper.stdin.write(`${line}\n`),
    heard,
    forget: (line) => settle(line, false),
  };
}
