// The library's own renderer redraws the whole conversation on a resize, and wipes the scrollback to do so.
import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui/dist/utils.js";
import { oneLine, printable, styled } from "./terminal.ts";

/** `cursor` counts from the top left of `lines`. Without one it is hidden. */
export type Frame = { lines: string[]; cursor?: { row: number; column: number } };

/** The last rows of a terminal, which are redrawn in place. What is printed above them is never touched again. */
export type LiveArea = { draw(frame: Frame, printed?: string[]): void; clear(printed?: string[]): void };

// biome-ignore lint/suspicious/noControlCharactersInRegex: a style starts with Escape
const STYLE = /(\x1b\[[\d;]*m)/;
const [BEGIN_UPDATE, END_UPDATE] = ["\x1b[?2026h", "\x1b[?2026l"];
const [SHOW_CURSOR, HIDE_CURSOR] = ["\x1b[?25h", "\x1b[?25l"];
const ERASE_BELOW = "\r\x1b[J";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
export const SPIN_MS = 100;

export function createLiveArea(stream: NodeJS.WriteStream): LiveArea {
  let above: string[] = [];
  let column = 0;
  let drawn = "";

  /** A terminal that has become narrower has wrapped the rows again. */
  function rowsAboveCursor(columns: number): number {
    const rows = above.map((line) => Math.max(1, Math.ceil(visibleWidth(line) / columns)));
    return rows.reduce((sum, count) => sum + count, Math.floor(column / columns));
  }

  function draw({ lines, cursor }: Frame, printed: string[] = []): void {
    const [columns, rows] = [stream.columns || 80, stream.rows || 24];
    // Rows that scroll out of sight could not be erased.
    const hidden = Math.max(0, lines.length - Math.max(1, rows - 1));
    const shown = lines.slice(hidden).map((line) => fitted(harmless(line).replaceAll(/[\t\n]/g, " "), columns));
    const last = Math.max(0, shown.length - 1);
    const row = cursor ? Math.max(0, cursor.row - hidden) : last;
    const wanted = Math.min(cursor?.column ?? 0, columns - 1);
    const live = `${shown.join("\r\n")}${up(last - row)}\x1b[${wanted + 1}G${cursor ? SHOW_CURSOR : HIDE_CURSOR}`;
    if (live === drawn && printed.length === 0) return;
    const lasting = printed.map((text) => `${harmless(text)}\n`.replaceAll("\n", "\r\n")).join("");
    stream.write(`${BEGIN_UPDATE}${up(rowsAboveCursor(columns))}${ERASE_BELOW}${lasting}${live}${END_UPDATE}`);
    [above, column, drawn] = [shown.slice(0, row), wanted, live];
  }

  return { draw, clear: (printed) => draw({ lines: [], cursor: { row: 0, column: 0 } }, printed) };
}

/** A spinner, what is under way, and for how long. */
export function busyLine(activity: string, since: number, width: number, hint?: string): string {
  const ms = Math.max(0, Date.now() - since);
  const seconds = Math.floor(ms / 1000);
  const time = seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  const note = `(${hint ? `${time} · ${hint}` : time})`;
  const spinner = SPINNER[Math.floor(ms / SPIN_MS) % SPINNER.length] ?? "";
  const what = fitted(oneLine(activity, 300), Math.max(10, width - note.length - 3));
  return `${styled("cyan", spinner)} ${what} ${styled("dim", note)}`;
}

/** Outside text is made printable where it enters. This catches what slips by: only styles get through. */
function harmless(text: string): string {
  return text
    .split(STYLE)
    .map((part, index) => (index % 2 === 1 ? part : printable(part)))
    .join("");
}

function fitted(line: string, columns: number): string {
  if (visibleWidth(line) <= columns) return line;
  const cut = truncateToWidth(line, columns, "…");
  // The library resets the style even where there was none.
  return STYLE.test(line) ? cut : cut.replaceAll("\x1b[0m", "");
}

function up(rows: number): string {
  return rows > 0 ? `\x1b[${rows}A` : "";
}
