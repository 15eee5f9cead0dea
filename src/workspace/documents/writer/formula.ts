// One formula's text: as the engine that calculates it needs it, as Excel stores it, and what is wrong with it.
import { getTokens, type MarkedToken } from "@ironcalc/wasm";
import { quoted } from "./sheet.ts";

/** Each argument is its tokens, without those inside other calls. Positions count characters. */
type Call = { name: string; start: number; end: number; args: MarkedToken[][] };

export type Formula = { text: string; tokens: MarkedToken[]; calls: Call[] };

/** Puts `text` in place of the characters from `start` to `end`. */
type Edit = [start: number, end: number, text: string];

export const MALFORMED = "is not well formed, or has the wrong number of arguments";
export const BEYOND_ENGINE =
  "works through a range in a way that cannot be calculated here. Use SUMIFS or a helper column";
const MAX_FORMULA_CHARS = 8192;

/** Excel shows #NAME? for a function that is newer than its file format, unless the file has it under a prefix. */
const NEWER_FUNCTIONS = new RegExp(
  `^(${`ACOTH? ARABIC ARRAYTOTEXT BASE BIT.+ CHOOSE(COL|ROW)S COMBINA CONCAT COTH? CSCH? DAYS DECIMAL DROP EXPAND
    FORMULATEXT GAMMA GAUSS [HV]STACK IFNA IFS IM(COSH|COT|CSCH?|SECH?|SINH|TAN) ISFORMULA ISOWEEKNUM M(AX|IN)IFS MUNIT
    NUMBERVALUE PDURATION PERMUTATIONA PHI RANDARRAY REGEX.+ RRI SECH? SEQUENCE SHEETS? SORTBY SWITCH TAKE
    TEXT(AFTER|BEFORE|JOIN|SPLIT) TO(COL|ROW) TRIMRANGE UNICHAR UNICODE UNIQUE VALUETOTEXT WRAP(COL|ROW)S XLOOKUP XMATCH XOR
    (?!ERROR|ISO|NETWORKDAYS|WORKDAY).+\\..+`.replace(/\s+/g, "|")})$`,
);
/** These take a range as it is. Anywhere else, Excel works through a range only in an array formula. */
const TAKES_RANGES =
  /^(SUM(IFS?|PRODUCT)?|COUNT.*|AVERAGE.*|M(IN|AX)(IFS)?|MEDIAN|[VHX]LOOKUP|INDEX|MATCH|SUBTOTAL|RANK.*|LARGE|SMALL|STDEV.*|NPV|IRR)$/;

/** The name of a token's type, such as `Range`, and what it holds. */
function partsOf(marked: MarkedToken | undefined): [type: string, value?: unknown] {
  const token = marked?.token ?? "";
  return typeof token === "string" ? [token] : (Object.entries(token)[0] ?? [""]);
}

const typeOf = (marked: MarkedToken | undefined): string => partsOf(marked)[0];
const isMany = (marked: MarkedToken): boolean => /^(Range|LeftBrace)$/.test(typeOf(marked));

function sheetOf(marked: MarkedToken): string | undefined {
  const [type, value] = partsOf(marked);
  return type === "Range" || type === "Reference" ? ((value as { sheet?: string }).sheet ?? undefined) : undefined;
}

export function parseFormula(text: string): Formula {
  const tokens = getTokens(text);
  const calls: Call[] = [];
  /** A bracket that belongs to no call is undefined. */
  const open: (Call | undefined)[] = [];
  for (const [index, marked] of tokens.entries()) {
    const [type, before] = [typeOf(marked), tokens[index - 1]];
    const [typeBefore, name] = partsOf(before);
    const innermost = open.at(-1);
    if (type === "LeftParenthesis" && typeBefore === "Ident") {
      const call = {
        name: String(name)
          .toUpperCase()
          .replace(/^(_XL..\.)+/, ""),
        start: before?.start ?? 0,
        end: marked.end,
        args: [[]],
      };
      calls.push(call);
      open.push(call);
    } else if (innermost && type === "Comma") {
      innermost.args.push([]);
    } else if (innermost && type === "RightParenthesis") {
      innermost.end = marked.end;
      open.pop();
    } else {
      open.findLast(Boolean)?.args.at(-1)?.push(marked);
      if (type.startsWith("Left")) open.push(undefined);
      if (type.startsWith("Right")) open.pop();
    }
  }
  return { text, tokens, calls };
}

export function slice({ text }: Formula, start: number, end: number): string {
  return [...text].slice(start, end).join("");
}

function edited({ text }: Formula, edits: Edit[]): string {
  const characters = [...text];
  for (const [start, end, replacement] of edits.sort((a, b) => b[0] - a[0] || b[1] - a[1]))
    characters.splice(start, end - start, replacement);
  return characters.join("");
}

/** Spelled so that the engine gives what Excel does, where the two are known to differ. */
export function forEngine(formula: Formula): string {
  const { tokens, calls } = formula;
  const edits: Edit[] = [];
  // It drops the two minus signs that turn TRUE into 1.
  for (const [index, marked] of tokens.entries()) {
    const next = tokens[index + 1];
    const isFirst = /^(|LeftParenthesis|Comma)$/.test(typeOf(tokens[index - 1]));
    if (isFirst && next && [marked, next].every((each) => partsOf(each)[1] === "Minus" && typeOf(each) !== "String"))
      edits.push([marked.start, next.end, "1*"]);
  }
  for (const { name, args, start, end } of calls) {
    const [first, second] = [args[0]?.[0], args[1]?.[0]];
    if (!first || !second) continue;
    // It rounds 1.005 down, since the nearest binary number is just below that, but rounds to a whole number rightly.
    if (name === "ROUND" && typeOf(second) === "Number" && args.length === 2 && args[1]?.length === 1) {
      const scale = 10 ** Math.trunc(Number(partsOf(second)[1]));
      const comma = tokens[tokens.indexOf(second) - 1]?.start ?? 0;
      edits.push([start, first.start, "(ROUND(("], [comma, end, `)*${scale},0)/${scale})`]);
    }
    // It takes the 年 of a date's format only in quotes.
    const pattern = name === "TEXT" && typeOf(second) === "String" ? slice(formula, second.start, second.end) : '""';
    if (!pattern.includes('""')) edits.push([second.start, second.end, pattern.replace(/\p{sc=Han}+/gu, '""$&""')]);
  }
  return edited(formula, edits);
}

/** A sheet's name is always quoted, since Excel would take a bare Q3 for a cell. */
export function forExcel(formula: Formula): string {
  const names = formula.calls.map(({ name, start }): Edit => {
    const prefix = /^(FILTER|SORT)$/.test(name) ? "_xlfn._xlws." : NEWER_FUNCTIONS.test(name) ? "_xlfn." : "";
    return [start, formula.tokens.find((marked) => marked.start === start)?.end ?? start, prefix + name];
  });
  const sheets = formula.tokens.flatMap((marked): Edit[] => {
    const sheet = sheetOf(marked);
    const cells = slice(formula, marked.start, marked.end).split("!").at(-1);
    return sheet ? [[marked.start, marked.end, `${quoted(sheet)}!${cells}`]] : [];
  });
  return edited(formula, [...names, ...sheets]);
}

export function needsArray({ tokens, calls }: Formula): boolean {
  const taken = calls.flatMap(({ name, args }) =>
    TAKES_RANGES.test(name) ? args.filter(({ length }) => length === 1).flat() : [],
  );
  return tokens.some((marked) => typeOf(marked) === "Range" && !taken.includes(marked));
}

/**
 * The engine forgives what Excel would call a damaged file: it closes brackets and drops a tail. `understood` is its own
 * spelling of the formula, with unknown functions in lower case. Refusing those also keeps out any that reach the network.
 */
export function faultOf(given: Formula, understood: string, sheets: string[]): string | undefined {
  if (given.text.length > MAX_FORMULA_CHARS) return `is over Excel's limit of ${MAX_FORMULA_CHARS} characters`;
  const [ours, theirs] = [getTokens(forEngine(given)), getTokens(understood)];
  const count = (list: MarkedToken[], types: RegExp): number =>
    list.filter((marked) => types.test(typeOf(marked))).length;
  const kept = /^(?!Addition|.+Parenthesis)/;
  const isWhole =
    (given.tokens.at(-1)?.end ?? 0) >= [...given.text].length &&
    count(ours, /Illegal|Bracket|Spill/) === 0 &&
    count(given.tokens, /LeftParenthesis/) === count(given.tokens, /RightParenthesis/) &&
    count(ours, kept) === count(theirs, kept);
  if (!isWhole) return MALFORMED;

  for (const [index, marked] of theirs.entries()) {
    const [type, name] = partsOf(marked);
    if (type === "Ident" && (typeOf(theirs[index + 1]) !== "LeftParenthesis" || name !== String(name).toUpperCase()))
      return `uses ${name}, which is no cell and no function that can be calculated here`;
    const sheet = sheetOf(marked);
    if (sheet && !sheets.some((each) => each.toLowerCase() === sheet.toLowerCase()))
      return `names a sheet ${sheet}, and there is none`;
  }
  const misleads = given.calls.some(({ name, args }) =>
    args.some((arg, at) => takesOneValue(name, at) && arg.some(isMany)),
  );
  return misleads ? BEYOND_ENGINE : undefined;
}

/** Given a range for one of these arguments, the engine answers wrongly and gives no error. */
function takesOneValue(name: string, at: number): boolean {
  if (/^(COUNTIFS?|SUMIF|AVERAGEIF)$/.test(name)) return at % 2 === 1;
  if (/^\w+IFS$/.test(name)) return at > 0 && at % 2 === 0;
  return /^(IS.+|N|T|X?MATCH|[VHX]?LOOKUP)$/.test(name) && at === 0;
}
