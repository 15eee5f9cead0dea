import { tableRow } from "../marks.ts";

/** Text at a place on the page. `y` is its baseline, from the top, and `size` its height. */
export type Piece = { text: string; left: number; right: number; y: number; size: number };

type Line = { y: number; size: number; cells: Piece[] };
type Span = { left: number; right: number };

// Distances are in heights of the text.
const WORD_GAP = 0.15;
const CELL_GAP = 0.9;
const SAME_LINE = 0.6;
/** How far a table's next cell may lie above the end of one that wraps. A page's next column lies further. */
const WRAPPED_CELL = 9;
const MAX_LINES_BETWEEN_ROWS = 3;

/**
 * A page's text in the order in which it was written, which keeps columns of prose apart. Lines with wide gaps become
 * table rows, in which an empty cell keeps its place. `fields` join the line that they stand on.
 */
export function pageText(pieces: Piece[], fields: Piece[]): string {
  const lines: Line[] = [];
  for (const piece of pieces) place(piece, lines);
  for (const field of fields) {
    const distance = (line: Line): number => Math.abs(line.y - field.y);
    const [line] = lines.filter((each) => distance(each) < field.size).sort((a, b) => distance(a) - distance(b));
    const label = line?.cells.findLast(({ left }) => left < field.left);
    if (label) label.text += ` ${field.text}`;
    else if (line?.cells[0]) line.cells[0].text = `${field.text} ${line.cells[0].text}`;
    else lines.splice(lines.findLastIndex(({ y }) => y < field.y) + 1, 0, { ...field, cells: [field] });
  }

  const texts: string[] = [];
  for (let start = 0; start < lines.length; ) {
    const end = endOfTable(lines, start);
    texts.push(...rowsOf(lines.slice(start, end)));
    start = end;
  }
  return texts.join("\n");
}

function place(piece: Piece, lines: Line[]): void {
  const last = lines.at(-1);
  const isOn = (line: Line): boolean => Math.abs(line.y - piece.y) < SAME_LINE * Math.max(line.size, piece.size);
  const isNear = last && last.y - piece.y < WRAPPED_CELL * piece.size;
  const follows = (line: Line): boolean => isOn(line) && line.cells.every(({ right }) => right <= piece.left + 1);
  const line = last && isOn(last) ? last : isNear ? lines.slice(-WRAPPED_CELL).findLast(follows) : undefined;
  const cell = line?.cells.at(-1);
  if (!line || !cell) {
    lines.push({ y: piece.y, size: piece.size, cells: [{ ...piece }] });
    return;
  }
  const gap = Math.max(piece.left - cell.right, cell.left - piece.right) / Math.max(line.size, piece.size);
  if (gap > CELL_GAP && !isListLabel(line)) {
    line.cells.push({ ...piece });
    return;
  }
  const isRaised = piece.size < 0.85 * line.size && line.y - piece.y > 0.2 * line.size;
  cell.text += (gap > WORD_GAP ? " " : "") + (isRaised ? `<sup>${piece.text}</sup>` : piece.text);
  cell.right = Math.max(cell.right, piece.right);
  if (piece.size > line.size) Object.assign(line, { y: piece.y, size: piece.size });
}

function isListLabel({ cells }: Line): boolean {
  return (
    cells.length === 1 &&
    /^([•◦▪\p{Co}]|\(?\w{1,3}[.)]|第.{1,5}[条章节]|.{1,3}、|（.{1,3}）)$/u.test(cells[0]?.text ?? "")
  );
}

/** A table runs to its last line of several cells, and takes in rows of one cell that begin within it. */
function endOfTable(lines: Line[], start: number): number {
  const first = lines[start]?.cells ?? [];
  let end = start + 1;
  for (let at = end; first.length > 1 && at <= end + MAX_LINES_BETWEEN_ROWS; at++) {
    const [line, above] = [lines[at], lines[at - 1]];
    const cell = line?.cells[0];
    if (!line || !above || !cell || line.y - above.y > 4 * line.size) break;
    if (line.cells.length > 1 || (at === end && cell.left > (first[0]?.right ?? 0))) end = at + 1;
    else if (first.filter((other) => overlap(cell, other)).length > 1) break;
  }
  return end;
}

function rowsOf(lines: Line[]): string[] {
  if (lines.length === 1) return lines.map(({ cells }) => cells.map(({ text }) => text).join("  "));
  const columns = columnsOf(lines);
  return lines.map(({ cells }) => {
    const row = columns.map(() => "");
    for (const cell of cells) row[columns.findIndex((column) => overlap(column, cell))] += ` ${cell.text}`;
    return tableRow(row);
  });
}

/** The fullest rows go first, so that a cell across two columns does not make them one. */
function columnsOf(lines: Line[]): Span[] {
  const spans: Span[] = [];
  for (const cell of lines.toSorted((a, b) => b.cells.length - a.cells.length).flatMap(({ cells }) => cells)) {
    const [span, second] = spans.filter((each) => overlap(each, cell));
    if (!span) spans.push({ left: cell.left, right: cell.right });
    else if (!second)
      Object.assign(span, { left: Math.min(span.left, cell.left), right: Math.max(span.right, cell.right) });
  }
  // Numbers at the right of a column do not lie under a heading at its left, but no row has both.
  const columns: Span[] = [];
  for (const span of spans.sort((a, b) => a.left - b.left)) {
    const last = columns.at(-1);
    const fills = (line: Line, column: Span): boolean => line.cells.some((cell) => overlap(cell, column));
    if (last && !lines.some((line) => fills(line, last) && fills(line, span))) last.right = span.right;
    else columns.push(span);
  }
  return columns;
}

function overlap(a: Span, b: Span): boolean {
  return a.left <= b.right && b.left <= a.right;
}
