import type { Context, Finding, ProgramCall, ProgramRule } from "../context.ts";
import { judgeIfFiles, judgeMentions, judgeOperands } from "../operands.ts";
import { type Grammar, hasFlag, parseOptions, valuesOf } from "../options.ts";
import { comesFromDisk, literal, setOf, type Word } from "../words.ts";
import { parseCall, runs } from "./readers.ts";

/** Programs that take a script. The small languages are reads if the script stays within a harmless part of them. */
export const INTERPRETERS: Record<string, ProgramRule> = {
  sed: judgeSed,
  "awk gawk mawk": judgeAwk,
  "jq yq": judgeJq,
  "node python python3 py ruby perl php deno bun": judgeGeneralLanguage,
};

const SED: Grammar = {
  switches: "-nErsuz --quiet --silent --regexp-extended",
  values: "-e --expression",
  inputs: "-f --file",
};

/** A pattern up to `end`. Seds disagree on a delimiter inside brackets, so that is not accepted. */
function sedPattern(end: string): string {
  const bracket = String.raw`\[(?:\^\]|\]|\^(?!\])|(?![\^\]]))(?:\[:\w+:\]|(?!${end})[^\][\n])*\]`;
  return String.raw`(?:\\.|${bracket}|(?!${end})[^\\[\n])*${end}`;
}

const ADDRESS = String.raw`(?:\d+(?:~\d+)?|\+\d+|\$|/${sedPattern("/")}I?)`;
const SUBSTITUTION = String.raw`s([/|#,@:!])${sedPattern("\\1")}(?:\\.|(?!\1)[^\\\n])*\1[gpiI\d]*`;
/** Any command but those that read a file, write one or run a program. */
const HARMLESS_SED_COMMAND = new RegExp(
  String.raw`[\s;]*(?:${ADDRESS}(?:, *${ADDRESS})? *)?(?:! *)?(?:[{}]|(?:[pPdDqQnNgGhHxl=]|${SUBSTITUTION})(?= *(?:[;}\n]|$)))`,
  "gy",
);

function isHarmlessSedScript(script: Word): boolean {
  return !comesFromDisk(script) && /^[\s;]*$/.test(script.text.replace(HARMLESS_SED_COMMAND, ""));
}

function judgeSed(call: ProgramCall, context: Context): Finding[] {
  const inPlace = call.args.some(({ text }) => /^(-[nErsuz]*i|--in-place)/.test(text));
  // The suffix of `-i.bak`, and the empty one that macOS wants, are neither flags nor scripts.
  const args = call.args.filter(({ text }) => !inPlace || !/^(-i.*|)$/.test(text));
  const options = parseCall({ ...call, args }, SED, context);
  const files = [...options.operands];
  const scripts = hasFlag(options, "-ef --expression --file")
    ? valuesOf(options, "-e --expression")
    : files.splice(0, 1);
  // On BSD the first operand ends the flags, and is the script unless an `-e` came before it.
  const bsd = parseOptions(args, { ...SED, inOrder: true });
  const bsdScript = hasFlag(bsd, "-e --expression") ? [] : bsd.operands.slice(0, 1);
  const harmless = [...scripts, ...bsdScript].every(isHarmlessSedScript);
  return [
    ...judgeOperands(files, inPlace ? "write" : "read", context),
    ...options.findings,
    ...(harmless && !inPlace && !hasFlag(options, "-f --file") ? [] : [runs("sed")]),
  ];
}

const AWK: Grammar = { values: "-Fv", inOrder: true };
const AWK_REACHES_OUT = /system|getline|extension *\(|ENVIRON|ARG[CV]|SYMTAB|@|\\\n/;

function awkRedirects(script: string): boolean {
  // A quote inside a pattern or a comment starts no string, so strings are left out only where there is neither.
  const code = /[/#]/.test(script) ? script : script.replace(/"(\\.|[^"\\\n])*"/g, '""');
  // Only a print can be redirected or piped, so a comparison before the first one is safe.
  return /(?<!\|)\|(?!\|)|>(?!=)/.test(/print.*/s.exec(code)?.[0] ?? "");
}

function judgeAwk(call: ProgramCall, context: Context): Finding[] {
  const { operands, findings } = parseCall(call, AWK, context);
  const [script = literal(""), ...files] = operands;
  const harmless = !comesFromDisk(script) && !awkRedirects(script.text) && !AWK_REACHES_OUT.test(script.text);
  return [...findings, ...(harmless ? [] : [runs(call.name)]), ...judgeOperands(files, "read", context)];
}

const JQ_SWITCHES = "--raw-output --compact-output --sort-keys --exit-status --null-input --tab";
const JQ: Grammar = {
  switches: `-acCejMnrRsS ${JQ_SWITCHES} --slurp --raw-input`,
  values: "--indent",
  pairs: "--arg --argjson",
};
const YQ: Grammar = { switches: `-CeMnPr ${JQ_SWITCHES}`, values: "-o --output-format" };
const JQ_REACHES_OUT = /(?<![.\w])(env|ENV|import|include|modulemeta)\b/;

const YQ_OPERATORS = `select has keys key length map map_values to_entries from_entries with_entries sort sort_by
  sort_keys unique unique_by group_by reverse flatten join split test contains any all not and or del pick explode path
  type tag to_json tojson true false null`;
/** yq gains operators that load and run things, and needs no space before one, so its harmless parts are listed. */
const HARMLESS_YQ_PART = new RegExp(
  [
    String.raw`\.(?:[\w-]+\??|"[\w./-]+")?(?=[ \n.,:;|=(){}[\]]|$)`,
    String.raw`"[^"\\]*"`,
    String.raw`(?:${[...setOf(YQ_OPERATORS)].join("|")}|\d+)\b`,
    String.raw`[ \n,:|=!<>+/?(){}[\]-]`,
  ].join("|"),
  "gy",
);

/** A name that ends in `.yq` is a file that holds the filter. */
function isHarmlessYqFilter(filter: string): boolean {
  const namesData = /^(?!env)[\w./-]+\.(ya?ml|json|toml|xml)$/.test(filter);
  return namesData || (filter.replace(HARMLESS_YQ_PART, "") === "" && !filter.endsWith(".yq"));
}

function judgeJq(call: ProgramCall, context: Context): Finding[] {
  const isYq = call.name === "yq";
  const { operands, findings } = parseCall(call, isYq ? YQ : JQ, context);
  const hasVerb = isYq && /^(e|ea|eval|eval-all)$/.test(operands[0]?.text ?? "");
  const [filter = literal("."), ...files] = operands.slice(hasVerb ? 1 : 0);
  // To yq, a first operand that names a file is one.
  const judgeAsFile = files.length === 0 ? judgeMentions : judgeIfFiles;
  const perhapsFile = isYq ? judgeAsFile([filter], context) : [];
  const harmless =
    !comesFromDisk(filter) && !JQ_REACHES_OUT.test(filter.text) && (!isYq || isHarmlessYqFilter(filter.text));
  return [
    ...findings,
    ...perhapsFile,
    ...(harmless ? [] : [runs(call.name)]),
    ...judgeOperands(files, "read", context),
  ];
}

/** Inline code is not a path, however it starts or ends. */
function judgeGeneralLanguage({ name, args }: ProgramCall, context: Context): Finding[] {
  const others = args.filter((_, index) => !/^(-[a-z]*[ecp]|--eval|--print)$/.test(args[index - 1]?.text ?? ""));
  return [runs(name), ...judgeMentions(others, context)];
}
