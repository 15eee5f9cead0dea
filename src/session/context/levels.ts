import { callsOf } from "../../protocol/index.ts";
import { clipMiddle } from "./clip.ts";
import { charsOf } from "./entry.ts";
import { entriesOf, type Reader, type Shortening, type Step } from "./steps.ts";

/**
 * How much of a step survives a cut, least first: the start and end of its prose; all of its prose; its calls too, with
 * a placeholder for each result; everything. A step with no level is left out.
 */
const LEVELS = ["brief", "prose", "calls", "whole"] as const;
export type Level = (typeof LEVELS)[number];

const BRIEF_CHARS = 200;

export const SHORTENING: Record<"calls" | "whole", Shortening> = {
  calls: { longWrites: true, results: { rule: "old_result", chars: 0 } },
  whole: { longWrites: true },
};

export function proseOf({ lead }: Step, level: "brief" | "prose"): string {
  return level === "brief" ? clipMiddle(lead.content, BRIEF_CHARS, lead.id) : lead.content;
}

/** Shares `space` out among steps, newest first. Beyond the latest results, tool output goes before prose does. */
export function chooseLevels(steps: readonly Step[], space: number, reader: Reader): Map<Step, Level> {
  const levels = new Map<Step, Level>();
  let used = 0;

  function cost(step: Step, level: Level | undefined): number {
    if (level === undefined) return 0;
    if (level === "brief" || level === "prose") return proseOf(step, level).length + 2;
    return charsOf(entriesOf(step, reader, SHORTENING[level]));
  }

  /** Raises steps to `level` until `share` of the space is used. Stops at the first misfit, so as to leave no holes. */
  function raise(candidates: readonly Step[], level: Level, share: number): void {
    for (const step of candidates) {
      const current = levels.get(step);
      if (current && LEVELS.indexOf(current) >= LEVELS.indexOf(level)) continue;
      const extra = cost(step, level) - cost(step, current);
      if (used + extra > space * share) return;
      used += extra;
      levels.set(step, level);
    }
  }

  const newestFirst = steps.toReversed();
  const spoken = newestFirst.filter(({ lead }) => lead.content !== "");
  const answers = spoken.filter(({ lead }) => callsOf(lead).length === 0);

  // The last answer is what "do that" refers to.
  raise(answers.slice(0, 1), "prose", 0.5);
  raise(newestFirst, "whole", 0.55);
  raise(answers, "brief", 0.75);
  raise(spoken, "prose", 0.9);
  raise(newestFirst, "whole", 0.9);
  raise(newestFirst, "calls", 1);
  return levels;
}
