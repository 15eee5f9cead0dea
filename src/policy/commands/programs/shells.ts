import type { Context, Dialect, Finding, ProgramCall, ProgramRule } from "../context.ts";
import { judgeMentions } from "../operands.ts";
import { texts, type Word } from "../words.ts";
import { runs } from "./readers.ts";

/** Programs that run a line of shell. They are never reads, and the effects of that line count too. */
export const SHELLS: Record<string, ProgramRule> = {
  "bash sh zsh dash ksh fish su": judgePosixShell,
  "powershell pwsh": judgePowerShellProgram,
  eval: (call, context) => runsLine(call, joined(call.args), "bash", context),
  trap: (call, context) => runsLine(call, joined(call.args.slice(0, 1)), "bash", context),
  "invoke-expression iex": (call, context) => {
    const args = call.args.filter(({ text }) => !/^-c\w*$/i.test(text));
    return runsLine(call, joined([...args, ...(call.input ?? [])]), "powershell", context);
  },
  cmd: judgeCmdProgram,
};

function joined(words: readonly Word[]): string {
  return texts(words).join(" ");
}

function runsLine({ name }: ProgramCall, line: string, dialect: Dialect, context: Context): Finding[] {
  return [runs(name), ...context.judgeScript(line, dialect, context)];
}

/** With no line among its arguments, a shell runs a file or what is piped in. */
function runsInput(call: ProgramCall, dialect: Dialect, context: Context): Finding[] {
  return [...runsLine(call, joined(call.input ?? []), dialect, context), ...judgeMentions(call.args, context)];
}

function judgePosixShell(call: ProgramCall, context: Context): Finding[] {
  const flag = call.args.findIndex(({ text }) => /^(-[a-z]*c[a-z]*|--command)$/.test(text));
  if (flag < 0) return runsInput(call, "bash", context);
  const [line, ...rest] = call.args.slice(flag + 1).filter(({ text }) => !/^--?\w*$/.test(text));
  return [...runsLine(call, line?.text ?? "", "bash", context), ...judgeMentions(rest, context)];
}

function judgePowerShellProgram(call: ProgramCall, context: Context): Finding[] {
  const args = texts(call.args);
  for (let at = 0; at < args.length; at++) {
    const flag = /^(?:--?|\/)(\w+)$/.exec(args[at] ?? "")?.[1]?.toLowerCase();
    if (flag === undefined) return runsLine(call, args.slice(at).join(" "), "powershell", context);
    if ("command".startsWith(flag)) return runsLine(call, args.slice(at + 1).join(" "), "powershell", context);
    if ("encodedcommand".startsWith(flag) || flag === "ec") {
      return runsLine(call, Buffer.from(args[at + 1] ?? "", "base64").toString("utf16le"), "powershell", context);
    }
    if ("file".startsWith(flag)) break;
    if (/^(ex|ep|w|v|o|inp)/.test(flag)) at++;
  }
  return runsInput(call, "powershell", context);
}

function judgeCmdProgram(call: ProgramCall, context: Context): Finding[] {
  const flag = call.args.findIndex(({ text }) => /^\/\/?[ckr]$/i.test(text));
  if (flag < 0) return runsInput(call, "cmd", context);
  const words = call.args
    .slice(flag + 1)
    .map((word) => (word.kind === "unknown" ? `${word.text}%UNKNOWN%` : word.text));
  const quoted = words.map((text, index) => (index > 0 && /\s/.test(text) ? `"${text}"` : text));
  return runsLine(call, quoted.join(" "), "cmd", context);
}
