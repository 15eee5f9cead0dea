import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Duplex } from "node:stream";

export type Launch = { argv: [string, ...string[]]; cwd: string; env: NodeJS.ProcessEnv };

/**
 * A program, and the keeper process that answers for everything it starts.
 *
 * A keeper reads its lifeline. At the end of input it ends the whole tree, and the operating system delivers that end
 * however we die. After a line, it also leaves as soon as the tree is empty. The lifeline closes when it has left.
 */
export type Kept = {
  child: ChildProcessWithoutNullStreams;
  lifeline: Duplex;
  /** Once this settles, nothing that the program starts escapes the keeper. */
  ready: Promise<void>;
};
