import type { Access } from "../../../protocol/index.ts";
import { asks } from "../../effects.ts";
import type { Context, Finding, ProgramCall, ProgramRule } from "../context.ts";
import { expandGlobs } from "../locate.ts";
import { judgeIfFiles, judgeMentions, judgeOperands } from "../operands.ts";
import { type Grammar, hasFlag, type Options, parseOptions } from "../options.ts";
import { texts } from "../words.ts";

const DIGITS = "-0123456789";

/** On BSD, even `-c` names the output once it follows the input. */
const UNIQ: Grammar = { switches: "-cdDiu --count --repeated --unique --ignore-case", values: "-fsw", inOrder: true };

/** Programs that only look, each with the flags that keep it so and what it does to its operands. */
export const READERS: Record<string, ProgramRule> = {
  uniq: reader("read", UNIQ, 1),
  xxd: judgeXxd,
  diff: judgeDiff,
  ls: judgeLs,
  findstr: judgeFindstr,
  cat: reader("read", { switches: "-AbeEnstTuv --number --show-all --squeeze-blank" }),
  "head tail": reader("read", { switches: `${DIGITS} -qvzfFr --quiet`, values: "-nc --lines --bytes" }),
  wc: reader("read", { switches: "-clmwL --lines --words --bytes --chars --max-line-length" }),
  nl: reader("read", { switches: "-p", values: "-bnswvi" }),
  "tac rev": reader("read", {}),
  strings: judgeStrings,
  cut: reader("read", { switches: "-sz --complement", values: "-bcdf --delimiter --fields --output-delimiter" }),
  paste: reader("read", { switches: "-s", values: "-d" }),
  column: reader("read", { switches: "-t", values: "-s" }),
  "fold expand": reader("read", { switches: "-sb", values: "-wt" }),
  "comm cmp": reader("read", { switches: "-123bls" }),
  od: reader("read", { switches: "-abcdsxv", values: "-AjNt" }),
  hexdump: reader("read", { switches: "-bcCdxv", values: "-ns" }),
  zcat: reader("read", {}),
  gofmt: reader("read", { switches: "-dels" }),
  base64: reader("read", { switches: "-dDi --decode", values: "-w" }, 1),
  "md5sum sha1sum sha256sum sha512sum shasum cksum": reader("read", { switches: "-bt --tag", values: "-a" }),
  file: reader("read", { switches: "-biIL --brief --mime --mime-type --mime-encoding" }),
  sort: reader("read", {
    switches: "-bcdfghiMnrRsuVz --reverse --unique --numeric-sort --human-numeric-sort --version-sort --ignore-case",
    values: "-kt --key --field-separator",
    outputs: "-o --output",
  }),
  stat: reader("list", { switches: "-fLtx", values: "-c --format --printf" }),
  "realpath readlink": reader("list", { switches: "-efms" }),
  df: reader("list", { switches: "-hHiklmPT" }),
  du: reader("list", {
    switches: "-abchkmsx --summarize --human-readable --apparent-size --total",
    values: "-d --max-depth --exclude",
  }),
  tree: judgeTree,
};

export function runs(name: string): Finding {
  return asks("runs_program", name);
}

/** Parses a call as its program would. `findings` is empty if every flag is listed and every argument is known. */
export function parseCall(call: ProgramCall, grammar: Grammar, context: Context): Options & { findings: Finding[] } {
  const options = parseOptions(expandGlobs(call.args, context), grammar);
  const unknowns = call.args.filter(({ kind }) => kind === "unknown");
  const findings = options.flags.flatMap(({ name, role, value }): Finding[] => {
    const values = value ? [value] : [];
    if (role === "unlisted") return [runs(`${call.name} ${name}`), ...judgeMentions(values, context)];
    if (role === "outputs") return [runs(`${call.name} ${name}`), ...judgeOperands(values, "write", context)];
    // Of a listing, only the first name is the value.
    return role === "inputs" || value?.kind === "tree" ? judgeOperands(values, "read", context) : [];
  });
  return { ...options, findings: [...findings, ...unknowns.map(({ text }) => asks("not_understood", text))] };
}

/**
 * Some readers write to the operand that follows their last input. What looks like a flag's value may be an input too:
 * in `head -50c file`, and on BSD after the first operand.
 */
function reader(access: Access, grammar: Grammar, inputs = Number.POSITIVE_INFINITY): ProgramRule {
  return (call, context) => {
    const { flags, operands, findings } = parseCall(call, grammar, context);
    const values = access === "read" ? flags.flatMap(({ value }) => value ?? []) : [];
    return [
      ...findings,
      ...judgeIfFiles(values, context),
      ...judgeOperands(operands.slice(0, inputs), access, context),
      ...judgeOperands(operands.slice(inputs), "write", context),
    ];
  };
}

/** `@file` holds more arguments. */
function judgeStrings(call: ProgramCall, context: Context): Finding[] {
  const lists = expandGlobs(call.args, context).filter(({ text }) => text.startsWith("@"));
  if (lists.length > 0) return [runs(call.name), ...judgeMentions(call.args, context)];
  return reader("read", { switches: "-a", values: "-n" })(call, context);
}

const TREE: Grammar = {
  switches: "-aCdDfFghinpstu --dirsfirst --noreport --gitignore --prune --du",
  values: "-LIP --charset --filelimit",
};

/** A value is always the next word, so the `o` in `-Lo 1 out` is a flag that writes. */
function judgeTree(call: ProgramCall, context: Context): Finding[] {
  const bundled = texts(expandGlobs(call.args, context)).some((text) => /^-\w*[LIP]\d*\D/.test(text));
  return [...(bundled ? [runs(call.name)] : []), ...reader("list", TREE)(call, context)];
}

const XXD: Grammar = { switches: "-pub", values: "-lscg", inOrder: true };

/** `-ps` and `-plain` are spellings of `-p`, and not several flags. After the input, even `-p` names the output. */
function judgeXxd(call: ProgramCall, context: Context): Finding[] {
  const args = call.args.map((word) => ({ ...word, text: word.text.replace(/^(-[pub])[a-z]+$/, "$1") }));
  return reader("read", XXD, 1)({ ...call, args }, context);
}

const LS: Grammar = {
  switches: `--all --almost-all --human-readable --recursive --reverse --directory --classify --color --sort --time
    --time-style --full-time --block-size --size --inode --ignore --hide --group-directories-first`,
};

/** No letter makes `ls` write, but with two of them it follows links wherever they lead. */
function judgeLs(call: ProgramCall, context: Context): Finding[] {
  const args = expandGlobs(call.args, context);
  const has = (flag: RegExp): boolean => texts(args).some((text) => flag.test(text));
  const followsLinks = has(/^-[^-]*L/) && has(/^(-[^-]*R|--rec)/);
  const needChecking = args.filter(({ kind, text }) => kind === "unknown" || text.startsWith("--"));
  // GNU and BSD disagree on which flags take a value, so every other word counts as a path.
  const { operands } = parseOptions(args, {});
  return [
    ...parseCall({ ...call, args: needChecking }, LS, context).findings,
    ...(followsLinks ? [runs("ls -LR")] : []),
    ...judgeOperands(operands, "list", context),
  ];
}

const DIFF: Grammar = {
  switches: `-abBciNpqrsuwyZ --brief --recursive --unified --color --side-by-side --suppress-common-lines
    --ignore-all-space --ignore-space-change --ignore-blank-lines --strip-trailing-cr --new-file`,
  values: "-UCWIx --exclude --label --width",
};

/** Given folders, `diff` prints the files in them. */
function judgeDiff(call: ProgramCall, context: Context): Finding[] {
  const options = parseCall(call, DIFF, context);
  const shallow = !hasFlag(options, "-r --recursive");
  const trees = options.operands.map(({ text }) => ({ kind: "tree" as const, text, names: [], shallow }));
  return [...options.findings, ...judgeOperands(trees, "read", context)];
}

function judgeFindstr({ name, args }: ProgramCall, context: Context): Finding[] {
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
  return judgeOperands([...trees, ...unknowns], "read", { ...context, prints: "lines" });
}
