import { Failure } from "../../protocol/index.ts";
import { DIFF_TIMEOUT_MS, usualLineEnd, withLf, withLineEndsOf } from "./line-ends.ts";
import { fold, plainOf, spelledOut } from "./lookalikes.ts";

export type Edit = { path: string; find: string; replacement: string; all?: boolean };

const MAX_PLACES_NAMED = 10;
const MAX_QUOTED_CHARS = 1500;
const LOOKALIKE_CHARS = 300;

/** A span of the text, and what takes its place. */
type Match = { start: number; end: number; replacement: string };

type Edited = { text: string; count: number; lookalike?: string };

/** Each edit meets the text as those before it left it. */
export async function applyEdits(text: string, path: string, edits: Omit<Edit, "path">[]): Promise<Edited> {
  let done: Edited = { text, count: 0 };
  for (const [index, edit] of edits.entries()) {
    const next = await applyEdit(done.text, { ...edit, path }).catch((error: unknown) => {
      if (edits.length === 1 || !(error instanceof Failure)) throw error;
      const which = `Nothing was changed. Edit ${index + 1} of ${edits.length}, made after those before it, failed`;
      throw new Failure(error.code, `${which}: ${error.message}`);
    });
    done = { text: next.text, count: done.count + next.count, lookalike: done.lookalike ?? next.lookalike };
  }
  return done;
}

/**
 * A line end in `find` matches either kind. Where nothing matches exactly, look-alike characters do, and `lookalike`
 * quotes what the first match really was. Nothing outside the matches changes.
 */
async function applyEdit(text: string, edit: Edit): Promise<Edited> {
  const find = withLf(edit.find);
  const plain = withLf(text);
  const exact = startsOf(plain, find, edit).map((start) => ({ ...edit, start, end: start + find.length }));
  const matches = exact.length > 0 ? exact : await lookalikeMatches(plain, find, edit);
  const [first] = matches;
  if (!first) throw new Failure("bad_input", `No match in ${edit.path}. ${nearMiss(plain, find)}`);

  const usual = usualLineEnd(text);
  const takeOriginal = readerOf(text);
  let result = "";
  let done = 0;
  for (const { start, end, replacement } of matches) {
    result += takeOriginal(plain.slice(done, start));
    result += await withLineEndsOf(takeOriginal(plain.slice(start, end)), replacement, usual);
    done = end;
  }
  result += takeOriginal(plain.slice(done));
  const lookalike =
    exact.length > 0 ? undefined : spelledOut(plain.slice(first.start, first.end).slice(0, LOOKALIKE_CHARS));
  return { text: result, count: matches.length, lookalike };
}

function startsOf(text: string, find: string, { all, path }: Edit): number[] {
  if (!all) requireOneMatch(text, find, path);
  const starts: number[] = [];
  for (let at = text.indexOf(find); at !== -1; at = text.indexOf(find, at + find.length)) starts.push(at);
  return starts;
}

/** What the replacement repeats of `find` keeps the file's own characters. */
async function lookalikeMatches(text: string, find: string, edit: Edit): Promise<Match[]> {
  const wanted = fold(find);
  if (wanted.plain === "") return [];
  const found = startsOf(plainOf(text), wanted.plain, edit);
  if (found.length === 0) return [];

  const { starts, ends } = fold(text);
  const { diffWordsWithSpace } = await import("diff");
  const changes = diffWordsWithSpace(find, withLf(edit.replacement), { timeout: DIFF_TIMEOUT_MS });
  // Without the difference, the rest of the match would lose its own characters unnoticed.
  if (!changes) return [];
  return found.map((at) => {
    const [start = 0, end = 0] = [starts[at], ends[at + wanted.plain.length - 1]];
    const inText = (inFind: number): number => {
      const index = wanted.starts.findIndex((each) => each >= inFind);
      return index < 0 ? end : (starts[at + index] ?? end);
    };
    let [done, replacement] = [0, ""];
    for (const { value, added, removed } of changes) {
      if (!removed) replacement += added ? value : text.slice(inText(done), inText(done + value.length));
      if (!added) done += value.length;
    }
    return { start, end, replacement };
  });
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
    const quote = passage.length <= MAX_QUOTED_CHARS ? spelledOut(passage) : "Read it again.";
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
  return `find begins at line ${lineAt(text, start)}, but line ${lineAt(text, start + length)} is ${spelledOut(line)}.`;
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
