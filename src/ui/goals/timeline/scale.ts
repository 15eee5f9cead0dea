export type Span = { from: number; to: number };

export type Scale = {
  /** Where a moment lies, from 0 to 1. */
  at(time: number): number;
  /** The idle stretches that were shortened. */
  pauses: Span[];
};

/** The most room that one idle stretch gets, as a share of the busy time. */
const LONGEST_PAUSE = 0.04;

/** A time axis over these spans. A goal may wait for days between minutes of work, so idle stretches are shortened. */
export function scaleOver(spans: Span[]): Scale {
  const sorted = spans.toSorted((a, b) => a.from - b.from);
  const start = sorted[0]?.from ?? 0;
  const gaps: Span[] = [];
  let end = start;
  for (const { from, to } of sorted) {
    if (from > end) gaps.push({ from: end, to: from });
    end = Math.max(end, to);
  }
  const busy = end - start - gaps.reduce((sum, { from, to }) => sum + to - from, 0);
  const longest = Math.max(1, busy * LONGEST_PAUSE);
  const pauses = gaps.filter(({ from, to }) => to - from > longest);

  function elapsed(time: number): number {
    const skipped = pauses.reduce((sum, { from, to }) => sum + Math.max(0, Math.min(time, to) - from - longest), 0);
    return time - start - skipped;
  }
  const total = Math.max(1, elapsed(end));
  return { at: (time) => elapsed(time) / total, pauses };
}
