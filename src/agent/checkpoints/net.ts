import type { FileChange, TurnChanges } from "../../protocol/changes.ts";
import type { Journal, Step } from "./journal.ts";
import type { Key } from "./names.ts";
import { describeTransition, type Transition } from "./state.ts";

/** All that some turns did to one path. */
export type Net = Transition & Pick<FileChange, "by" | "doubt"> & { steps: Step[] };

/** In order of path, so that a folder comes before what it holds. */
export function netChanges(journals: readonly Journal[]): Net[] {
  const nets = new Map<Key, Net>();
  for (const journal of journals) {
    for (const step of journal.steps) {
      if (step.by !== "other") nets.set(step.key, extend(nets.get(step.key), step, journal.id));
    }
  }
  return [...nets.values()]
    .filter(({ from, to, doubt }) => from !== to || doubt === "clash")
    .sort((a, b) => (a.key < b.key ? -1 : 1));
}

function extend(earlier: Net | undefined, step: Step, turnId: string): Net {
  const net = earlier ?? { key: step.key, from: step.from, to: step.from, by: [], steps: [] };
  if (net.to !== step.from) {
    // Someone else wrote in between. Their version is now the one to go back to.
    if (net.from !== net.to) net.doubt = "clash";
    net.from = step.from;
  }
  if (step.by === "unclear") net.doubt ??= "unclear";
  const last = net.by.at(-1);
  if (last?.turn_id !== turnId || last.call_id !== step.callId) net.by.push({ turn_id: turnId, call_id: step.callId });
  net.to = step.to;
  net.steps.push(step);
  return net;
}

export function describeNet(net: Net): FileChange {
  return { ...describeTransition(net), by: net.by, doubt: net.doubt };
}

export function describeJournal(journal: Journal, undone: boolean): TurnChanges {
  const { id, start, end, gaps } = journal;
  const state = !end ? "running" : end.crashed ? "crashed" : "finished";
  const files = netChanges([journal]).map(describeNet);
  return { turn_id: id, kind: start.note, at: start.at, state, undone, files, gaps };
}

/** Each turn or undo that is undone, with the undo that did it. One counts if it was whole, ended and is not undone. */
export function undoneIds(journals: readonly Journal[]): Map<string, string> {
  const undone = new Map<string, string>();
  for (const { id, start, end } of journals.toReversed()) {
    if (start.note !== "undo" || !start.whole || !end || end.crashed || undone.has(id)) continue;
    // What could not be written, on a full disk say, is still to undo.
    if (end.kept?.includes("failed")) continue;
    for (const target of start.undoes) undone.set(target, id);
  }
  return undone;
}
