import { hash } from "node:crypto";
import type { PathChange } from "../../protocol/index.ts";
import { baseOf, type Key, shown } from "../snapshots/names.ts";
import { type Objects, readObject, sizeOf } from "../snapshots/objects.ts";
import { parseState, type State, type Transition } from "../snapshots/state.ts";
import type { Step } from "./journal.ts";

/** A path's change, with all the states that it went through. */
type Change = Transition & { steps?: readonly Step[] };

const EMPTY = hash("sha256", "");
/** So that a folder of thousands of equal files is not searched once for each. */
const MOST_ALIKE = 100;
/** Beyond this many removed or added files in one call, only equal content makes a rename. */
const MOST_COMPARED = 50;
const LARGEST_COMPARED = 1024 ** 2;

/** Pairs each file that went with the path where its content arrived. Gives the old key of each new one. */
export function findRenames(changes: readonly Change[]): Map<Key, Key> {
  const gone = new Map<string, Key[]>();
  for (const change of changes.filter(({ from, to }) => from !== "absent" && to === "absent")) {
    for (const mark of marksOf(change, "from"))
      gone.set(mark, [...(gone.get(mark) ?? []).slice(-MOST_ALIKE), change.key]);
  }
  const renames = new Map<Key, Key>();
  const taken = new Set<Key>();
  const arrivals = gone.size > 0 ? changes.filter(({ to }) => to !== "absent") : [];
  // Among files that are alike, those that kept their names are paired first.
  for (const sameName of [true, false]) {
    for (const change of arrivals.filter(({ key }) => !renames.has(key))) {
      const marks = marksOf(change, "to").filter((mark) => mark.includes("/") === sameName);
      const source = marks.flatMap((mark) => gone.get(mark) ?? []).find((key) => !taken.has(key));
      if (source === undefined) continue;
      renames.set(change.key, source);
      taken.add(source);
    }
  }
  return renames;
}

/** What a file is known by: its content with its name, and its content alone unless it has none. */
function marksOf(change: Change, side: "from" | "to"): string[] {
  const states = change.steps?.flatMap((step) => [
    step[side],
    ...(side === "to" && step.resembles ? [step.resembles] : []),
  ]);
  return (states ?? [change[side]]).flatMap((state) => {
    const content = contentOf(state);
    if (content === undefined) return [];
    return [`${content}/${baseOf(change.key)}`, ...(content === EMPTY ? [] : [content])];
  });
}

function contentOf(state: State): string | undefined {
  const parsed = parseState(state);
  if (parsed.kind === "file") return parsed.object;
  return parsed.kind === "link" ? hash("sha256", state) : undefined;
}

/** Sets `resembles` on each new text file that is at least half the same as one that its call removed. */
export function markEditedRenames(objects: Objects, steps: Step[]): Step[] {
  const own = steps.filter(({ callId }) => callId !== undefined);
  const paired = new Set([...findRenames(own)].flat());
  const unpaired = own.filter(({ key }) => !paired.has(key));
  const removed = unpaired.filter(({ from, to }) => from.startsWith("file") && to === "absent");
  const added = unpaired.filter(({ from, to }) => from === "absent" && to.startsWith("file"));
  if ([removed, added].some(({ length }) => length === 0 || length > MOST_COMPARED)) return steps;

  const originals = removed.map((source) => ({ source, lines: linesOf(objects, source.from) }));
  const candidates = added.flatMap((target) => {
    const lines = linesOf(objects, target.to);
    return originals
      .filter(({ source }) => source.callId === target.callId)
      .map((original) => ({ source: original.source, target, score: similarity(original.lines, lines) }));
  });
  const sources = new Map<Step, Step>();
  for (const { source, target } of candidates.filter(({ score }) => score >= 0.5).sort((a, b) => b.score - a.score)) {
    if (paired.has(source.key) || paired.has(target.key)) continue;
    paired.add(source.key).add(target.key);
    sources.set(target, source);
  }
  return steps.map((step) => (sources.has(step) ? { ...step, resembles: sources.get(step)?.from } : step));
}

/** The share of the longer text that is in both. Lines count by their length, so that a lone brace says little. */
function similarity(one: Set<string>, other: Set<string>): number {
  let [shared, onlyInOne, inOther] = [0, 0, 0];
  for (const line of other) inOther += line.length;
  for (const line of one) {
    if (other.has(line)) shared += line.length;
    else onlyInOne += line.length;
  }
  return shared / Math.max(1, shared + onlyInOne, inOther);
}

/** Describes each rename under its new name alone. */
export function asRenames<Each extends Transition, Described extends PathChange>(
  changes: readonly Each[],
  renames: ReadonlyMap<Key, Key>,
  describe: (change: Each) => Described,
): Described[] {
  const sources = new Set(renames.values());
  return changes
    .filter(({ key }) => !sources.has(key))
    .map((change) => {
      const source = renames.get(change.key);
      return source === undefined ? describe(change) : { ...describe(change), renamed_from: shown(source) };
    });
}

/** Gives the test for a file that holds at least half the lines of one of these, as one that was renamed and edited does. */
export function resemblesAny(objects: Objects, states: Iterable<State>): (state: State) => boolean {
  const originals = [...states].map((state) => linesOf(objects, state)).filter(({ size }) => size > 0);
  return (state) => {
    const lines = originals.length > 0 ? [...linesOf(objects, state)] : [];
    return originals.some((original) => lines.filter((line) => original.has(line)).length * 2 >= original.size);
  };
}

function linesOf(objects: Objects, state: State): Set<string> {
  const parsed = parseState(state);
  if (parsed.kind !== "file" || (sizeOf(objects, parsed.object) ?? LARGEST_COMPARED) >= LARGEST_COMPARED)
    return new Set();
  const bytes = readObject(objects, parsed.object);
  return new Set(bytes.includes(0) ? [] : bytes.toString("latin1").match(/\S[^\r\n]*/g));
}
