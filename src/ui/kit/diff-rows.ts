import type { DiffLine } from "./patch.ts";

/** It stands before a hunk, for unchanged lines that are not shown, or both. `fold` names those that can be shown. */
export type Bar = { kind: "bar"; hidden: number; fold?: number; hunk?: number };

/** A row of two columns. A line that is the same is in both. */
type Pair = { kind: "pair"; left?: DiffLine; right?: DiffLine };

export type Row = Bar | Pair | DiffLine;

/** Folds each stretch of lines that is outside the hunks, unless one of its lines is `wanted`. */
export function withBars(lines: DiffLine[], wanted: ReadonlySet<number>): (Bar | DiffLine)[] {
  const stretches: DiffLine[][] = [];
  for (const line of lines) {
    const last = stretches.at(-1);
    if (last && last[0]?.hunk === line.hunk) last.push(line);
    else stretches.push([line]);
  }

  const rows: (Bar | DiffLine)[][] = [];
  let shownUpTo = 0;
  let fold: number | undefined;
  for (const stretch of stretches) {
    const hunk = stretch[0]?.hunk;
    if (hunk === undefined && !stretch.some(({ index }) => wanted.has(index))) {
      fold = stretch[0]?.index;
      continue;
    }
    const first = stretch.find(({ next }) => next)?.next ?? shownUpTo + 1;
    if (hunk !== undefined) rows.push([{ kind: "bar", hidden: first - shownUpTo - 1, fold, hunk }]);
    rows.push(stretch);
    shownUpTo = stretch.findLast(({ next }) => next)?.next ?? shownUpTo;
    fold = undefined;
  }
  if (fold !== undefined) rows.push([{ kind: "bar", hidden: lines.length - fold, fold }]);
  return rows.flat();
}

/** Sets each removed line beside its counterpart, and those that have none beside each other. */
export function sideBySide(items: (Bar | DiffLine)[]): Row[] {
  const rows: Row[] = [];
  let removed: DiffLine[] = [];
  let taken = 0;
  function passRemoved(until?: DiffLine): void {
    while (removed[taken] !== until) rows.push({ kind: "pair", left: removed[taken++] });
  }

  for (const item of items) {
    if (item.kind === "removed") removed.push(item);
    else if (item.kind === "added") {
      if (item.counterpart) passRemoved(item.counterpart);
      const isFacing = removed[taken] && (item.counterpart || !removed[taken]?.counterpart);
      rows.push({ kind: "pair", left: isFacing ? removed[taken++] : undefined, right: item });
    } else {
      passRemoved();
      [removed, taken] = [[], 0];
      rows.push(item.kind === "same" ? { kind: "pair", left: item, right: item } : item);
    }
  }
  passRemoved();
  return rows;
}
