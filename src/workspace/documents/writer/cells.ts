import { isDateFormat, isValidFormat } from "numfmt";
import { Failure } from "../../../protocol/index.ts";
import type { Cell, SheetInput } from "./job.ts";
import { addressOf, type Filled, type FilledSheet } from "./sheet.ts";

const MAX_ROWS = 1_048_576;
const MAX_COLUMNS = 16_384;
const MAX_CELL_CHARS = 32_767;
const MAX_DIGITS = 15;
const MAX_NAMED = 10;
const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?)?$/;
const DAY_MS = 86_400_000;
/** Excel's number for 1 January 1970. Its count is a day off before March 1900, which is day 61. */
const UNIX_EPOCH = 25_569;
const FIRST_TRUE_DAY = 61;

/** Checks every cell against what Excel can hold, and calculates the formulas. */
export async function fillSheets(given: SheetInput[]): Promise<{ sheets: FilledSheet[]; notes: string[] }> {
  refuseUnfit(given);
  const sheets = given.map((sheet) => ({
    name: sheet.name,
    rows: sheet.rows.map((cells, row) =>
      cells.map((cell, column) =>
        fill(cell, row > 0 ? sheet.formats?.[column] : undefined, addressOf(sheet, row, column)),
      ),
    ),
  }));
  const hasFormulas = sheets.some(({ rows }) => rows.some((cells) => cells.some(({ formula }) => formula)));
  if (hasFormulas) (await import("./calculate.ts")).calculate(sheets);

  function note(label: string, describe: (cell: Filled, row: number) => string | false | undefined): string[] {
    const found = sheets.flatMap((sheet) =>
      sheet.rows.flatMap((cells, row) =>
        cells.flatMap((cell, column) => {
          const text = describe(cell, row);
          return text ? `${addressOf(sheet, row, column)} ${text}` : [];
        }),
      ),
    );
    const more = found.length > MAX_NAMED ? ` and ${found.length - MAX_NAMED} more` : "";
    return found.length > 0 ? [`${label}: ${found.slice(0, MAX_NAMED).join(", ")}${more}.`] : [];
  }
  const textOf = ({ value, formula }: Filled): string =>
    typeof value === "string" && !formula ? value.slice(0, 30) : "";
  const notes = [
    ...note("Formulas that give errors", ({ isError, value }) => isError && String(value)),
    ...note(
      'Kept as text, since a formula is written {"formula": "…"}',
      (cell) => /^=./.test(textOf(cell)) && textOf(cell),
    ),
    ...note("Kept as text, which formats and sums pass over", (cell) => {
      return (
        cell.format !== undefined && cell.format !== "@" && /^[-$¥]?\d[\d,./%-]*$/.test(textOf(cell)) && textOf(cell)
      );
    }),
  ];
  return { sheets, notes };
}

function refuseUnfit(sheets: SheetInput[]): void {
  if (sheets.length === 0) throw new Failure("bad_input", "it has no sheets.");
  for (const [index, { name, rows }] of sheets.entries()) {
    const refuse = (cause: string): Failure => new Failure("bad_input", `the sheet "${name}" ${cause}.`);
    if (!/^[^[\]:*?/\\\p{Cc}]{1,31}$/u.test(name) || /^'|'$|^history$/i.test(name))
      throw refuse("needs a name that Excel allows: up to 31 characters, none of []:*?/\\, and not History");
    if (sheets.findIndex((other) => other.name.toLowerCase() === name.toLowerCase()) < index)
      throw refuse("has the name of another");
    if (rows.length > MAX_ROWS || rows.some((row) => row.length > MAX_COLUMNS))
      throw refuse(`is over Excel's limit of ${MAX_ROWS} rows and ${MAX_COLUMNS} columns`);
  }
}

function fill(cell: Cell, columnFormat: string | null | undefined, address: string): Filled {
  const { value = null, formula, bold, ...own } = typeof cell === "object" && cell ? cell : { value: cell };
  const format = own.format || columnFormat || undefined;
  const refuse = (cause: string): Failure => new Failure("bad_input", `${address} ${cause}.`);
  if (format && !isValidFormat(format)) throw refuse(`has the format ${format}, which is not one of Excel's`);
  if (formula)
    return {
      value: null,
      formula: formula.trim().replace(/^=(?=.)/, ""),
      format: format === "@" ? undefined : format,
      bold,
    };

  if (Number.isInteger(value) && Math.abs(Number(value)) >= 10 ** MAX_DIGITS)
    throw refuse(`has over ${MAX_DIGITS} digits, and Excel would round it. Give an id as a string`);
  if (typeof value !== "string") return { value, format, bold };
  if (value.length > MAX_CELL_CHARS) throw refuse(`is over Excel's limit of ${MAX_CELL_CHARS} characters`);

  const [, day, time = "00:00", seconds = ":00"] = (format && isDateFormat(format) && ISO_DATE.exec(value)) || [];
  if (!day) return { value: value === "" ? null : value, format, bold };
  const date = new Date(`${day}T${time}${seconds}Z`);
  if (!date.toJSON()?.startsWith(day)) throw refuse(`holds ${value}, which is no date`);
  const serial = date.getTime() / DAY_MS + UNIX_EPOCH;
  return { value: serial < FIRST_TRUE_DAY ? value : serial, format, bold };
}
