// A sheet's formulas. Its results alone do not tell a sum from a number that was typed in its place.
import { columnName } from "../../../../protocol/index.ts";
import { note } from "../marks.ts";
import { child, type Xml } from "./xml.ts";

const MAX_COLUMNS = 16_384;
const MAX_LISTED = 200;

/** Text in quotes or brackets, which stays as it is, or else a cell, or a range of whole columns or rows. */
const REFERENCE =
  /("[^"]*"|'[^']*'|\[[^\]]*\])|(?<![\p{L}\d_.$])(?:\$?[A-Z]{1,3}(?:\$?\d+|:\$?[A-Z]{1,3})|\$?\d+:\$?\d+)(?![\p{L}\d_.(!])/gu;

type Placed = { text: string; column: number; row: number };

/** From 0, for an address such as `B7`. */
export function columnOf(address: string): number {
  const number = lettersValue(address.replace(/[^a-z]/gi, ""));
  if (number < 1 || number > MAX_COLUMNS) throw new Error(`${address} is no cell`);
  return number - 1;
}

function lettersValue(letters: string): number {
  return [...letters].reduce((sum, letter) => sum * 26 + Number.parseInt(letter, 36) - 9, 0);
}

/** What a formula becomes when it is copied to another cell. */
function copied(from: Placed, column: number, row: number): string {
  const move = (part: string, fixed: string, letters?: string): string => {
    if (fixed) return part;
    return letters ? columnName(lettersValue(letters) - 1 + column - from.column) : `${Number(part) + row - from.row}`;
  };
  return from.text.replace(REFERENCE, (whole, quoted) => quoted ?? whole.replace(/(\$?)(?:([A-Z]+)|\d+)/g, move));
}

/** Gives each cell's formula. Excel stores one that was filled across many cells only in the first. */
export function formulaReader(): (cell: Xml, column: number, row: number) => string | undefined {
  const shared = new Map<string | undefined, Placed>();
  return (cell, column, row) => {
    const formula = child(cell, "f");
    if (!formula) return undefined;
    const first = shared.get(formula.attrs.si);
    if (!formula.text) return first && copied(first, column, row);
    const text = `=${formula.text.replace(/_xl(fn|ws|pm)\./g, "")}`;
    if (formula.attrs.si) shared.set(formula.attrs.si, { text, column, row });
    return text;
  };
}

/** Takes rows in order, and then gives a line for each formula, or for each that is filled down a column. */
export function formulaList(): { add(row: number, formulas: (string | undefined)[]): void; text(): string } {
  const fills: (Placed & { last: number })[] = [];
  const latest: typeof fills = [];
  let unlisted = 0;
  return {
    add(row, formulas) {
      formulas.forEach((text, column) => {
        if (!text) return;
        const above = latest[column];
        if (above?.last === row - 1 && copied(above, column, row) === text) above.last = row;
        else if (fills.length === MAX_LISTED) unlisted++;
        else {
          latest[column] = { text, column, row, last: row };
          fills.push(latest[column]);
        }
      });
    },
    text() {
      const lines = fills.map(({ text, column, row, last }) => {
        const name = columnName(column);
        return note(`Formula in ${name}${row}${last > row ? `, filled down to ${name}${last}` : ""}`, text);
      });
      if (unlisted > 0) lines.push(`[Formulas in ${unlisted} more cells are left out]`);
      return lines.map((line) => `${line}\n`).join("");
    },
  };
}
