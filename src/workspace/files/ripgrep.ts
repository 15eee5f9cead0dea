import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { Failure } from "../../protocol/index.ts";
import type { FilePath } from "./file.ts";

/** Ripgrep runs in `folder`, and prints paths relative to it. With `ignored` it leaves nothing out. */
export type Walk = { workdir: string; folder: string; signal: AbortSignal; ignored?: boolean };

const ALWAYS = ["--no-config", "--no-messages", "--hidden", "--null", "--path-separator=/"];
const NEVER_ENTERED = ["--iglob=!.git", "--iglob=!.agent"];

/**
 * Yields what ripgrep prints, split at `separator`, in batches. Leaving the loop ends the process.
 * Records are Latin-1, one character for each byte, since every file has an encoding of its own.
 */
export async function* ripgrep(
  args: string[],
  separator: string,
  walk: Walk,
  input?: string,
): AsyncGenerator<string[]> {
  const [{ spawn }, { rgPath }] = await Promise.all([import("node:child_process"), import("@vscode/ripgrep")]);
  walk.signal.throwIfAborted();
  const child = spawn(rgPath, [...ALWAYS, ...NEVER_ENTERED, ...ignoreFlags(walk), ...args], {
    cwd: walk.folder,
    signal: walk.signal,
    windowsHide: true,
  });
  // Ripgrep stops reading once it has found enough.
  child.stdin.on("error", () => {}).end(input);
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    stderr += text;
  });
  const ending = new Promise<Error | number | null>((resolve) => child.on("error", resolve).on("close", resolve));

  try {
    let unfinished = "";
    for await (const chunk of child.stdout.setEncoding("latin1")) {
      const records = (unfinished + chunk).split(separator);
      unfinished = records.pop() ?? "";
      yield records;
    }
    const status = await ending;
    walk.signal.throwIfAborted();
    if (status instanceof Error) throw new Failure("unavailable", `ripgrep could not run: ${status.message}`);
    if (status === null) throw new Failure("unavailable", "ripgrep was ended before it had finished.");
    // An unreadable file also gives status 2, but prints nothing.
    if (status > 1 && stderr) throw new Failure("bad_input", explain(stderr));
  } finally {
    child.kill();
  }
}

/** Ripgrep's own advice names flags that the model cannot pass. */
function explain(stderr: string): string {
  const fault = stderr.replace(/^rg: |\n\nConsider .*/gs, "").trim();
  const advice = "The pattern is a regex that matches within one line. Put \\ before a ( [ or { that is plain text.";
  return fault.includes("regex") ? `${fault}\n${advice}` : fault;
}

/** A path that ripgrep printed, as text and without its leading "./". */
export function printedPath(record: string): string {
  return Buffer.from(record.slice(2), "latin1").toString();
}

/** Outside a repository `.gitignore` still counts, but one above the workspace should not hide the whole of it. */
function ignoreFlags({ workdir, folder, ignored }: Walk): string[] {
  // The project's rules, such as `dist`, are not meant for the packages that it has installed.
  if (ignored || namesPackages(relative(workdir, folder))) return ["--no-ignore"];
  if (isInRepository(folder)) return [];
  return folder === workdir ? ["--no-require-git", "--no-ignore-parent"] : ["--no-require-git"];
}

/** Whether a path or a glob leads into installed packages. */
export function namesPackages(path: string): boolean {
  return /(^|[\\/])(node_modules|site-packages)([\\/]|$)/.test(path);
}

function isInRepository(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}

/** Ripgrep's exclusions do not apply to a place that it is started in. */
export function refuseNeverEntered(workdir: string, { path, real }: FilePath): void {
  if (!/(^|[\\/])\.(git|agent)([\\/]|$)/i.test(relative(workdir, real))) return;
  throw new Failure("refused", `${path} is in .git or .agent, which are never searched.`);
}
