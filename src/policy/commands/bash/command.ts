import type { Assignment, Command, Redirection } from "unbash";
import { asks, blocks } from "../../effects.ts";
import { type Context, type Finding, type ProgramCall, replacing } from "../context.ts";
import { judgeCall } from "../dispatch.ts";
import { judgeMentions, judgeOperands } from "../operands.ts";
import { isReadingCmdlet } from "../powershell/cmdlets.ts";
import { literal, REDIRECTED, unknown, type Word } from "../words.ts";
import { expandWord } from "./expand.ts";

/** Variables that change how output looks, and nothing else. */
const HARMLESS_SETTING = /^(LC_\w+|LANG|TZ|NO_COLOR|FORCE_COLOR|COLUMNS|CI)=[\w./-]*$|^(GIT_)?PAGER=(cat)?$/;
/** Lower-case names are the script's own by convention. Others, such as PATH, steer programs. */
const OWN_VARIABLE = /^(?!\w*_proxy$)[a-z][a-z\d_]*$/;
/** These are the script's own too, unless the environment already passes them on to programs. */
const OWN_CONSTANT = /^([A-Z]+_)*(FILES?|DIR|SRC|ROOT|NAME|PATTERN)$/;

export function callOf(command: Command, input: Word[] | undefined, context: Context): ProgramCall | undefined {
  const words = command.name ? [command.name, ...command.args] : [];
  const [name, ...args] = words.flatMap((word) =>
    word.type === "Word" ? expandWord(word, context) : [literal(word.text)],
  );
  const fed = command.redirects.map((redirect) => inputFrom(redirect, context)).findLast(Boolean);
  return name && { name: name.text, args, input: fed ?? input };
}

function inputFrom(redirect: Redirection, context: Context): Word[] | undefined {
  // For an empty one, bash opens /dev/null.
  if (redirect.type === "HereDoc") return [redirect.body.text === "" ? REDIRECTED : unknown(redirect.body.text)];
  if (redirect.type === "HereString") return redirect.target && expandWord(redirect.target, context);
  return redirect.operator.startsWith("<") ? [REDIRECTED] : undefined;
}

export function judgeSimpleCommand(command: Command, call: ProgramCall | undefined, context: Context): Finding[] {
  const assignments = command.prefix.filter((item) => item.type === "Assignment");
  const redirections = command.redirects.flatMap((redirect) => judgeRedirection(redirect, context));
  if (!call) return [...redirections, ...assignments.flatMap((assignment) => assign(assignment, context))];

  const settings = assignments.filter(({ text }) => !HARMLESS_SETTING.test(text));
  // These builtins can set any variable, so what was known of them no longer holds.
  if (/^(read|export|declare|local|unset|eval|source|\.)$/.test(call.name)) {
    for (const name of context.variables.keys()) context.variables.set(name, unknown(`$${name}`));
  }
  return [
    ...redirections,
    ...judgeProgram(call, context),
    ...settings.map(({ name }) => asks("not_understood", `${name}=`)),
    ...judgeMentions(
      settings.filter(({ name }) => name !== "PATH").flatMap((setting) => assignedWords(setting, context)),
      context,
    ),
  ];
}

/** PowerShell's `sort -Descending` is a usage error to the program of the same name. */
function judgeProgram(call: ProgramCall, context: Context): Finding[] {
  const isCmdlet = context.asOtherShell && isReadingCmdlet(call.name);
  return isCmdlet && !/^(cat|ls|cd)$/.test(call.name) ? [] : judgeCall(call, context);
}

function assignedWords({ value, text }: Assignment, context: Context): Word[] {
  return value.type === "Word" ? expandWord(value, context) : [unknown(text)];
}

function assign(assignment: Assignment, context: Context): Finding[] {
  const [value, ...more] = assignedWords(assignment, context);
  const plain = value?.kind === "literal" && more.length === 0 && !assignment.append && !assignment.index;
  context.variables.set(assignment.name, plain ? value : unknown(`$${assignment.name}`));
  return assignment.index ? [asks("not_understood", assignment.text)] : judgeVariableName(assignment.name);
}

export function judgeVariableName(name: string): Finding[] {
  const isOwn = OWN_VARIABLE.test(name) || (OWN_CONSTANT.test(name) && process.env[name] === undefined);
  return isOwn ? [] : [asks("not_understood", `${name}=`)];
}

/** Input stays on descriptor 0, and output on 1 and 2. After `1< file`, writing to `/dev/stdout` overwrites the file. */
function isUsual(redirect: Redirection): boolean {
  const { descriptor } = redirect;
  if (descriptor?.type === "FileDescriptorVariable") return false;
  if (redirect.type !== "Redirect") return !descriptor?.value;
  const usual = redirect.operator.startsWith("<") ? /^(0|-)$/ : /^([12]|-|\/dev\/null)$/;
  const copiesUsual = !redirect.operator.endsWith("&") || usual.test(redirect.target?.text ?? "");
  return copiesUsual && (!descriptor || usual.test(String(descriptor.value)));
}

export function judgeRedirection(redirect: Redirection, context: Context): Finding[] {
  const unusual = isUsual(redirect) ? [] : [asks("not_understood", "an unusual redirection")];
  if (redirect.type !== "Redirect" || !redirect.target) return unusual;
  const targets = expandWord(redirect.target, context);
  if (redirect.operator.endsWith("&") && /^(\d+|-)$/.test(redirect.target.text)) return unusual;
  if (redirect.target.value === "/proc/sysrq-trigger") return [blocks("harms_system", redirect.target.value)];
  const findings = judgeOperands(targets, redirect.operator === "<" ? "read" : "write", context);
  return [...unusual, ...(/^&?>\|?$/.test(redirect.operator) ? replacing(findings) : findings)];
}
