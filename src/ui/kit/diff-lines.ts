export type DiffLine = {
  /** The line's place in the diff. */
  index: number;
  kind: "added" | "removed" | "same" | "gap";
  text: string;
  /** Its number in the file that has it: the new one, unless it was removed. */
  number?: number;
  /** The span that differs from the line that it replaces or is replaced by. */
  changed?: [from: number, to: number];
};

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;
const WORD = /[A-Za-z0-9_]/;

/** The lines of one file's unified diff, without its header. */
export function parseDiff(diff: string): DiffLine[] {
  const raw = diff.replace(/\n$/, "").split("\n");
  const firstHunk = raw.findIndex((line) => HUNK.test(line));
  let before = 0;
  let after = 0;
  const lines = raw.slice(Math.max(firstHunk, 0)).map((line, index): DiffLine => {
    const hunk = HUNK.exec(line);
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    const text = line.slice(1);
    if (firstHunk < 0 || !/^[-+ ]/.test(line)) return { index, kind: "gap", text: line };
    if (line.startsWith("+")) return { index, kind: "added", text, number: after++ };
    if (line.startsWith("-")) return { index, kind: "removed", text, number: before++ };
    before++;
    return { index, kind: "same", text, number: after++ };
  });
  markChanges(lines);
  return firstHunk < 0 ? lines : lines.slice(1);
}

/** Pairs each run of removed lines with the run of added lines after it, when the two are as long. */
function markChanges(lines: DiffLine[]): void {
  const signs = lines.map((line) => line.kind[0]).join("");
  for (const { index, 1: removed = "", 2: added = "" } of signs.matchAll(/(r+)(a*)/g)) {
    if (removed.length !== added.length) continue;
    for (let at = index; at < index + removed.length; at++) {
      const [old, next] = [lines[at], lines[at + removed.length]];
      if (old && next) markPair(old, next);
    }
  }
}

function markPair(old: DiffLine, next: DiffLine): void {
  const [a, b] = [Array.from(old.text), Array.from(next.text)];
  const head = sharedStart(a, b);
  const tail = sharedStart(a.slice(head.length).reverse(), b.slice(head.length).reverse());
  const [from, kept] = [head.join("").length, tail.join("").length];
  if (from + kept === 0) return;
  old.changed = [from, old.text.length - kept];
  next.changed = [from, next.text.length - kept];
}

/** The characters with which both start, up to the last whole word. */
function sharedStart(a: string[], b: string[]): string[] {
  let count = 0;
  while (count < a.length && a[count] === b[count]) count++;
  const insideWord = WORD.test(a[count] ?? "") || WORD.test(b[count] ?? "");
  while (insideWord && WORD.test(a[count - 1] ?? "")) count--;
  return a.slice(0, count);
}
