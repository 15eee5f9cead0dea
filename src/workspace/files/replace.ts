import { Failure } from "../../protocol/index.ts";
import { usualLineEnd, withLf, withLineEndsOf } from "./line-ends.ts";

export type Edit = { path: string; find: string; replacement: string; all?: boolean };

const MAX_PLACES_NAMED = 10;
const MAX_QUOTED_CHARS = 1500;

/** A line end in `find` matches either kind. Nothing outside the matches changes. */
export async function applyEdit(text: string, edit: Edit): Promise<{ text: string; count: number }> {
  const find = withLf(edit.find);
  const plain = withLf(text);
  const between = plain.split(find);
  if (between.length === 1) throw new Failure("bad_input", `No match in ${edit.path}. ${nearMiss(plain, find)}`);
  if (!edit.all) requireOneMatch(plain, find, edit.path);

  const usual = usualLineEnd(text);
  const takeOriginal = readerOf(text);
  let result = takeOriginal(between[0] ?? "");
  for (const following of between.slice(1)) {
    result += await withLineEndsOf(takeOriginal(find), edit.replacement, usual);
    result += takeOriginal(following);
  }
  return { text: result, count: between.length - 1 };
}

/** Walks through `text`: given its next piece with LF line ends, returns that piece as it really is. */
function readerOf(text: string): (plain: string) => string {
  let end = 0;
  return (plain) => {
    const start = end;
    for (let left = plain.length; left > 0; left--) end += text.startsWith("\r\n", end) ? 2 : 1;
    return text.slice(start, end);
  };
}

function requireOneMatch(text: string, find: string, path: string): void {
  // Overlapping matches count too, since either could be the one that is meant.
  if (text.indexOf(find) === text.lastIndexOf(find)) return;
  const starts: number[] = [];
  for (let at = text.indexOf(find); at !== -1; at = text.indexOf(find, at + 1)) starts.push(at);
  const lines = starts.slice(0, MAX_PLACES_NAMED).map((start) => lineAt(text, start));
  const places = lines.join(", ") + (starts.length > lines.length ? " and more" : "");
  const advice = "Quote more of the text around the one you mean, or pass all=true.";
  throw new Failure("bad_input", `${starts.length} matches in ${path}, at lines ${places}. ${advice}`);
}

function nearMiss(text: string, find: string): string {
  const wanted = withoutSpace(find);
  const at = wanted === "" ? -1 : withoutSpace(text).indexOf(wanted);
  if (at !== -1) {
    const start = indexOfVisible(text, at);
    const lineStart = text.lastIndexOf("\n", start) + 1;
    const from = text.slice(lineStart, start).trim() === "" ? lineStart : start;
    const passage = text.slice(from, indexOfVisible(text, at + wanted.length - 1) + 1);
    const quote = passage.length <= MAX_QUOTED_CHARS ? JSON.stringify(passage) : "Read it again.";
    return `The text at line ${lineAt(text, start)} differs only in whitespace: ${quote}`;
  }
  return firstDifference(text, find.trim()) ?? "Read the file and quote it exactly.";
}

/** Quotes the line at which the text stops following `find`, if at least one whole line of it is there. */
function firstDifference(text: string, find: string): string | undefined {
  let start = -1;
  let length = 0;
  for (const { index } of find.matchAll(/\n/g)) {
    const at = text.indexOf(find.slice(0, index + 1), start);
    if (at === -1) break;
    start = at;
    length = index + 1;
  }
  if (start === -1) return undefined;
  const [line = ""] = text.slice(start + length, start + length + MAX_QUOTED_CHARS).split("\n", 1);
  return `find begins at line ${lineAt(text, start)}, but line ${lineAt(text, start + length)} is ${JSON.stringify(line)}.`;
}

function withoutSpace(text: string): string {
  return text.replace(/\s+/g, "");
}

/** Turns an index into `withoutSpace(text)` into an index into `text`. */
function indexOfVisible(text: string, visibleIndex: number): number {
  let left = visibleIndex;
  for (const word of text.matchAll(/\S+/g)) {
    if (left < word[0].length) return word.index + left;
    left -= word[0].length;
  }
  return text.length;
}

function lineAt(text: string, index: number): number {
  return text.slice(0, index).split("\n").length;
}
