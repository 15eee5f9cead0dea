import type { Word as BashWord, WordPart } from "unbash";
import { type Context, countSteps } from "../context.ts";
import { currentFolder } from "../place.ts";
import { concat, environmentVariable, literal, unknown, type Word } from "../words.ts";

/** The arguments that bash makes of one word, short of matching its wildcards. */
export function expandWord(word: BashWord, context: Context): Word[] {
  if (!word.parts) return [literal(word.value)];
  let words = [literal("")];
  for (const part of word.parts) {
    const choices = expandPart(part, false, context);
    countSteps(context, words.length * choices.length - 1);
    words = words.flatMap((start) => choices.map((choice) => concat([start, choice])));
  }
  return words;
}

function expandPart(part: WordPart, quoted: boolean, context: Context): Word[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
      return [literal(part.value)];
    case "AnsiCQuoted":
      return [part.value.includes("\0") ? unknown(part.text) : literal(part.value)];
    case "Glob":
      return [/[$`'"\\]/.test(part.text) ? unknown(part.text) : { kind: "glob", text: part.value }];
    case "DoubleQuoted":
      return [concat(part.parts.flatMap((child) => expandPart(child, true, context)))];
    case "BraceExpansion":
      return expandBraces(part.text);
    case "SimpleExpansion":
    case "ParameterExpansion": {
      const value = variableValue(part.text, context);
      // Unquoted, a value is split at spaces and its wildcards are expanded.
      const splits = !quoted && value?.kind === "literal" && /[\s*?[]|^$/.test(value.text);
      return [value === undefined || splits ? unknown(part.text) : value];
    }
    case "CommandExpansion":
      return [substitutionValue(part.text, context)];
    case "ProcessSubstitution":
      return [literal("/dev/stdin")];
    default:
      return [unknown(part.text)];
  }
}

function substitutionValue(text: string, context: Context): Word {
  if (text === "$(pwd)") return currentFolder(context);
  const temporary = /^\$\(mktemp( -d)?\)$/.test(text) ? variableValue("$TMPDIR", context) : undefined;
  return temporary?.kind === "literal" ? literal(`${temporary.text}/tmp.XXXXXXXXXX`) : unknown(text);
}

/** The value of `$name` or `${name}`, if the line sets it or it is a well-known variable. */
export function variableValue(expansion: string, context: Context): Word | undefined {
  const name = /^\$\{?(\w+|\?)(?::\?[\w ]*)?\}?$/.exec(expansion)?.[1];
  if (name === undefined) return undefined;
  if (name === "?") return literal("0");
  // Bubblewrap, which hides processes, also gives the session its own /tmp.
  if (context.hidesProcesses && /^(TMPDIR|TEMP|TMP)$/.test(name)) return context.variables.get(name) ?? literal("/tmp");
  return context.variables.get(name) ?? (name === "PWD" ? currentFolder(context) : environmentVariable(name));
}

function expandBraces(text: string): Word[] {
  const inner = text.slice(1, -1);
  const range = /^(\d{1,3})\.\.(\d{1,3})$/.exec(inner);
  if (range) {
    const [low = 0, high = 0] = [Number(range[1]), Number(range[2])].sort((a, b) => a - b);
    return Array.from({ length: high - low + 1 }, (_, index) => literal(String(low + index)));
  }
  if (/[{}$`'"\\]/.test(inner) || !inner.includes(",")) return [unknown(text)];
  return inner.split(",").map((choice) => ({ kind: /[*?[]/.test(choice) ? "glob" : "literal", text: choice }));
}
