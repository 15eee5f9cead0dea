import { asks } from "../../effects.ts";
import type { Context, Finding, ProgramCall, ProgramRule } from "../context.ts";
import { aimsAtSecrets, judgeOperands } from "../operands.ts";
import { flagsNamed, type Grammar, hasFlag, type Options, valuesOf } from "../options.ts";
import { isPlainName, judgeSearch, nameFilter } from "../search.ts";
import { comesFromDisk, HERE, literal, REDIRECTED, texts, type Word } from "../words.ts";
import { parseCall } from "./readers.ts";

const SHARED_SWITCHES = `--ignore-case --line-number --count --files-with-matches --files-without-match --invert-match
  --word-regexp --line-regexp --fixed-strings --only-matching --quiet --with-filename --no-filename --no-messages
  --text --null --byte-offset --line-buffered`;
const SHARED_VALUES = "-ABCm --after-context --before-context --max-count";

const GREP: Grammar = {
  switches: `${SHARED_SWITCHES} -0123456789 -abcEFGhHiIlLnoPqrRsvwxzZ --recursive --dereference-recursive --color
    --colour --extended-regexp --perl-regexp`,
  values: `${SHARED_VALUES} --include --exclude --exclude-dir --binary-files`,
  dashed: "-e --regexp",
  joined: "--context",
  inputs: "-f --file",
};

/** The flags that decide which files ripgrep opens. */
const RG_FILTER_SWITCHES = "-u.L --hidden --no-ignore --no-ignore-vcs --follow --unrestricted";
const RG_FILTER_VALUES = "-gtTd --glob --iglob --type --type-not --type-add --max-depth";
const RG: Grammar = {
  switches: `${SHARED_SWITCHES} ${RG_FILTER_SWITCHES} -0abcFHiIlnNopPqsSUvwx --files --smart-case --case-sensitive
    --heading --no-heading --no-line-number --column --vimgrep --json --stats --trim --multiline --multiline-dotall
    --pcre2 --count-matches --type-list --pretty --passthru --crlf --max-columns-preview --version`,
  values: `${SHARED_VALUES} ${RG_FILTER_VALUES} -EjMr --context --color --sort --sortr --replace --encoding --max-columns
    --max-filesize --threads`,
  dashed: "-e --regexp",
  inputs: "-f --file",
};

const FD: Grammar = {
  switches: "-0aFgHiIpsu --hidden --no-ignore --glob --full-path --absolute-path --fixed-strings",
  values: "-deEtS --extension --type --max-depth --exclude --size --color --changed-within --max-results",
};

export const SEARCHERS: Record<string, ProgramRule> = {
  "grep egrep fgrep": judgeGrep,
  rg: judgeRipgrep,
  "fd fdfind": (call, context) => {
    const { operands, findings } = parseCall(call, FD, context);
    return [...findings, ...judgeOperands(operands.slice(1), "list", context)];
  },
};

/** The first operand is the pattern, unless a flag gave one. Names from the disk may be either, and leave no path. */
export function searchedPaths(options: Options): Word[] {
  const { operands } = options;
  if (hasFlag(options, "-ef --regexp --file --files")) return operands;
  if (!operands[0] || !comesFromDisk(operands[0])) return operands.slice(1);
  return operands.every(comesFromDisk) ? [...operands, HERE] : operands;
}

/** Flags with which a search prints parts of lines, or bytes that are not text. */
const REWORKS_LINES = "-aoz --only-matching --text --binary-files --replace --json --encoding --max-columns-preview";

const NAMES_ONLY = "-lcq --files-with-matches --files-without-match --count --quiet";

function searching(options: Options, context: Context, alsoReworks = ""): Context {
  const isUnderstood = options.flags.every(({ role }) => role !== "unlisted");
  // Colours put their codes in the middle of a secret.
  const isColoured = texts(valuesOf(options, "--color --colour")).some((when) => !/^(never|auto)$/.test(when));
  if (!isUnderstood || isColoured || hasFlag(options, `${REWORKS_LINES} ${alsoReworks}`)) return context;
  // Some of ripgrep's flags bring the lines back.
  const hasNoLines = hasFlag(options, NAMES_ONLY) && !hasFlag(options, "--vimgrep --passthru");
  return { ...context, prints: hasNoLines ? "names" : "lines" };
}

function judgeGrep(call: ProgramCall, outer: Context): Finding[] {
  const options = parseCall(call, GREP, outer);
  const context = searching(options, outer);
  const paths = searchedPaths(options);
  const findings = [...options.findings, ...judgeOperands(paths, "read", context)];
  if (!hasFlag(options, "-rR --recursive --dereference-recursive")) return findings;

  const follow = hasFlag(options, "-R --dereference-recursive") ? ["--follow"] : [];
  const filters = ["--hidden", "--no-ignore", ...follow, ...grepFilters(options)];
  return [...findings, ...judgeSearches(paths, valuesOf(options, "--include"), filters, context)];
}

/** For grep the last matching filter wins, and the first decides about files that none matches. */
function grepFilters(options: Options): string[] {
  const plain = (flag: string): string[] => texts(valuesOf(options, flag)).filter(isPlainName);
  const folders = plain("--exclude-dir").map((name) => `--glob=!${name}/`);
  // `--exclude` skips no folder, and neither does a type of ripgrep's.
  const files = plain("--exclude").flatMap((name) => [`--type-add=excluded:${name}`, "--type-not=excluded"]);
  if (!hasFlag(options, "--include")) return [...files, ...folders];
  const includesFirst = flagsNamed(options, "--include --exclude")[0]?.name === "--include";
  const names = texts(valuesOf(options, "--include"));
  const narrows = includesFirst && names.every(isPlainName);
  return [...(narrows ? [...nameFilter(names), ...names.flatMap(acrossFolders)] : []), ...folders];
}

/** BSD's grep also tries `--include` on the whole path, where a wildcard spans folders: `*core*` takes `core/.env`. */
function acrossFolders(name: string): string[] {
  const parts = name.split(/[*?]+/);
  return parts
    .slice(0, -1)
    .flatMap((part, index) => (part ? [`--iglob=**/*${part}*/**/*${parts.slice(index + 1).join("*")}`] : []));
}

function judgeRipgrep(call: ProgramCall, outer: Context): Finding[] {
  const options = parseCall({ ...call, args: asRipgrepReads(call.args) }, RG, outer);
  const context = searching(options, outer, "-Epr --pretty");
  const paths = searchedPaths(options);
  const listsOnly = hasFlag(options, "--files --type-list --version");
  const findings = [...options.findings, ...judgeOperands(paths, listsOnly ? "list" : "read", context)];
  // With nothing to search in its input, it searches the folder.
  const searchesPipe = call.input && !call.input.includes(REDIRECTED) && !hasFlag(options, "-f --file");
  if (listsOnly || (paths.length === 0 && searchesPipe)) return findings;

  const filters = flagsNamed(options, `${RG_FILTER_SWITCHES} ${RG_FILTER_VALUES}`).flatMap(({ name, value }) =>
    value ? [name, value.text] : [name === "-L" ? "--follow" : name],
  );
  return [...findings, ...judgeSearches(paths, valuesOf(options, "-g --glob --iglob"), filters, context)];
}

/** `-g=x` means `-g x`, and `--json` turns a listing back into a search. */
function asRipgrepReads(args: Word[]): Word[] {
  const isJson = texts(args).includes("--json");
  return args.map((word) => {
    if (isJson && /^--(files|type-list)$/.test(word.text)) return literal("--json");
    return { ...word, text: word.text.replace(/^(-[\w.]+)=(?=.)/s, "$1") };
  });
}

function judgeSearches(paths: Word[], globs: Word[], filters: string[], context: Context): Finding[] {
  const aimed = texts(globs).find((glob) => !glob.startsWith("!") && aimsAtSecrets(glob));
  if (aimed) return [{ ...asks("secret_file", aimed), access: "read" }];
  return (paths.length > 0 ? paths : [HERE]).flatMap((root) => judgeSearch(root, filters, context));
}
