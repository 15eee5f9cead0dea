import { join, resolve } from "node:path";
import type { Effect } from "../../../protocol/index.ts";
import { findProgram, resolvePath } from "../../../system/index.ts";
import { asks } from "../../effects.ts";
import { isSecretFile, rootOf } from "../../paths.ts";
import { holdsSecrets } from "../../secrets/secrets.ts";
import { type Context, settled } from "../context.ts";
import { kindOf, SHARE } from "../locate.ts";
import { probe } from "../probe.ts";

/** Settings with which a read runs a program, or fetches and so runs several. */
const RUNS_A_PROGRAM =
  /^(core\.(fsmonitor|pager|alternaterefscommand)|pager\..*|diff\.external|diff\..*\.(command|textconv)|filter\..*|merge\..*\.driver|gpg\.(.*\.)?program|hook\..*|remote\..*\.promisor|extensions\.partialclone)$/s;
const LAYOUT = /^--(format|pretty|oneline|graph|name-only|check|relative)\b/;
const MAX_SUBMODULE_DEPTH = 4;

/** A repository can arrive with configuration of its own. The person's global settings are theirs, and trusted. */
export async function judgeRepository(folder: string, context: Context, depth = 0): Promise<Effect[]> {
  // One of the session's temporary folders may exist only inside the sandbox.
  if (rootOf(folder, context.scope) === undefined && (SHARE.test(folder) || !kindOf(folder)))
    return [asks("runs_program", "git")];
  const [settings, hook, index] = await Promise.all([
    askGit(folder, ["config", "--list", "--show-scope", "-z"], context),
    askGit(folder, ["rev-parse", "--git-path", "hooks/post-index-change"], context),
    askGit(folder, ["ls-files", "--stage", "-z", ":/"], context),
  ]);
  if (settings === undefined || hook === undefined || index === undefined || depth > MAX_SUBMODULE_DEPTH) {
    return [asks("runs_program", "git")];
  }

  for (const [, scope, key = "", value] of settings.matchAll(/(\w+)\0([^\n\0]*)\n?([^\0]*)\0/g)) {
    const suspect = RUNS_A_PROGRAM.test(key) || (key === "core.worktree" && depth === 0);
    if ((scope === "local" || scope === "worktree") && suspect && value !== "false") {
      return [asks("runs_program", `git with ${key} set`)];
    }
  }
  // Even `git status` refreshes the index, and looks into each submodule under that one's settings.
  if (hook && kindOf(resolve(folder, hook.trim()))) return [asks("runs_program", hook.trim())];
  const submodules = [...index.matchAll(/(?:^|\0)160000 [^\t]*\t([^\0]*)/g)].map(([, path = ""]) => join(folder, path));
  const present = submodules.filter((submodule) => kindOf(join(submodule, ".git")));
  return settled(present.map((submodule) => judgeRepository(submodule, context, depth + 1)));
}

/** For a search through tracked files. An operand that is no path may be a revision, which has files of its own. */
export async function judgeTrackedFiles(folder: string, operands: string[], context: Context): Promise<Effect[]> {
  const paths = operands.filter((operand) => /^:|[*?[]/.test(operand) || kindOf(resolve(folder, operand)));
  const revisions = operands.filter((operand) => !paths.includes(operand) && !operand.startsWith("-"));
  const listings = await Promise.all([
    askGit(folder, ["ls-files", "-z", "--", ...paths], context),
    ...revisions.map((revision) => askGit(folder, ["ls-tree", "-rz", "--name-only", revision], context)),
  ]);
  if (listings.includes(undefined)) return [readsSecret(".")];
  return judgeVersions(folder, listings.join("").split("\0").filter(isSecretFile), context);
}

/** A patch shows each file that changed, named or not. Git is asked for the same patch as names alone, old and new. */
export async function judgePatch(
  folder: string,
  subcommand: string[],
  args: string[],
  context: Context,
): Promise<Effect[]> {
  const selection = args.filter((arg) => !LAYOUT.test(arg));
  const names = await askGit(folder, [...subcommand, "--name-status", "-r", "--format=", "-z", ...selection], context);
  if (names === undefined) return [asks("too_complex")];
  return judgeVersions(folder, names.split(/[\0\n]/).filter(isSecretFile), context);
}

/** Old values cannot be masked. So a file with a secret's name is shown unasked only if no version of it holds one. */
async function judgeVersions(folder: string, files: string[], context: Context): Promise<Effect[]> {
  for (const file of new Set(files)) {
    const lines = await everyLineOf(file, folder, context);
    if (!lines || (await holdsSecrets(file, lines))) return [readsSecret(file)];
  }
  return [];
}

/** All that files of this name ever held, in any commit, stash, the index or the folder. */
async function everyLineOf(file: string, folder: string, context: Context): Promise<string | undefined> {
  const plain = ["--text", "--no-ext-diff", "--no-textconv", "--no-color", "--no-renames", "--unified=0"];
  const anywhere = ["--", `:(top,glob)**/${file.replace(/[*?[\\]/g, "\\$&")}`];
  const patches = await Promise.all([
    askGit(
      folder,
      ["log", "--all", "--reflog", "--full-history", "--root", "-m", "--format=", ...plain, ...anywhere],
      context,
    ),
    askGit(folder, ["diff", "--cached", ...plain, ...anywhere], context),
    askGit(folder, ["diff", ...plain, ...anywhere], context),
  ]);
  if (patches.includes(undefined)) return undefined;
  return [...patches.join("\n").matchAll(/^\+(?!\+\+ )(.*)/gm)].map(([, line]) => line).join("\n");
}

function readsSecret(file: string): Effect {
  return { ...asks("secret_file", file), access: "read" };
}

/** The files that `git ls-files` lists with these arguments, as about to be overwritten or removed. */
export async function judgeSweptFiles(folder: string, args: string[], context: Context): Promise<Effect[]> {
  // Even a listing compares files, and so runs the filters that the repository names.
  const isSafe = (await judgeRepository(folder, context)).length === 0;
  const listing = isSafe ? await askGit(folder, ["ls-files", "-z", ...args], context) : undefined;
  const files = listing?.split("\0").slice(0, -1) ?? ["."];
  return files.map((file) => ({ ...asks("changes_file", file), path: resolve(folder, file), access: "write" }));
}

/** The remotes that are folders on this computer. The person set them up, so the sandbox opens them to the call. */
export async function localRemotes(folder: string, pushes: boolean, context: Context): Promise<Effect[]> {
  const listing = (await askGit(folder, ["remote", "--verbose"], context)) ?? "";
  return [...listing.matchAll(/^\S+\t(?:file:\/\/)?([^:\n]+) \((fetch|push)\)$/gm)]
    .filter(([, url = "", use]) => (use === "push") === pushes && !SHARE.test(url))
    .map(([, url = ""]) => resolvePath(folder, url))
    .filter(
      (path) =>
        rootOf(path, context.scope) === undefined && ["objects", ".git"].some((name) => kindOf(join(path, name))),
    )
    .map((path) => ({ class: "read", path, access: pushes ? "alter" : "read" }));
}

async function askGit(folder: string, args: string[], context: Context): Promise<string | undefined> {
  const git = findProgram("git");
  if (!git) return undefined;
  if (kindOf(folder) !== "folder") return "";
  return probe(git, ["--no-pager", "-c", "core.fsmonitor=", ...args], folder, context);
}
