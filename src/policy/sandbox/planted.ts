import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { lstatSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "../../system/index.ts";
import { entryStats } from "./entries.ts";

/** What `git init`, `git clone` and a first commit set. None of it names a program. */
const PLAIN_SETTING =
  /^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|eol)|user\.(name|email)|commit\.gpgsign|remote\..*\.(url|fetch)|branch\..*\.(remote|merge)|submodule\..*\.(url|active)|extensions\.(objectformat|refstorage))$/;

/** By name in `.git`: sets aside what would make git run a program, and says whether there was any. */
const DISARMERS = { commondir: setAside, hooks: disarmHooks, config: disarmConfig };

/**
 * Bubblewrap guards only what exists, so a command can create files that git obeys later, outside the sandbox.
 * Call this before a command, and its result after: that gives a note for the model on each file that it set aside.
 */
export function watchForPlantedFiles(workdir: string): () => string {
  const folder = join(workdir, ".git");
  const holds = (name: string): boolean => isFolder(folder) && exists(join(folder, name));
  const unguarded = Object.entries(DISARMERS).filter(([name]) => !holds(name));
  return () =>
    unguarded
      .filter(([name, disarm]) => holds(name) && disarm(join(folder, name)))
      .map(
        ([name]) =>
          `\n[What this put in .git/${name} could run programs outside the sandbox, so it was moved to .git/${name}.disabled-*. If the task needs it, call again with leave_sandbox: true.]`,
      )
      .join("");
}

function exists(path: string): boolean {
  return entryStats(path) !== undefined;
}

function isFolder(path: string): boolean {
  return entryStats(path)?.isDirectory() ?? false;
}

function setAside(path: string): true {
  renameSync(path, `${path}.disabled-${randomBytes(3).toString("hex")}`);
  return true;
}

function disarmHooks(path: string): boolean {
  const onlySamples = isFolder(path) && readdirSync(path).every((name) => name.endsWith(".sample"));
  return !onlySamples && setAside(path);
}

/** The plain settings go into a new file, so that the repository still works. */
function disarmConfig(path: string): boolean {
  const git = findProgram("git");
  if (!git) return false;
  if (!lstatSync(path).isFile()) return setAside(path);
  const config = (...args: string[]): string =>
    execFileSync(git, ["config", "--file", path, ...args], { cwd: "/", encoding: "utf8", stdio: "pipe" });
  let settings: RegExpExecArray[];
  try {
    settings = [...config("--list", "-z").matchAll(/([^\n\0]+)\n?([^\0]*)\0/g)];
  } catch {
    // Git cannot parse it, and later commands could not repair it, since it is read-only to them.
    return setAside(path);
  }
  const plain = settings.filter(([, key = ""]) => PLAIN_SETTING.test(key));
  if (plain.length === settings.length) return false;
  setAside(path);
  for (const [, key = "", value = ""] of plain) config("--add", "--", key, value);
  return true;
}
