import type { ChildProcess } from "node:child_process";
import { execFile, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { Duplex } from "node:stream";
import { childEnvironment, WINDOWS_POWERSHELL, windowsProgram } from "./process-environment.ts";
import type { Launch, WatchedProcess } from "./process-keeper.ts";
import { WINDOWS_KEEPER } from "./process-windows-keeper.ts";

const ARGUMENTS = ["-NoProfile", "-NonInteractive", "-Command", "Add-Type $env:LONGHAUL_KEEPER; [Keeper]::Serve()"];

/** The compiler fails on a missing folder in LIB. PowerShell 7's module path hides Windows PowerShell's own modules. */
const BREAKS_COMPILING = /^(LIB|PSModulePath)$/i;

/** `empty` settles when no process is left in it. */
export type Job = { empty: Promise<unknown>; end(): void };

type Keeper = {
  started: Promise<boolean>;
  send(line: string): void;
  /** True when the keeper writes this line, false if it exits first. */
  waitForLine(line: string): Promise<boolean>;
  forget(line: string): void;
};

/** One serves every tree, since it is slow to start and to compile. */
let running: Keeper | undefined;
let jobCount = 0;

/** Gives no job if the program has exited, if the keeper cannot run, or if Windows refuses. */
async function holdInJob(program: ChildProcess): Promise<Job | undefined> {
  running ??= startKeeper();
  const { started, send, waitForLine, forget } = running;
  // Windows soon gives a dead program's id to another, which must not be held in its place.
  if (!(await started) || !isRunning(program)) return undefined;

  const id = ++jobCount;
  const empty = waitForLine(`released ${id}`);
  send(`hold ${id} ${program.pid}`);
  const held = await Promise.race([waitForLine(`held ${id}`), empty.then(() => false)]);
  forget(`held ${id}`);
  return held ? { empty, end: () => send(`end ${id}`) } : undefined;
}

function isRunning({ pid, exitCode, signalCode }: ChildProcess): boolean {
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
  function waitForLine(line: string): Promise<boolean> {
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
    started: waitForLine("started"),
    send: (line) => keeper.stdin.write(`${line}\n`),
    waitForLine,
    forget: (line) => settle(line, false),
  };
}

/** All trees share one keeper here, so the lifeline is not a pipe. Our death closes the keeper's own input. */
export function spawnInJob({ argv: [program, ...args], cwd, env }: Launch): WatchedProcess {
  const child = spawn(program, args, { cwd, env, windowsHide: true });
  const exited = new Promise((resolve) => child.on("exit", resolve).on("error", resolve));
  // Until it is ready the program has been given no work.
  let tree = { empty: exited, end: (): void => void child.kill() };
  const ready = holdInJob(child).then((job) => {
    tree = job ?? { empty: exited, end: () => endWithoutJob(child) };
    // A program that was ended meanwhile may have left its console host in the job.
    if (!lifeline.writable) job?.end();
  });

  const lifeline = new Duplex({
    read() {},
    write: (_line, _encoding, done) => done(),
    final(done) {
      tree.end();
      done();
    },
  });
  void exited.then(() => tree.empty).then(() => lifeline.destroy());
  return { child, lifeline, ready };
}

/** Where policy forbids compiling the keeper, taskkill still ends a program that is running, with its descendants. */
function endWithoutJob(child: ChildProcess): void {
  if (!isRunning(child)) return;
  const args = ["/T", "/F", "/PID", String(child.pid)];
  execFile(windowsProgram("taskkill.exe"), args, { windowsHide: true }, () => child.kill());
}
