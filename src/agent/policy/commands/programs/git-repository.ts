import { join, resolve } from "node:path";
import type { Effect } from "../../../../protocol/policy.ts";
import { findProgram } from "../../../../system/process-environment.ts";
import { asks, gravest, READ } from "../../effects.ts";
import { isInside, isSecretFile } from "../../paths.ts";
import type { Context } from "../context.ts";
import { kindOf } from "../locate.ts";
import { probe } from "../probe.ts";

/** Settings with which a read runs a program, or fetches and so runs several. */
const RUNS_A_PROGRAM =
  /^(core\.(fsmonitor|pager|alternaterefscommand)|pager\..*|diff\.external|diff\..*\.(command|textconv)|filter\..*|merge\..*\.driver|gpg\.(.*\.)?program|hook\..*|remote\..*\.promisor|extensions\.partialclone)$/s;
const LAYOUT = /^--(format|pretty|oneline|graph|name-only|check|relative)\b/;
const MAX_SUBMODULE_DEPTH = 4;

/** A repository can arrive with configuration of its own. The person's global settings are theirs, and trusted. */
export async function judgeRepository(folder: string, context: Context, depth = 0): Promise<Effect> {
  if (!isInside(context.scope.workspace, folder) && depth === 0) return READ;
  const [settings, hook, index] = await Promise.all([
    askGit(folder, ["config", "--list", "--show-scope", "-z"], context),
    askGit(folder, ["rev-parse", "--git-path", "hooks/post-index-change"], context),
    askGit(folder, ["ls-files", "--stage", "-z", ":/"], context),
  ]);
  if (settings === undefined || hook === undefined || index === undefined || depth > MAX_SUBMODULE_DEPTH) {
    return asks("runs_program", "git");
  }

  for (const [, scope, key = "", value] of settings.matchAll(/(\w+)\0([^\n\0]*)\n?([^\0]*)\0/g)) {
    const suspect = RUNS_A_PROGRAM.test(key) || (key === "core.worktree" && depth === 0);
    if ((scope === "local" || scope === "worktree") && suspect && value !== "false") {
      return asks("runs_program", `git with ${key} set`);
    }
  }
  // Even `git status` refreshes the index, and looks into each submodule under that one's settings.
  if (hook && kindOf(resolve(folder, hook.trim()))) return asks("runs_program", hook.trim());
  const submodules = [...index.matchAll(/(?:^|\0)160000 [^\t]*\t([^\0]*)/g)].map(([, path = ""]) => join(folder, path));
  const present = submodules.filter((submodule) => kindOf(join(submodule, ".git")));
  return gravest(await Promise.all(present.map((submodule) => judgeRepository(submodule, context, depth + 1))));
}

/** For a search through tracked files. An operand that is no path may be a revision, which has files of its own. */
export async function judgeTrackedFiles(folder: string, operands: string[], context: Context): Promise<Effect> {
  const paths = operands.filter((operand) => /^:|[*?[]/.test(operand) || kindOf(resolve(folder, operand)));
  const revisions = operands.filter((operand) => !paths.includes(operand) && !operand.startsWith("-"));
  const listings = await Promise.all([
    askGit(folder, ["ls-files", "-z", "--", ...paths], context),
    ...revisions.map((revision) => askGit(folder, ["ls-tree", "-rz", "--name-only", revision], context)),
  ]);
  const secret = listings.includes(undefined) ? "." : listings.join("").split("\0").find(isSecretFile);
  return secret === undefined ? READ : asks("secret_file", secret);
}

/** A patch shows each file that changed, named or not. Git is asked for the same patch as names alone, old and new. */
export async function judgePatch(
  folder: string,
  subcommand: string[],
  args: string[],
  context: Context,
): Promise<Effect> {
  if (!isInside(context.scope.workspace, folder)) return asks("outside_workspace", folder);
  const selection = args.filter((arg) => !LAYOUT.test(arg));
  const names = await askGit(folder, [...subcommand, "--name-status", "-r", "--format=", "-z", ...selection], context);
  if (names === undefined) return asks("too_complex");
  const secret = names.split(/[\0\n]/).find(isSecretFile);
  return secret === undefined ? READ : asks("secret_file", secret);
}

async function askGit(folder: string, args: string[], context: Context): Promise<string | undefined> {
  const git = findProgram("git");
  if (!git) return undefined;
  if (kindOf(folder) !== "folder") return "";
  return probe(git, ["--no-pager", "-c", "core.fsmonitor=", ...args], folder, context);
}
