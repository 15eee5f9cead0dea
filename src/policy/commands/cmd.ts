import { asks } from "../effects.ts";
import type { Context, Finding } from "./context.ts";
import { judgeCall } from "./dispatch.ts";
import { judgeOperand } from "./operands.ts";
import { mergeBranches } from "./place.ts";
import { concat, environmentVariable, literal, unknown, type Word } from "./words.ts";

const COMMAND = /(?:"[^"]*"?|\^.|>&\d|[^&|()\n"])+/g;
const REDIRECTION = /\d?>>?\s*("[^"]*"|[^\s>]+)/g;
const ARGUMENT = /(?:"[^"]*"?|[^\s",;])+/g;
const LEAD_IN = /^\s*@?(?:(?:if\s+(?:not\s+)?exist\s+(?:"[^"]*"|\S+)|do|else|call)\s+)?/i;

/** A line for cmd.exe is never a read. It is taken apart only to find what is worse than a write. */
export function judgeCmd(source: string, context: Context): Finding[] {
  const findings: Finding[] = [asks("runs_program", "cmd")];
  for (const command of source.match(COMMAND) ?? []) {
    for (const [, target = ""] of command.matchAll(REDIRECTION)) {
      if (!/^(nul|&\d)$/i.test(target)) findings.push(...judgeOperand(toWord(target), "write", context));
    }
    const spaced = command
      .replace(REDIRECTION, " ")
      .replace(LEAD_IN, "")
      .replace(/^(\w+)\//, "$1 /");
    const [name, ...args] = (spaced.match(ARGUMENT) ?? []).map(toWord);
    if (name) findings.push(...judgeCall({ name: name.text, args }, context));
    mergeBranches(context);
  }
  return findings;
}

function toWord(text: string): Word {
  // Programs disagree on whether a backslash escapes a quote, which is how a path ends up as `\`.
  if (/\\"./.test(text)) return unknown(text);
  const parts = text.replace(/["^]/g, "").split(/(%\w+%?|!\w+!)/);
  return concat(
    parts.map((part, index) =>
      index % 2 === 0 ? literal(part) : (environmentVariable(part.slice(1, -1).toUpperCase()) ?? unknown(part)),
    ),
  );
}
