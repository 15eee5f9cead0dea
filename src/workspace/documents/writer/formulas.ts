import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { getTokens, initSync, type MarkedToken, Model } from "@ironcalc/wasm";
import { Failure } from "../../../protocol/index.ts";
import { addressOf, type Filled, type FilledSheet } from "./sheet.ts";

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
/** The formula itself is at fault, and no data could mend it. */
const FAULTS: Record<string, string> = {
  "#ERROR!": "is not well formed, or has the wrong number of arguments",
  "#N/IMPL!": "cannot be calculated here",
  "#CIRC!": "depends on itself",
  "#SPILL!": "gives several values. Write a formula for each cell",
};
const GIVES_DATE = /^(E?DATE|EOMONTH|TODAY|WORKDAY)\(/i;
/** A smaller result is the days between two dates. */
const LONGEST_SPAN_DAYS = 36_525;
const CELL_TYPES = { number: 1, logical: 4, error: 16 };
const MAX_FORMULA_CHARS = 8192;

type Placed = { cell: Filled; formula: string; at: [sheet: number, row: number, column: number]; address: string };

/** Gives each formula its result, and the form in which Excel stores it. */
export function calculate(sheets: FilledSheet[]): void {
  initSync({ module: readFileSync(createRequire(import.meta.filename).resolve("@ironcalc/wasm/wasm_bg.wasm")) });
  const model = new Model("book", "en", Intl.DateTimeFormat().resolvedOptions().timeZone, "en");
  model.pauseEvaluation();
  // One more sheet, for the results as text: the engine gives out a number only as it would show it, which is rounded.
  const names = [...sheets.map(({ name }) => name), crypto.randomUUID().slice(0, 30)];
  for (const [index, name] of names.entries()) {
    if (index > 0) model.newSheet();
    model.renameSheet(index, name);
  }

  const placed: Placed[] = [];
  for (const [index, sheet] of sheets.entries()) {
    for (const [row, cells] of sheet.rows.entries()) {
      for (const [column, cell] of cells.entries()) {
        const { value, formula } = cell;
        const at: Placed["at"] = [index, row + 1, column + 1];
        if (value !== null) model.setUserInput(...at, typeof value === "string" ? `'${value}` : String(value));
        if (!formula) continue;
        const address = addressOf(sheet, row, column);
        placed.push({ cell, formula, at, address });
        model.setUserInput(...at, `=${formula}`);
        const quoted = `'${sheet.name.replaceAll("'", "''")}'${address.slice(sheet.name.length)}`;
        model.setUserInput(sheets.length, placed.length, 1, `=${quoted}&""`);
      }
    }
  }
  model.resumeEvaluation();
  model.evaluate();

  for (const [index, { cell, formula, at, address }] of placed.entries()) {
    const tokens = getTokens(formula);
    const type = model.getCellType(...at);
    const result =
      type === CELL_TYPES.error
        ? model.getFormattedCellValue(...at)
        : model.getFormattedCellValue(sheets.length, index + 1, 1);
    const fault =
      faultOf(formula, tokens, model.getCellContent(...at).slice(1), names) ??
      (spills(model, at) ? FAULTS["#SPILL!"] : type === CELL_TYPES.error && FAULTS[result]);
    if (fault) throw new Failure("bad_input", `the formula in ${address}, =${formula.slice(0, 200)}, ${fault}.`);

    cell.formula = stored(formula, tokens);
    cell.isArray = needsArray(tokens);
    cell.isError = type === CELL_TYPES.error;
    cell.value = type === CELL_TYPES.number ? Number(result) : type === CELL_TYPES.logical ? result === "TRUE" : result;
    if (GIVES_DATE.test(formula) && Number(result) > LONGEST_SPAN_DAYS) cell.format ??= "yyyy-mm-dd";
  }
  model.free();
}

function spills(model: Model, at: Placed["at"]): boolean {
  const shape = model.getCellArrayStructure(...at);
  return typeof shape === "object" && "DynamicAnchor" in shape && shape.DynamicAnchor.some((count) => count > 1);
}

function nameOf(marked: MarkedToken | undefined): string | undefined {
  return typeof marked?.token === "object" && "Ident" in marked.token ? marked.token.Ident : undefined;
}

/**
 * The engine forgives what Excel would call a damaged file: it closes brackets and drops a tail. `understood` is its own
 * spelling of the formula, with unknown functions in lower case. Refusing those also keeps out any that reach the network.
 */
function faultOf(formula: string, tokens: MarkedToken[], understood: string, sheets: string[]): string | undefined {
  if (formula.length > MAX_FORMULA_CHARS) return `is over Excel's limit of ${MAX_FORMULA_CHARS} characters`;
  const theirs = getTokens(understood);
  const count = (list: MarkedToken[], wanted: RegExp): number =>
    list.filter(({ token }) => wanted.test(JSON.stringify(token))).length;
  const operands = /^{"(?!Sum)|Comma/;
  const isWhole =
    (tokens.at(-1)?.end ?? 0) >= [...formula].length &&
    count(tokens, /^"(Illegal|.+Bracket|Spill)"/) === 0 &&
    count(tokens, /^"LeftParenthesis/) === count(tokens, /^"RightParenthesis/) &&
    count(tokens, operands) === count(theirs, operands);
  if (!isWhole) return FAULTS["#ERROR!"];

  for (const [index, marked] of theirs.entries()) {
    const name = nameOf(marked);
    if (name && (theirs[index + 1]?.token !== "LeftParenthesis" || name !== name.toUpperCase()))
      return `uses ${name}, which is no cell and no function that can be calculated here`;
    const { sheet } = Object.values(marked.token)[0] ?? {};
    if (sheet && !sheets.some((each) => each.toLowerCase() === sheet.toLowerCase()))
      return `names a sheet ${sheet}, and there is none`;
  }
  return undefined;
}

function stored(formula: string, tokens: MarkedToken[]): string {
  const characters = [...formula];
  for (const marked of tokens.toReversed()) {
    const name = nameOf(marked)
      ?.toUpperCase()
      .replace(/^(_XL..\.)+/, "");
    if (!name) continue;
    const prefix = /^(FILTER|SORT)$/.test(name) ? "_xlfn._xlws." : NEWER_FUNCTIONS.test(name) ? "_xlfn." : "";
    characters.splice(marked.start, marked.end - marked.start, prefix + name);
  }
  return characters.join("");
}

function needsArray(tokens: MarkedToken[]): boolean {
  const within: string[] = [];
  return tokens.some(({ token }, index) => {
    if (token === "LeftParenthesis") within.push(nameOf(tokens[index - 1])?.toUpperCase() ?? "");
    if (token === "RightParenthesis") within.pop();
    if (typeof token !== "object" || !("Range" in token)) return false;
    const isArgument = [tokens[index - 1], tokens[index + 1]].every((next) =>
      /Parenthesis|Comma/.test(String(next?.token)),
    );
    return !isArgument || !TAKES_RANGES.test(within.at(-1) ?? "");
  });
}
