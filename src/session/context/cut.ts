import type { LeftOut, Message } from "../../protocol/index.ts";
import { EMPTY_REASONING } from "../../protocol/index.ts";
import { digestOf, spanOf } from "./digest.ts";
import { charsOf, type Entry, invented } from "./entry.ts";
import { chooseLevels, type Level, SHORTENING } from "./levels.ts";
import { entriesOf, type Reader, type Shortening, type Step, stepsOf } from "./steps.ts";
import { isWords, keepWords } from "./words.ts";

/** `room` is how large the request may grow before the next cut. */
export type Cut = { entries: Entry[]; leftOut: LeftOut[]; room: number };

/** What becomes of each step. One that is in neither `words` nor `sent` goes into a digest. */
type Plan = { words: Map<Step, Entry[]>; sent: Map<Step, Shortening>; levels: Map<Step, Level> };

/** The person's words may take this much of the budget before any of them is touched. */
const WORDS_SHARE = 0.6;
/** Of the rest: the most that the latest step may take, and the least that the steps before it get. */
const LATEST_SHARE = 0.8;
const EARLIER_SHARE = 0.15;
/** Only the digests of the latest turns name files and commands, so that hundreds of turns stay within the budget. */
const DETAILED_DIGESTS = 3;

/**
 * Shortens a history to about half of `budget`, so that many requests can extend this one before the next cut.
 * No clock, no disk and no model: the same history always gives the same request.
 */
export function cutHistory(history: readonly Message[], budget: number, reader: Reader, pinned?: string): Cut {
  const steps = stepsOf(history);
  const words = keepWords(steps.filter(isWords), budget * WORDS_SHARE, reader);
  const pins = pinned ? [invented("open_tasks", { role: "user", content: pinned })] : [];
  const fixedChars = words.chars + charsOf(pins);
  // One huge message may exceed the budget by itself, and must still leave space for the work that it asks for.
  const space = Math.max(budget - fixedChars, budget * (1 - WORDS_SHARE));

  const sent = new Map<Step, Shortening>();
  const work = steps.filter((step) => !isWords(step));
  const latest = work.at(-1) === steps.at(-1) ? work.pop() : undefined;
  if (latest) sent.set(latest, fit(latest, space * LATEST_SHARE, reader));
  const latestChars = latest ? charsOf(entriesOf(latest, reader, sent.get(latest))) : 0;

  const levels = chooseLevels(work, Math.max(space / 2 - latestChars, space * EARLIER_SHARE), reader);
  for (const [step, level] of levels) if (level === "calls" || level === "whole") sent.set(step, SHORTENING[level]);

  const { entries, leftOut } = assemble(steps, { words: words.kept, sent, levels }, reader);
  // After the steps that it sums up, but never after a new message of the person's.
  entries.splice(latest ? entries.length : -1, 0, ...pins);
  return { entries, leftOut, room: Math.ceil(fixedChars + space) };
}

/** The model has not read the latest results yet, so they stay whole if they can, and else the longest are clipped. */
function fit(step: Step, space: number, reader: Reader): Shortening {
  const whole = { longWrites: true, proseChars: Math.floor(step.results.length > 0 ? space / 2 : space) };
  let left = space - charsOf(entriesOf({ ...step, results: [] }, reader, whole));
  const lengths = step.results.map((result) => result.content.length).sort((a, b) => a - b);
  for (const [index, length] of lengths.entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return { ...whole, results: { rule: "large_result", chars: share } };
    left -= length;
  }
  return whole;
}

/** Puts the kept steps in order, with a digest in the model's own voice wherever others are left out. */
function assemble(steps: readonly Step[], plan: Plan, reader: Reader): Omit<Cut, "room"> {
  const entries: Entry[] = [];
  const leftOut: LeftOut[] = [];
  let skipped: Step[] = [];
  let wordsToCome = plan.words.size;

  function takeDigest(): string | undefined {
    if (skipped.length === 0) return undefined;
    leftOut.push({ rule: skipped.some(isWords) ? "old_turn" : "old_steps", ...spanOf(skipped) });
    const digest = digestOf(skipped, plan.levels, wordsToCome < DETAILED_DIGESTS);
    skipped = [];
    return digest;
  }

  for (const step of steps) {
    const [words, shortening] = [plan.words.get(step), plan.sent.get(step)];
    if (!words && !shortening) {
      skipped.push(step);
    } else if (step.lead.role === "assistant") {
      // Some services refuse two replies in a row, so the digest opens this one.
      entries.push(...entriesOf(step, reader, { ...shortening, preface: takeDigest() }));
    } else {
      const digest = takeDigest();
      if (digest) entries.push(digestEntry(digest, reader));
      if (words) wordsToCome--;
      entries.push(...(words ?? entriesOf(step, reader, shortening)));
    }
  }
  return { entries, leftOut };
}

function digestEntry(content: string, { needsReasoning }: Reader): Entry {
  return invented("old_steps", { role: "assistant", content, ...(needsReasoning && EMPTY_REASONING) });
}
