import { setOf } from "../words.ts";
import { type Group, type Scanner, sees, take, type Value, type Variable } from "./syntax.ts";

type Piece = string | Variable | Group;

// PowerShell takes typographic quotes for plain ones.
const SINGLE_QUOTE = /['‘’‚‛]/y;
const DOUBLE_QUOTE = /["“”„]/y;
const SINGLE_QUOTED = /(?:[^'‘’‚‛]+|['‘’‚‛]{2})*/y;
const VARIABLE = /\$(?:\{[^}`]*\}|[\p{L}\d_?]+(?::(?!:)[\p{L}\d_?:]*)?|[$^])/uy;
const OPENER = /[$@]?\(|@?\{/y;
export const WORD_END = /[\s\u0085;|&,(){}]|$/y;
const ESCAPES: Record<string, string> = { 0: "\0", a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Methods that change nothing on any type that a read can produce. `Replace` is missing: on a file it moves it. */
const HARMLESS_METHODS = setOf(`tostring trim trimstart trimend split substring contains startswith endswith indexof
  lastindexof tolower toupper padleft padright adddays addhours addminutes round floor ceiling max min`);

/** A string, variable or group, with the members that follow it. */
export function parsePrimary(scanner: Scanner): Value | undefined {
  const opener = take(scanner, OPENER) as Group["opener"] | undefined;
  const value = opener ? parseGroup(scanner, opener) : (parseVariable(scanner) ?? parseString(scanner));
  return value && parseMembers(scanner, value);
}

function parseGroup(scanner: Scanner, opener: Group["opener"]): Group {
  const closer = opener.endsWith("(") ? ")" : opener === "[" ? "]" : "}";
  return { kind: "group", opener, body: scanner.parseBody(scanner, closer, opener === "@{") };
}

function parseVariable(scanner: Scanner): Variable | undefined {
  const text = take(scanner, VARIABLE);
  return text === undefined ? undefined : { kind: "variable", name: text.replace(/^\$\{?|\}$/g, "").toLowerCase() };
}

export function parseMembers(scanner: Scanner, of: Value): Value {
  if (take(scanner, /\[/y))
    return parseMembers(scanner, { kind: "member", of, name: "[]", args: parseGroup(scanner, "[") });
  const access = take(scanner, /(?:\.|::)[a-z_]\w*/iy);
  if (access === undefined) return of;

  const name = access.replace(/^\W+/, "").toLowerCase();
  const opener = take(scanner, /[({]/y) as "(" | "{" | undefined;
  const isMath = of.kind === "text" && of.bare && of.pieces[0] === "[math]";
  if ((opener && !HARMLESS_METHODS.has(name)) || (access.startsWith("::") && !isMath)) scanner.unsupported.push(access);
  return parseMembers(scanner, { kind: "member", of, name, ...(opener && { args: parseGroup(scanner, opener) }) });
}

function parseString(scanner: Scanner): Value | undefined {
  const pieces = parseHereString(scanner) ?? parseQuoted(scanner);
  return pieces && { kind: "text", pieces, bare: false };
}

function parseHereString(scanner: Scanner): Piece[] | undefined {
  const opener = take(scanner, /@['"](?=[ \t]*[\r\n])/y);
  if (opener === undefined) return undefined;
  scanner.unsupported.push("a here-string");
  if (opener === '@"') return parseExpandable(scanner, /[\r\n]"@/y);
  const text = take(scanner, /.*?[\r\n]'@/sy);
  scanner.unbalanced ||= text === undefined;
  return [text?.slice(0, -2).trim() ?? ""];
}

function parseQuoted(scanner: Scanner): Piece[] | undefined {
  if (take(scanner, DOUBLE_QUOTE)) {
    const pieces = parseExpandable(scanner, DOUBLE_QUOTE);
    while (sees(scanner, DOUBLE_QUOTE))
      pieces.push(take(scanner, DOUBLE_QUOTE) ?? "", ...parseExpandable(scanner, DOUBLE_QUOTE));
    return pieces;
  }
  if (!take(scanner, SINGLE_QUOTE)) return undefined;
  const text = take(scanner, SINGLE_QUOTED) ?? "";
  if (!take(scanner, SINGLE_QUOTE)) scanner.unbalanced = true;
  return [text.replace(/['‘’‚‛](['‘’‚‛])/g, "$1")];
}

function parseExpandable(scanner: Scanner, end: RegExp): Piece[] {
  const pieces: Piece[] = [];
  while (!take(scanner, end)) {
    if (scanner.at >= scanner.source.length) {
      scanner.unbalanced = true;
      break;
    }
    pieces.push(parsePiece(scanner));
  }
  return pieces;
}

function parsePiece(scanner: Scanner): Piece {
  if (take(scanner, /\$\(/y)) return parseGroup(scanner, "$(");
  if (sees(scanner, /`[eu]|`$|\$\{[^}]*(`|$)/y)) scanner.unsupported.push("an escape");
  const escaped = take(scanner, /`./sy)?.slice(1);
  if (escaped) return ESCAPES[escaped] ?? escaped;
  return parseVariable(scanner) ?? take(scanner, /[\w./\\-]+|./sy) ?? "";
}

/** An unquoted argument. Quotes and variables inside it are joined to it. */
export function parseBareWord(scanner: Scanner, start: Piece[] = []): Value {
  const pieces = [...start];
  let bare = true;
  while (!sees(scanner, WORD_END)) {
    // Whether these end a word depends on what kind of word it is.
    if (sees(scanner, /[<>]|`\s/y)) scanner.unsupported.push("a symbol inside a word");
    bare &&= !sees(scanner, /['‘’‚‛"“”„`]/y) || /^-\w+:/.test(pieces.join(""));
    pieces.push(...(parseQuoted(scanner) ?? [parsePiece(scanner)]));
  }
  return { kind: "text", pieces, bare };
}
