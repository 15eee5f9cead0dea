import { callsOf } from "../../protocol/index.ts";
import { charsOf } from "./entry.ts";
import { entriesOf, type Reader, type Shortening, type Step } from "./steps.ts";

/** Where the steps begin that the model has not read: its last calls' results, and whatever came after them. */
export function firstUnseen(steps: readonly Step[]): number {
  const lastReply = steps.findLastIndex(({ lead }) => lead.role === "assistant" && !lead.unfinished);
  const hasResults = steps[lastReply] !== undefined && callsOf(steps[lastReply].lead).length > 0;
  return Math.min(hasResults ? lastReply : lastReply + 1, steps.length - 1);
}

/** They stay whole if they can. Else the model's own long arguments are clipped, and then the longest texts. */
export function fitUnseen(steps: readonly Step[], space: number, reader: Reader, hasFindings: boolean): Shortening {
  const charsAt = (shortening: Shortening): number =>
    charsOf(steps.flatMap((step) => entriesOf(step, reader, shortening)));
  if (charsAt({ hasFindings }) <= space) return { hasFindings };

  const short = { hasFindings, longWrites: true };
  const texts = steps.flatMap(({ lead, results }) => [lead, ...results]);
  const lengths = texts.map(({ content }) => content.length).sort((a, b) => a - b);
  let left = space - charsAt(short) + lengths.reduce((sum, length) => sum + length, 0);
  for (const [index, length] of lengths.entries()) {
    const share = Math.max(1, Math.floor(left / (lengths.length - index)));
    if (length > share) return { ...short, proseChars: share, results: { rule: "large_result", chars: share } };
    left -= length;
  }
  return short;
}
