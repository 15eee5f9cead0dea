import { callsOf, type NoteCause, personsWordsIn, type ToolCall, type ToolMessage } from "../../protocol/index.ts";
import { clipMiddle } from "./clip.ts";
import { amended, charsOf, type Entry, verbatim } from "./entry.ts";
import { type Exchange, entriesOf, exchangesOf, type Reader, type Step } from "./steps.ts";

/** What stays of the person's messages, and the space that they take. */
export type Words = { kept: Map<Step, Entry[]>; chars: number };

const FIRST_KEPT = 3;
const CLIPPED_CHARS = 1000;
/** Each message brings a note on the work that answered it, so that it does not read as a new request. */
const NOTE_CHARS = 120;

export function isWords({ lead }: Step): boolean {
  return lead.role === "user" && (lead.author === "person" || lead.author === "parent");
}

/** The calls whose results are the person's words, newest first: answers to questions, and reasons to deny. */
export function answersIn(steps: readonly Step[]): Exchange[] {
  const isAnswer = (result: ToolMessage): boolean => personsWordsIn(result) !== undefined;
  const answered = steps.filter(({ results }) => results.some(isAnswer));
  return answered
    .flatMap(exchangesOf)
    .filter(({ result }) => isAnswer(result))
    .reverse();
}

/** The calls that loaded a skill's instructions, in order, so that a long one keeps its first pages. */
export function skillsIn(steps: readonly Step[]): Exchange[] {
  const loads = ({ name, arguments: args }: ToolCall): boolean => name === "skill" && !JSON.parse(args).file;
  const loading = steps.filter(({ lead }) => callsOf(lead).some(loads));
  return loading.flatMap(exchangesOf).filter(({ call, result }) => loads(call) && !result.is_error);
}

/** Longhaul's notes that hold until another replaces them: this turn's mode, the date, and folders' rules. */
export function standingNotesIn(steps: readonly Step[], turn: string | undefined): Step[] {
  const notes = steps.filter(({ lead }) => lead.role === "user" && lead.cause).reverse();
  const about = (cause: NoteCause): Step[] => notes.filter(({ lead }) => lead.role === "user" && lead.cause === cause);
  const mode = about("mode").filter(({ lead }) => lead.turn_id === turn);
  return [...mode.slice(0, 1), ...about("date").slice(0, 1), ...about("rules")];
}

/**
 * Keeps all of the person's messages, word for word, while they fit in `allowance`. Past that the longest are
 * clipped, and then the oldest go, the first three last. Those of the latest turn are never touched.
 */
export function keepWords(words: readonly Step[], allowance: number, reader: Reader): Words {
  const latestTurn = words.at(-1)?.lead.turn_id;
  const isOlder = (step: Step): boolean => step.lead.turn_id !== latestTurn;
  const kept = new Map(words.map((step) => [step, isOlder(step) ? [wordsAlone(step)] : entriesOf(step, reader)]));
  const cost = (entries: Entry[] | undefined): number => (entries ? charsOf(entries) + NOTE_CHARS : 0);
  let chars = [...kept.values()].reduce((sum, entries) => sum + cost(entries), 0);

  function shrink(steps: readonly Step[], shorter: (step: Step) => Entry[] | undefined): void {
    for (const step of steps) {
      if (chars <= allowance) return;
      const entries = shorter(step);
      chars += cost(entries) - cost(kept.get(step));
      if (entries) kept.set(step, entries);
      else kept.delete(step);
    }
  }

  const older = words.filter(isOlder);
  // Clipping the few long messages, which are mostly pasted text, saves many short ones, which are instructions.
  const longestFirst = older.toSorted((a, b) => b.lead.content.length - a.lead.content.length);
  shrink(longestFirst, (step) => [wordsAlone(step, CLIPPED_CHARS)]);
  shrink([...older.slice(FIRST_KEPT), ...older.slice(0, FIRST_KEPT).reverse()], () => undefined);
  return { kept, chars };
}

/** A skill's body and images serve the turn that they came with. */
function wordsAlone({ lead }: Step, chars = Number.POSITIVE_INFINITY): Entry {
  const content = clipMiddle(lead.content, chars, lead.id);
  if (content !== lead.content) return amended(lead, "old_turn", { content, images: null });
  if (lead.role !== "user" || !(lead.skill || lead.images)) return verbatim(lead);
  return amended(lead, "old_attachment", {
    content: lead.images ? `${content}\n[An image is left out.]` : content,
    images: null,
  });
}
