import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Duplex } from "node:stream";

export type Launch = { argv: [string, ...string[]]; cwd: string; env: NodeJS.ProcessEnv };

/**
 * A program, and a watchdog process (the keeper) that ends everything the program starts. The keeper reads the
 * `lifeline` pipe. When that ends, as it does however Longhaul dies, the keeper ends the whole process tree. After a
 * line on the pipe, it also exits as soon as the tree is empty. The pipe closes when the keeper has exited.
 */
export type WatchedProcess = {
  child: ChildProcessWithoutNullStreams;
  lifeline: Duplex;
  /** Once this settles, nothing that the program starts escapes the keeper. */
  ready: Promise<void>;
};
