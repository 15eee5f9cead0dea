import type { ChildProcess } from "node:child_process";
import { onTestFinished } from "vitest";

/** Ends `child` with the test, and waits for it: a dying process may still write in a folder that is being removed. */
export function endWithTest(child: ChildProcess, signal: NodeJS.Signals = "SIGKILL") {
  const exited = new Promise((resolve) => child.once("exit", resolve));
  onTestFinished(async () => {
    if (child.kill(signal)) await exited;
  });
}
