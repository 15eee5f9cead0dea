import type {
  AndOr,
  Function as BashFunction,
  Command,
  For,
  ParsedScript,
  Pipeline,
  SyntaxNode,
  TestExpression,
} from "unbash";
import { forEachChild, parse } from "unbash";
import { asks, blocks } from "../../effects.ts";
import type { Context, Finding, ProgramCall } from "../context.ts";
import { countSteps, fork } from "../context.ts";
import { expandGlobs } from "../locate.ts";
import { judgeOperands } from "../operands.ts";
import { conditionally, mergeBranches } from "../place.ts";
import { foundBy } from "../programs/find.ts";
import { asUnmaskable, keepsLines } from "../search.ts";
import type { Word } from "../words.ts";
import { PIPED, texts, unknown } from "../words.ts";
import { callOf, judgeRedirection, judgeSimpleCommand, judgeVariableName } from "./command.ts";
import { expandWord, variableValue } from "./expand.ts";

export function judgeBash(source: string, context: Context): Finding[] {
  const script = parse(source);
  // Bash runs the lines before a syntax error, but nothing on the line that holds it.
  if (context.asOtherShell && script.errors?.length && !source.includes("\n")) return [];
  return [...walk(script, context), ...(source.includes("\0") ? [asks("not_understood", "a NUL character")] : [])];
}

/** Visits every node, understood or not, so that a dangerous command is found wherever it is nested. */
function walk(node: SyntaxNode, context: Context): Finding[] {
  switch (node.type) {
    case "Script":
      return [...walkChildren(node, context), ...syntaxErrors(node)];
    case "Statement":
      mergeBranches(context);
      return walk(node.command, node.background ? fork(context) : context);
    case "AndOr":
      return walkAndOr(node, context);
    case "Pipeline":
      return walkPipeline(node, context);
    case "Command":
      return walkCommand(node, undefined, context).findings;
    case "Redirected":
      return [...node.redirects.flatMap((item) => judgeRedirection(item, context)), ...walkChildren(node, context)];
    case "For":
      return walkFor(node, context);
    case "If":
    case "Elif":
    case "Case":
      return childrenOf(node).flatMap((child) => conditionally(context, () => walk(child, context)));
    case "Subshell":
      return walkSubshell(node, context);
    case "CommandExpansion":
    case "ProcessSubstitution":
      return asUnmaskable(walkSubshell(node, context), context);
    case "SimpleExpansion":
    case "ParameterExpansion":
      // The environment holds secrets, and operators such as ${x@P} run code.
      return [...walkChildren(node, context), ...(variableValue(node.text, context) ? [] : [notUnderstood(node.text)])];
    case "TestUnary":
    case "TestBinary":
      return [...walkChildren(node, context), ...judgeTest(node, context)];
    case "Function":
      if (isForkBomb(node)) return [blocks("harms_system", "a fork bomb")];
      return walkOpaque(node, "a function", context);
    case "While":
    case "Select":
    case "Coproc":
      return walkOpaque(node, node.type.toLowerCase(), context);
    case "ArithmeticFor":
    case "ArithmeticCommand":
    case "ArithmeticExpansion":
      return walkOpaque(node, "arithmetic", context);
    default:
      return walkChildren(node, context);
  }
}

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  forEachChild(node, (child) => children.push(child));
  return children;
}

function walkChildren(node: SyntaxNode, context: Context): Finding[] {
  return childrenOf(node).flatMap((child) => walk(child, context));
}

function walkSubshell(node: SyntaxNode, context: Context): Finding[] {
  return childrenOf(node).length > 0 ? walkChildren(node, fork(context)) : [asks("too_complex")];
}

function notUnderstood(subject: string): Finding {
  return asks("not_understood", subject);
}

function syntaxErrors({ errors = [] }: ParsedScript): Finding[] {
  return errors.map(({ message }) =>
    /depth|nest/i.test(message) ? asks("too_complex") : notUnderstood(`bad syntax (${message})`),
  );
}

function walkOpaque(node: SyntaxNode, subject: string, context: Context): Finding[] {
  return [...conditionally(context, () => walkChildren(node, context)), notUnderstood(subject)];
}

function walkAndOr({ commands, operators }: AndOr, context: Context): Finding[] {
  return commands.flatMap((command, index) => {
    if (index === 0) return walk(command, context);
    if (operators[index - 1] === "&&") return conditionally(context, () => walk(command, context));
    mergeBranches(context);
    const findings = conditionally(context, () => walk(command, context));
    mergeBranches(context);
    return findings;
  });
}

function walkPipeline({ commands }: Pipeline, context: Context): Finding[] {
  let input: Word[] | undefined;
  let findings: Finding[] = [];
  for (const command of commands) {
    const own = commands.length > 1 ? fork(context) : context;
    const stage = command.type === "Command" ? walkCommand(command, input, own) : { findings: walk(command, own) };
    // With `!` or `time` in front, success no longer says that a `cd` happened.
    mergeBranches(own);
    input = stage.call ? outputOf(stage.call) : [PIPED];
    findings = [
      ...(stage.call && keepsLines(stage.call) ? findings : asUnmaskable(findings, context)),
      ...stage.findings,
    ];
  }
  return findings;
}

function walkCommand(
  command: Command,
  input: Word[] | undefined,
  context: Context,
): { findings: Finding[]; call?: ProgramCall } {
  const nested = walkChildren(command, context);
  const call = callOf(command, input, context);
  return { findings: [...judgeSimpleCommand(command, call, context), ...nested], call };
}

/** The body is judged once for each value that the variable will take. */
function walkFor({ name, wordlist, body }: For, context: Context): Finding[] {
  const words = wordlist?.flatMap((word) => expandWord(word, context)) ?? [unknown("$@")];
  const globs = words.filter(({ kind }) => kind === "glob");
  return [
    ...judgeVariableName(name.value),
    ...(wordlist ?? []).flatMap((word) => walk(word, context)),
    ...judgeOperands(globs, "list", context),
    ...expandGlobs(words, context).flatMap((value) =>
      conditionally(context, () => {
        countSteps(context);
        context.variables.set(name.value, value);
        const { folders } = context.place;
        const findings = walk(body, context);
        const changesFolder = value.kind === "unknown" && context.place.folders !== folders;
        return changesFolder ? [...findings, notUnderstood("cd in a loop")] : findings;
      }),
    ),
  ];
}

/** Inside `[[ ]]`, `-v` and the numeric comparisons evaluate their operands, which can run a command. */
function judgeTest(test: TestExpression, context: Context): Finding[] {
  if (test.type === "TestUnary" && /^-[defhLnrswxz]$/.test(test.operator)) {
    return judgeOperands(expandWord(test.operand, context), "list", context);
  }
  return test.type === "TestBinary" && /^(==?|!=|=~)$/.test(test.operator) ? [] : [notUnderstood("[[ ]]")];
}

/** A function that starts itself in a pipeline or in the background. */
function isForkBomb({ name, body }: BashFunction): boolean {
  function startsItself(node: SyntaxNode, forked: boolean): boolean {
    if (node.type === "Command") return forked && node.name?.value === name.value;
    const forks = node.type === "Pipeline" || (node.type === "Statement" && node.background === true);
    return childrenOf(node).some((child) => startsItself(child, forked || forks));
  }
  return startsItself(body, false);
}

/** Calls that pass on some of their input's lines unchanged, and add none. */
const FILTER = /^((head|tail)( -n)?( -?\d+)?|sort( -[ruzV]+)?|uniq|grep( -[viEF]+)* [^-\s]\S*)$/;

/** What a call sends down a pipe, where that can be told: to `xargs` it is arguments, and to a shell a script. */
function outputOf(call: ProgramCall): Word[] {
  if (call.name === "find" && !texts(call.args).some((text) => /^-(exec|ls)/.test(text))) return foundBy(call);
  if (call.name === "echo" && !call.args[0]?.text.startsWith("-")) return call.args;
  const listed = call.input?.every(({ kind }) => kind === "tree") && call.args.every(({ kind }) => kind === "literal");
  return listed && FILTER.test([call.name, ...texts(call.args)].join(" ")) ? (call.input ?? []) : [PIPED];
}
