import { type ChildProcess, execFile, spawn } from "node:child_process";
import { Duplex } from "node:stream";
import { windowsProgram } from "./process-environment.ts";
import type { Kept, Launch } from "./process-keeper.ts";
import { holdInJob, isRunning } from "./process-windows-job.ts";

/** All trees share one keeper here, so the lifeline is not a pipe. Our death closes the keeper's own input. */
export function spawnInJob({ argv: [program, ...args], cwd, env }: Launch): Kept {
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
