import type { LeftOut, Message } from "../../protocol/index.ts";
import { callsOf, EMPTY_REASONING } from "../../protocol/index.ts";
import { digestOf } from "./digest.ts";
import { charsOf, type Entry, invented } from "./entry.ts";
import { filesInPlay, filesInUse, STEPS_IN_USE } from "./files.ts";
import { isGap, trailOf, withGaps } from "./forget.ts";
import { createLevels, type Levels } from "./levels.ts";
import { type Exchange, entriesOf, type Reader, type Shortening, type Step, stepsOf } from "./steps.ts";
import { firstUnseen, fitUnseen } from "./unseen.ts";
import { answersIn, isWords, keepWords, skillsIn, standingNotesIn } from "./words.ts";

/** `room` is how large the request may grow before the next cut. `needed` is all of the history that later cuts will want. */
export type Cut = { entries: Entry[]; leftOut: LeftOut[]; room: number; needed?: Message[] };

export type CutOptions = {
  /** Where the paths in calls start. */
  workdir?: string;
  /** What the model must still know. */
  pinned?: string;
  /** The results that carried a warning of a cut. */
  warned?: readonly string[];
};

/** What becomes of each step. One that is not among `words`, and has no shortening, goes into a digest. */
type Plan = Pick<Levels, "shorteningOf" | "proseOf"> & { words: Map<Step, Entry[]> };

/** The steps that the model has seen, those of them that hold its findings, and each file's calls among them. */
type Work = { newestFirst: Step[]; findings: Step[]; files: Exchange[][] };

/** The person's words and other instructions may take this much of the budget before any of them is touched. */
const WORDS_SHARE = 0.6;
/** Of the rest: the most that unseen results may take, and the least that the steps before them get. */
const UNSEEN_SHARE = 0.9;
const EARLIER_SHARE = 0.25;
/** What a cut usually keeps of it. */
const KEPT_SHARE = 0.45;
/** The files in use may take up to this much of what unseen results leave, but not the room for two more such steps. */
const MOST_SHARE = 0.8;
const STEPS_AHEAD = 2.2;
/** Only the digests of the latest turns name files and commands, so that hundreds of turns stay within the budget. */
const DETAILED_DIGESTS = 3;
const LEAST_PROSE_CHARS = 100;
/** So many of the results that the model has seen keep their images. */
const KEPT_PICTURES = 3;

/**
 * Shortens a history to about half of `budget`, or more for the files in use, so that many requests can extend this
 * one before the next cut. No clock, no disk and no model: the same history always gives the same request.
 */
export function cutHistory(history: readonly Message[], budget: number, reader: Reader, options: CutOptions): Cut {
  const steps = stepsOf(history);
  const seenCount = firstUnseen(steps);
  const seen = steps.slice(0, seenCount).filter((step) => !isWords(step) && !isGap(step.lead));
  const unseen = new Set(steps.slice(seenCount).filter((step) => !isWords(step)));
  const { files, superseded, touching } = filesInPlay(steps, options.workdir ?? "", budget);
  const replies = repliesTo(options.warned ?? [], steps);
  const findings = replies.filter((step) => !unseen.has(step));
  const levels = createLevels(reader, { superseded, pictured: latestPictured(seen), findings: new Set(findings) });

  const words = keepWords(steps.filter(isWords), budget * WORDS_SHARE, reader);
  keepInstructions(levels, budget * WORDS_SHARE - words.chars, { steps, seen, superseded });

  const pins = options.pinned ? [invented("open_tasks", { role: "user", content: options.pinned })] : [];
  const fixedChars = words.chars + levels.used() + charsOf(pins);
  // One huge message may exceed the budget by itself, and must still leave space for the work that it asks for.
  const space = Math.max(budget - fixedChars, budget * (1 - WORDS_SHARE));
  const fitted = fitUnseen([...unseen], space * UNSEEN_SHARE, reader, replies.length > findings.length);
  const left = space - charsOf([...unseen].flatMap((step) => entriesOf(step, reader, fitted)));
  const usual = Math.min(Math.max(left - space * (1 - KEPT_SHARE), space * EARLIER_SHARE), left * MOST_SHARE);
  const most = Math.max(usual, Math.min(left * MOST_SHARE, left - (space - left) * STEPS_AHEAD));
  const seenFiles = files.map((calls) => calls.filter(({ step }) => !unseen.has(step)));
  shareOut(levels, usual, most - usual, { newestFirst: seen.toReversed(), findings, files: seenFiles });

  const shorteningOf = (step: Step): Shortening | undefined => (unseen.has(step) ? fitted : levels.shorteningOf(step));
  const { entries, leftOut } = assemble(steps, { words: words.kept, shorteningOf, proseOf: levels.proseOf }, reader);
  // After the steps that it sums up, but never after a new message of the person's.
  entries.splice(steps.slice(-1).some(isWords) ? -1 : entries.length, 0, ...pins);

  // Newer work only pushes older work back, so later cuts need no more than this one used or had within its reach.
  const spoken = withinReach(seen.filter(isSpoken).reverse(), budget);
  const looked = new Set([...touching, ...spoken, ...seen.slice(-STEPS_IN_USE), ...unseen, ...replies]);
  const isNeeded = (step: Step): boolean =>
    step.lead.role === "user" ||
    (isSpoken(step) && step.results.length === 0) ||
    looked.has(step) ||
    levels.has(step) ||
    step.results.some(({ id }) => options.warned?.includes(id));
  return { entries, leftOut, room: Math.ceil(fixedChars + space), needed: withGaps(steps, isNeeded) };
}

/** The person's answers, the skills loaded since their last turn began, and Longhaul's notes that still hold. */
function keepInstructions(
  levels: Levels,
  limit: number,
  { steps, seen, superseded }: { steps: Step[]; seen: Step[]; superseded: Set<string> },
): void {
  const turn = steps.findLast(isWords)?.lead.turn_id;
  const start = seen.findIndex(({ lead }) => lead.turn_id === turn);
  const skills = skillsIn(start < 0 ? [] : seen.slice(start)).filter(({ call }) => !superseded.has(call.id));
  levels.keep(answersIn(seen), limit);
  levels.keep(skills, limit);
  for (const note of standingNotesIn(seen, steps.at(-1)?.lead.turn_id)) levels.raise([note], "whole", limit);
}

/**
 * Chooses what is kept of the work that the model has seen, most needed first. Each share of `space` counts all that is
 * above it. `extra` is for the files in use alone.
 */
function shareOut(levels: Levels, space: number, extra: number, { newestFirst, findings, files }: Work): void {
  let start = levels.used();
  const upTo = (share: number): number => start + space * share;
  const spoken = newestFirst.filter(isSpoken);
  const answers = spoken.filter(({ lead }) => callsOf(lead).length === 0);

  levels.raise(findings.slice(0, 1), "prose", upTo(0.5));
  // The last answer is what "do that" refers to.
  levels.raise(answers.slice(0, 1), "prose", upTo(0.5));
  levels.raise(findings, "prose", upTo(0.3));
  levels.raise(newestFirst, "whole", upTo(0.12));
  for (const calls of files) levels.keep(calls, upTo(0.88));
  const inUse = filesInUse(files, newestFirst, upTo(0.88) - upTo(0.12) + extra);
  for (const calls of inUse) levels.keep(calls, upTo(0.88) + extra);
  start += Math.max(0, levels.used() - upTo(0.88));
  levels.raise(newestFirst, "whole", upTo(0.55));
  levels.raise(answers, "brief", upTo(0.92));
  levels.raise(spoken, "prose", upTo(0.95));
  levels.raise(newestFirst, "whole", upTo(0.95));
  levels.raise(newestFirst, "calls", upTo(1));
}

function isSpoken({ lead }: Step): boolean {
  return lead.content !== "" || (lead.role === "assistant" && lead.reasoning !== undefined);
}

/** The steps whose prose one cut could keep, but not so many short ones that their results would fill the memory. */
function withinReach(newestFirst: readonly Step[], budget: number): Step[] {
  let chars = 0;
  return newestFirst.filter(({ lead }) => {
    chars += Math.max(lead.content.length, LEAST_PROSE_CHARS);
    return chars <= budget * KEPT_SHARE;
  });
}

/** The first reply after each of these results, newest first. */
function repliesTo(resultIds: readonly string[], steps: readonly Step[]): Step[] {
  const warned = new Set(resultIds);
  const replies = steps.filter(({ lead }) => lead.role === "assistant");
  return replies.filter((_, index) => replies[index - 1]?.results.some(({ id }) => warned.has(id))).reverse();
}

function latestPictured(steps: readonly Step[]): Set<string> {
  const pictured = steps
    .filter(({ results }) => results.some(({ images }) => images))
    .flatMap(({ results }) => results);
  return new Set(
    pictured
      .filter(({ images }) => images)
      .slice(-KEPT_PICTURES)
      .map(({ id }) => id),
  );
}

/** Puts the kept steps in order, with a digest in the model's own voice wherever others are left out. */
function assemble(steps: readonly Step[], plan: Plan, reader: Reader): Pick<Cut, "entries" | "leftOut"> {
  const entries: Entry[] = [];
  const leftOut: LeftOut[] = [];
  let skipped: Step[] = [];
  let wordsToCome = plan.words.size;

  function takeDigest(): string | undefined {
    if (skipped.length === 0) return undefined;
    const trail = trailOf(skipped);
    leftOut.push({ rule: skipped.some(isWords) ? "old_turn" : "old_steps", from: trail.from, to: trail.to });
    const digest = digestOf(skipped, trail, plan.proseOf, wordsToCome < DETAILED_DIGESTS);
    skipped = [];
    return digest;
  }

  for (const step of steps) {
    const [words, shortening] = [plan.words.get(step), plan.shorteningOf(step)];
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
