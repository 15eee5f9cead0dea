import { clipMiddle } from "./clip.ts";
import { charsOf } from "./entry.ts";
import { type Exchange, entriesOf, notesOf, type Reader, type Shortening, type Step } from "./steps.ts";

/**
 * How much of a step survives a cut, least first: the start and end of its prose; all of its prose; its calls too, with
 * a placeholder for each result that is not kept for itself; everything. A step with no level is left out.
 */
const LEVELS = ["brief", "prose", "calls", "whole"] as const;
type Level = (typeof LEVELS)[number];

/** Shares space out among steps. Each `limit` is the most that all which is kept so far may take. */
export type Levels = {
  /** Raises steps in order. Stops at the first misfit, so as to leave no holes. */
  raise(steps: readonly Step[], level: Level, limit: number): void;
  /** Keeps calls with their results, whatever becomes of the rest of their steps. Stops at the first misfit. */
  keep(exchanges: readonly Exchange[], limit: number): void;
  used(): number;
  /** Whether anything of a step is kept. */
  has(step: Step): boolean;
  /** How a step is sent, if it is. */
  shorteningOf(step: Step): Shortening | undefined;
  /** What a digest keeps of a step that is not sent. */
  proseOf(step: Step): string | undefined;
};

/** What holds for a step at any level. `findings` are the replies to a warning that a cut was near. */
type Given = Pick<Shortening, "superseded" | "pictured"> & { findings: ReadonlySet<Step> };

const BRIEF_CHARS = 200;
/** A step that is kept alone brings a note on those before it. */
const GAP_CHARS = 80;

export function createLevels(reader: Reader, { superseded, pictured, findings }: Given): Levels {
  const chosen = new Map<Step, { level: Level; chars: number }>();
  const kept = new Set<string>();
  let used = 0;

  function shorteningAt(step: Step, level: Level | undefined): Shortening | undefined {
    if (level !== "calls" && level !== "whole") return undefined;
    const results = level === "calls" ? ({ rule: "old_result", chars: 0 } as const) : undefined;
    return { longWrites: true, results, kept, superseded, pictured, hasFindings: findings.has(step) };
  }

  function proseAt(step: Step, level: Level | undefined): string | undefined {
    if (level !== "brief" && level !== "prose") return undefined;
    const notes = notesOf(step.lead, reader, findings.has(step));
    return level === "brief" ? clipMiddle(notes, BRIEF_CHARS, step.lead.id) : notes;
  }

  function place(step: Step, level: Level, limit: number): boolean {
    const prose = proseAt(step, level);
    const gap = level === "calls" ? GAP_CHARS : 0;
    const chars =
      prose === undefined ? charsOf(entriesOf(step, reader, shorteningAt(step, level))) + gap : prose.length + 2;
    const extra = chars - (chosen.get(step)?.chars ?? 0);
    if (extra > 0 && used + extra > limit) return false;
    used += extra;
    chosen.set(step, { level, chars });
    return true;
  }

  const levelOf = (step: Step): Level | undefined => chosen.get(step)?.level;

  return {
    raise(steps, level, limit) {
      for (const step of steps) {
        const current = levelOf(step);
        if (current && LEVELS.indexOf(current) >= LEVELS.indexOf(level)) continue;
        if (!place(step, level, limit)) return;
      }
    },
    keep(exchanges, limit) {
      for (const { step, call } of exchanges) {
        if (kept.has(call.id)) continue;
        kept.add(call.id);
        if (place(step, levelOf(step) === "whole" ? "whole" : "calls", limit)) continue;
        kept.delete(call.id);
        return;
      }
    },
    used: () => used,
    has: (step) => chosen.has(step),
    shorteningOf: (step) => shorteningAt(step, levelOf(step)),
    proseOf: (step) => proseAt(step, levelOf(step)),
  };
}
