import { diffWordsWithSpace, parsePatch, type StructuredPatchHunk } from "diff";

export type DiffLine = {
  /** A `gap` is no line of the file: a hunk's header, or a note such as "No newline at end of file". */
  kind: "added" | "removed" | "same" | "gap";
  text: string;
  /** Its number in the file that has it: the new one, unless it was removed. */
  number?: number;
  /** The text of the line that it replaces or is replaced by. */
  counterpart?: string;
};

/** Comparing two long lines with more differences than this would hold up the window. */
const MAX_CHANGED_WORDS = 200;

/** The lines of one file's unified diff, without its header. A diff with no readable hunk is shown as it is. */
export function linesOfPatch(patch: string): DiffLine[] {
  const lines = hunksOf(patch).flatMap(linesOfHunk).slice(1);
  return lines.length > 0 ? lines : patch.trimEnd().split("\n").map(gap);
}

function hunksOf(patch: string): StructuredPatchHunk[] {
  try {
    return parsePatch(patch).flatMap(({ hunks }) => hunks);
  } catch {
    return [];
  }
}

function gap(text: string): DiffLine {
  return { kind: "gap", text };
}

function linesOfHunk({ oldStart, oldLines, newStart, newLines, lines: raw }: StructuredPatchHunk): DiffLine[] {
  let [before, after] = [oldStart, newStart];
  const lines = raw.map((line): DiffLine => {
    const text = line.slice(1);
    if (line.startsWith("\\")) return gap(line);
    if (line.startsWith("+")) return { kind: "added", text, number: after++ };
    if (line.startsWith("-")) return { kind: "removed", text, number: before++ };
    before++;
    return { kind: "same", text, number: after++ };
  });
  pairReplacements(lines);
  return [gap(`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`), ...lines];
}

/** Pairs each run of removed lines with the run of added lines after it, when the two are as long. */
function pairReplacements(lines: DiffLine[]): void {
  const kinds = lines.map(({ kind }) => kind[0]).join("");
  for (const { index, 1: removed = "", 2: added = "" } of kinds.matchAll(/(r+)(a*)/g)) {
    if (removed.length !== added.length) continue;
    for (let at = index; at < index + removed.length; at++) {
      const [old, next] = [lines[at], lines[at + removed.length]];
      if (old && next) [old.counterpart, next.counterpart] = [next.text, old.text];
    }
  }
}

/** From the first word that differs from the line's counterpart to the last. Empty if that is the whole line. */
export function changedSpan({ text, counterpart }: DiffLine): [from: number, to: number] {
  const parts = counterpart && diffWordsWithSpace(counterpart, text, { maxEditLength: MAX_CHANGED_WORDS });
  if (!parts) return [0, 0];
  const [head = 0, tail = 0] = [parts[0], parts.at(-1)].map((part) =>
    part?.added || part?.removed ? 0 : part?.value.length,
  );
  return head + tail === 0 ? [0, 0] : [head, Math.max(head, text.length - tail)];
}
