import { charsOf, type Entry, verbatim } from "./entry.ts";
import { clippedEntry, type Step } from "./steps.ts";

/** What stays of the person's messages, and the space that they take. */
export type Words = { kept: Map<Step, Entry>; chars: number };

const FIRST_KEPT = 3;
const CLIPPED_CHARS = 1000;
/** Each message brings a note on the work that answered it, so that it does not read as a new request. */
const NOTE_CHARS = 120;

export function isWords({ lead }: Step): boolean {
  return lead.role === "user" && lead.author === "person";
}

/**
 * Keeps all of the person's messages, word for word, while they fit in `allowance`. Past that the longest are
 * clipped, and then the oldest go, the first three last. Those of the latest turn are never touched.
 */
export function keepWords(words: readonly Step[], allowance: number): Words {
  const cost = (entry: Entry | undefined): number => (entry ? charsOf([entry]) + NOTE_CHARS : 0);
  const kept = new Map(words.map((step) => [step, verbatim(step.lead)]));
  let chars = [...kept.values()].reduce((sum, entry) => sum + cost(entry), 0);

  const latestTurn = words.at(-1)?.lead.turn_id;
  const older = words.filter((step) => step.lead.turn_id !== latestTurn);
  const leastNeededFirst = [...older.slice(FIRST_KEPT), ...older.slice(0, FIRST_KEPT).reverse()];

  function shrink(steps: readonly Step[], shorter: (step: Step) => Entry | undefined): void {
    for (const step of steps) {
      if (chars <= allowance) return;
      const entry = shorter(step);
      chars += cost(entry) - cost(kept.get(step));
      if (entry) kept.set(step, entry);
      else kept.delete(step);
    }
  }

  // Clipping the few long messages, which are mostly pasted text, saves many short ones, which are instructions.
  shrink(
    older.toSorted((a, b) => b.lead.content.length - a.lead.content.length),
    ({ lead }) => clippedEntry(lead, "old_turn", CLIPPED_CHARS),
  );
  shrink(leastNeededFirst, () => undefined);
  return { kept, chars };
}
