import type { Access } from "../../paths.ts";
import { asks } from "../../verdicts.ts";
import type { Call, Context, Finding, Rule } from "../context.ts";
import { expandGlobs } from "../locate.ts";
import { judgeMentions, judgeOperands } from "../operands.ts";
import { type Grammar, hasFlag, type Options, parseOptions } from "../options.ts";
import { texts } from "../words.ts";

const DIGITS = "-0123456789";
/** The options of `set` that only stop a script at its first error, or show its commands. */
const STRICT_MODE = /^([-+][eux]+( |$)|[-+][eux]*o (pipefail|errexit|nounset)( |$))+$/;

/** Programs that only look, each with the flags that keep it so and what it does to its operands. */
export const READERS: Record<string, Rule> = {
  "echo true false : exit pwd whoami uname nproc free uptime arch id basename dirname seq sleep tr": () => [],
  "which whereis where type": ({ args }, context) => judgeMentions(args, context),
  printf: ({ name, args }) => (args[0]?.kind === "literal" && !/^-v|%n/.test(args[0].text) ? [] : [runs(name)]),
  hostname: ({ name, args }) => (args.length === 0 ? [] : [runs(name)]),
  set: ({ name, args }) => (STRICT_MODE.test(texts(args).join(" ")) ? [] : [runs(name)]),
  "test [": judgeTest,
  date: judgeDate,
  uniq: reader("read", { switches: "-cdDiu --count --repeated --unique --ignore-case", values: "-fsw" }, 1),
  xxd: judgeXxd,
  diff: judgeDiff,
  ls: judgeLs,
  findstr: judgeFindstr,
  cat: reader("read", { switches: "-AbeEnstTuv --number --show-all --squeeze-blank" }),
  "head tail": reader("read", { switches: `${DIGITS} -qvzfFr --quiet`, values: "-nc --lines --bytes" }),
  wc: reader("read", { switches: "-clmwL --lines --words --bytes --chars --max-line-length" }),
  nl: reader("read", { switches: "-p", values: "-bnswvi" }),
  "tac rev strings": reader("read", { switches: "-a", values: "-n" }),
  cut: reader("read", { switches: "-sz --complement", values: "-bcdf --delimiter --fields --output-delimiter" }),
  paste: reader("read", { switches: "-s", values: "-d" }),
  column: reader("read", { switches: "-t", values: "-s" }),
  "fold expand": reader("read", { switches: "-sb", values: "-wt" }),
  "comm cmp": reader("read", { switches: "-123bls" }),
  od: reader("read", { switches: "-abcdsxv", values: "-AjNt" }),
  hexdump: reader("read", { switches: "-bcCdxv", values: "-ns" }),
  zcat: reader("read", {}),
  gofmt: reader("read", { switches: "-dels" }),
  base64: reader("read", { switches: "-d --decode", values: "-w" }),
  "md5sum sha1sum sha256sum sha512sum shasum cksum": reader("read", { switches: "-bt --tag", values: "-a" }),
  file: reader("read", { switches: "-biIL --brief --mime --mime-type --mime-encoding" }),
  sort: reader("read", {
    switches: "-bcdfghiMnrRsuVz --reverse --unique --numeric-sort --human-numeric-sort --version-sort --ignore-case",
    values: "-kt --key --field-separator",
    outputs: "-o --output",
  }),
  stat: reader("list", { switches: "-Ltx", values: "-cf --format --printf" }),
  "realpath readlink": reader("list", { switches: "-efms" }),
  df: reader("list", { switches: "-hHiklmPT" }),
  du: reader("list", {
    switches: "-abchkmsx --summarize --human-readable --apparent-size --total",
    values: "-d --max-depth --exclude",
  }),
  tree: reader("list", {
    switches: "-aCdDfFghinpstu --dirsfirst --noreport --gitignore --prune --du",
    values: "-LIP --charset --filelimit",
  }),
};

export function runs(name: string): Finding {
  return asks("runs_program", name);
}

/** Parses a call as its program would. `findings` is empty if every flag is listed and every argument is known. */
export function understand(call: Call, grammar: Grammar, context: Context): Options & { findings: Finding[] } {
  const options = parseOptions(expandGlobs(call.args, context), grammar);
  const unknowns = call.args.filter(({ kind }) => kind === "unknown");
  const findings = options.flags.flatMap(({ name, role, value }): Finding[] => {
    const values = value ? [value] : [];
    if (role === "unlisted") return [runs(`${call.name} ${name}`), ...judgeMentions(values, context)];
    if (role === "outputs") return [runs(`${call.name} ${name}`), ...judgeOperands(values, "write", context)];
    return role === "inputs" ? judgeOperands(values, "read", context) : [];
  });
  return { ...options, findings: [...findings, ...unknowns.map(({ text }) => asks("not_understood", text))] };
}

/** Some readers write to the operand that follows their last input. */
function reader(access: Access, grammar: Grammar, inputs = Number.POSITIVE_INFINITY): Rule {
  return (call, context) => {
    const { operands, findings } = understand(call, grammar, context);
    return [
      ...findings,
      ...judgeOperands(operands.slice(0, inputs), access, context),
      ...judgeOperands(operands.slice(inputs), "write", context),
    ];
  };
}

const XXD: Grammar = { switches: "-pub", values: "-lscg", inOrder: true };

/** `-ps` and `-plain` are spellings of `-p`, and not several flags. After the input, even `-p` names the output. */
function judgeXxd(call: Call, context: Context): Finding[] {
  const args = call.args.map((word) => ({ ...word, text: word.text.replace(/^(-[pub])[a-z]+$/, "$1") }));
  return reader("read", XXD, 1)({ ...call, args }, context);
}

/** No flag makes `ls` write, but with two of them it follows links wherever they lead. */
function judgeLs({ args }: Call, context: Context): Finding[] {
  const options = parseOptions(args, { values: "-I --ignore" });
  const followsLinks = hasFlag(options, "-L --dereference") && hasFlag(options, "-R --recursive");
  return [...(followsLinks ? [runs("ls -LR")] : []), ...judgeOperands(options.operands, "list", context)];
}

const DIFF: Grammar = {
  switches: `-abBciNpqrsuwyZ --brief --recursive --unified --color --side-by-side --suppress-common-lines
    --ignore-all-space --ignore-space-change --ignore-blank-lines --strip-trailing-cr --new-file`,
  values: "-UCWIx --exclude --label --width",
};

/** Given folders, `diff` prints the files in them. */
function judgeDiff(call: Call, context: Context): Finding[] {
  const options = understand(call, DIFF, context);
  const shallow = !hasFlag(options, "-r --recursive");
  const trees = options.operands.map(({ text }) => ({ kind: "tree" as const, text, names: [], shallow }));
  return [...options.findings, ...judgeOperands(trees, "read", context)];
}

const DATE: Grammar = { switches: "-uRI --utc --iso-8601 --rfc-3339", values: "-d --date", inputs: "-r" };

/** An operand that is not a format sets the clock. */
function judgeDate(call: Call, context: Context): Finding[] {
  const args = call.args.filter(({ text }) => !/^-I[a-z]+$/.test(text));
  const { operands, findings } = understand({ ...call, args }, DATE, context);
  return operands.every(({ text }) => text.startsWith("+")) ? findings : [runs("date")];
}

/** `-v` evaluates an array index, which can run a command. */
function judgeTest({ name, args }: Call, context: Context): Finding[] {
  if (texts(expandGlobs(args, context)).some((text) => /^-[vR]$/.test(text))) return [runs(name)];
  return judgeOperands(args, "list", context);
}

function judgeFindstr({ name, args }: Call, context: Context): Finding[] {
  const switches = texts(args).filter((text) => /^[/-]/.test(text));
  if (!switches.every((text) => /^\/([belrixvnmops]+|c:.*)$/is.test(text))) {
    return [runs(name), ...judgeMentions(args, context)];
  }
  const operands = args.filter(({ text }) => !switches.includes(text));
  const files = switches.some((text) => /^\/c:/i.test(text)) ? operands : operands.slice(1);
  const unknowns = args.filter(({ kind }) => kind === "unknown");
  if (!switches.some((text) => /^\/\w*s/i.test(text))) return judgeOperands([...files, ...unknowns], "read", context);
  const trees = files.map(({ text }) => {
    const [, folder, pattern = ""] = /^(.*[\\/])?(.*)$/s.exec(text) ?? [];
    return { kind: "tree" as const, text: folder ?? ".", names: [pattern] };
  });
  return judgeOperands([...trees, ...unknowns], "read", context);
}
