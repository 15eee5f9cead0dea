import { hash } from "node:crypto";
import type { PathChange } from "../../protocol/changes.ts";
import { baseOf, type Key, shown } from "./names.ts";
import { parseState, type State, type Transition } from "./state.ts";

/** A path's change, with all the states that it went through. */
type Change = Transition & { steps?: readonly Transition[] };

const EMPTY = hash("sha256", "");
/** So that a folder of thousands of equal files is not searched once for each. */
const MOST_ALIKE = 100;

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
