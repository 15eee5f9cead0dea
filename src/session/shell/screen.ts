// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what this file reads
import { stripVTControlCharacters } from "node:util";

/** A return that ends no line, a backspace, or a sequence that moves the cursor or erases. */
const REDRAWS = /\r(?!\n)|\x08|\x1b\[\d*[A-GJK]/;
const CONTROL = /([\r\n\x08]|\x1b\[\d*[A-GJK])/;
/** No terminal is wider, and a stray sequence must not fill the memory with spaces. */
const MAX_JUMP = 1000;

/**
 * What a terminal would show of `output`: the last state of each line, without colours. Clearing the whole screen is
 * ignored, since that would lose what was printed before.
 */
export function onScreen(output: string): string {
  if (!REDRAWS.test(output)) return stripVTControlCharacters(output);
  const lines = [""];
  let [row, column] = [0, 0];

  for (const [index, piece] of output.split(CONTROL).entries()) {
    const line = lines[row] ?? "";
    if (index % 2 === 0) {
      const text = stripVTControlCharacters(piece);
      if (text === "") continue;
      lines[row] =
        column >= line.length
          ? line.padEnd(column) + text
          : line.slice(0, column) + text + line.slice(column + text.length);
      column += text.length;
      continue;
    }
    const action = piece.at(-1);
    const number = Number(piece.slice(2, -1));
    const count = Math.min(number || 1, MAX_JUMP);
    if (action === "\n" && row === lines.length - 1) lines.push("");
    if (action === "\n" || action === "B" || action === "E") row = Math.min(row + count, lines.length - 1);
    if (action === "A" || action === "F") row = Math.max(0, row - count);
    if (action === "\n" || action === "\r" || action === "E" || action === "F") column = 0;
    if (action === "\b" || action === "D") column = Math.max(0, column - count);
    if (action === "C") column = Math.min(column + count, Math.max(line.length, MAX_JUMP));
    if (action === "G") column = count - 1;
    if (action === "K") lines[row] = erased(line, column, number);
    if (action === "J" && number === 0) lines.splice(row, lines.length, erased(line, column, 0));
  }
  return lines.join("\n");
}

/** Part 0 is from the cursor to the end, 1 from the start to the cursor, and 2 the whole line. */
function erased(line: string, column: number, part: number): string {
  if (part === 0) return line.slice(0, column);
  return part === 1 && column + 1 < line.length ? line.slice(column + 1).padStart(line.length) : "";
}

/**
 * Whether returns end the lines of `output`, as in a file from an old Mac or from Excel, and redraw nothing. A progress
 * bar gives itself away by a line feed, a control sequence, a return that comes first, or a percentage in every frame.
 */
export function hasReturnsForLineEnds(output: string): boolean {
  if (/^\r|[\n\x08\x1b]/.test(output)) return false;
  return output.split("\r").some((line) => line.trim() !== "" && !line.includes("%"));
}
