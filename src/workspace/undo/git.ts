import { execFile } from "node:child_process";
import { devNull } from "node:os";
import { Failure, t } from "../../protocol/index.ts";
import { findProgram } from "../../system/index.ts";
import { KEY_ENCODING } from "../snapshots/names.ts";

/** A command may have changed the repository's settings, and this runs outside the sandbox. */
const RUN_NOTHING = ["-c", "core.fsmonitor=", "-c", `core.hooksPath=${devNull}`];
/** A partial clone fetches what it lacks, with whatever program its settings name. */
const NO_FETCH = { GIT_ALLOW_PROTOCOL: "none" };
const TIMEOUT_MS = 20_000;

/** Input and output have one character for each byte, as keys do. */
export function git(
  cwd: string,
  args: string[],
  { input = "", index = "", timeout = TIMEOUT_MS, offline = false } = {},
): Promise<string> {
  const program = findProgram("git");
  if (!program) return Promise.reject(new Failure("not_found", t("undo.no_git")));
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE)$/.test(name));
  const env = { ...Object.fromEntries(inherited), ...(index && { GIT_INDEX_FILE: index }), ...(offline && NO_FETCH) };
  const options = {
    cwd,
    env,
    encoding: KEY_ENCODING,
    maxBuffer: 1024 ** 3,
    timeout,
    windowsHide: true,
  } as const;
  return new Promise((resolve, reject) => {
    const child = execFile(program, [...RUN_NOTHING, ...args], options, (error, stdout, stderr) =>
      error ? reject(new Failure("refused", stderr.trim() || error.message)) : resolve(stdout),
    );
    child.stdin?.on("error", () => {}).end(input, KEY_ENCODING);
  });
}
