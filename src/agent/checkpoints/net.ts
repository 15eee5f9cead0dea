import type { FileChange, TurnChanges } from "../../protocol/changes.ts";
import type { Journal, Step } from "./journal.ts";
import { type Key, shown } from "./names.ts";
import { asRenames, findRenames } from "./renames.ts";
import { describeRepository, netOfRepository } from "./repository-undo.ts";
import type { Standing } from "./standing.ts";
import { describeTransition, type Transition } from "./state.ts";

/** All that some turns did to one path. Between two of its `runs`, someone else changed it. */
export type Net = Transition & Pick<FileChange, "by" | "doubt"> & { steps: Step[]; runs: Transition[] };

/** In order of path, so that a folder comes before what it holds. */
export function netChanges(journals: readonly Journal[]): Net[] {
  const byKey = new Map<Key, Pick<Net, "steps" | "by">>();
  for (const { id, steps } of journals) {
    for (const step of steps.filter(({ by }) => by !== "other")) {
      const net = byKey.get(step.key) ?? { steps: [], by: [] };
      byKey.set(step.key, net);
      net.steps.push(step);
      const last = net.by.at(-1);
      if (last?.turn_id !== id || last.call_id !== step.callId) net.by.push({ turn_id: id, call_id: step.callId });
    }
  }
  return [...byKey.values()]
    .flatMap(({ steps, by }) => netOf(steps, by) ?? [])
    .sort((a, b) => (a.key < b.key ? -1 : 1));
}

/** Undefined if the steps come to nothing. */
export function netOf(steps: Step[], by: Net["by"]): Net | undefined {
  const chains: Transition[] = [];
  for (const { key, from, to } of steps) {
    const last = chains.at(-1);
    if (last?.to === from) last.to = to;
    else chains.push({ key, from, to });
  }
  const runs = chains.filter(({ from, to }) => from !== to);
  const [first, last] = [runs[0], runs.at(-1)];
  if (!first || !last) return undefined;
  const unsure = (["meanwhile", "unclear"] as const).find((author) => steps.some((step) => step.by === author));
  const doubt = unsure ?? (runs.length > 1 ? "clash" : undefined);
  return { key: first.key, from: first.from, to: last.to, by, doubt, steps, runs };
}

export function describeNet(net: Net): FileChange {
  return { ...describeTransition(net), by: net.by, doubt: net.doubt };
}

/** A rename is one change. */
export function describeNets(nets: readonly Net[]): FileChange[] {
  return asRenames(nets, findRenames(nets), describeNet);
}

export function describeJournal(journal: Journal, standing?: Standing): TurnChanges {
  const { id, start, end, gaps } = journal;
  const repository = netOfRepository([journal]);
  return {
    turn_id: id,
    kind: start.note,
    at: start.at,
    state: !end ? "running" : end.crashed ? "crashed" : "finished",
    undone: standing?.left.length === 0,
    ...(standing?.left.length && { left: standing.left.map(shown) }),
    files: describeNets(netChanges([journal])),
    ...(repository && { repository: describeRepository(repository) }),
    gaps,
  };
}
