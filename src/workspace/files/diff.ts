import { DIFF_TIMEOUT_MS, linesOf, withLf } from "./line-ends.ts";

export type Difference = { diff: string; added: number; removed: number };

/** `old` and `next` count the lines before it on each side. Each of `lines` starts with its sign and keeps its end. */
export type Hunk = { old: number; next: number; lines: string[] };

/** A line that both sides have, by its index in each. */
type Match = [old: number, next: number];

const CONTEXT = 3;

/** A whole unified diff. A side is undefined where the file does not exist. */
export async function compare(path: string, before?: string, after?: string): Promise<Difference> {
  return differenceOf(path, await hunksBetween(withLf(before ?? ""), withLf(after ?? "")), before, after);
}

export function differenceOf(path: string, found: Hunk[], before?: string, after?: string): Difference {
  const { hunks, ...counts } = formatHunks(found);
  const names = `--- ${before === undefined ? "/dev/null" : path}\n+++ ${after === undefined ? "/dev/null" : path}\n`;
  return { diff: names + hunks, ...counts };
}

/** The hunks alone, of the texts exactly as they are. */
export async function unifiedDiff(
  old: string,
  next: string,
): Promise<{ hunks: string; added: number; removed: number }> {
  return formatHunks(await hunksBetween(old, next));
}

export async function hunksBetween(before: string, after: string): Promise<Hunk[]> {
  const [old, next] = [linesOf(before), linesOf(after)];
  const hunks: Hunk[] = [];
  const add = (hunk: Hunk | undefined, sign: string, lines: string[]): void => {
    for (const line of lines) hunk?.lines.push(sign + line);
  };
  let [oldAt, nextAt, changedUpTo] = [0, 0, 0];
  const end: Match = [old.length, next.length];
  for (const [oldMatch, nextMatch] of [...(await matchesOf(old, next)), end]) {
    if (oldMatch > oldAt || nextMatch > nextAt) {
      const same = old.slice(changedUpTo, oldAt);
      if (hunks.length > 0 && same.length <= 2 * CONTEXT) add(hunks.at(-1), " ", same);
      else {
        const lead = same.slice(-CONTEXT);
        add(hunks.at(-1), " ", same.slice(0, CONTEXT));
        hunks.push({ old: oldAt - lead.length, next: nextAt - lead.length, lines: lead.map((line) => ` ${line}`) });
      }
      add(hunks.at(-1), "-", old.slice(oldAt, oldMatch));
      add(hunks.at(-1), "+", next.slice(nextAt, nextMatch));
      changedUpTo = oldMatch;
    }
    [oldAt, nextAt] = [oldMatch + 1, nextMatch + 1];
  }
  add(hunks.at(-1), " ", old.slice(changedUpTo, changedUpTo + CONTEXT));
  return hunks;
}

/**
 * The search takes time by the square of the differences, so lines that only one side has are set aside first. If it
 * still takes too long nothing matches, which makes a longer diff than the shortest, but as true.
 */
async function matchesOf(old: string[], next: string[]): Promise<Match[]> {
  const { diffArrays } = await import("diff");
  const shared = (lines: string[], other: Set<string>): number[] =>
    lines.flatMap((line, at) => (other.has(line) ? at : []));
  const [ours, theirs] = [shared(old, new Set(next)), shared(next, new Set(old))];
  const changes = diffArrays(
    ours.map((at) => old[at]),
    theirs.map((at) => next[at]),
    { timeout: DIFF_TIMEOUT_MS },
  );
  const matches: Match[] = [];
  let [oldAt, nextAt] = [0, 0];
  for (const { added, removed, count } of changes ?? []) {
    for (let at = 0; at < count && !added && !removed; at++)
      matches.push([ours[oldAt + at], theirs[nextAt + at]] as Match);
    if (!added) oldAt += count;
    if (!removed) nextAt += count;
  }
  return matches;
}

function formatHunks(hunks: Hunk[]): { hunks: string; added: number; removed: number } {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  return { hunks: hunks.map(formatHunk).join(""), added: count(lines, "+"), removed: count(lines, "-") };
}

function formatHunk({ old, next, lines }: Hunk): string {
  const body = lines.map((line) => (line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`));
  const spans = `-${span(old, lines.length - count(lines, "+"))} +${span(next, lines.length - count(lines, "-"))}`;
  return `@@ ${spans} @@\n${body.join("")}`;
}

function count(lines: string[], sign: string): number {
  return lines.filter((line) => line.startsWith(sign)).length;
}

/** An empty span is named by the line before it. */
function span(before: number, length: number): string {
  return `${length === 0 ? before : before + 1},${length}`;
}
