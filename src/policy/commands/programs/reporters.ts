import type { Context, Finding, ProgramCall, ProgramRule } from "../context.ts";
import { expandGlobs } from "../locate.ts";
import { judgeMentions, judgeOperands } from "../operands.ts";
import type { Grammar } from "../options.ts";
import { valuesOf } from "../options.ts";
import { tableOf, texts } from "../words.ts";
import { parseCall, runs } from "./readers.ts";

/** The options of `set` that only stop a script at its first error, or show its commands. */
const STRICT_MODE = /^([-+][eux]+( |$)|[-+][eux]*o (pipefail|errexit|nounset)( |$))+$/;

/** Programs that print their arguments or a fact about the computer, and show no file's content. */
export const REPORTERS: Record<string, ProgramRule> = {
  "true false : exit": () => [],
  "echo basename dirname seq sleep tr": judgeWildcards,
  "pwd whoami nproc": reporter({ switches: "-LP --all" }),
  uname: reporter({ switches: "-aimnoprsv --all" }),
  "free uptime": reporter({ switches: "-bghkmpst" }),
  id: reporter({ switches: "-gGnru" }),
  "which whereis where type": reporter({ switches: "-abpPst" }),
  printf: judgePrintf,
  // With arguments, one renames the computer and the other, on macOS, runs a program.
  "hostname arch": ({ name, args }) => (args.length === 0 ? [] : [runs(name)]),
  set: ({ name, args }) => (STRICT_MODE.test(texts(args).join(" ")) ? [] : [runs(name)]),
  "test [": judgeTest,
  date: judgeDate,
};

function reporter(grammar: Grammar): ProgramRule {
  return (call, context) => [...parseCall(call, grammar, context).findings, ...judgeMentions(call.args, context)];
}

/** For a program that takes only text. A wildcard still lists a folder for it. */
function judgeWildcards({ args }: ProgramCall, context: Context): Finding[] {
  const wildcards = args.filter(({ kind }) => kind === "glob");
  return judgeOperands(wildcards, "list", context);
}

/** `-v` and `%n` set a variable, which may be PATH. */
function judgePrintf(call: ProgramCall, context: Context): Finding[] {
  const { name, args } = call;
  const format = args[args[0]?.text === "--" ? 1 : 0];
  const onlyPrints = format?.kind === "literal" && !/^-v|%[^a-zA-Z%]*[hjlLtz]*n/.test(format.text);
  return [...(onlyPrints ? [] : [runs(name)]), ...judgeWildcards(call, context)];
}

const DATE: Grammar = {
  switches: "-uRI --utc --iso-8601 --rfc-3339",
  joined: "-I",
  values: "-dv --date",
  inputs: "-r",
};

/** An operand that is not a format sets the clock. On older BSD and macOS, `-d NUMBER` sets summer time. */
function judgeDate(call: ProgramCall, context: Context): Finding[] {
  const options = parseCall(call, DATE, context);
  const setsClock = options.operands.some(({ text }) => !text.startsWith("+"));
  const setsSummerTime = valuesOf(options, "-d").some(({ text }) => /^\s*[-+]?\d+$/.test(text));
  return setsClock || setsSummerTime ? [runs("date")] : options.findings;
}

/** `-v` evaluates an array index, which can run a command. */
function judgeTest({ name, args }: ProgramCall, context: Context): Finding[] {
  if (texts(expandGlobs(args, context)).some((text) => /^-[vR]$/.test(text))) return [runs(name)];
  return judgeOperands(args, "list", context);
}

/**
 * Cargo, rustc, go, yarn, pnpm, mvn and gradle are left out: a file in the project can make them fetch or run another
 * program before they answer.
 */
const VERSION_FLAGS = tableOf<RegExp>({
  "node npm": /^(-v|--version)$/,
  "python python3 py pip pip3": /^(-V|--version)$/,
  "java javac": /^--?version$/,
  "gcc g++ clang make cmake": /^--version$/,
});

/** The first argument with which an archiver only lists an archive. */
const LISTING_FLAGS = tableOf<RegExp>({
  tar: /^-?[vzjJ]*t[vzjJ]*f$/,
  jar: /^-?tv?f$/,
  unzip: /^-l$/,
});

/** Judges the forms in which a program that can write only answers a question. Undefined for any other call. */
export function judgeQuery({ name, args }: ProgramCall, context: Context): Finding[] | undefined {
  const [flag, ...operands] = args;
  if (flag?.kind !== "literal") return undefined;
  if (operands.length === 0) return VERSION_FLAGS.get(name)?.test(flag.text) ? [] : undefined;
  if (!LISTING_FLAGS.get(name)?.test(flag.text)) return undefined;
  // `@file` holds more arguments, and tar reaches `host:file` by a remote shell.
  const arePaths = texts(expandGlobs(operands, context)).every((text) => !/^[-@]|:/.test(text));
  return arePaths ? judgeOperands(operands, "read", context) : undefined;
}
