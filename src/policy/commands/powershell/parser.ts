import { type Pipeline, type Scanner, type Script, type Stage, sees, take, type Value } from "./syntax.ts";
import { parseBareWord, parseMembers, parsePrimary, WORD_END } from "./values.ts";

const SPACE = /(?:[^\S\r\n]|\u0085|`\r?\n|<#.*?#>|#[^\r\n]*)*/sy;
const STAGE_END = /[;|\r\n)}]|&&|$/y;
const NUMBER = /(?:\d+(?:\.\d+)?)(?:[kmgt]b)?(?=[\s;|&,(){}\]+*/%<>=!-]|\.\.|$)/iy;
const EXPRESSION_START = /[$(@{['‘’‚‛"“”„!,+]|-(?:not|join|split)?[\s$(]|-\d+(?=[\s),]|$)/iy;
const KEYWORD =
  /(?:if|elseif|else|for|foreach|while|do|until|switch|try|catch|finally|trap|function|filter|param|return|throw|exit|break|continue|begin|process|end|class|enum|using|data|clean|dynamicparam|workflow|configuration|define|from|var|parallel|sequence|inlinescript|hidden|static)(?=[\s({;)}|&,]|$)/iy;
const OPERATOR =
  /-[ci]?(?:eq|ne|gt|ge|lt|le|(?:not)?(?:like|match|contains|in)|replace|split|join|and|or|xor|not|f)(?![a-z])|\.\.|(?:\+(?!\+)|-(?![-a-z])|[*/%!,])(?!=)/iy;
const HARMLESS_TYPE = /\[(?:int|long|double|string|bool|datetime|math|pscustomobject|ordered)\]/iy;

/** Parses the subset of PowerShell that the gate accepts, and notes whatever lies outside it. */
export function parsePowerShell(source: string): Script {
  const scanner: Scanner = { source, at: 0, unsupported: [], unbalanced: false, parseBody };
  if (/#requires|[\0\ufeff]/i.test(source)) scanner.unsupported.push("a directive or an invisible character");
  const body = parseBody(scanner, "", false);
  return { body, unsupported: scanner.unsupported, unbalanced: scanner.unbalanced };
}

function parseBody(scanner: Scanner, closer: string, isTable: boolean): Pipeline[] {
  const body: Pipeline[] = [];
  for (;;) {
    skipBlankLines(scanner);
    if (take(scanner, /;/y)) continue;
    const next = scanner.source[scanner.at] ?? "";
    if (next === closer || next === "") {
      scanner.unbalanced ||= next !== closer;
      scanner.at += next.length;
      return body;
    }
    if (take(scanner, /[)}\]]/y)) {
      scanner.unbalanced = true;
      continue;
    }
    if (isTable && !take(scanner, /(?:\w+|'[\w ()]*'|"[\w ()]*")[ \t]*=/y)) scanner.unsupported.push("a computed key");
    body.push(parsePipeline(scanner));
  }
}

function skipBlankLines(scanner: Scanner): void {
  do take(scanner, SPACE);
  while (take(scanner, /[\r\n]+/y));
}

function parsePipeline(scanner: Scanner): Pipeline {
  const joiner = take(scanner, /&&|\|\|/y);
  skipBlankLines(scanner);
  const assigns = take(scanner, /\$\w+[ \t]*=/y)
    ?.replace(/\W/g, "")
    .toLowerCase();
  const stages: Stage[] = [];
  do {
    skipBlankLines(scanner);
    if (sees(scanner, STAGE_END)) scanner.unsupported.push("an empty command");
    // After a pipe, `foreach` is a command's alias and no keyword.
    const isExpression =
      sees(scanner, EXPRESSION_START) || sees(scanner, NUMBER) || (stages.length === 0 && sees(scanner, KEYWORD));
    stages.push(isExpression ? parseExpression(scanner) : parseCommand(scanner));
  } while (take(scanner, /\|(?!\|)/y));
  return { stages, joiner, assigns };
}

function parseCommand(scanner: Scanner): Stage {
  const words: Value[] = [];
  const outputs: Value[] = [];
  const invoker = take(scanner, /&(?!&)|\.(?=[\s$('"{])/y);
  if (invoker) scanner.unsupported.push(`the ${invoker} operator`);
  for (take(scanner, SPACE); !sees(scanner, STAGE_END); take(scanner, SPACE)) {
    if (take(scanner, /&/y)) {
      scanner.unsupported.push("a background job");
      break;
    }
    if (!parseRedirection(scanner, outputs)) words.push(parseArgumentList(scanner));
  }
  const [name, ...args] = words;
  return name ? { kind: "command", name, args, outputs } : { kind: "expression", values: [], outputs };
}

function parseRedirection(scanner: Scanner, outputs: Value[]): boolean {
  if (take(scanner, /[2-6*]>&1/y)) return true;
  if (take(scanner, /<|\d?>&\d?/y)) {
    scanner.unsupported.push("a reserved redirection");
    return true;
  }
  if (!take(scanner, /[1-6*]?>>?/y)) return false;
  take(scanner, SPACE);
  outputs.push(parseArgument(scanner));
  return true;
}

function parseArgumentList(scanner: Scanner): Value {
  const first = parseArgument(scanner);
  const items = [first];
  while (take(scanner, /[ \t]*,/y)) {
    skipBlankLines(scanner);
    items.push(parseArgument(scanner));
  }
  return items.length > 1 ? { kind: "list", items } : first;
}

function parseArgument(scanner: Scanner): Value {
  if (sees(scanner, /--%|@(?![({'"])|[–—―]/y) || sees(scanner, /[;|&,)}\r\n]|$/y))
    scanner.unsupported.push("a special argument");
  const value = parsePrimary(scanner);
  if (!value) return parseBareWord(scanner);
  if (sees(scanner, WORD_END)) return value;
  if (value.kind === "variable" && sees(scanner, /[\\/]/y)) return parseBareWord(scanner, [value]);
  scanner.unsupported.push("arguments with no space between them");
  return value;
}

function parseExpression(scanner: Scanner): Stage {
  const stage = { kind: "expression" as const, values: [] as Value[], outputs: [] as Value[] };
  for (take(scanner, SPACE); !sees(scanner, STAGE_END) && !sees(scanner, /\]/y); take(scanner, SPACE)) {
    if (parseRedirection(scanner, stage.outputs) || take(scanner, /(?:if|elseif|else)(?=[\s({])/iy)) continue;
    const value = parsePrimary(scanner) ?? parseConstant(scanner);
    if (value) {
      stage.values.push(value);
    } else {
      // A command may follow a keyword or an assignment, so parsing starts afresh there.
      if (sees(scanner, /[a-z]/iy) && !sees(scanner, KEYWORD)) scanner.unsupported.push("a word in an expression");
      else scanner.unsupported.push(take(scanner, KEYWORD) ?? take(scanner, /\[[\w.]+\]|-\w+|./sy) ?? "");
      break;
    }
  }
  return stage;
}

/** A number, a type or an operator, kept as text. */
function parseConstant(scanner: Scanner): Value | undefined {
  const type = take(scanner, HARMLESS_TYPE);
  if (type) return parseMembers(scanner, { kind: "text", pieces: [type.toLowerCase()], bare: true });
  const text = take(scanner, NUMBER) ?? take(scanner, OPERATOR);
  return text === undefined ? undefined : { kind: "text", pieces: [text], bare: true };
}
