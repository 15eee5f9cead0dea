import type { Key } from "../snapshots/names.ts";
import { openJournals } from "./claims.ts";
import {
  CLOCK_SLACK_MS,
  type Journal,
  type JournalId,
  lastWritten,
  nameOf,
  readJournals,
  type Step,
} from "./journal.ts";
import type { NetChange } from "./net-change.ts";

/**
 * A command is credited with all that changed while it ran, which may be the work of another session, or of an earlier
 * turn's subagent. Returns a test for whether a change is also in such a journal, or may be once a running call ends.
 */
export function findConcurrent(store: string, targets: readonly Journal[]): (change: NetChange) => boolean {
  const since = targets[0]?.start.at ?? Date.now();
  const own = new Set(targets.map(nameOf));
  // A journal is silent while a long command runs, so an open one counts however old its last line is.
  const open = new Set(openJournals(store).map(nameOf));
  const isRecent = (id: JournalId): boolean => open.has(nameOf(id)) || lastWritten(store, id) >= since - CLOCK_SLACK_MS;
  const recent = readJournals(store, (id) => !own.has(nameOf(id)) && isRecent(id));
  // What was done in another folder, a lane or the workspace itself, cannot be mistaken for it.
  const others = recent.filter(({ start }) => start.lane === targets[0]?.start.lane);
  const stepsByKey = new Map<Key, Step[]>();
  for (const step of others.flatMap(({ steps }) => steps)) {
    if (step.by !== "other") stepsByKey.set(step.key, [...(stepsByKey.get(step.key) ?? []), step]);
  }
  const busySince = Math.min(...others.map(runningSince));

  function isContested(step: Step): boolean {
    if (step.by === "named") return false;
    // Steps that only meet within one millisecond came one after the other, unless they tell of the same change.
    const overlaps = (other: Step): boolean =>
      (other.since < step.at && step.since < other.at) ||
      (other.since <= step.at && step.since <= other.at && (other.to === step.to || other.from === step.from));
    return busySince <= step.at || (stepsByKey.get(step.key) ?? []).some(overlaps);
  }
  return (change) => change.steps.some(isContested);
}

function runningSince({ end, running }: Journal): number {
  return !end && running && running.writers.length > 0 ? running.at : Number.POSITIVE_INFINITY;
}
