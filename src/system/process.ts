import type { EventEmitter } from "node:events";
import { constants } from "node:os";
import type { Writable } from "node:stream";
import type { Launch } from "./process-keeper.ts";
import { spawnInSession } from "./process-posix.ts";
import { spawnInJob } from "./process-windows.ts";

/** A program with everything that it starts. None of it outlives this process, even if that is killed. */
export type ProcessTree = {
  input: Writable;
  /** Give the program no work before this settles. */
  ready: Promise<void>;
  /** The program's own exit code: 128 plus the signal's number if it was killed. What it started may still run. */
  exited: Promise<number>;
  /** Settles when no process is left and the output has been delivered. */
  gone: Promise<void>;
  end(): Promise<void>;
};

/** How long output may stay open after the tree has gone, held by a process that could not be found. */
const DRAIN_MS = 500;
const CANNOT_START = 127;

/** `onOutput` gets standard output and standard error together. */
export function spawnTree(launch: Launch, onOutput: (chunk: Buffer) => void): ProcessTree {
  const { child, lifeline, ready } = process.platform === "win32" ? spawnInJob(launch) : spawnInSession(launch);
  const outputs = [child.stdout, child.stderr];
  for (const output of outputs) output.on("data", onOutput);
  // A pipe breaks only when its process has died, which `exited` and `gone` report.
  for (const pipe of [child.stdin, lifeline, ...outputs]) pipe.on("error", () => {});

  const exited = new Promise<number>((resolve) => {
    child.on("error", (error) => {
      onOutput(Buffer.from(`Could not start ${launch.argv[0]} in ${launch.cwd}: ${error.message}`));
      resolve(CANNOT_START);
    });
    child.on("exit", (code, signal) => {
      if (lifeline.writable) lifeline.write("exited\n");
      resolve(signal ? 128 + constants.signals[signal] : (code ?? 0));
    });
  });

  const drained = Promise.all(outputs.map(closed));
  const gone = closed(lifeline.resume()).then(async () => {
    child.kill("SIGKILL");
    await within(DRAIN_MS, drained);
    for (const pipe of [child.stdin, ...outputs]) pipe.destroy();
  });

  function end(): Promise<void> {
    lifeline.end();
    return gone;
  }

  return { input: child.stdin, ready, exited, gone, end };
}

/** Whether `event` came in time. */
export function within(ms: number, event: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false);
    void event.then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}

function closed(stream: EventEmitter): Promise<void> {
  return new Promise((resolve) => stream.once("close", () => resolve()));
}
