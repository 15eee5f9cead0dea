import type { StructuredPatchHunk } from "diff";
import { DIFF_TIMEOUT_MS, withLf } from "./line-ends.ts";

export type Difference = { diff: string; added: number; removed: number };

/** A whole unified diff. A side is undefined where the file does not exist. */
export async function compare(path: string, before?: string, after?: string): Promise<Difference> {
  const { hunks, ...counts } = await unifiedDiff(withLf(before ?? ""), withLf(after ?? ""));
  const names = `--- ${before === undefined ? "/dev/null" : path}\n+++ ${after === undefined ? "/dev/null" : path}\n`;
  return { diff: names + hunks, ...counts };
}

/** The hunks alone, of the texts exactly as they are. */
export async function unifiedDiff(
  old: string,
  next: string,
): Promise<{ hunks: string; added: number; removed: number }> {
  const { structuredPatch } = await import("diff");
  const options = { context: 3, timeout: DIFF_TIMEOUT_MS };
  const patch = old && next ? structuredPatch("", "", old, next, undefined, undefined, options) : undefined;
  const hunks = patch?.hunks ?? [replaceEverything(old, next)];

  const lines = hunks.flatMap((hunk) => hunk.lines);
  return {
    hunks: hunks.map(formatHunk).join(""),
    added: lines.filter((line) => line.startsWith("+")).length,
    removed: lines.filter((line) => line.startsWith("-")).length,
  };
}

/** Longer than the shortest diff, but as true, and it takes no time. */
function replaceEverything(before: string, after: string): StructuredPatchHunk {
  const removed = markLines(before, "-");
  const added = markLines(after, "+");
  const lines = [...removed.lines, ...added.lines];
  return { oldStart: 1, oldLines: removed.count, newStart: 1, newLines: added.count, lines };
}

function markLines(text: string, sign: string): { lines: string[]; count: number } {
  const lines = text.split("\n").map((line) => sign + line);
  if (lines.at(-1) === sign) return { lines: lines.slice(0, -1), count: lines.length - 1 };
  return { lines: [...lines, "\\ No newline at end of file"], count: lines.length };
}

function formatHunk({ oldStart, oldLines, newStart, newLines, lines }: StructuredPatchHunk): string {
  if (lines.length === 0) return "";
  return `@@ -${span(oldStart, oldLines)} +${span(newStart, newLines)} @@\n${lines.join("\n")}\n`;
}

/** An empty span is named by the line before it. */
function span(start: number, count: number): string {
  return `${count === 0 ? start - 1 : start},${count}`;
}
