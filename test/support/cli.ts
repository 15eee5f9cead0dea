import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { scratchFolder } from "./folder.ts";
import { type Script, startModel } from "./model.ts";
import { endWithTest } from "./process.ts";
import { sessionFolders } from "./sessions.ts";

export const BIN = resolve("bin/longhaul.js");
export const API_KEY = "sk-test-canary-91c4";

type Options = { env?: Record<string, string | undefined>; input?: string; keepsInput?: boolean; through?: string[] };

/** The built command line in a real folder, against the scripted model. */
export async function startCli(script: Script = [], files: Record<string, string | Uint8Array> = {}) {
  const workspace = scratchFolder(files);
  const home = scratchFolder();
  const model = await startModel(script);
  onTestFinished(model.close);
  const variables = {
    LONGHAUL_HOME: home,
    LONGHAUL_BASE_URL: model.url,
    LONGHAUL_MODEL: "m",
    LONGHAUL_API_KEY: API_KEY,
  };

  /** `through` is a program, with its arguments, that starts Node. */
  function start(args: string[], { env, input, keepsInput, through = [] }: Options = {}) {
    const [program, ...rest] = [...through, process.execPath, BIN, ...args];
    const child = spawn(program, rest, { cwd: workspace, env: { ...process.env, ...variables, ...env } });
    endWithTest(child);
    child.stdin.on("error", () => {});
    if (!keepsInput) child.stdin.end(input);
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const)
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    const ended = once(child, "close").then(([status]) => ({ status, ...output }));

    async function printed(text: string) {
      while (!output.stdout.includes(text)) await once(child.stdout, "data");
    }
    return { child, ended, printed };
  }

  return {
    workspace,
    home,
    model,
    start,
    environment: { ...process.env, ...variables },
    /** The environment in which a run is killed just after the nth write that matches `pattern`. */
    killAfterWrite: (pattern: string, nth = 1) => ({
      NODE_OPTIONS: `--require "${resolve("test/support/kill-after-write.cjs")}"`,
      KILL_ON: pattern,
      KILL_AT: `${nth}`,
    }),
    run: (args: string[], options?: Options) => start(args, options).ended,
    read: (path: string) => readFileSync(join(workspace, path), "utf8"),
    /** A file of the only session. */
    sessionFile: (name: string) => join(sessionFolders({ workspace, home })[0], name),
  };
}
