import { asks } from "../../effects.ts";
import { type Context, countSteps, type Finding } from "../context.ts";
import { WILDCARD } from "../locate.ts";
import { judgeOperands } from "../operands.ts";
import { conditionally, currentFolder, mergeBranches } from "../place.ts";
import { asUnmaskable, keepsLines } from "../search.ts";
import { concat, environmentVariable, literal, PIPED, unknown, type Word } from "../words.ts";
import type { Argument } from "./binding.ts";
import { judgeInvocation, LINES, type Result, SCRIPT_BLOCK } from "./command.ts";
import { parsePowerShell } from "./parser.ts";
import type { Group, Pipeline, Stage, Value } from "./syntax.ts";

const HARMLESS_VARIABLE = /^(_|psitem|true|false|null|\?|lastexitcode|matches|psversiontable)$/;
/** Variables that steer the shell itself. */
const SHELL_VARIABLE = /^(ps|_$|home$|pwd$|ofs$|outputencoding$)|preference$/;

export function judgePowerShell(source: string, context: Context): Finding[] {
  const { body, unsupported, unbalanced } = parsePowerShell(source);
  // PowerShell runs nothing of a script that has a syntax error.
  if (unbalanced && context.asOtherShell) return [];
  const problems = unbalanced ? ["unbalanced quotes or brackets"] : unsupported;
  return [...walkBody(body, context).findings, ...problems.map((problem) => asks("not_understood", problem))];
}

function walkBody(body: Pipeline[], context: Context): Result {
  const result: Result = { findings: [], output: [] };
  for (const pipeline of body) {
    if (pipeline.joiner !== "&&") mergeBranches(context);
    const judge = (): Finding[] => {
      const { findings, output } = walkPipeline(pipeline, context);
      result.output.push(...output);
      return findings;
    };
    result.findings.push(...(pipeline.joiner ? conditionally(context, judge) : judge()));
    if (pipeline.joiner === "||") mergeBranches(context);
  }
  return result;
}

function walkPipeline({ stages, assigns }: Pipeline, context: Context): Result {
  let findings: Finding[] = [];
  let output: Word[] | undefined;
  for (const stage of stages) {
    const result = walkStage(stage, output, context);
    findings = [...(result.keepsLines ? findings : asUnmaskable(findings, context)), ...result.findings];
    output = result.output;
  }
  if (assigns === undefined) return { findings, output: output ?? [] };

  context.variables.set(assigns, single(output, `$${assigns}`));
  const steers = SHELL_VARIABLE.test(assigns) ? [asks("not_understood", `$${assigns} =`)] : [];
  return { findings: [...asUnmaskable(findings, context), ...steers], output: [] };
}

function single(words: Word[] | undefined, name: string): Word {
  return words?.length === 1 && words[0] ? words[0] : unknown(name);
}

function walkStage(stage: Stage, input: Word[] | undefined, outer: Context): Result {
  countSteps(outer);
  const context = input ? { ...outer, variables: new Map(outer.variables).set("_", single(input, "$_")) } : outer;
  const findings: Finding[] = [];
  const wordsOf = (value: Value): Word[] => evaluate(value, findings, context);

  const files = stage.outputs.filter((value) => value.kind !== "variable" || value.name !== "null");
  findings.push(...judgeOperands(files.flatMap(wordsOf), "write", context));
  let result: Result;
  if (stage.kind === "expression") {
    const words = stage.values.map(wordsOf);
    result = { findings: [], output: words.length === 1 ? words.flat() : [PIPED] };
  } else {
    // Bash's `\(` and `\;` leave a lone backslash here, which nobody meant as the root folder.
    const meant = stage.args.filter((value) => !(context.asOtherShell && isBackslash(value)));
    const args = meant.map((value): Argument => ({ words: wordsOf(value), isParameter: isParameter(value) }));
    const name = concat(wordsOf(stage.name)).text;
    result = judgeInvocation({ name, args, input }, context);
    result.keepsLines = keepsLines({ name, args: args.flatMap(({ words }) => words) });
  }
  // A block runs in its caller's scope, so what it assigned stays assigned.
  for (const [name, value] of context.variables) if (name !== "_") outer.variables.set(name, value);
  return { ...result, findings: [...result.findings, ...asUnmaskable(findings, context)] };
}

function isBackslash(value: Value): boolean {
  return value.kind === "text" && value.bare && value.pieces.join("") === "\\";
}

function isParameter(value: Value): boolean {
  const first = value.kind === "list" ? value.items[0] : value;
  return first?.kind === "text" && first.bare && /^[-–—―][a-z-]/i.test(first.pieces.slice(0, 2).join(""));
}

/** The words that a value stands for. Whatever runs in order to compute it is added to `findings`. */
function evaluate(value: Value, findings: Finding[], context: Context): Word[] {
  switch (value.kind) {
    case "list":
      return value.items.flatMap((item) => evaluate(item, findings, context));
    case "group":
      return evaluateGroup(value, findings, context);
    case "variable": {
      const known = variableValue(value.name, context);
      if (!known && !HARMLESS_VARIABLE.test(value.name)) findings.push(asks("not_understood", `$${value.name}`));
      return [known ?? unknown(`$${value.name}`)];
    }
    case "member": {
      const of = single(evaluate(value.of, findings, context), "$_");
      if (value.args) evaluate(value.args, findings, context);
      const same = (value.name === "fullname" && of.kind === "tree") || (value.name === "[]" && of === LINES);
      return [same ? of : unknown(`$_.${value.name}`)];
    }
    case "text": {
      const word = concat(
        value.pieces.map((piece) =>
          typeof piece === "string" ? literal(piece) : single(evaluate(piece, findings, context), "$()"),
        ),
      );
      return [
        value.bare && word.kind === "literal" && WILDCARD.test(word.text) ? { kind: "glob", text: word.text } : word,
      ];
    }
  }
}

function evaluateGroup({ opener, body }: Group, findings: Finding[], context: Context): Word[] {
  if (opener !== "{") {
    const result = walkBody(body, context);
    findings.push(...result.findings);
    return opener === "@{" ? [unknown("@{ }")] : result.output;
  }
  // A block may run any number of times, so it cannot count on a value that it assigns, nor on its own `cd`.
  const { folders } = context.place;
  const before = new Map(context.variables);
  const judge = (): Finding[] => conditionally(context, () => walkBody(body, context).findings);
  findings.push(...judge());
  if ([...before].some(([name, value]) => context.variables.get(name) !== value)) findings.push(...judge());
  if (context.place.folders !== folders) findings.push(asks("not_understood", "a change of folder inside a block"));
  return [SCRIPT_BLOCK];
}

function variableValue(name: string, context: Context): Word | undefined {
  if (name === "pwd") return currentFolder(context);
  if (name === "home" || name.startsWith("env:")) return environmentVariable(name.replace("env:", "").toUpperCase());
  return context.variables.get(name);
}
