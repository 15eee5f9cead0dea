import { randomBytes } from "node:crypto";
import { parse } from "node:path";
import type { Sandbox } from "../../policy/index.ts";
import type { ShellKind } from "../../protocol/index.ts";
import { childEnvironment, spawnTree, within } from "../../system/index.ts";
import { DIALECTS } from "./dialects.ts";
import { Output } from "./output.ts";
import { shellProgram } from "./programs.ts";

/** Nobody is there to edit, page or type a password. */
const UNATTENDED = {
  EDITOR: "false",
  VISUAL: "false",
  GIT_EDITOR: "false",
  GIT_SEQUENCE_EDITOR: "false",
  GIT_MERGE_AUTOEDIT: "no",
  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS_REQUIRE: "never",
  PAGER: "cat",
  GIT_PAGER: "cat",
  TERM: "dumb",
  NO_COLOR: "1",
  PYTHONUNBUFFERED: "1",
  POWERSHELL_TELEMETRY_OPTOUT: "1",
  POWERSHELL_UPDATECHECK: "Off",
};

/** How long what a command left behind may take to finish, or to say that it is ready, before the call returns. */
const LINGER_MS = 750;

/** `idle`: ready for another command. `gone`: no process is left. `lingering`: what the command started still runs. */
export type Exit = { code: number; runner: "idle" | "gone" | "lingering" };

/** A shell that waits for a command. It runs one at a time, so ending its process tree ends that command alone. */
export type Runner = {
  output: Output;
  run(command: string): Promise<Exit>;
  /** False once it has died, or its sandbox no longer fits the disk. */
  usable(): boolean;
  gone: Promise<void>;
  end(): Promise<void>;
};

export function startRunner(
  kind: ShellKind,
  workdir: string,
  variables: NodeJS.ProcessEnv = {},
  sandbox?: Sandbox,
): Runner {
  const marker = randomBytes(12).toString("hex");
  const args = DIALECTS[kind].args({ marker, alone: sandbox?.hidesProcesses ?? false });
  const argv: [string, ...string[]] = [shellProgram(kind), ...args];
  const env = { ...childEnvironment(), ...UNATTENDED, ...variables };
  // The shell enters the workspace only with a command, so a waiting one neither locks it nor holds a deleted one.
  const cwd = parse(workdir).root;
  const output = new Output();
  let finish: ((exit: Exit) => void) | undefined;
  let alive = true;

  const tree = spawnTree({ argv: sandbox ? [...sandbox.argv, ...argv] : argv, cwd, env }, (chunk) => {
    output.add(chunk);
    const code = output.takeTrailer(`\u0001${marker} `);
    if (code !== undefined) finish?.({ code: Number(code), runner: "idle" });
  });

  let lastExit: Exit | undefined;
  void tree.exited.then(async (code) => {
    alive = false;
    lastExit = { code, runner: (await within(LINGER_MS, tree.gone)) ? "gone" : "lingering" };
    finish?.(lastExit);
  });

  async function run(command: string): Promise<Exit> {
    await tree.ready;
    if (lastExit) return lastExit;
    if (alive) DIALECTS[kind].send(tree.input, workdir, command);
    return new Promise((resolve) => {
      finish = resolve;
    });
  }

  function end(): Promise<void> {
    alive = false;
    return tree.end();
  }

  return { output, run, usable: () => alive && (sandbox?.isCurrent() ?? true), gone: tree.gone, end };
}
