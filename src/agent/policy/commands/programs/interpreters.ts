import type { Call, Context, Finding, Rule } from "../context.ts";
import { judgeIfFiles, judgeMentions, judgeOperands } from "../operands.ts";
import { type Grammar, hasFlag, parseOptions, valuesOf } from "../options.ts";
import { literal, texts } from "../words.ts";
import { runs, understand } from "./readers.ts";

/** Programs that take a script. The small languages are reads if the script stays within a harmless part of them. */
export const INTERPRETERS: Record<string, Rule> = {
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

function isHarmlessSedScript(script: string): boolean {
  return /^[\s;]*$/.test(script.replace(HARMLESS_SED_COMMAND, ""));
}

function judgeSed(call: Call, context: Context): Finding[] {
  const inPlace = call.args.some(({ text }) => /^(-[nErsuz]*i|--in-place)/.test(text));
  // The suffix of `-i.bak`, and the empty one that macOS wants, are neither flags nor scripts.
  const args = call.args.filter(({ text }) => !inPlace || !/^(-i.*|)$/.test(text));
  const options = understand({ ...call, args }, SED, context);
  const files = [...options.operands];
  const scripts = hasFlag(options, "-ef --expression --file")
    ? valuesOf(options, "-e --expression")
    : files.splice(0, 1);
  // On BSD the first operand ends the flags, and is the script unless an `-e` came before it.
  const bsd = parseOptions(args, { ...SED, inOrder: true });
  const bsdScript = hasFlag(bsd, "-e --expression") ? [] : bsd.operands.slice(0, 1);
  const harmless = texts([...scripts, ...bsdScript]).every(isHarmlessSedScript);
  return [
    ...judgeOperands(files, inPlace ? "write" : "read", context),
    ...options.findings,
    ...(harmless && !inPlace && !hasFlag(options, "-f --file") ? [] : [runs("sed")]),
  ];
}

const AWK: Grammar = { values: "-Fv", inOrder: true };
const AWK_REACHES_OUT = /system|getline|ENVIRON|ARG[CV]|SYMTAB|@|\\\n/;

function judgeAwk(call: Call, context: Context): Finding[] {
  const { operands, findings } = understand(call, AWK, context);
  const [{ text: script } = literal(""), ...files] = operands;
  // Only a print can be redirected or piped, so a comparison before the first one is safe.
  const redirects = /(?<!\|)\|(?!\|)|>(?!=)/.test(/print.*/s.exec(script)?.[0] ?? "");
  const harmless = !redirects && !AWK_REACHES_OUT.test(script);
  return [...findings, ...(harmless ? [] : [runs(call.name)]), ...judgeOperands(files, "read", context)];
}

const JQ_SWITCHES = "--raw-output --compact-output --sort-keys --exit-status --null-input --tab";
const JQ: Grammar = {
  switches: `-acCejMnrRsS ${JQ_SWITCHES} --slurp --raw-input`,
  values: "--indent",
  pairs: "--arg --argjson",
};
const YQ: Grammar = { switches: `-CeMnPr ${JQ_SWITCHES}`, values: "-o --output-format" };
const JQ_REACHES_OUT = /(?<![.\w])(env|strenv|envsubst|ENV|import|include|(str_?|xml_?)?load\w*|eval|system)\b|\.yq$/;

function judgeJq(call: Call, context: Context): Finding[] {
  const isYq = call.name === "yq";
  const { operands, findings } = understand(call, isYq ? YQ : JQ, context);
  const hasVerb = isYq && /^(e|ea|eval|eval-all)$/.test(operands[0]?.text ?? "");
  const [filter = literal("."), ...files] = operands.slice(hasVerb ? 1 : 0);
  // To yq, a first operand that names a file is one.
  const judgeAsFile = files.length === 0 ? judgeMentions : judgeIfFiles;
  const perhapsFile = isYq ? judgeAsFile([filter], context) : [];
  const harmless = !JQ_REACHES_OUT.test(filter.text);
  return [
    ...findings,
    ...perhapsFile,
    ...(harmless ? [] : [runs(call.name)]),
    ...judgeOperands(files, "read", context),
  ];
}

/** Inline code is not a path, however it starts or ends. */
function judgeGeneralLanguage({ name, args }: Call, context: Context): Finding[] {
  const others = args.filter((_, index) => !/^(-[a-z]*[ecp]|--eval|--print)$/.test(args[index - 1]?.text ?? ""));
  return [runs(name), ...judgeMentions(others, context)];
}
