import { hash } from "node:crypto";
import type { PathChange } from "../../protocol/changes.ts";
import { baseOf, type Key, shown } from "./names.ts";
import { type Objects, readObject, sizeOf } from "./objects.ts";
import { parseState, type State, type Transition } from "./state.ts";

/** A path's change, with all the states that it went through. */
type Change = Transition & { steps?: readonly Transition[] };

const EMPTY = hash("sha256", "");
/** So that a folder of thousands of equal files is not searched once for each. */
const MOST_ALIKE = 100;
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
  return (change.steps ?? [change]).flatMap((step) => {
    const content = contentOf(step[side]);
    if (content === undefined) return [];
    return [`${content}/${baseOf(change.key)}`, ...(content === EMPTY ? [] : [content])];
  });
}

function contentOf(state: State): string | undefined {
  const parsed = parseState(state);
  if (parsed.kind === "file") return parsed.object;
  return parsed.kind === "link" ? hash("sha256", state) : undefined;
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
