import type { SheetCells, SheetRange } from "../../protocol/index.ts";

/** Commas come late, since a file that uses another separator may have them in its numbers. */
const SEPARATORS = ["\t", ";", ",", "|"];
const SAMPLE = { chars: 65_536, rows: 20 };

/** Excel reads a first line such as `sep=;` as the separator. */
const DECLARED = /^"?sep=(.)"?\r?\n/i;

export async function csvCells(whole: string, { from = 1, count }: SheetRange): Promise<SheetCells> {
  const { default: Papa } = await import("papaparse");
  const text = whole.replace(DECLARED, "");

  /** How many rows of the start have the commonest number of cells, unless that is one. */
  function evenRows(delimiter: string): number {
    const sample = text.slice(0, SAMPLE.chars);
    const { data } = Papa.parse<string[]>(sample, { delimiter, preview: SAMPLE.rows, skipEmptyLines: true });
    const widths = data.map((row) => row.length).filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
  }

  const scores = SEPARATORS.map(evenRows);
  const best = Math.max(...scores);
  const delimiter = DECLARED.exec(whole)?.[1] ?? (best > 0 ? SEPARATORS[scores.indexOf(best)] : ",");
  const rows: SheetCells["rows"] = [];
  let number = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    // Its fast mode begins by splitting all of the text.
    fastMode: false,
    step({ data: cells }, parser) {
      if (++number >= from && cells.some(Boolean)) rows.push({ number, hidden: false, cells });
      if (rows.length > count) parser.abort();
    },
  });
  return { sheets: [], rows: rows.slice(0, count), more: rows.length > count };
}
