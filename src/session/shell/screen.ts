// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what this file reads
import { stripVTControlCharacters } from "node:util";

/** A return that ends no line, a backspace, or a sequence that moves the cursor or erases. */
const REDRAWS = /\r(?!\n)|\x08|\x1b\[\d*[A-GJK]/;
const CONTROL = /([\r\n\x08]|\x1b\[\d*[A-GJK])/;
const MOVES = /\x08|\x1b\[\d*[A-GJK]/;
/** A percentage, a count out of a total (but no date), a rate or a bar. */
const MEASURES_PROGRESS = /\d ?%|(?<![\d/])\d+(\/| of )\d+(?![\d/])|\/s\b|[█#=]{3}/;
const SEPARATES_FIELDS = /[,;]\S|\t/;
/** What changes from one state of a progress line to the next: numbers with their units, bars and spinners. */
const NOT_WORDS = /\d ?(?:[kKMGT]i?B?|B|m?s|m|h)\b|\P{L}/gu;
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
 * A bare return redraws a progress line, but it also ends the lines of a file from an old Mac or from Excel. So text is
 * dropped only where a new state of the same progress follows it, and `redrawn` counts that. All else gets its own line.
 */
export function withReturnsSettled(output: string): { text: string; redrawn: number } {
  let redrawn = 0;
  if (!/\r(?!\n)/.test(output)) return { text: output, redrawn };
  const lines = output.split("\n").map((line, index, all) => {
    // A program that erases or moves the cursor says for itself what is to go.
    if (!/\r[^\r]/.test(line) || MOVES.test(line)) return line;
    const pieces = stripVTControlCharacters(line).split("\r");
    const states = pieces.filter((piece) => piece.trim() !== "");
    const returnsFirst = pieces[0] === "";
    const kept = states.filter((state, at) => !isRedrawn(state, states[at + 1], returnsFirst));
    redrawn += states.length - kept.length;
    if (returnsFirst || kept.length < states.length) return kept.join("\n");
    return index < all.length - 1 ? pieces.join("\n").replace(/\n$/, "") : pieces.join("\n");
  });
  return { text: lines.join("\n"), redrawn };
}

function isRedrawn(state: string, next: string | undefined, returnsFirst: boolean): boolean {
  const isProgress = returnsFirst || (MEASURES_PROGRESS.test(state) && !SEPARATES_FIELDS.test(state));
  return next !== undefined && isProgress && state.replace(NOT_WORDS, "") === next.replace(NOT_WORDS, "");
}
