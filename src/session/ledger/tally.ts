import type { Tally, TraceEvent } from "../../protocol/index.ts";
import { addUsage, NO_USAGE } from "../../protocol/index.ts";

export const EMPTY_TALLY: Tally = { steps: 0, refused: 0, usage: NO_USAGE };

/** A turn's totals. A running turn and the recovery of a crashed one fold the same records. */
export function advanceTally(tally: Tally, happening: TraceEvent): Tally {
  switch (happening.event) {
    case "step":
      return { ...tally, steps: tally.steps + 1 };
    case "llm_response":
    case "host_usage":
      return { ...tally, usage: addUsage(tally.usage, happening.usage) };
    case "permission":
      return ["denied", "unattended", "deferred"].includes(happening.decision)
        ? { ...tally, refused: tally.refused + 1 }
        : tally;
    case "question":
      return happening.answered ? tally : { ...tally, refused: tally.refused + 1 };
    default:
      return tally;
  }
}

export function addTallies(a: Tally, b: Tally): Tally {
  return { steps: a.steps + b.steps, refused: a.refused + b.refused, usage: addUsage(a.usage, b.usage) };
}
