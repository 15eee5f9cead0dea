import type { Call, Context, Finding, Rule } from "../context.ts";
import { expandGlobs } from "../locate.ts";
import { judgeMentions, judgeOperands } from "../operands.ts";
import { type Grammar, valuesOf } from "../options.ts";
import { texts } from "../words.ts";
import { runs, understand } from "./readers.ts";

/** The options of `set` that only stop a script at its first error, or show its commands. */
const STRICT_MODE = /^([-+][eux]+( |$)|[-+][eux]*o (pipefail|errexit|nounset)( |$))+$/;

/** Programs that print their arguments or a fact about the computer, and show no file's content. */
export const REPORTERS: Record<string, Rule> = {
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

function reporter(grammar: Grammar): Rule {
  return (call, context) => [...understand(call, grammar, context).findings, ...judgeMentions(call.args, context)];
}

/** For a program that takes only text. A wildcard still lists a folder for it. */
function judgeWildcards({ args }: Call, context: Context): Finding[] {
  const wildcards = args.filter(({ kind }) => kind === "glob");
  return judgeOperands(wildcards, "list", context);
}

/** `-v` and `%n` set a variable, which may be PATH. */
function judgePrintf(call: Call, context: Context): Finding[] {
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
function judgeDate(call: Call, context: Context): Finding[] {
  const options = understand(call, DATE, context);
  const setsClock = options.operands.some(({ text }) => !text.startsWith("+"));
  const setsSummerTime = valuesOf(options, "-d").some(({ text }) => /^\s*[-+]?\d+$/.test(text));
  return setsClock || setsSummerTime ? [runs("date")] : options.findings;
}

/** `-v` evaluates an array index, which can run a command. */
function judgeTest({ name, args }: Call, context: Context): Finding[] {
  if (texts(expandGlobs(args, context)).some((text) => /^-[vR]$/.test(text))) return [runs(name)];
  return judgeOperands(args, "list", context);
}
