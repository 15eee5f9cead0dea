import { columnName } from "../../../protocol/index.ts";
import type { CellValue } from "./job.ts";

/** With a `formula`, `value` is its result. */
export type Filled = {
  value: CellValue;
  formula?: string;
  isArray?: boolean;
  isError?: boolean;
  format?: string;
  bold?: boolean;
};

export type FilledSheet = { name: string; rows: Filled[][] };

export function addressOf(sheet: { name: string }, row: number, column: number): string {
  return `${sheet.name}!${columnName(column)}${row + 1}`;
}

/** A sheet's name as a formula spells it. */
export function quoted(name: string): string {
  return `'${name.replaceAll("'", "''")}'`;
}
