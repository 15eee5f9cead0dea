import { join } from "node:path";
import type { Effect } from "../../../protocol/index.ts";
import { asks, isReadOnly } from "../../effects.ts";
import { type Context, type Finding, fork, type ProgramCall, settled } from "../context.ts";
import { expandGlobs, kindOf, locate } from "../locate.ts";
import { judgeMentions, judgeOperands } from "../operands.ts";
import { type Grammar, hasFlag, type Options, parseOptions, valuesOf } from "../options.ts";
import { moveTo } from "../place.ts";
import { HERE, literal, texts, type Word } from "../words.ts";
import { GIT_READS, type GitRead } from "./git-reads.ts";
import { judgePatch, judgeRepository, judgeSweptFiles, judgeTrackedFiles, localRemotes } from "./git-repository.ts";
import { parseCall, runs } from "./readers.ts";
import { searchedPaths } from "./searchers.ts";

const GLOBAL: Grammar = {
  switches: "-P --no-pager --no-optional-locks --literal-pathspecs --version",
  values: "-Cc",
  outputs: "--git-dir --work-tree",
  inOrder: true,
};
const HARMLESS_SETTING = /^(color\.\w+|core\.quotepath|i18n\.\w+)=|^core\.pager=(cat)?$/i;
/** Settings that make git run a program later, when nobody is asked. */
const PROGRAM_SETTING =
  /^(alias|filter|include|includeif|credential|pager)\.|\.(fsmonitor|hookspath|sshcommand|pager|editor|external|textconv|command|driver|program)$/i;

/** A format or an order that has git start gpg. */
const CHECKS_SIGNATURE = /%[-+ ]?G|^-?\*?signature|%\(\*?signature/;

const NO_PATCH =
  "-s --no-patch --quiet --stat --shortstat --numstat --dirstat --summary --name-only --name-status --raw";

export function judgeGit(call: ProgramCall, outer: Context): Finding[] {
  const context = fork(outer);
  const [subcommand, ...args] = parseOptions(call.args, GLOBAL).operands;
  const own = subcommand ? call.args.slice(0, call.args.indexOf(subcommand) + 1) : call.args;
  const options = parseCall({ name: "git", args: own }, GLOBAL, context);
  const findings = [
    ...options.findings,
    ...valuesOf(options, "-C").flatMap((folder) => moveTo(folder, context)),
    ...(texts(valuesOf(options, "-c")).every((setting) => HARMLESS_SETTING.test(setting)) ? [] : [runs("git -c")]),
  ];
  if (!subcommand) return findings;

  const inner = { name: `git ${subcommand.text}`, args };
  const read = GIT_READS.get(subcommand.text);
  const isRead = read && (read.only?.(parseOptions(expandGlobs(args, context), read), args) ?? true);
  return [...findings, ...(isRead ? judgeRead(inner, read, context) : judgeWrite(inner, context))];
}

function judgeRead(call: ProgramCall, read: GitRead, context: Context): Finding[] {
  const options = parseCall(call, read, context);
  const operands = call.name === "git grep" ? searchedPaths(options) : options.operands;
  const paths = [...operands, ...valuesOf(options, "-L")].flatMap(pathsIn);
  const findings = [...options.findings, ...judgeOperands(paths, read.showsContent ? "read" : "list", context)];
  // Outside a repository, or when told to, `git diff` compares any two folders.
  const isFolder = ({ text }: Word): boolean => locate(text, context).some((path) => kindOf(path) === "folder");
  const twoFolders = call.name === "git diff" && operands.length === 2 && operands.every(isFolder);
  const compared = twoFolders || (hasFlag(options, "--no-index") && read.showsContent) ? operands : [];
  const trees = compared.map(({ text }): Word => ({ kind: "tree", text, names: [] }));
  const formats = texts(valuesOf(options, "--format --pretty --sort"));
  const all = [
    ...findings,
    ...(formats.some((format) => CHECKS_SIGNATURE.test(format)) ? [runs("gpg")] : []),
    ...judgeOperands(trees, "read", context),
    ...context.place.folders.map((folder) => judgeRepository(folder, context)),
    ...(call.name === "git grep"
      ? context.place.folders.map((folder) => judgeTrackedFiles(folder, texts(operands), context))
      : []),
  ];
  return printsPatch(call, options) && !context.asOtherShell ? [judgePatchAfter(all, call, context)] : all;
}

function printsPatch({ name, args }: ProgramCall, options: Options): boolean {
  if (!/^git (diff|show|log|whatchanged|diff-tree|diff-index|diff-files|stash|reflog)$/.test(name)) return false;
  const namesFiles = options.operands.length > 0 && options.operands.every(({ text }) => /^[^:{]*:[^(!^/]/.test(text));
  if (name === "git show" && namesFiles && !texts(args).includes("--")) return false;
  if (hasFlag(options, "-p -u -U -c --patch --unified --binary --diff-merges --check")) return true;
  const showsStash = name === "git stash" && args[0]?.text === "show" && options.flags.length > 0;
  return (showsStash || /^git (diff|show)$/.test(name)) && !hasFlag(options, NO_PATCH);
}

/** Git is given the call's own arguments, so only once all else has shown them and the repository to be harmless. */
async function judgePatchAfter(findings: Finding[], { name, args }: ProgramCall, context: Context): Promise<Effect[]> {
  const effects = await settled(findings);
  if (!effects.every(isReadOnly)) return effects;
  const hasVerb = /^git (stash|reflog)$/.test(name) && /^(list|show)$/.test(args[0]?.text ?? "");
  const rest = texts(args);
  const subcommand = [name.slice("git ".length), ...rest.splice(0, hasVerb ? 1 : 0)];
  const patches = context.place.folders.map((folder) => judgePatch(folder, subcommand, rest, context));
  return [...effects, ...(await settled(patches))];
}

/** The path in `HEAD:path`, `:(glob)path` or `1,5:path`. What is excluded is not read. */
function pathsIn(word: Word): Word[] {
  if (/^:([!^]|\(exclude)/.test(word.text)) return [];
  if (/^[a-z]:[\\/]/i.test(word.text)) return [word];
  return [{ ...word, text: word.text.replace(/^:\([^)]*\)|^:\/|^.*:/s, "") || HERE.text }];
}

const WRITE: Grammar = { values: "-m --message --author --date --grep -e --exclude", inputs: "-F --file" };

function judgeWrite({ name, args }: ProgramCall, context: Context): Finding[] {
  const options = parseOptions(args, WRITE);
  const values = options.flags.flatMap(({ role, value }) => (role !== "values" && value ? [value] : []));
  return [
    runs(name),
    ...judgeBeyondUndo(name, options),
    ...judgeSweep(name, options, context),
    ...(/^git (push|fetch|pull|ls-remote)$/.test(name)
      ? context.place.folders.map((folder) => localRemotes(folder, name === "git push", context))
      : []),
    ...judgeMentions([...options.operands, ...values], context),
  ];
}

/** Subcommands that discard files without naming them. Git says which, so that they can be saved first. */
function judgeSweep(name: string, options: Options, context: Context): Finding[] {
  const swept = (args: string[]): Finding[] =>
    context.place.folders.map((folder) => judgeSweptFiles(folder, args, context));
  const takesIgnored = hasFlag(options, name === "git clean" ? "-xX" : name === "git stash" ? "-a --all" : "");
  // Ledgers that are kept in the workspace hide from git, so they count as ignored files.
  if (takesIgnored && kindOf(join(context.scope.workdir, ".agent", "sessions")))
    return [asks("protected_folder", ".agent")];

  if (name === "git clean") {
    const which = hasFlag(options, "-X")
      ? ["--ignored", "--exclude-standard"]
      : takesIgnored
        ? []
        : ["--exclude-standard"];
    return swept(["--others", "--directory", ...which, "--", ...texts(options.operands)]);
  }
  const isForced =
    /^git (reset|checkout|switch)$/.test(name) && hasFlag(options, "-f --force --hard --discard-changes");
  if (isForced) return swept(["--modified", ":/"]);
  return /^git (checkout|restore)$/.test(name) ? swept(["--modified", "--", ...texts(options.operands)]) : [];
}

function judgeBeyondUndo(name: string, options: Options): Finding[] {
  const [first = literal(""), second] = options.operands;
  if (name !== "git config" || hasFlag(options, "-l --list --get --get-all --get-regexp")) return [];
  if (second && hasFlag(options, "--global --system")) return [asks("outside_workspace", "~/.gitconfig")];
  const key = first.text === "set" ? second : second && first;
  return key && PROGRAM_SETTING.test(key.text) ? [asks("protected_folder", ".git/config")] : [];
}
