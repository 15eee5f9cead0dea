import { type DiffLine, linesOfPatch } from "../kit/patch.ts";

/** Unchanged lines that the diff leaves out. `first` is the number of the first in the new file. */
type Fold = { kind: "fold"; first: number; count: number };

export type DiffItem = DiffLine | Fold;

/** The diff's lines, with a fold for each stretch of `after` that it leaves out, unless that fold is `open`. */
export function withFolds(diff: string, after: string | undefined, open: ReadonlySet<number>): DiffItem[] {
  const all = after ? after.replace(/\r?\n$/, "").split(/\r?\n/) : [];
  const stretches: DiffItem[][] = [];
  let next = 1;

  function foldUpTo(end: number): void {
    const first = next;
    const hidden = all.slice(first - 1, end - 1);
    if (open.has(first)) stretches.push(hidden.map((text, at) => ({ kind: "same", text, number: first + at })));
    else if (hidden.length > 0) stretches.push([{ kind: "fold", first, count: hidden.length }]);
  }

  for (const line of linesOfPatch(diff)) {
    if (line.kind === "gap" && line.text.startsWith("@@")) continue;
    if (line.number !== undefined && line.kind !== "removed") {
      if (line.number > next) foldUpTo(line.number);
      next = line.number + 1;
    }
    stretches.push([line]);
  }
  foldUpTo(all.length + 1);
  return stretches.flat();
}

/** One row of two columns, or a fold across both. */
export type Pair = Fold | { kind: "pair"; left?: DiffLine; right?: DiffLine };

/** Sets each run of removed lines beside the added lines that follow it. The left has the old file's numbers. */
export function sideBySide(items: DiffItem[]): Pair[] {
  const rows: Pair[] = [];
  let unpaired = 0;
  let shift = 0;
  for (const item of items) {
    const facing = rows[rows.length - unpaired];
    if (item.kind === "removed") {
      rows.push({ kind: "pair", left: item });
      [unpaired, shift] = [unpaired + 1, shift + 1];
    } else if (item.kind === "added") {
      if (facing?.kind === "pair") facing.right = item;
      else rows.push({ kind: "pair", right: item });
      [unpaired, shift] = [Math.max(0, unpaired - 1), shift - 1];
    } else {
      unpaired = 0;
      rows.push(item.kind === "fold" ? item : { kind: "pair", left: renumbered(item, shift), right: item });
    }
  }
  return rows;
}

function renumbered(line: DiffLine, shift: number): DiffLine {
  return { ...line, number: line.number && line.number + shift };
}
