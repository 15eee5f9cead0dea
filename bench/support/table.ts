import { availableParallelism, loadavg } from "node:os";

/** A Markdown table that also lines up in a terminal. The first row is the heading. */
export function table([heading = [], ...rows]: string[][]) {
  const widths = heading.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)));
  const pad = (cell: string, column: number) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]));
  const rule = widths.map((width) => "-".repeat(width));
  return [heading, rule, ...rows].map((row) => `| ${row.map(pad).join(" | ")} |`).join("\n");
}

/** Three significant digits, or "n/a" for what was not measured. */
export function figure(value: number) {
  return Number.isFinite(value) ? value.toLocaleString("en", { maximumSignificantDigits: 3 }) : "n/a";
}

/** Columns of figures by the titles of their rows, as the rows of a table. */
export function rowsOf(columns: Record<string, number>[]) {
  return Object.keys(columns[0]).map((title) => [title, ...columns.map((column) => figure(column[title]))]);
}

/** Whether a figure is within its limit. */
export function verdict(value: number, limit: number) {
  if (!Number.isFinite(value)) return "n/a";
  return value <= limit ? "met" : "missed";
}

export function machine() {
  return `Node ${process.versions.node}, ${availableParallelism()} cores, load ${figure(loadavg()[0])}`;
}
