import { diffWordsWithSpace, parsePatch, type StructuredPatchHunk } from "diff";

export type DiffLine = {
  /** A `raw` line is of a patch that could not be read. */
  kind: "added" | "removed" | "same" | "raw";
  text: string;
  /** Its place among all the lines. */
  index: number;
  /** Its numbers in the old file and in the new, where it is in them. */
  old?: number;
  next?: number;
  /** Absent for a line that the patch leaves out. */
  hunk?: number;
  /** The line that it replaces or is replaced by. */
  counterpart?: DiffLine;
  /** The file ends here, with no newline. */
  unended?: true;
};

export type Span = [from: number, to: number];

/** Comparing two long lines with more differences than this would hold up the window. */
const MAX_CHANGED_WORDS = 200;
/** How many added lines a removed line's counterpart is sought among. */
const REACH = 12;
/** Lines that share less of their length than this are not versions of each other. */
const ALIKE = 0.25;

/** The lines of one file's unified diff. Given the whole text `after` it, also the lines that it leaves out. */
export function linesOfPatch(patch: string, after?: string): DiffLine[] {
  const hunks = hunksOf(patch);
  if (hunks.length === 0)
    return patch
      .trimEnd()
      .split("\n")
      .map((text, index) => ({ kind: "raw", text, index, hunk: 0 }));

  const whole = after ? after.replace(/\r?\n$/, "").split(/\r?\n/) : [];
  const lines: DiffLine[] = [];
  let [old, next] = [1, 1];
  function add(kind: DiffLine["kind"], text: string, hunk?: number): void {
    const numbers = { old: kind === "added" ? undefined : old++, next: kind === "removed" ? undefined : next++ };
    lines.push({ kind, text, index: lines.length, hunk, ...numbers });
  }

  for (const [hunk, { oldStart, newStart, lines: signed }] of hunks.entries()) {
    for (const text of whole.slice(next - 1, newStart - 1)) add("same", text);
    [old, next] = [oldStart, newStart];
    for (const line of signed) {
      if (line.startsWith("\\")) Object.assign(lines.at(-1) ?? {}, { unended: true });
      else add(line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "same", line.slice(1), hunk);
    }
  }
  for (const text of whole.slice(next - 1)) add("same", text);
  for (const { removed, added } of replacementsIn(lines)) pairUp(removed, added);
  return lines;
}

function hunksOf(patch: string): StructuredPatchHunk[] {
  try {
    return parsePatch(patch).flatMap(({ hunks }) => hunks);
  } catch {
    return [];
  }
}

/** Each run of removed lines, with the run of added lines after it. */
function replacementsIn(lines: DiffLine[]): { removed: DiffLine[]; added: DiffLine[] }[] {
  const kinds = lines.map(({ kind }) => kind[0]).join("");
  return [...kinds.matchAll(/(r+)(a*)/g)].map(({ index, 0: both, 1: removed = "" }) => ({
    removed: lines.slice(index, index + removed.length),
    added: lines.slice(index + removed.length, index + both.length),
  }));
}

/** Runs of one length pair line by line. Otherwise each removed line takes the likest of the next few. */
function pairUp(removed: DiffLine[], added: DiffLine[]): void {
  let free = 0;
  for (const line of removed) {
    const likeness =
      removed.length === added.length
        ? [1]
        : added.slice(free, free + REACH).map(({ text }) => sharedEnds(line.text, text));
    const best = Math.max(ALIKE, ...likeness);
    const match = likeness.includes(best) && added[free + likeness.indexOf(best)];
    if (!match) continue;
    [line.counterpart, match.counterpart] = [match, line];
    free += likeness.indexOf(best) + 1;
  }
}

/** How much of the longer text the two have in common at their starts and ends, indentation aside. */
function sharedEnds(first: string, second: string): number {
  const [a, b] = [first.trim(), second.trim()];
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return (head + tail) / Math.max(a.length, b.length, 1);
}

/** Where the line differs from its counterpart. Nowhere if that is nearly all of it, since the marks would say nothing. */
export function changedSpans({ kind, text, counterpart }: DiffLine): Span[] {
  if (!counterpart) return [];
  const isAdded = kind === "added";
  const [old, next] = isAdded ? [counterpart.text, text] : [text, counterpart.text];
  const spans: Span[] = [];
  let [at, kept] = [0, 0];
  for (const { value, added, removed } of diffWordsWithSpace(old, next, { maxEditLength: MAX_CHANGED_WORDS }) ?? []) {
    if (isAdded ? removed : added) continue;
    const last = spans.at(-1);
    if (!added && !removed) kept += value.trim().length;
    else if (last && !text.slice(last[1], at).trim()) last[1] = at + value.length;
    else spans.push([at, at + value.length]);
    at += value.length;
  }
  return kept < ALIKE * Math.min(old.trim().length, next.trim().length) ? [] : spans;
}
